"""Named sets of rows: each type, feature, place, broker and word has one."""

from array import array
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from matchai.search.index.bits import Bits, from_rows
from matchai.search.index.files import Blobs, BlobWriter, Keys, KeyWriter, open_array, save_array


def _is_stored_as_bits(size: int, width: int) -> bool:
    """A large set is ready to use. A small one is a list of rows, which is quick to spread out."""
    return size * 4 > width


def save_sets(path: Path, sets: Iterable[tuple[str, "array[int]"]], width: int) -> None:
    names, blobs, sizes = KeyWriter(), BlobWriter(path), array("I")
    for name, members in sets:
        rows = np.asarray(members)
        names.add(name, len(sizes))
        sizes.append(len(rows))
        # Padded, so that every set starts on a word boundary.
        blob = from_rows(rows, width).tobytes() if _is_stored_as_bits(len(rows), width) else rows.tobytes()
        blobs.append(blob + bytes(-len(blob) % 8))
    blobs.close()
    names.save(path)
    save_array(path.with_suffix(".sizes"), sizes)


class Sets:
    def __init__(self, path: Path, width: int) -> None:
        self._width = width
        self.empty: Bits = np.zeros(width, np.uint64)
        self.empty.flags.writeable = False
        stored = partial(_stored_set, Keys(path), Blobs(path), open_array(path.with_suffix(".sizes")), width)
        # It holds views of the mapped file, not copies.
        self._locate = lru_cache(8192)(stored)

    def __getitem__(self, name: str) -> Bits:
        size, stored = self._locate(name)
        if not size:
            return self.empty
        return stored if stored.itemsize == 8 else from_rows(stored, self._width)

    def size(self, name: str) -> int:
        return self._locate(name)[0]

    def if_any(self, name: str) -> Bits | None:
        return self[name] if self._locate(name)[0] else None

    def union(self, kind: str, values: Iterable[str]) -> Bits:
        """The rows in any of the sets named `kind:value`."""
        bits = self.empty
        for value in values:
            one = self[f"{kind}:{value}"]
            bits = one if bits is self.empty else bits | one
        return bits


def _stored_set(
    names: Keys, blobs: Blobs, sizes: NDArray[np.uint32], width: int, name: str
) -> tuple[int, NDArray[Any]]:
    """A set's size, and its bits or its rows. Not a method: a cycle would keep an old index's files open."""
    for at in names.get(name):
        size = int(sizes[at])
        if _is_stored_as_bits(size, width):
            return size, np.frombuffer(blobs.view(at), np.uint64)
        return size, np.frombuffer(blobs.view(at), np.uint32, size)
    return 0, np.empty(0)
