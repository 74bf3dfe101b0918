"""Sets of rows, one bit per row. `&`, `|` and `~` combine them, in under a microsecond per 100,000 rows.

A set is always true, even when empty: ask `any()`.
"""

from itertools import islice

import numpy as np
from bitarray import bitarray
from bitarray.util import count_n
from numpy.typing import NDArray

Bits = bitarray
Rows = NDArray[np.intp]


def length_for(row_count: int) -> int:
    """The length of a set, in whole words of 64 bits."""
    return (row_count // 64 + 1) * 64


def over(buffer: memoryview) -> Bits:
    """The set that these bytes hold, without copying them."""
    return bitarray(buffer=buffer, endian="little")


def bytes_of(bits: Bits) -> NDArray[np.uint8]:
    """The set's own memory, for NumPy."""
    return np.frombuffer(bits, np.uint8)


def from_rows(rows: NDArray[np.integer], length: int) -> Bits:
    if _are_few(len(rows), length):
        bits = bitarray(length, "little")
        bits[rows.tolist()] = 1
        return bits
    flags = np.zeros(length, np.bool_)
    flags[rows] = True
    return over(np.packbits(flags, bitorder="little").data)


def to_rows(bits: Bits) -> Rows:
    """Every row of the set, in order."""
    words = bytes_of(bits).view(np.uint64)
    used = (words != 0).nonzero()[0]
    if len(used) * 2 > len(words):
        return _places_of_ones(words)
    ones = _places_of_ones(words.take(used))
    rows: Rows = used.take(ones >> 6) << 6 | ones & 63
    return rows


def holds(bits: Bits, rows: Rows) -> NDArray[np.bool_]:
    """For each of the rows, whether it is in the set."""
    return (bytes_of(bits).take(rows >> 3) >> (rows & 7) & 1).astype(np.bool_)


def page(bits: Bits, start: int, stop: int) -> list[int]:
    """`to_rows(bits)[start:stop]`, without listing the other rows."""
    if start and start >= bits.count():
        return []
    return list(islice(bits.search(1, count_n(bits, start) if start else 0), stop - start))


def _are_few(row_count: int, length: int) -> bool:
    """Whether setting each bit is quicker than packing a byte per row."""
    return row_count * 512 < length


def _places_of_ones(words: NDArray[np.uint64]) -> Rows:
    return np.unpackbits(words.view(np.uint8), bitorder="little").view(np.bool_).nonzero()[0]
