"""Choosing among the brokers who have a profile: who speaks a language, and who works in a place."""

import numpy as np

from matchai.listings.model import Professional
from matchai.search.index import bits
from matchai.search.index.activity import EVERYWHERE
from matchai.search.index.bits import Bits
from matchai.search.index.ranges import lowest
from matchai.search.inventory import Inventory
from matchai.search.languages import language_code
from matchai.search.places import Place


def best_profiles(
    inventory: Inventory, named: list[int] | None, place: Place | None, speaks: str | None, most: int
) -> list[Professional]:
    """`named` holds the numbers of the only brokers to consider, best first."""
    directory = inventory.directory
    eligible = directory.in_any("profile")
    if speaks:
        eligible &= directory.in_any(f"speaks:{language_code(speaks)}")
    if named is None:
        numbers = _most_active(inventory, eligible, place, most)
    elif place:
        eligible &= bits.from_rows(np.array(named, np.intp), len(eligible))
        numbers = _most_active(inventory, eligible, place, most)
    else:
        numbers = [number for number in named if eligible[number]][:most]
    return [directory[number] for number in numbers]


def _most_active(inventory: Inventory, eligible: Bits, place: Place | None, most: int) -> list[int]:
    """Those with listings in the place, the busiest first, then those who say that they work there."""
    index, withdrawn = inventory.index, inventory.withdrawn
    if place:
        withdrawn = withdrawn[bits.holds(index.sets[f"place:{place.key}"], withdrawn)]
    numbers, counts = index.activity.in_place(place.key if place else EVERYWHERE, without=withdrawn)
    kept = bits.holds(eligible, numbers)
    busiest = lowest(numbers[kept], -counts[kept].astype(np.float64), 0, most)
    if len(busiest) == most:
        return busiest
    if place:
        covering = (f"covers:{key}" for key in (place.key, *place.parents))
        eligible = eligible & inventory.directory.in_any(f"works inside:{place.key}", *covering)
    return list(dict.fromkeys(busiest + bits.page(eligible, 0, 2 * most)))[:most]
