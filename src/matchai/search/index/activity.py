"""How many listings each broker has in each place, counted in advance since a large city has many."""

from array import array
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from matchai.search.index.bits import Rows
from matchai.search.index.files import Blobs, BlobWriter, Keys, KeyWriter, open_array

EVERYWHERE = ""


def save_activity(folder: Path, rows_by_place: Mapping[str, array[int]], size: int) -> None:
    columns = _broker_columns(folder)
    places = KeyWriter()
    with BlobWriter(folder / "activity") as tallies:
        for at, (key, rows) in enumerate({**rows_by_place, EVERYWHERE: np.arange(size)}.items()):
            places.add(key, at)
            tally = np.unique(_brokers_of(columns, np.asarray(rows)), return_counts=True)
            tallies.append(np.array(tally, np.int64).tobytes())
    places.save(folder / "activity")


class Activity:
    def __init__(self, folder: Path) -> None:
        self._columns = _broker_columns(folder)
        self._places, self._tallies = Keys(folder / "activity"), Blobs(folder / "activity")

    def in_place(self, key: str, without: Rows) -> tuple[Rows, NDArray[np.int64]]:
        """The brokers who have listings there, in order, and how many, leaving some of its rows out."""
        stored = b"".join(map(self._tallies.view, self._places.get(key)))
        numbers, counts = np.frombuffer(stored, np.int64).reshape(2, -1)
        left_out = numbers.searchsorted(_brokers_of(self._columns, without))
        counts = counts - np.bincount(left_out, minlength=len(counts))
        return numbers[counts > 0], counts[counts > 0]


def _broker_columns(folder: Path) -> list[NDArray[np.int64]]:
    """The first two brokers of each listing. -1 is none."""
    return [open_array(folder / f"{rank}_brokers") for rank in ("first", "second")]


def _brokers_of(columns: list[NDArray[np.int64]], rows: Rows) -> NDArray[np.int64]:
    numbers = np.concatenate([column.take(rows) for column in columns])
    return numbers[numbers >= 0]
