"""The towns that have listings, by their distance from a point."""

from math import cos

import numpy as np

from matchai.search.index.points import EARTH_RADIUS_KM, vector
from matchai.search.places import Place
from matchai.search.places.place import Point

_MOST, _NEARBY_KM = 12, 100


class Towns:
    def __init__(self, towns: list[Place]) -> None:
        self._towns = [town for town in towns if town.point]
        self._vectors = np.reshape([vector(town.point) for town in towns if town.point], (-1, 3))

    def around(self, point: Point) -> list[Place]:
        """A few that are nearby, the nearest first."""
        closeness = self._vectors @ vector(point)
        near = np.flatnonzero(closeness >= cos(_NEARBY_KM / EARTH_RADIUS_KM))
        return [self._towns[at] for at in near[(-closeness[near]).argsort(kind="stable")][:_MOST].tolist()]
