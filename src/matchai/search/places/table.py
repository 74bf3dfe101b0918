"""The shipped files, which `scripts/build_places.py` writes: the table of places and the map grid."""

import gzip
from array import array
from bisect import bisect_left
from importlib.resources import files
from itertools import accumulate
from sys import intern
from typing import cast

import msgspec

from matchai.search.places.names import Candidates, Names
from matchai.search.places.place import Place, PlaceKind

_DATA = files("matchai.search.places") / "data"

# A cell is about 330 m by 310 m at the latitude of Montréal.
ROWS_PER_DEGREE = 333
COLUMNS_PER_DEGREE = 250
CELLS_PER_ROW = 360 * COLUMNS_PER_DEGREE


def read_table() -> tuple[dict[str, Place], Names]:
    places: dict[str, Place] = {}
    names: dict[str, Candidates] = {}
    lineages: dict[str, tuple[str, ...]] = {}
    for line in (_DATA / "places.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        key, name, kind, province, latitude, longitude, population, parents, spelled = line.split("\t")
        if parents not in lineages:
            lineages[parents] = tuple(map(intern, parents.split()))
        places[key] = place = Place(
            key,
            name,
            cast(PlaceKind, intern(kind)),
            intern(province) or None,
            float(latitude) if latitude else None,
            float(longitude) if longitude else None,
            int(population),
            lineages[parents],
        )
        alone = (place,)
        for spelling in spelled.split("|"):
            names[spelling] = names.get(spelling, ()) + alone
    return places, Names(names)


def cell_of(latitude: float, longitude: float) -> int:
    """Rows count from south of Canada, so that its cells fit in 32 bits."""
    row = int((latitude - 40) * ROWS_PER_DEGREE)
    return row * CELLS_PER_ROW + int((longitude + 180) * COLUMNS_PER_DEGREE)


class Grid:
    """Canada's built-up land in small cells, each with the keys of the places that it is surely in."""

    def __init__(self) -> None:
        self._zones, steps, zone_numbers = msgspec.msgpack.decode(
            gzip.decompress((_DATA / "grid.msgpack.gz").read_bytes()),
            type=tuple[list[tuple[str, ...]], list[int], list[int]],
        )
        self._cells = array("I", accumulate(steps))
        self._zone_numbers = array("H", zone_numbers)

    def at(self, latitude: float, longitude: float) -> tuple[str, ...]:
        cell = cell_of(latitude, longitude)
        position = bisect_left(self._cells, cell)
        if position < len(self._cells) and self._cells[position] == cell:
            return self._zones[self._zone_numbers[position]]
        return ()
