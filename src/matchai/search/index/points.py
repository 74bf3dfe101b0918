"""Where each row is, for searches around a point. Distances are along the great circle.

A listing without coordinates stands at the centre of its place, give or take that place's *spread*.
"""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from math import cos, degrees, radians, sin
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from matchai.search.index import bits
from matchai.search.index.bits import Bits, Rows
from matchai.search.index.files import open_array, save_array
from matchai.search.index.ranges import lowest
from matchai.search.places.place import Point

EARTH_RADIUS_KM = 6371.0088
# Past this many rows, looking for a page in small circles is quicker than measuring every distance.
_MANY = 2000
_SHORTLIST_RADII_KM = (0.5, 1.5, 4, 10, 25)

Column = NDArray[np.float64]


def save_points(path: Path, latitudes: Column, longitudes: Column, spreads: Column) -> None:
    """NaN stands for an unknown point."""
    north, east = np.radians(latitudes), np.radians(longitudes)
    # On the unit sphere, one product gives the cosine of the distance. An unknown point is its centre.
    axes = [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    vectors = np.nan_to_num(np.stack(axes, 1))
    order = np.lexsort((latitudes, spreads))[: np.count_nonzero(~np.isnan(spreads))]
    parts = {
        "vectors": vectors,
        "order": order,
        "latitudes": latitudes[order],
        "spreads": spreads[order],
        "ordered": np.ascontiguousarray(vectors[order].T),
    }
    for name, part in parts.items():
        save_array(path.with_suffix(f".{name}"), part)


class Points:
    def __init__(self, path: Path, length: int) -> None:
        self._vectors = open_array(path.with_suffix(".vectors"))
        # The known points by spread, then from south to north.
        self._order: Rows = open_array(path.with_suffix(".order"))
        self._latitudes = open_array(path.with_suffix(".latitudes")).data
        self._ordered = open_array(path.with_suffix(".ordered"))
        spreads, starts = np.unique(open_array(path.with_suffix(".spreads")), return_index=True)
        self._groups = list(
            zip(spreads.tolist(), pairwise([*starts.tolist(), len(self._order)]), strict=True)
        )
        self._length = length
        unknown = ~bits.from_rows(self._order, length)
        self._unknown = unknown if len(self._order) < len(self._vectors) else None

    def within(self, centre: Point, kilometres: float) -> tuple[Bits, Bits | None]:
        """The rows that are surely in the circle, and the others that may be."""
        sure = [self._in_circle(centre, kilometres - spread, *span) for spread, span in self._groups]
        doubts = [
            self._in_circle(centre, kilometres + spread, *span) for spread, span in self._groups if spread
        ]
        possible = self._unknown
        if doubts:
            possible = self._set_of(doubts) if possible is None else possible | self._set_of(doubts)
        inside = self._set_of(sure)
        return inside, None if possible is None else possible & ~inside

    def page(self, rows: Bits, start: int, stop: int, *, centre: Point) -> list[int]:
        """A page of the rows, the nearest first."""
        candidates = self._shortlist(rows, centre, stop)
        # Rounded, so that rows at one point tie on every machine.
        closeness = (self._vectors.take(candidates, axis=0) @ vector(centre)).round(13)
        return lowest(candidates, -closeness, start, stop)

    def _shortlist(self, rows: Bits, centre: Point, wanted: int) -> Rows:
        """Some of the rows, in order, among which are the `wanted` nearest."""
        total = rows.count()
        if self._groups and total > _MANY + 4 * wanted:
            for kilometres in _SHORTLIST_RADII_KM:
                near = np.concatenate(
                    [self._in_circle(centre, kilometres, *span) for _, span in self._groups]
                )
                kept = near.compress(bits.holds(rows, near))
                if len(kept) >= wanted:
                    return np.sort(kept)
                # The next circle is several times larger, and would cost as much as listing every row.
                if len(near) * 8 > total:
                    break
        return bits.to_rows(rows)

    def _in_circle(self, centre: Point, kilometres: float, first: int, last: int) -> Rows:
        if kilometres < 0:
            return self._order[:0]
        angle = kilometres / EARTH_RADIUS_KM
        start = bisect_left(self._latitudes, centre[0] - degrees(angle), first, last)
        stop = bisect_right(self._latitudes, centre[0] + degrees(angle), start, last)
        inside = vector(centre) @ self._ordered[:, start:stop] >= cos(angle) - 1e-15
        return self._order[start:stop].compress(inside)

    def _set_of(self, groups: list[Rows]) -> Bits:
        return bits.from_rows(
            groups[0] if len(groups) == 1 else np.concatenate([self._order[:0], *groups]), self._length
        )


def vector(point: Point) -> Column:
    north, east = radians(point[0]), radians(point[1])
    return np.array([cos(north) * cos(east), cos(north) * sin(east), sin(north)])
