"""Named sets of rows: each type, feature, place, broker and word has one."""

from array import array
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from matchai.search.index import bits
from matchai.search.index.bits import Bits
from matchai.search.index.files import Blobs, BlobWriter, Keys, KeyWriter, open_array, save_array


def _is_stored_as_bits(size: int, length: int) -> bool:
    """A large set is ready to use. A small one is a list of rows, which is quick to spread out."""
    return size * 256 > length


def save_sets(path: Path, sets: Iterable[tuple[str, array[int]]], length: int) -> None:
    names, sizes = KeyWriter(), array("I")
    with BlobWriter(path) as blobs:
        for name, members in sets:
            rows = np.asarray(members)
            names.add(name, len(sizes))
            sizes.append(len(rows))
            blob = bits.from_rows(rows, length) if _is_stored_as_bits(len(rows), length) else rows
            # Padded, so that every set starts on a word boundary.
            blobs.append(blob.tobytes() + bytes(-blob.nbytes % 8))
    names.save(path)
    save_array(path.with_suffix(".sizes"), sizes)


class Sets(dict[str, Bits]):
    """Any name gives a set, which must not be changed. The large ones are kept, as views of the file."""

    def __init__(self, path: Path, length: int) -> None:
        self._length = length
        self.empty = bits.over(memoryview(bytes(length // 8)))
        stored = partial(_stored_set, Keys(path), Blobs(path), open_array(path.with_suffix(".sizes")))
        self._locate = lru_cache(8192)(stored)

    def __missing__(self, name: str) -> Bits:
        size, stored = self._locate(name)
        if _is_stored_as_bits(size, self._length):
            return self.setdefault(name, bits.over(stored))
        return bits.from_rows(np.frombuffer(stored, np.uint32, size), self._length) if size else self.empty

    def size(self, name: str) -> int:
        return self._locate(name)[0]

    def union(self, kind: str, values: Iterable[str]) -> Bits:
        """The rows in any of the sets named `kind:value`."""
        rows = self.empty
        for value in values:
            one = self[f"{kind}:{value}"]
            rows = one if rows is self.empty else rows | one
        return rows


def _stored_set(names: Keys, blobs: Blobs, sizes: NDArray[np.uint32], name: str) -> tuple[int, memoryview]:
    """A set's size, and its bits or its rows. Not a method: a cycle would keep an old index's files open."""
    for at in names.get(name):
        return int(sizes[at]), blobs.view(at)
    return 0, memoryview(b"")
