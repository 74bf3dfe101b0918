"""Pairs of bounds, either of which may be missing."""

from matchai.search.parser.amount import Quantity

Interval = tuple[float | None, float | None]

UNBOUNDED: Interval = (None, None)
UPPER = ("max", "under", "before")
LOWER = ("min", "over", "after")
_AROUND = 0.1


def interval_of(quantity: Quantity, default: str) -> Interval:
    """The bounds of a quantity. `default` is the meaning of a number that has no bound."""
    low, high, bound = quantity.low, quantity.high, quantity.bound
    if quantity.is_range:
        return low or None, None if bound in LOWER else high
    if bound == "around":
        return round(low * (1 - _AROUND)), round(high * (1 + _AROUND))
    if bound is None or bound == "between" or (bound == "exact" and default == "max"):
        bound = default
    return None if bound in UPPER else low, None if bound in LOWER else high


def merged(old: Interval, new: Interval) -> Interval:
    """The later bounds win, and take out an earlier one that contradicts them."""
    return new if old == UNBOUNDED or contradicts(old, new) else _overlaid(old, new)


def contradicts(old: Interval, new: Interval) -> bool:
    low, high = _overlaid(old, new)
    return low is not None and high is not None and low > high


def _overlaid(old: Interval, new: Interval) -> Interval:
    return old[0] if new[0] is None else new[0], old[1] if new[1] is None else new[1]


def union(intervals: list[Interval]) -> Interval:
    highs = [high for _, high in intervals if high is not None]
    return min(low or 0 for low, _ in intervals), max(highs) if len(highs) == len(intervals) else None
