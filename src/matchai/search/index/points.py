"""Where each row is, for searches around a point. Distances are along the great circle."""

from bisect import bisect_left, bisect_right
from math import cos, degrees, radians, sin
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from matchai.search.index import bits
from matchai.search.index.bits import Bits, Rows
from matchai.search.index.files import open_array, save_array
from matchai.search.index.ranges import lowest

EARTH_RADIUS_KM = 6371.0088

Point = tuple[float, float]


def save_points(path: Path, latitudes: ArrayLike, longitudes: ArrayLike) -> None:
    """NaN stands for an unknown point."""
    north, east = np.radians(latitudes), np.radians(longitudes)
    # On the unit sphere, one product gives the cosine of the distance. An unknown point is its centre.
    vectors = np.nan_to_num(
        np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], 1)
    )
    order = north.argsort(kind="stable")[: np.count_nonzero(~np.isnan(north))]
    save_array(path.with_suffix(".vectors"), vectors)
    save_array(path.with_suffix(".order"), order)
    save_array(path.with_suffix(".latitudes"), np.asarray(latitudes)[order])
    save_array(path.with_suffix(".ordered"), np.ascontiguousarray(vectors[order].T))


class Points:
    def __init__(self, path: Path, width: int) -> None:
        self._vectors = open_array(path.with_suffix(".vectors"))
        self._order: Rows = open_array(path.with_suffix(".order"))
        self._latitudes = open_array(path.with_suffix(".latitudes")).data
        self._ordered = open_array(path.with_suffix(".ordered"))
        self._width = width

    def within(self, centre: Point, kilometres: float) -> Bits:
        angle = kilometres / EARTH_RADIUS_KM
        start = bisect_left(self._latitudes, centre[0] - degrees(angle))
        stop = bisect_right(self._latitudes, centre[0] + degrees(angle))
        inside = _vector(centre) @ self._ordered[:, start:stop] >= cos(angle) - 1e-15
        return bits.from_rows(self._order[start:stop].take(inside.nonzero()[0]), self._width)

    def page(self, rows: Bits, start: int, stop: int, *, centre: Point) -> list[int]:
        """A page of the rows, the nearest first."""
        candidates = bits.to_rows(rows)
        # Rounded, so that rows at one point tie on every machine.
        closeness = (self._vectors.take(candidates, axis=0) @ _vector(centre)).round(13)
        return lowest(candidates, -closeness, start, stop)


def _vector(point: Point) -> NDArray[np.float64]:
    north, east = radians(point[0]), radians(point[1])
    return np.array([cos(north) * cos(east), cos(north) * sin(east), sin(north)])
