"""Bedrooms, from counts ("2 ou 3 chambres") and from Québec sizes ("4½")."""

from matchai.search.parser.amount import Quantity
from matchai.search.parser.filters.intervals import (
    LOWER,
    UNBOUNDED,
    UPPER,
    Interval,
    interval_of,
    merged,
    union,
)
from matchai.search.parser.filters.properties import is_building
from matchai.search.parser.tokens import Sentence
from matchai.search.query import Filters


def set_bedrooms(sentence: Sentence, quantities: list[Quantity], filters: Filters) -> None:
    """Sizes are alternatives. A stated count wins over them, unless "or" makes it one more alternative."""
    alternatives: list[Interval] = []
    stated = UNBOUNDED
    is_choice = len(quantities) > 1 and any(_follows_or(sentence, quantity) for quantity in quantities[1:])
    for quantity in quantities:
        if quantity.unit != "bedrooms":
            alternatives.append(_size(quantity))
        elif is_choice:
            alternatives.append(_count(quantity, filters, default="exact"))
        else:
            stated = merged(stated, _count(quantity, filters, default="min"))
    low, high = merged(union(alternatives), stated) if alternatives else stated
    filters.bedrooms_min = int(low) if low else None
    filters.bedrooms_max = None if high is None else int(high)


def _follows_or(sentence: Sentence, quantity: Quantity) -> bool:
    before = sentence.words[max(0, quantity.start - 2) : quantity.start]
    return "or" in before or "ou" in before or "/" in sentence.gap(quantity.start)


def _count(count: Quantity, filters: Filters, default: str) -> Interval:
    # The 1 of "3+1" is a basement bedroom in a house, and a den in a condo.
    if count.extra_rooms and (is_building(filters) if filters.property_types else count.low >= 3):
        count.set(count.low + count.extra_rooms)
    if count.high == 0:
        return 0, 0
    if count.is_range or count.bound not in ("over", "under", "around"):
        return interval_of(count, default)
    if count.bound == "under":
        return None, max(0, count.low - 1)
    return count.low + (count.bound == "over"), None


def _size(size: Quantity) -> Interval:
    if size.bound == "over":
        return max(1, int(size.low) - 1), None
    low, high = _bedrooms_in(size.low)[0], _bedrooms_in(size.high)[1]
    return None if size.bound in UPPER else low, None if size.bound in LOWER else high


def _bedrooms_in(size: float) -> Interval:
    """A 4½ has a kitchen, a living room, two bedrooms, and a bathroom for the half."""
    rooms = int(size)
    if rooms <= 2:
        return None, max(0, rooms - 1)
    if rooms <= 5:
        return rooms - 2, rooms - 2
    return (3, 4) if rooms == 6 else (4, None)
