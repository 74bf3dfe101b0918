"""Where a listing is: what to display, and every place that holds it."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf

from msgspec import Struct

from matchai.search.places.names import spelling
from matchai.search.places.place import Place, PlaceKind

# How far an address may be from the centre of its place, in kilometres, by the place's population.
_SPREADS = {
    "neighbourhood": ((20_000, 1.5), (60_000, 3), (inf, 6)),
    "postal_area": ((inf, 2),),
    "borough": ((60_000, 3), (inf, 6)),
    "city": ((100_000, 6), (inf, 15)),
}


class Location(Struct, frozen=True, gc=False):
    city: str | None = None
    neighbourhood: str | None = None
    province: str | None = None
    # Innermost first.
    places: tuple[Place, ...] = ()
    # The centre of the smallest of those places, and how far from it the listing may be.
    latitude: float | None = None
    longitude: float | None = None
    spread_km: float | None = None


def with_parents(places: Iterable[Place | None], table: Mapping[str, Place]) -> list[Place]:
    """These places, each followed by those of the table that hold it."""
    found: dict[str, Place] = {}
    for place in filter(None, places):
        found[place.key] = place
        for key in place.parents:
            if key in table:
                found[key] = table[key]
    return list(found.values())


def new_place(
    text: str, kind: PlaceKind, outer: Place | None, parents: Sequence[Place], root: str = "unknown"
) -> Place:
    """A place that only listings name. It is the same place wherever `outer` is the same."""
    name = text.title() if kind in ("city", "neighbourhood") and (text.isupper() or text.islower()) else text
    key = f"{outer.key if outer else root}/+{kind}/{spelling(text).replace(' ', '-')}"
    return Place(key, name, kind, outer.province if outer else None, parents=tuple(p.key for p in parents))


def district_names(districts: Sequence[Place]) -> str | None:
    """The innermost districts, written so that reading them again gives the same places."""
    leaves = [p for p in districts if not any(p.key in q.parents for q in districts)]
    return ", ".join(dict.fromkeys(place.name for place in leaves)) or None


def innermost_first(places: Iterable[Place]) -> tuple[Place, ...]:
    return tuple(sorted(set(places), key=lambda place: (-len(place.parents), place.key)))


def best_centre(places: Sequence[Place]) -> tuple[float, float, float] | tuple[None, None, None]:
    centres = [
        (*place.point, next(km for most, km in _SPREADS[place.kind] if place.population < most))
        for place in places
        if place.point and place.kind in _SPREADS and not place.is_rural_postal_area
    ]
    return min(centres, key=lambda centre: centre[2]) if centres else (None, None, None)
