"""What the nearest towns say of a point in the countryside."""

from collections import defaultdict
from itertools import product

from matchai.search.places.place import Place, Point, distance_km

_SQUARES_PER_DEGREE = 2


def _square(point: Point) -> tuple[int, int]:
    return round(point[0] * _SQUARES_PER_DEGREE), round(point[1] * _SQUARES_PER_DEGREE)


class Surroundings:
    def __init__(self, places: dict[str, Place]) -> None:
        self._places = places
        self._towns: defaultdict[tuple[int, int], list[tuple[Point, Place]]] = defaultdict(list)
        for place in places.values():
            if place.kind == "city" and place.point:
                self._towns[_square(place.point)].append((place.point, place))

    def areas(self, point: Point | None, province: Place | None) -> list[Place]:
        """The regions and the province on which the towns around a point agree."""
        towns = self._around(point) if point else []
        # With no province stated, a point far from any town may be across the border.
        if not towns or towns[0][0] > (30 if province else 10):
            return []
        close = [town for km, town in towns if km <= towns[0][0] + 8]
        shared = [self._places[key] for key in close[0].parents if all(key in t.parents for t in close)]
        return [place for place in shared if province is None or place.within(province)]

    def borders(self, place: Place, regions: list[Place]) -> bool:
        """Whether a place is close to one of these regions: sites draw their limits differently."""
        towns = self._around(place.point) if place.point else []
        return any(km < 40 and town.within(region) for km, town in towns for region in regions)

    def _around(self, point: Point) -> list[tuple[float, Place]]:
        row, column = _square(point)
        squares = product((row - 1, row, row + 1), (column - 1, column, column + 1))
        towns = [(distance_km(point, at), town) for key in squares for at, town in self._towns.get(key, ())]
        return sorted(towns, key=lambda pair: pair[0])
