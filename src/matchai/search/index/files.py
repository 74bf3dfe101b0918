"""The three kinds of file in a snapshot: arrays, byte strings by position, and rows by key."""

import mmap
from array import array
from bisect import bisect_left
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


def save_array(path: Path, values: ArrayLike) -> None:
    np.save(f"{path}.npy", values)


def open_array(path: Path) -> NDArray[Any]:
    # As a plain array: the memmap subclass adds a microsecond to every operation.
    return np.asarray(np.load(f"{path}.npy", mmap_mode="r"))


class BlobWriter:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = path.open("wb", buffering=1 << 20)
        # An empty file cannot be mapped, so each starts with one blank word.
        self._ends = array("q", [self._file.write(bytes(8))])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._file.close()
        if not failure:
            save_array(self._path, self._ends)

    def append(self, blob: bytes) -> None:
        self._ends.append(self._ends[-1] + self._file.write(blob))


class Blobs:
    """Byte strings by position."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._ends = open_array(path)

    def texts(self, positions: ArrayLike) -> list[str]:
        data, at = self.data, np.asarray(positions, np.intp)
        starts, ends = self._ends.take(at).tolist(), self._ends.take(at + 1).tolist()
        return [data[start:end].decode() for start, end in zip(starts, ends, strict=True)]

    def view(self, position: int) -> memoryview:
        return memoryview(self.data)[self._ends[position] : self._ends[position + 1]]


class KeyWriter:
    def __init__(self) -> None:
        self._hashes = array("Q")
        self._values = array("I")

    def add(self, key: str, value: int) -> None:
        self._hashes.append(_hash(key))
        self._values.append(value)

    def save(self, path: Path) -> None:
        hashes = np.asarray(self._hashes)
        order = hashes.argsort(kind="stable")
        save_array(path.with_suffix(".hashes"), hashes[order])
        save_array(path.with_suffix(".values"), np.asarray(self._values)[order])


class Keys:
    """A dictionary that workers share instead of loading. A key may have several values."""

    def __init__(self, path: Path) -> None:
        self._hashes = open_array(path.with_suffix(".hashes")).data
        self._values = open_array(path.with_suffix(".values")).data

    def get(self, key: str) -> list[int]:
        hashes, wanted = self._hashes, _hash(key)
        start = stop = bisect_left(hashes, wanted)
        while stop < len(hashes) and hashes[stop] == wanted:
            stop += 1
        return self._values[start:stop].tolist()


def _hash(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest())
