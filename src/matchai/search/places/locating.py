"""Which places a listing is in, from its names, its postal code and its coordinates.

What the file says comes first. The postal code and the coordinates tell namesakes apart and fill gaps.
"""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache, partial

from matchai.listings.model import Listing
from matchai.listings.text import words
from matchai.search.places.abroad import is_abroad, locate_abroad
from matchai.search.places.location import (
    Location,
    best_centre,
    district_names,
    innermost_first,
    new_place,
    with_parents,
)
from matchai.search.places.names import Names, spelling
from matchai.search.places.namesakes import Clues, towns_meant
from matchai.search.places.place import AREAS, DISTRICTS, Place, Point, distance_km
from matchai.search.places.surroundings import Surroundings
from matchai.search.places.table import Grid
from matchai.search.places.writing import FieldReader, Fields, Part, area_named

_POSTAL_AREA = re.compile(r"[ABCEGHJ-NPRSTVY]\d[A-Z]|X[01][A-G]")
_PROVINCE_OF_LETTER = dict(
    zip("ABCEGHJKLMNPRSTVXY", "NL NS PE NB QC QC QC ON ON ON ON ON MB SK AB BC NT YT".split(), strict=True)  # noqa: SIM905
)
# Off the grid, a point is kept to about 5 km, so that neighbours share one remembered answer.
_STEPS = 20
_DOWNTOWN = ("downtown", "centre ville", "city centre")


