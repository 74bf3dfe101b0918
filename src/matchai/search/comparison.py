"""A listing beside its market: the local median, and the listings most like it."""

from matchai.listings.model import Listing
from matchai.search.index import bits
from matchai.search.inventory import Inventory

# A median of fewer listings says more about them than about the market.
_FEWEST_FOR_MEDIAN = 5


def local_median(inventory: Inventory, row: int) -> float | None:
    """The median price per square foot of the same type, transaction and city."""
    median, count = inventory.index.markets[row].tolist()
    return median if count >= _FEWEST_FOR_MEDIAN and inventory.index.cities[row] else None


def similar_rows(inventory: Inventory, row: int, listing: Listing, most: int) -> list[int]:
    """Of the same type and transaction, in the smallest place around it that has enough, nearest in price."""
    sets, prices = inventory.index.sets, inventory.index.ranges["price"]
    alike = (
        inventory.visible & sets[f"type:{listing.property_type}"] & sets[f"transaction:{listing.transaction}"]
    )
    places = sorted(
        (f"place:{place.key}" for place in inventory.gazetteer.locate(listing).places), key=sets.size
    )
    nearby = sets.empty
    for name in places:
        if bits.count(nearby := alike & sets[name]) > 3 * most:
            break
    price = listing.comparable_price
    if price is None:
        rows = bits.page(nearby, 0, most + 1)
    else:
        dearer = nearby & prices.between(price, None)
        rows = prices.page(dearer, 0, most + 1) + prices.page(
            (nearby ^ dearer) & prices.known, 0, most, descending=True
        )
        rows.sort(key=lambda other: abs(prices.values[other] - price))
    return [other for other in rows if other != row][:most]
