"""A number per row, such as the price, stored so that ranges, sorts and medians never scan every row.

The rows are sorted by value, and at a few hundred *cuts* the set of all rows before the cut is kept ready.
"""

from bisect import bisect_left, bisect_right
from functools import cache
from pathlib import Path

import numpy as np
from bitarray.util import any_and, count_and, subset
from numpy.typing import ArrayLike, NDArray

from matchai.search.index import bits
from matchai.search.index.bits import Bits, Rows
from matchai.search.index.files import open_array, save_array

_CUTS = 256
# Sorting this many rows costs about as much as narrowing them down once more.
_FEW_ROWS = 300


def save_range(path: Path, by_row: ArrayLike, length: int) -> None:
    """NaN stands for an unknown value."""
    values = np.asarray(by_row, np.float64)
    order = values.argsort(kind="stable")[: np.count_nonzero(~np.isnan(values))]
    ordered = values[order]
    samples = ordered[:: len(order) // _CUTS + 1]
    # A cut never parts equal values, so that ties stay in order of recency.
    cuts = np.unique([0, len(order), *ordered.searchsorted(samples), *ordered.searchsorted(samples, "right")])
    before = np.zeros((len(cuts), length // 8), np.uint8)
    for at in range(1, len(cuts)):
        since = bits.from_rows(order[cuts[at - 1] : cuts[at]], length)
        before[at] = before[at - 1] | bits.bytes_of(since)
    distinct, starts = np.unique(ordered, return_index=True)
    parts = {
        "values": values,
        "order": order,
        "distinct": distinct,
        "starts": np.append(starts, len(order)),
        "cuts": cuts,
        "before": before,
    }
    for name, part in parts.items():
        save_array(path.with_suffix(f".{name}"), part)


class Range:
    def __init__(self, path: Path) -> None:
        self.values: NDArray[np.float64] = open_array(path.with_suffix(".values"))
        self._order: Rows = open_array(path.with_suffix(".order"))
        # Each value that some row has, and where its rows start in the sorted order.
        self._distinct = open_array(path.with_suffix(".distinct")).data
        self._starts = open_array(path.with_suffix(".starts")).data
        self._cuts: list[int] = open_array(path.with_suffix(".cuts")).tolist()
        self._before = [bits.over(one.data) for one in open_array(path.with_suffix(".before"))]
        self.known = self._before[-1]
        self.unknown = ~self.known if len(self._order) < len(self.values) else None

    def between(self, low: float | None, high: float | None) -> Bits:
        """The rows whose value is known and within the bounds, inclusive."""
        stop = self._starts[-1 if high is None else bisect_right(self._distinct, float(high))]
        if low is None:
            return self._first(stop)
        start = self._starts[bisect_left(self._distinct, float(low))]
        return self._first(stop) ^ self._first(min(start, stop))

    def page(self, rows: Bits, start: int, stop: int, *, descending: bool = False) -> list[int]:
        """A page of the rows, by value and then recency. Those with no value come last."""
        known = rows & self.known
        total = known.count()
        found: list[int] = []
        if start < total:
            end = min(stop, total)
            low, high = (total - end, total - start) if descending else (start, end)
            first, below, last, above = self._narrow(known, low, high, 0, 0, len(self._cuts) - 1, total)
            candidates = bits.to_rows(known & (self._before[last] ^ self._before[first]))
            values = self.values.take(candidates)
            skipped = total - above if descending else below
            found = lowest(candidates, -values if descending else values, start - skipped, end - skipped)
        if stop > total and self.unknown is not None:
            found += bits.page(rows & self.unknown, max(0, start - total), stop - total)
        return found

    def extremes(self, rows: Bits) -> tuple[float, float]:
        """The lowest and highest values of the rows, which must have values."""
        cuts, before = range(len(self._cuts)), self._before
        first = bisect_left(cuts, True, key=lambda at: any_and(rows, before[at]))
        last = bisect_left(cuts, True, first, key=lambda at: subset(rows, before[at]))
        return self.values.item(self._just_before(first, rows)[0]), self.values.item(
            self._just_before(last, rows)[-1]
        )

    def median(self, rows: Bits, count: int) -> float:
        """Of `count` rows, which must have values."""
        below = cache(lambda at: count_and(rows, self._before[at]))

        def value_at(rank: int) -> float:
            cut = bisect_right(range(len(self._cuts)), rank, key=below)
            return self.values.item(self._just_before(cut, rows)[rank - below(cut - 1)])

        return value_at(count // 2) if count % 2 else (value_at(count // 2 - 1) + value_at(count // 2)) / 2

    def _just_before(self, cut: int, rows: Bits) -> Rows:
        """Those of the rows that are between a cut and the previous one, by value."""
        between = self._order[self._cuts[cut - 1] : self._cuts[cut]]
        return between.compress(bits.holds(rows, between))

    def _first(self, position: int) -> Bits:
        """The rows before a position in the sorted order: the nearest cut's, give or take a few."""
        at = bisect_left(self._cuts, position)
        above = self._cuts[at]
        if above == position:
            return self._before[at]
        below = self._cuts[at - 1]
        if position - below < above - position:
            rows = self._before[at - 1].copy()
            rows[self._order[below:position].tolist()] = 1
        else:
            rows = self._before[at].copy()
            rows[self._order[position:above].tolist()] = 0
        return rows

    def _narrow(
        self, rows: Bits, low: int, high: int, first: int, below: int, last: int, above: int
    ) -> tuple[int, int, int, int]:
        """Two close cuts around the ranks `low` to `high`, each with the count of rows before it."""
        while above - below > _FEW_ROWS and last - first > 1:
            middle = (first + last) // 2
            count = count_and(rows, self._before[middle])
            if count <= low:
                first, below = middle, count
            elif count >= high:
                last, above = middle, count
            else:
                left = self._narrow(rows, low, count, first, below, middle, count)
                right = self._narrow(rows, count, high, middle, count, last, above)
                return left[0], left[1], right[2], right[3]
        return first, below, last, above


def lowest(rows: Rows, keys: NDArray[np.float64], start: int, stop: int) -> list[int]:
    """A page of the rows by their keys. Ties keep their order."""
    if len(rows) > max(stop, 64):
        kept = (keys <= np.partition(keys, stop - 1)[stop - 1]).nonzero()[0]
        rows, keys = rows.take(kept), keys.take(kept)
    found: list[int] = rows.take(keys.argsort(kind="stable")[start:stop]).tolist()
    return found