class Locator:
    def __init__(self, places: dict[str, Place], names: Names) -> None:
        self._places = places
        self._names = names
        self._fields = lru_cache(maxsize=8_192)(FieldReader(names).read)
        self._with_parents = partial(with_parents, table=places)
        self._remembered = lru_cache(maxsize=32_768)(self._locate)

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
                point = (latitude * _STEPS // 1 + 0.5) / _STEPS, (longitude * _STEPS // 1 + 0.5) / _STEPS
        texts = listing.city, listing.neighbourhood, listing.region, listing.province, listing.country
        return self._remembered(texts, code.lstrip()[:3].upper() if code else "", zone, point)

    def _locate(
        self, texts: tuple[str | None, ...], code: str, zone: tuple[str, ...], point: Point | None
    ) -> Location:
        fields = self._fields(*texts)
        mapped = self._on_map(code, zone)
        stated = [*filter(None, map(area_named, (*fields.provinces, *fields.regions, *fields.towns[1:])))]
        if is_abroad(fields, [*stated, *mapped], code, point):
            return locate_abroad(fields, self._places)
        province = next((self._places[place.province or ""] for place in (*stated, *mapped)), None)
        mapped = [place for place in mapped if province and place.within(province)]
        clues = Clues(
            province=province,
            stated=[place for place in stated if province and place.within(province)],
            mapped=mapped,
            point=point or next((p.point for p in reversed(mapped) if p.point and p.kind not in AREAS), None),
        )
        if not fields.towns:
            city = _only(p for p in self._with_parents(mapped) if p.kind == "city")
            return self._in(city or self._city_of_district(fields, clues), fields, clues)
        named = towns_meant(fields, clues, self._surroundings)
        if len(named) > 1:
            return self._in_one_of(named, fields, clues)
        return self._in(named[0] if named else self._new_town(fields.towns[0], clues), fields, clues)

    def _on_map(self, code: str, zone: tuple[str, ...]) -> list[Place]:
        """The places that the postal code gives, and those of the coordinates that agree with it."""
        places = [self._places[key] for key in zone]
        if not _POSTAL_AREA.fullmatch(code):
            return places
        province = self._places[_PROVINCE_OF_LETTER[code[0]]]
        [area] = self._names.places.get(code.lower()) or [
            new_place(code, "postal_area", province, [province])
        ]
        holder = self._places[area.parents[0]]
        return [area, *(place for place in places if place.kind != "postal_area" and place.within(holder))]

    def _in(self, town: Place | None, fields: Fields, clues: Clues) -> Location:
        """`town` is what the city field names, which may be a district of the city."""
        line = self._with_parents([town])
        city = next((place for place in line if place.kind == "city"), town)
        province = self._places.get(city.province or "") if city else clues.province
        areas = clues.stated if city or clues.regions else [*clues.stated, *self._areas_around(clues)]
        province = province or _only(place for place in areas if place.kind == "province")
        areas = [*areas, *self._other_regions(fields, line, province)]
        inner = [town] if town and town != city else []
        inner += filter(None, (self._district(part, city, province) for part in fields.within_town))
        mapped = self._mapped_districts(city, inner, clues) if city else []
        # A district guessed from its centre helps a search, but is not sure enough to be shown as a fact.
        sure = [p for p in mapped if p.kind == "borough" or any(area.within(p) for area in clues.postal)]
        places = innermost_first(
            [*self._with_parents([*inner, *mapped, town, *areas, province]), *clues.postal]
        )
        return Location(
            city.name if city else None,
            district_names(inner or innermost_first(sure)[-1:]),
            province.province if province else None,
            places,
            *best_centre(places),
        )

    def _in_one_of(self, named: list[Place], fields: Fields, clues: Clues) -> Location:
        """Towns that nothing tells apart: the listing is found under each, and in what holds them all."""
        shared = [self._places[key] for key in named[0].parents if all(key in p.parents for p in named)]
        parts = fields.districts if fields.town_list else fields.within_town
        inner = [new_place(text, "neighbourhood", None, shared) for text, _ in parts]
        typed = fields.town_list or fields.towns[0][0]
        name = next((place.name for place in named if spelling(place.name) == spelling(typed)), typed)
        places = innermost_first([*named, *inner, *shared, *self._with_parents(clues.stated), *clues.postal])
        return Location(name, district_names(inner), _only(place.province for place in named), places)

    def _new_town(self, town: Part, clues: Clues) -> Place:
        text, namesakes = town
        around = clues.regions or (self._areas_around(clues) if clues.province else [])
        parents = self._with_parents([*around, clues.province])
        has_namesake = parents and any(place.province == parents[0].province for place in namesakes)
        return new_place(text, "city", parents[0] if has_namesake else clues.province, parents)

    def _areas_around(self, clues: Clues) -> list[Place]:
        mapped = [place for place in self._with_parents(clues.mapped) if place.kind in AREAS]
        has_region = any(place.kind == "region" for place in mapped)
        # The middle of a rural postal area says nothing of the towns around the listing.
        if has_region or clues.point is None or any(area.point == clues.point for area in clues.postal):
            return mapped
        return self._surroundings.areas(clues.point, clues.province)

    def _city_of_district(self, fields: Fields, clues: Clues) -> Place | None:
        """With no city given, a neighbourhood tells it only if no other city has one of that name."""
        pool = [p for _, found in fields.districts[:1] for p in found if p.kind in (*DISTRICTS, "city")]
        pool = [p for p in pool if clues.province is None or p.within(clues.province)]
        pool = [p for p in pool if not (clues.point and p.point) or distance_km(p.point, clues.point) < 30]
        top = max((place.importance for place in pool), default=0)
        likely = self._with_parents(place for place in pool if place.importance * 10 > top)
        return _only(place for place in likely if place.kind == "city")

    def _district(self, part: Part, city: Place | None, province: Place | None) -> Place | None:
        """The part of a city that a name means. None if it only repeats the city or what holds it."""
        text, candidates = part
        if city is None:
            return new_place(text, "neighbourhood", province, self._with_parents([province]))
        if any(city.within(place) for place in candidates) or spelling(text) == spelling(city.name):
            return None
        if spelling(text) in _DOWNTOWN:
            candidates = self._names.exactly(words(f"downtown {city.name}"))
        inside = [p for p in candidates if city.key in p.parents and p.kind != "postal_area"]
        # "Montréal (Westmount)", "Montréal (West Island)"
        beside = [p for p in candidates if p.point and city.point and distance_km(p.point, city.point) < 25]
        if known := inside or [p for p in beside if p.kind in ("city", "region")]:
            return max(known, key=lambda place: (spelling(place.name) == spelling(text), place.importance))
        return new_place(text, "neighbourhood", city, self._with_parents([city]))

    def _mapped_districts(self, city: Place, named: list[Place], clues: Clues) -> list[Place]:
        """The districts that the postal code and the coordinates give, if they refine those of the file."""
        known = [place for place in named if place.key in self._places and place.kind != "region"]
        mapped = [p for p in self._with_parents(clues.mapped) if p.kind in DISTRICTS and p.within(city)]
        return [place for place in mapped if all(map(place.within, known))]

    def _other_regions(self, fields: Fields, line: list[Place], province: Place | None) -> list[Place]:
        """The stated regions that the table lacks. One named after a town is not that town."""
        return [
            new_place(f"{text} region" if found else text, "region", province, self._with_parents([province]))
            for text, found in fields.regions
            if not area_named((text, found)) and not any(place in line for place in found)
        ]


def _only[T](items: Iterable[T]) -> T | None:
    distinct = set(items)
    return distinct.pop() if len(distinct) == 1 else None
