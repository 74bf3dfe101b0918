"""Market figures over every match: prices, and counts by place and type."""

from operator import itemgetter
from typing import Annotated

import numpy as np
from bitarray.util import count_and
from msgspec import Meta
from numpy.typing import NDArray

from matchai.listings.model import PROPERTY_TYPES, PropertyType, Shape
from matchai.listings.views import plain_number
from matchai.search.index import bits
from matchai.search.index.bits import Bits
from matchai.search.index.snapshot import Snapshot
from matchai.search.inventory import Inventory

_MOST_PLACES = 10
# From one row in this many, counting by set is quicker than listing the rows.
_MANY = 4


class Prices(Shape):
    count: Annotated[int, Meta(description="How many matches have a price.")]
    lowest: int | float
    median: int | float
    highest: int | float


class PlaceCount(Shape):
    place: str
    count: int


class TypeCount(Shape):
    property_type: PropertyType
    count: int


class Summary(Shape, kw_only=True):
    sales: Prices | None = None
    rents: Annotated[Prices | None, Meta(description="Per month.")] = None
    by_place: Annotated[
        list[PlaceCount], Meta(description="The ten busiest cities, or one city's neighbourhoods.")
    ]
    by_type: list[TypeCount]


def summarise(inventory: Inventory, rows: Bits, total: int) -> Summary:
    index = inventory.index
    types = [TypeCount(kind, count_and(rows, index.sets[f"type:{kind}"])) for kind in PROPERTY_TYPES]
    return Summary(
        sales=_prices(index, rows & index.sets["transaction:sale"]),
        rents=_prices(index, rows & index.sets["transaction:rent"]),
        by_place=_by_place(inventory, rows, total),
        by_type=sorted((one for one in types if one.count), key=lambda one: -one.count),
    )


def _prices(index: Snapshot, rows: Bits) -> Prices | None:
    price = index.ranges["price"]
    priced = rows & price.known
    if not priced.any():
        return None
    count = priced.count()
    lowest, highest = price.extremes(priced)
    return Prices(count, *map(plain_number, (lowest, price.median(priced, count), highest)))


def _by_place(inventory: Inventory, rows: Bits, total: int) -> list[PlaceCount]:
    index, gazetteer = inventory.index, inventory.gazetteer
    counts = _busiest_of_many(index, rows) if total > index.size // _MANY else None
    counts = counts or _busiest(index, index.cities, rows)
    if len(counts) == 1:
        counts = _busiest(index, index.districts, rows) or counts
    return [PlaceCount(gazetteer.label(gazetteer.places[key]), count) for key, count in counts]


def _busiest(index: Snapshot, places: NDArray[np.int64], rows: Bits) -> list[tuple[str, int]]:
    counts = np.bincount(places.take(bits.to_rows(rows)), minlength=1)
    counts[0] = 0  # Rows that are in none.
    top = (-counts).argsort(kind="stable")[:_MOST_PLACES].tolist()
    return [(index.manifest.place_keys[at], int(counts[at])) for at in top if counts[at]]


def _busiest_of_many(index: Snapshot, rows: Bits) -> list[tuple[str, int]] | None:
    """Counts in the largest cities only, until the rest are too small to matter. None if they never are."""
    top: list[tuple[str, int]] = []
    for city, size in index.largest_cities:
        if len(top) == _MOST_PLACES and size <= top[-1][1]:
            return top
        if count := count_and(rows, index.sets[f"place:{city.key}"]):
            top = sorted([*top, (city.key, count)], key=itemgetter(1), reverse=True)[:_MOST_PLACES]
    return None
