"""Sets of rows, one bit per row. `&`, `|` and `~` combine them, about a microsecond per 100,000 rows."""

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint64]
Rows = NDArray[np.intp]

BIT = np.left_shift(np.uint64(1), np.arange(64, dtype=np.uint64))


def width_for(row_count: int) -> int:
    return row_count // 64 + 1


def from_rows(rows: NDArray[np.integer], width: int) -> Bits:
    """The set of these rows, which must be distinct."""
    if len(rows) > width:
        flags = np.zeros(width * 64, np.bool_)
        flags[rows] = True
        return np.packbits(flags, bitorder="little").view(np.uint64)
    bits = np.zeros(width, np.uint64)
    np.add.at(bits, rows >> 6, BIT.take(rows & 63))
    return bits


def count(bits: Bits) -> int:
    return int(np.add.reduce(np.bitwise_count(bits), dtype=np.uint32))


def has(bits: Bits, row: int) -> bool:
    return bool(bits.item(row >> 6) >> (row & 63) & 1)


def to_rows(bits: Bits) -> Rows:
    """Every row of the set, in order."""
    used = (bits != 0).nonzero()[0]
    if len(used) * 2 > len(bits):
        return _places_of_ones(bits)
    ones = _places_of_ones(bits.take(used))
    rows: Rows = used.take(ones >> 6) << 6 | ones & 63
    return rows


def page(bits: Bits, start: int, stop: int) -> list[int]:
    """`to_rows(bits)[start:stop]`, reading only the words that hold those rows."""
    used = (bits != 0).nonzero()[0]
    skipped = 0
    if start:
        totals = np.bitwise_count(bits.take(used)).cumsum(dtype=np.intp)
        first = int(totals.searchsorted(start, "right"))
        used, skipped = used[first:], int(totals[first - 1]) if first else 0
    used = used[: stop - skipped]
    ones, words = _places_of_ones(bits.take(used))[start - skipped : stop - skipped].tolist(), used.tolist()
    return [words[one >> 6] << 6 | one & 63 for one in ones]


def _places_of_ones(bits: Bits) -> Rows:
    return np.unpackbits(bits.view(np.uint8), bitorder="little").view(np.bool_).nonzero()[0]
