"""A place, and distances between points."""

from math import cos, hypot, radians
from typing import Literal

from msgspec import Struct

PlaceKind = Literal[
    "country", "province", "region", "city", "borough", "neighbourhood", "station", "postal_area"
]
Point = tuple[float, float]

DISTRICTS = ("borough", "neighbourhood")
AREAS = ("country", "province", "region")
PROVINCES = frozenset({"AB", "BC", "MB", "NB", "NL", "NS", "NT", "NU", "ON", "PE", "QC", "SK", "YT"})


class Place(Struct, frozen=True, eq=False, array_like=True, gc=False):
    """Places with the same key are equal, even if two listings gave them different parents."""

    key: str
    name: str
    kind: PlaceKind
    province: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    # Rough, and 0 when unknown: it only ranks namesakes and sizes a radius.
    population: int = 0
    # The keys of every place that holds this one, nearest first.
    parents: tuple[str, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Place) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def point(self) -> Point | None:
        if self.latitude is None or self.longitude is None:
            return None
        return self.latitude, self.longitude

    @property
    def importance(self) -> float:
        """How likely its name is to mean this place. A town is better known than a district of its size."""
        people = max(self.population, 200)
        return people / 2 if self.kind in DISTRICTS else people

    @property
    def is_rural_postal_area(self) -> bool:
        return self.kind == "postal_area" and self.name[1] == "0"

    def within(self, outer: Place) -> bool:
        return outer.key == self.key or outer.key in self.parents


def distance_km(a: Point, b: Point) -> float:
    """A flat-earth estimate, good enough to tell which of two towns is nearer."""
    return 111.2 * hypot(a[0] - b[0], (a[1] - b[1]) * cos(radians((a[0] + b[0]) / 2)))
