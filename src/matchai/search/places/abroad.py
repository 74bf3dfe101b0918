"""Listings outside Canada, which must not land in Canadian namesakes."""

from collections.abc import Mapping

from matchai.listings.text import words
from matchai.search.places.location import Location, district_names, innermost_first, new_place, with_parents
from matchai.search.places.place import AREAS, PROVINCES, Place, PlaceKind, Point
from matchai.search.places.writing import Fields, Part

_CANADA = (["ca"], ["can"], ["canada"], ["cdn"])


def is_abroad(fields: Fields, known: list[Place], postal_code: str, point: Point | None) -> bool:
    """`known` has the places that the listing's province, region, postal code and coordinates give."""
    if any(place.province not in PROVINCES for place in known):
        return True
    if fields.countries:
        text, places = fields.countries[0]
        return words(text) not in _CANADA and not any(p.name == "Québec" for p in places)
    return not known and bool(fields.provinces or postal_code.isdigit() or (point and _is_far(point)))


def _is_far(point: Point) -> bool:
    latitude, longitude = point
    return not (41.6 < latitude < 84 and -141.1 < longitude < -52) or (latitude < 48.2 and longitude < -91)


def locate_abroad(fields: Fields, table: Mapping[str, Place]) -> Location:
    line: list[Place] = []
    levels: list[tuple[PlaceKind, list[Part]]] = [
        ("country", fields.countries),
        ("province", fields.provinces),
        ("region", fields.regions),
        ("region", fields.towns[1:]),
    ]
    for kind, parts in levels:
        for text, found in parts[:1]:
            known = [p for p in found if p.kind in AREAS and p.province not in PROVINCES]
            outer = line[0] if line else None
            place = known[0] if known else new_place(text, kind, outer, line, "abroad")
            line = with_parents([place, *line], table)
    state = next((place for place in line if place.kind == "province"), None)
    outer = state or next((place for place in line if place.kind == "country"), None)
    city = new_place(fields.towns[0][0], "city", outer, line, "abroad") if fields.towns else None
    line = [city, *line] if city else line
    inner = [new_place(text, "neighbourhood", city or outer, line, "abroad") for text, _ in fields.districts]
    return Location(
        city.name if city else None,
        district_names(inner),
        (state.province or state.name) if state else None,
        innermost_first([*inner, *line]),
    )
