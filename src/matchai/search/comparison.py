"""A listing beside its market: the local median, and the listings most like it."""

from matchai.listings.model import Listing
from matchai.search.index import bits
from matchai.search.inventory import Inventory

# A median of fewer listings says more about them than about the market.
_FEWEST_FOR_MEDIAN = 5
_PRICE_FACTOR = 1.5


def local_median(inventory: Inventory, row: int) -> float | None:
    """The median price per square foot of the same type, transaction and city."""
    median, count = inventory.index.markets[row].tolist()
    return median if count >= _FEWEST_FOR_MEDIAN and inventory.index.cities[row] else None


def similar_rows(inventory: Inventory, row: int, listing: Listing, most: int) -> list[int]:
    """Of the same type and transaction and about the same price, in the smallest place that has enough."""
    sets, prices = inventory.index.sets, inventory.index.ranges["price"]
    alike = inventory.visible & sets[f"type:{listing.property_type}"]
    alike &= sets[f"transaction:{listing.transaction}"]
    if price := listing.comparable_price:
        alike &= prices.between(price / _PRICE_FACTOR, price * _PRICE_FACTOR)
    places = [f"place:{place.key}" for place in inventory.gazetteer.locate(listing).places]
    nearby = sets.empty
    for name in sorted(places, key=sets.size):
        if bits.count(nearby := alike & sets[name]) > most:
            break
    if price:
        dearer = nearby & prices.between(price, None)
        rows = prices.page(dearer, 0, most + 1) + prices.page(nearby ^ dearer, 0, most, descending=True)
        rows.sort(key=lambda other: abs(prices.values[other] - price))
    else:
        rows = bits.page(nearby, 0, most + 1)
    return [other for other in rows if other != row][:most]
