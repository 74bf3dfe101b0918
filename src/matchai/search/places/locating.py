"""Which places a listing is in, from its names, its postal code and its coordinates.

What the file says comes first. The postal code and the coordinates tell namesakes apart and fill gaps.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

from msgspec import Struct

from matchai.listings.model import Listing
from matchai.listings.text import words
from matchai.search.places.names import Names, spelling
from matchai.search.places.place import AREAS, DISTRICTS, PROVINCES, Place, PlaceKind, Point, distance_km
from matchai.search.places.surroundings import Surroundings
from matchai.search.places.table import Grid
from matchai.search.places.writing import Part, read_parts

_T = TypeVar("_T")

_POSTAL_AREA = re.compile(r"[ABCEGHJ-NPRSTVXY]\d[A-Z]")
_PROVINCE_OF_LETTER = {
    letter: province
    for province, letters in {
        "NL": "A", "NS": "B", "PE": "C", "NB": "E", "QC": "GHJ", "ON": "KLMNP",
        "MB": "R", "SK": "S", "AB": "T", "BC": "V", "YT": "Y",
    }.items()
    for letter in letters
}  # fmt: skip
_CANADA = ([], ["ca"], ["can"], ["canada"], ["cdn"])
_SMALL = {"neighbourhood": 100_000, "borough": 50_000, "city": 20_000}


class Location(Struct, frozen=True, gc=False):
    city: str | None = None
    neighbourhood: str | None = None
    province: str | None = None
    places: tuple[Place, ...] = ()
    # The centre of the smallest of those places, if it is small enough to stand for the listing.
    latitude: float | None = None
    longitude: float | None = None


class _Clues(Struct, kw_only=True, gc=False):
    """What is known of a listing before its city is read."""

    province: Place | None
    # The provinces and regions that the file names.
    stated: list[Place]
    # Where the postal code and the coordinates put it.
    mapped: list[Place]
    point: Point | None


class Locator:
    def __init__(self, places: dict[str, Place], names: Names) -> None:
        self._places = places
        self._names = names
        self._remembered = lru_cache(maxsize=32_768)(self._locate)
        self._parts = lru_cache(maxsize=8_192)(lambda text: read_parts(text, names))

    @cached_property
    def _grid(self) -> Grid:
        return Grid()

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self._places)

    def locate(self, listing: Listing) -> Location:
        latitude, longitude, code = listing.latitude, listing.longitude, listing.postal_code
        zone: tuple[str, ...] = ()
        point = None
        # Files write 0, 0 for "unknown".
        if latitude and longitude:
            zone = self._grid.at(latitude, longitude)
            if not zone:
                point = (latitude * 20 // 1 + 0.5) / 20, (longitude * 20 // 1 + 0.5) / 20
        code = code.lstrip()[:3].upper() if code else ""
        return self._remembered(
            listing.city, listing.neighbourhood, listing.region, listing.province, listing.country,
            code, zone, point,
        )  # fmt: skip

    def _locate(
        self,
        city: str | None,
        neighbourhood: str | None,
        region: str | None,
        province: str | None,
        country: str | None,
        code: str,
        zone: tuple[str, ...],
        point: Point | None,
    ) -> Location:
        towns, districts = self._parts(city), self._parts(neighbourhood)
        provinces, regions = self._parts(province), self._parts(region)
        mapped = [self._places[key] for key in zone]
        if area := self._postal_area(code):
            mapped = [area, *(p for p in mapped if p.kind != "postal_area" and p.province == area.province)]
        stated = [_area(part) for part in (*provinces, *regions, *towns[1:])]
        areas = [place for place in stated if place]
        in_canada = [place for place in (*areas, *mapped) if place.province in PROVINCES]

        foreign = words(country or "") not in _CANADA or any(p.province not in PROVINCES for p in areas)
        if not country and not in_canada:
            foreign = foreign or bool(provinces) or code.isdigit() or bool(point and _is_far_abroad(point))
        if foreign:
            return self._abroad(towns, districts, provinces, regions, self._parts(country))

        home = self._places[in_canada[0].province or ""] if in_canada else None
        clues = _Clues(
            province=home,
            stated=[place for place in areas if home and place.within(home)],
            mapped=[place for place in mapped if home and place.within(home)],
            point=point or next((place.point for place in reversed(mapped) if place.point), None),
        )
        towns = [part for i, part in enumerate(towns) if i == 0 or not _is_only_area(part)]
        return self._in_canada(towns, districts, [part for part in regions if not _area(part)], clues)

    def _in_canada(
        self, towns: list[Part], districts: list[Part], regions: list[Part], clues: _Clues
    ) -> Location:
        named = self._towns_meant(towns[0], [*towns[1:], *districts], clues) if towns else []
        if len(named) > 1:
            return self._one_of(named, towns, districts, clues)
        mapped = self._lineage(clues.mapped)
        if named:
            first: Place | None = named[0]
        elif towns:
            first = self._new_town(towns[0], clues, mapped)
        else:
            first = _only(p for p in mapped if p.kind == "city") or self._city_of_district(districts, clues)
        line = self._lineage([first] if first else [])
        city = next((place for place in line if place.kind == "city"), first)
        province = self._places.get(city.province or "") if city else clues.province
        inner = [first] if first and first != city else []
        inner += filter(None, (self._district(p, city, province) for p in (*towns[1:], *districts)))

        found = [*inner, *line, *clues.stated, *filter(None, [province])]
        found += [self._other_region(part, province) for part in regions]
        if city is None:
            found += [p for p in mapped if p.kind in AREAS and not clues.stated[1:]]
            found += self._surroundings.areas(clues.point, province) if not mapped else []
        derived = [p for p in mapped if city and p.kind in DISTRICTS and city.key in p.parents]
        # Keep the districts on the map only if they refine the ones named, and agree with each other.
        known = self._lineage(p for p in inner if p.key in self._places)
        derived = [p for p in derived if all(p.within(q) or q.within(p) for q in derived)]
        derived = [p for p in derived if all(p.within(q) for q in known if q.kind in DISTRICTS)]
        places = {*self._lineage([*found, *derived]), *(p for p in clues.mapped if p.kind == "postal_area")}
        province = province or _only(place for place in places if place.kind == "province")
        return _location(city and city.name, _shown(inner or derived), province and province.province, places)

    def _towns_meant(self, town: Part, districts: list[Part], clues: _Clues) -> list[Place]:
        """The known place that the city field means: none, one, or several that nothing tells apart."""
        text, candidates = town
        pool = [p for p in candidates if p.province in PROVINCES and p.kind != "postal_area"]
        pool = [p for p in pool if clues.province is None or p.within(clues.province)]
        pool = [p for p in pool if p.kind not in AREAS] or pool
        regions = [place for place in clues.stated if place.kind == "region"]
        if regions:
            pool = [p for p in pool if any(p.within(region) for region in regions)] or [
                p for p in pool if p.population > 5_000 or self._surroundings.borders(p, regions)
            ]
        if point := clues.point:
            away = {p: distance_km(p.point, point) for p in pool if p.point}
            reach = min(away.values(), default=0) * 2 + 10
            near = [p for p, km in away.items() if km <= min(reach, 150)]
            # Far from every namesake: wrong coordinates if the name is a town's own, else another place.
            pool = near or [p for p in pool if p.kind == "city" and (clues.province or p.population > 5_000)]
        holding = {key for _, found in districts for place in found for key in (place.key, *place.parents)}
        pool = [p for p in pool if p.key in holding] or pool
        pool = [p for p in pool if not any(q.key in p.parents for q in pool)]
        if len(pool) < 2:
            return pool
        typed = spelling(text)
        weights = {p: p.importance * (1 + 4 * (spelling(p.name) == typed)) for p in pool}
        best = max(pool, key=weights.__getitem__)
        if best.kind in DISTRICTS:
            towns = (p for p in pool if p.kind == "city" and p.province == best.province)
            best = next((p for p in towns if weights[p] * 4 > weights[best]), best)
        return [best, *(p for p in pool if p != best and _rivals(p, best, weights[best] / weights[p]))]

    def _one_of(
        self, named: list[Place], towns: list[Part], districts: list[Part], clues: _Clues
    ) -> Location:
        """Namesakes with no clue: the listing is found under each, and in what holds them all."""
        shared = [self._places[key] for key in named[0].parents if all(key in p.parents for p in named)]
        inner = [_new(text, "neighbourhood", None, shared) for text, _ in (*towns[1:], *districts)]
        typed = spelling(towns[0][0])
        name = next((place.name for place in named if spelling(place.name) == typed), towns[0][0])
        postal = [place for place in clues.mapped if place.kind == "postal_area"]
        places = {*named, *inner, *postal, *self._lineage([*shared, *clues.stated])}
        province = _only(place.province for place in named)
        return Location(name, _shown(inner), province, _ordered(places))

    def _new_town(self, town: Part, clues: _Clues, mapped: list[Place]) -> Place:
        regions = [place for place in clues.stated if place.kind == "region"]
        around = regions or [p for p in mapped if p.kind == "region"]
        if not around and clues.province:
            around = self._surroundings.areas(clues.point, clues.province)
        parents = self._lineage([*around, *filter(None, [clues.province])])
        namesake = any(place.province == parents[0].province for place in town[1]) if parents else False
        return _new(town[0], "city", parents[0] if namesake else clues.province, parents)

    def _city_of_district(self, districts: list[Part], clues: _Clues) -> Place | None:
        """With no city given, a neighbourhood tells it only if no other city has one of that name."""
        pool = [p for _, found in districts[:1] for p in found if p.kind in (*DISTRICTS, "city")]
        pool = [p for p in pool if clues.province is None or p.within(clues.province)]
        pool = [p for p in pool if not (clues.point and p.point) or distance_km(p.point, clues.point) < 30]
        top = max((place.importance for place in pool), default=0)
        likely = self._lineage(place for place in pool if place.importance * 10 > top)
        return _only(place for place in likely if place.kind == "city")

    def _district(self, part: Part, city: Place | None, province: Place | None) -> Place | None:
        """The part of a city that a name means. None if it only repeats the city or what holds it."""
        text, candidates = part
        if city is None:
            return _new(text, "neighbourhood", province, self._lineage(filter(None, [province])))
        inside = [p for p in candidates if city.key in p.parents and p.kind != "postal_area"]
        if any(city.within(place) for place in candidates) or spelling(text) == spelling(city.name):
            return None
        # "Montréal (Westmount)", "La Pêche (Wakefield)"
        beside = [p for p in candidates if p.point and city.point and distance_km(p.point, city.point) < 25]
        known = inside or [place for place in beside if place.kind in ("city", "region")]
        if known:
            return max(known, key=lambda place: (spelling(place.name) == spelling(text), place.importance))
        return _new(text, "neighbourhood", city, self._lineage([city]))

    def _other_region(self, part: Part, province: Place | None) -> Place:
        """A region that the table lacks. One named like a town stays apart from it: Waterloo holds Kitchener."""
        name = f"{part[0]} region" if part[1] else part[0]
        return _new(name, "region", province, [province] if province else [])

    def _abroad(
        self,
        towns: list[Part],
        districts: list[Part],
        provinces: list[Part],
        regions: list[Part],
        countries: list[Part],
    ) -> Location:
        line: list[Place] = []
        levels: list[tuple[PlaceKind, list[Part]]] = [
            ("country", countries), ("province", provinces), ("region", regions), ("region", towns[1:]),
        ]  # fmt: skip
        for kind, parts in levels:
            for text, found in parts[:1]:
                known = [p for p in found if p.kind in AREAS and p.province not in PROVINCES]
                outer = line[0] if line else None
                line = self._lineage([known[0] if known else _new(text, kind, outer, line, "abroad"), *line])
        state = next((place for place in line if place.kind == "province"), None)
        outer = state or next((place for place in line if place.kind == "country"), None)
        city = [_new(text, "city", outer, line, "abroad") for text, _ in towns[:1]]
        line = [*city, *line]
        inner = [_new(text, "neighbourhood", next(iter(line), None), line, "abroad") for text, _ in districts]
        province = (state.province or state.name) if state else None
        return Location(city[0].name if city else None, _shown(inner), province, _ordered({*inner, *line}))

    def _postal_area(self, code: str) -> Place | None:
        if not _POSTAL_AREA.fullmatch(code):
            return None
        known = self._names.places.get(code.lower())
        if known or code[0] not in _PROVINCE_OF_LETTER:
            return known[0] if known else None
        province = self._places[_PROVINCE_OF_LETTER[code[0]]]
        return _new(code, "postal_area", province, [province])

    def _lineage(self, places: Iterable[Place]) -> list[Place]:
        """These places, each followed by the known ones that hold it."""
        found: dict[str, Place] = {}
        for place in places:
            found[place.key] = place
            found.update((key, self._places[key]) for key in place.parents if key in self._places)
        return list(found.values())


def _area(part: Part) -> Place | None:
    """The province or region that a name means, if it can mean one."""
    return max((p for p in part[1] if p.kind in AREAS), key=lambda place: place.population, default=None)


def _is_only_area(part: Part) -> bool:
    return bool(part[1]) and all(place.kind in (*AREAS, "postal_area") for place in part[1])


def _is_far_abroad(point: Point) -> bool:
    latitude, longitude = point
    return not (41.6 < latitude < 84 and -141.1 < longitude < -52) or (latitude < 48.2 and longitude < -91)


def _rivals(other: Place, best: Place, ratio: float) -> bool:
    """A wrong province is the worse mistake, so it takes a wider margin to rule one out."""
    if other.province != best.province:
        return ratio < 5 or (ratio < 70 and other.population > 3_000)
    return ratio < 4 and (other.kind == "city" or best.kind != "city")


def _only(items: Iterable[_T]) -> _T | None:
    distinct = set(items)
    return distinct.pop() if len(distinct) == 1 else None


def _new(
    text: str, kind: PlaceKind, outer: Place | None, parents: Sequence[Place], root: str = "unknown"
) -> Place:
    """A place that only listings name."""
    name = text.title() if kind in ("city", "neighbourhood") and (text.isupper() or text.islower()) else text
    key = f"{outer.key if outer else root}/+{kind[0]}-{spelling(text).replace(' ', '-')}"
    return Place(key, name, kind, outer.province if outer else None, parents=tuple(p.key for p in parents))


def _shown(districts: list[Place]) -> str | None:
    """The innermost districts, written so that reading them again gives the same places."""
    leaves = [p for p in districts if not any(p.key in q.parents for q in districts)]
    return ", ".join(dict.fromkeys(place.name for place in leaves)) or None


def _ordered(places: Iterable[Place]) -> tuple[Place, ...]:
    return tuple(sorted(places, key=lambda place: (-len(place.parents), place.key)))


def _location(city: str | None, district: str | None, province: str | None, found: set[Place]) -> Location:
    places = _ordered(found)
    urban = [p for p in places if p.kind == "postal_area" and not p.is_rural_postal_area]
    small = [p for p in places if p.population < _SMALL.get(p.kind, 0)]
    tiny = [place for place in small if place.kind == "neighbourhood" and place.population < 20_000]
    centre = next((place.point for place in (*tiny, *urban, *small) if place.point), None)
    return Location(city, district, province, places, *(centre or (None, None)))
