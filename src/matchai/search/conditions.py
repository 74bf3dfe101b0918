"""Each filter as a set of rows. `geography.py` does those about places.

A filter that asks for a value matches only listings known to have it. An exclusion removes only those.
"""

import time

import numpy as np
from msgspec import Struct

from matchai.listings.model import Professional
from matchai.search.index import bits
from matchai.search.index.bits import Bits
from matchai.search.index.snapshot import Snapshot
from matchai.search.inventory import Inventory
from matchai.search.query import Filters, RangeName


class Condition(Struct, gc=False):
    # What it is about, such as "price" or a feature's name.
    subject: str
    passing: Bits
    # Rows that fail only because their listing does not say.
    unknown: Bits | None = None


def fact_conditions(index: Snapshot, filters: Filters) -> list[Condition]:
    """The conditions that need no interpretation: bounds, features and excluded types."""
    sets = index.sets
    conditions = []
    if filters.price_min is not None or filters.price_max is not None:
        conditions.append(_between(index, "price", filters.price_min, filters.price_max))
    if filters.bedrooms_min is not None or filters.bedrooms_max is not None:
        conditions.append(_between(index, "bedrooms", filters.bedrooms_min, filters.bedrooms_max))
    if filters.bathrooms_min is not None:
        conditions.append(_between(index, "bathrooms", filters.bathrooms_min, None))
    if filters.area_min_sqft is not None or filters.area_max_sqft is not None:
        conditions.append(_between(index, "area", filters.area_min_sqft, filters.area_max_sqft))
    if filters.year_built_min or filters.year_built_max:
        conditions.append(_between(index, "year", filters.year_built_min, filters.year_built_max))
    for feature in filters.features:
        conditions.append(Condition(feature, sets[f"has:{feature}"], index.lacking[feature]))
    if filters.exclude_features:
        conditions.append(Condition("excluded feature", ~sets.union("has", filters.exclude_features)))
    if filters.exclude_property_types:
        conditions.append(Condition("excluded type", ~sets.union("type", filters.exclude_property_types)))
    if filters.open_house:
        conditions.append(Condition("open house", index.ranges["open_house"].between(time.time(), None)))
    return conditions


def _between(index: Snapshot, name: RangeName, low: float | None, high: float | None) -> Condition:
    column = index.ranges[name]
    return Condition(name, column.between(low, high), column.unknown)


def id_condition(inventory: Inventory, ids: tuple[str, ...]) -> Condition:
    rows = {row for id in ids for row in inventory.rows_with_id(id)}
    return Condition("id", bits.from_rows(np.fromiter(rows, np.intp), inventory.index.length))


def listing_brokers(inventory: Inventory, name_or_id: str) -> list[Professional]:
    """Only those with a public listing: nothing else about a broker without a profile may be learnt."""
    directory = inventory.directory
    numbers = directory.numbers_with_id(name_or_id) or directory.numbers_named(name_or_id)
    found = (directory[number] for number in numbers)
    return [broker for broker in found if inventory.listed_by(broker).any()]
