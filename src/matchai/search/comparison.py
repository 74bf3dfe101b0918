"""A listing beside its market: the local median, and the listings most like it."""

import numpy as np

from matchai.listings.model import Listing
from matchai.search.index import bits
from matchai.search.index.bits import Bits
from matchai.search.index.ranges import lowest
from matchai.search.inventory import Inventory

# A median of fewer listings says more about them than about the market.
_FEWEST_FOR_MEDIAN = 5
_SIMILAR = 3
_PRICE_FACTOR = 1.5


def local_median(inventory: Inventory, row: int) -> float | None:
    """The median price per square foot of the same type, transaction and city."""
    median, count = inventory.index.markets[row].tolist()
    return median if count >= _FEWEST_FOR_MEDIAN and inventory.index.cities[row] else None


def similar_rows(inventory: Inventory, row: int, listing: Listing, among: Bits) -> list[int]:
    """Of the same type and transaction and about the same price, in the smallest place that has enough."""
    sets, prices = inventory.index.sets, inventory.index.ranges["price"]
    alike = among & sets[f"type:{listing.property_type}"] & sets[f"transaction:{listing.transaction}"]
    if price := listing.comparable_price:
        alike &= prices.between(price / _PRICE_FACTOR, price * _PRICE_FACTOR)
    nearby = sets.empty
    for name in sorted((f"place:{key}" for key in _places_around(inventory, row, listing)), key=sets.size):
        if (nearby := alike & sets[name]).count() > _SIMILAR:
            break
    rows = bits.to_rows(nearby)
    gaps = np.abs(prices.values.take(rows) - price) if price else np.zeros(len(rows))
    return [other for other in lowest(rows, gaps, 0, _SIMILAR + 1) if other != row][:_SIMILAR]


def _places_around(inventory: Inventory, row: int, listing: Listing) -> list[str]:
    """The keys of the listing's district, of its city or else its region, and of all that holds that."""
    index, gazetteer = inventory.index, inventory.gazetteer
    district, city = (index.manifest.place_keys[column[row]] for column in (index.districts, index.cities))
    if city:
        return [district, city, *gazetteer.places[city].parents]
    area = gazetteer.find(listing.region or listing.province or "")
    return [area.place.key, *area.place.parents] if area else []
