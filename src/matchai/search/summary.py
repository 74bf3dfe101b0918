"""Market figures over every match: prices, and counts by place and type."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from matchai.listings.model import PROPERTY_TYPES, PropertyType, Shape
from matchai.listings.views import plain_number
from matchai.search.index import bits
from matchai.search.index.bits import Bits
from matchai.search.index.snapshot import Snapshot
from matchai.search.inventory import Inventory

_MOST_PLACES = 10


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


def summarise(inventory: Inventory, rows: Bits) -> Summary:
    index = inventory.index
    types = [TypeCount(kind, bits.count(rows & index.sets[f"type:{kind}"])) for kind in PROPERTY_TYPES]
    return Summary(
        sales=_prices(index, rows & index.sets["transaction:sale"]),
        rents=_prices(index, rows & index.sets["transaction:rent"]),
        by_place=_by_place(inventory, bits.to_rows(rows)),
        by_type=sorted((one for one in types if one.count), key=lambda one: -one.count),
    )


def _prices(index: Snapshot, rows: Bits) -> Prices | None:
    price = index.ranges["price"]
    count = bits.count(rows & price.known)
    if not count:
        return None
    ranks = ((0, 1), ((count - 1) // 2, count // 2 + 1), (count - 1, count))
    found = (price.values[price.page(rows, start, stop)].tolist() for start, stop in ranks)
    return Prices(count, *(plain_number(sum(values) / len(values)) for values in found))


def _by_place(inventory: Inventory, rows: bits.Rows) -> list[PlaceCount]:
    cities = _busiest(inventory, inventory.index.cities.take(rows))
    return (len(cities) == 1 and _busiest(inventory, inventory.index.districts.take(rows))) or cities


def _busiest(inventory: Inventory, places: NDArray[np.int64]) -> list[PlaceCount]:
    counts = np.bincount(places, minlength=1)
    counts[0] = 0  # Rows that are in none.
    gazetteer, keys = inventory.gazetteer, inventory.index.manifest.place_keys
    top = (-counts).argsort(kind="stable")[:_MOST_PLACES].tolist()
    return [
        PlaceCount(gazetteer.label(gazetteer.places[keys[at]]), int(counts[at])) for at in top if counts[at]
    ]
