"""Where a listing is: what to display, and every place that holds it."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from matchai.search.places.names import spelling
from matchai.search.places.place import Place, PlaceKind, Point

# Up to these populations, a place's centre can stand for an address in it.
_SMALL = {"neighbourhood": 100_000, "borough": 50_000, "city": 20_000}
_SMALLER_THAN_A_POSTAL_AREA = 20_000


class Location(Struct, frozen=True, gc=False):
    city: str | None = None
    neighbourhood: str | None = None
    province: str | None = None
    # Innermost first.
    places: tuple[Place, ...] = ()
    # The centre of the smallest of those places, if it is small enough to stand for the listing.
    latitude: float | None = None
    longitude: float | None = None


def with_parents(places: Iterable[Place | None], table: Mapping[str, Place]) -> list[Place]:
    """These places, each followed by those of the table that hold it."""
    found: dict[str, Place] = {}
    for place in filter(None, places):
        found[place.key] = place
        found.update((key, table[key]) for key in place.parents if key in table)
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


def best_centre(places: Sequence[Place]) -> Point | tuple[None, None]:
    urban = [p for p in places if p.kind == "postal_area" and not p.is_rural_postal_area]
    small = [p for p in places if p.population < _SMALL.get(p.kind, 0)]
    tiny = [p for p in small if p.kind == "neighbourhood" and p.population < _SMALLER_THAN_A_POSTAL_AREA]
    return next((place.point for place in (*tiny, *urban, *small) if place.point), (None, None))
