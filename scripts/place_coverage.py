"""Measures the shipped places against independent lists that the table is not built from.

python scripts/place_coverage.py FOLDER [--misses]

docs/places.md names the lists that FOLDER must hold.
"""

import argparse
import csv
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from matchai.listings.model import Listing
from matchai.listings.text import words
from matchai.search.places import Gazetteer, Place
from matchai.search.places.place import Point, distance_km

# A name, whether it was right, and its weight.
Outcome = tuple[str, bool, float]
Ring = list[list[float]]

PLACES = Gazetteer.shipped()
NOT_MUNICIPALITIES = ("Territoire non organisé", "Réserve", "Établissement", "Terre")


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def named(name: str, province: str | None = None) -> list[Place]:
    typed = words(name)
    end, found = PLACES.match(typed, 0) or (0, ())
    return [place for place in found if end == len(typed) and province in (None, place.province)]


def point(row: dict[str, str]) -> Point:
    return float(row.get("latitude") or row["lat"]), float(row.get("longitude") or row["lng"])


def is_near(places: Iterable[Place], target: Point, km: float) -> bool:
    return any(place.point and distance_km(place.point, target) <= km for place in places)


def municipalities(folder: Path) -> Iterator[tuple[str, list[Outcome]]]:
    known, placed, pointed = [], [], []
    for row in rows(folder / "quebec-municipalities.csv"):
        if row["mdes"].startswith(NOT_MUNICIPALITIES):
            continue
        region = row["regadm"].rpartition(" (")[0]
        choice = PLACES.find("Île de Montréal" if region == "Montréal" else region)
        assert choice, region
        found = [place for place in named(row["munnom"], "QC") if place.kind == "city"]
        inside = [place for place in found if place.within(choice.place)]
        name, people = f"{row['munnom']} ({region})", float(row["mpopul"] or 0)
        known.append((name, bool(found), people))
        placed.append((name, bool(inside), people))
        pointed.append((name, any(place.point for place in inside), people))
    yield "Québec municipalities: known", known
    yield "Québec municipalities: known, in the right region", placed
    yield "Québec municipalities: the same, with a point", pointed


def other_lists(folder: Path) -> Iterator[tuple[str, list[Outcome]]]:
    yield (
        "Canadian cities (SimpleMaps): within 25 km",
        [
            (r["city"], is_near(named(r["city"], r["province_id"]), point(r), 25), float(r["population"]))
            for r in rows(folder / "simplemaps-canada.csv")
        ],
    )
    yield (
        "Census subdivisions that are cities, towns or villages: known",
        [
            (r["name"], bool(named(r["name"])), 0)
            for r in rows(folder / "canada-census-subdivisions.csv")
            if r["classification"] in ("C", "CY", "CV", "T", "TV", "V", "VL")
        ],
    )
    yield (
        "Québec boroughs: in the right city",
        [
            (r["arrnom"], PLACES.find(f"{r['arrnom']}, {r['arrville']}") is not None, 0)
            for r in rows(folder / "quebec-boroughs.csv")
        ],
    )
    yield (
        "Neighbourhoods of four cities: within 3 km",
        [
            (r["name"], is_near(named(r["name"]), point(r), 3), 0)
            for r in rows(folder / "neighbourhood-points.csv")
        ],
    )
    yield (
        "Métro stations: within 250 m",
        [
            (r["name"], bool(choice and is_near([choice.place], point(r), 0.25)), 0)
            for r in rows(folder / "montreal-metro-stations.csv")
            for choice in [PLACES.find(r["name"].removesuffix(" -Zone B"))]
        ],
    )
    yield (
        "Postal areas: known",
        [(r["zipcode"], bool(named(r["zipcode"])), 0) for r in rows(folder / "geonames-postal-fsa.csv")],
    )


def holds(ring: Ring, x: float, y: float) -> bool:
    edges = zip(ring, ring[1:] + ring[:1], strict=True)
    crossed = sum(
        (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]) for a, b in edges
    )
    return crossed % 2 == 1


def samples(path: Path) -> Iterator[tuple[dict[str, Any], Point]]:
    """Forty random points in each shape of a GeoJSON file."""
    chance = random.Random(1)
    for feature in json.loads(path.read_bytes())["features"]:
        shape = feature["geometry"]
        polygons = shape["coordinates"] if shape["type"] == "MultiPolygon" else [shape["coordinates"]]
        ring = max((polygon[0] for polygon in polygons), key=len)
        xs, ys = [corner[0] for corner in ring], [corner[1] for corner in ring]
        count = 0
        while count < 40:
            x, y = chance.uniform(min(xs), max(xs)), chance.uniform(min(ys), max(ys))
            if holds(ring, x, y):
                count += 1
                yield feature["properties"], (y, x)


def from_coordinates(folder: Path) -> Iterator[tuple[str, list[Outcome]]]:
    """What bare coordinates give, against the cities' own limits."""
    answered, cities, boroughs = [], [], []
    for facts, (latitude, longitude) in samples(folder / "montreal-neighbourhoods.geojson"):
        location = PLACES.locate(Listing(latitude=latitude, longitude=longitude))
        answered.append((facts["nom_qr"], location.city is not None, 0))
        if location.city:
            cities.append(
                (
                    f"{facts['nom_qr']}: {location.city}",
                    any(p.name == location.city for p in named(facts["nom_mun"])),
                    0,
                )
            )
        for borough in (place for place in location.places if place.kind == "borough"):
            boroughs.append(
                (f"{facts['nom_qr']}: {borough.name}", borough in named(facts["nom_arr"] or "-none"), 0)
            )
    yield "Points on the Island of Montréal: given a city", answered
    yield "Of those given a city: right", cities
    yield "Of those given a borough: right", boroughs


def neighbourhoods(folder: Path) -> Iterator[tuple[str, list[Outcome]]]:
    """Only names on a city's own map can be judged: it has no limits for Leslieville."""
    outcomes = []
    for city in ("quebec-city", "toronto", "vancouver"):
        points = [
            (next(facts[key] for key in ("NOM", "AREA_NAME", "name") if key in facts).partition(" (")[0], at)
            for facts, at in samples(folder / f"{city}-neighbourhoods.geojson")
        ]
        official = {place for name, _ in points for place in named(name) if place.kind == "neighbourhood"}
        for name, (latitude, longitude) in points:
            if given := official.intersection(
                PLACES.locate(Listing(latitude=latitude, longitude=longitude)).places
            ):
                outcomes.append((name, not given.isdisjoint(named(name)), 0.0))
    yield "Points in Québec, Toronto and Vancouver given an official neighbourhood: right", outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list what was missed")
    options = parser.parse_args()
    for measure in (municipalities, other_lists, from_coordinates, neighbourhoods):
        for title, outcomes in measure(options.folder):
            right = [weight for _, ok, weight in outcomes if ok]
            people = sum(weight for _, _, weight in outcomes)
            share = f", {sum(right) / people:.1%} of their people" if people else ""
            print(f"{title}: {len(right)} of {len(outcomes)} ({len(right) / len(outcomes):.1%}{share})")
            if options.misses:
                misses = sorted((o for o in outcomes if not o[1]), key=lambda outcome: -outcome[2])
                print("   ", "; ".join(dict.fromkeys(name for name, _, _ in misses)))


if __name__ == "__main__":
    main()
