"""The filters about where a listing is: in a place, out of one, or around a point."""

import numpy as np

from matchai.errors import ToolError
from matchai.listings.wording import Pair, number
from matchai.search.conditions import Condition
from matchai.search.index.bits import Bits
from matchai.search.index.points import Point
from matchai.search.inventory import Inventory
from matchai.search.places import Place
from matchai.search.query import Filters

_DEFAULT_RADIUS_KM = 5
# A listing placed only by its town's centre is too rough for a smaller circle.
_ROUGH_POINT_KM = 5
_MOST_UNKNOWN_NOTES = 5
_ROUGH_POINTS: Pair = (
    "Les inscriptions sans coordonnées sont situées au centre de leur secteur.",
    "Listings without coordinates are placed at the centre of their area.",
)


class Geography:
    """Reads those filters into `conditions` and `notes`, and gives their places their official names."""

    centre: Point | None = None
    radius_km: float | None = None

    def __init__(self, inventory: Inventory, filters: Filters) -> None:
        self._gazetteer, self._index = inventory.gazetteer, inventory.index
        self.conditions: list[Condition] = []
        self.notes: list[Pair] = []
        if filters.places:
            filters.places, places = self._resolve(filters.places)
            self.conditions.append(Condition("place", self._in(places), self._index.sets.if_any("unplaced")))
        if filters.exclude_places:
            filters.exclude_places, places = self._resolve(filters.exclude_places)
            self.conditions.append(Condition("excluded place", ~self._in(places)))
        if filters.latitude is not None or filters.longitude is not None:
            self.conditions.append(self._around(_point_of(filters), filters.radius_km))
        elif filters.near:
            (filters.near,), places = self._resolve((filters.near,))
            self.conditions.append(self._near(places, filters.radius_km))
        elif filters.radius_km:
            raise ToolError("`radiusKm` needs a centre: add `near`, or `latitude` and `longitude`.")

    def _resolve(self, names: tuple[str, ...]) -> tuple[tuple[str, ...], list[Place]]:
        """The official names, and their places. An unknown name stays, and matches nothing."""
        labels: dict[str, None] = {}
        places = []
        for name in names:
            if choice := self._gazetteer.find(name):
                places.append(choice.place)
                labels[self._gazetteer.label(choice.place)] = None
            else:
                labels[name] = None
                if len(self.notes) < _MOST_UNKNOWN_NOTES:
                    self.notes.append(self._unknown(name))
        return tuple(labels), places

    def _unknown(self, name: str) -> Pair:
        french, english = f"Lieu inconnu : « {name} ».", f'Unknown place: "{name}".'
        if similar := ", ".join(map(self._gazetteer.label, self._gazetteer.similar(name)[:3])):
            return f"{french} Vouliez-vous dire {similar}?", f"{english} Did you mean {similar}?"
        return french, english

    def _in(self, places: list[Place]) -> Bits:
        rows = self._index.sets.union("place", [place.key for place in places])
        for place in places:
            # No listing is inside a station, so "at" one means near it.
            if place.kind == "station" and place.point:
                rows = rows | self._within(place.point, self._gazetteer.default_radius_km(place)).passing
        return rows

    def _near(self, places: list[Place], radius_km: float | None) -> Condition:
        if places and (point := places[0].point):
            return self._around(point, radius_km, places[0])
        for place in places:
            french = f"Position inconnue : seules les inscriptions à {place.name} sont retenues."
            self.notes.append((french, f"No position is known: only listings in {place.name} are kept."))
        return Condition("position", self._in(places))

    def _around(self, centre: Point, radius_km: float | None, place: Place | None = None) -> Condition:
        default = self._gazetteer.default_radius_km(place) if place else _DEFAULT_RADIUS_KM
        self.centre, self.radius_km = centre, radius_km or default
        condition = self._within(centre, self.radius_km)
        if not radius_km:
            french, english = number(default, "fr"), number(default, "en")
            self.notes.append((f"Rayon par défaut : {french} km.", f"Default radius: {english} km."))
            if place:
                condition.passing |= self._index.sets[f"place:{place.key}"]
        return condition

    def _within(self, centre: Point, radius_km: float) -> Condition:
        inside = self._index.points.within(centre, radius_km)
        pointless, rough = self._index.sets.if_any("point:none"), self._index.sets.if_any("point:rough")
        if rough is None or not np.count_nonzero(rough := inside & rough):
            return Condition("position", inside, pointless)
        if radius_km < _ROUGH_POINT_KM:
            return Condition("position", inside ^ rough, rough if pointless is None else rough | pointless)
        self.notes.append(_ROUGH_POINTS)
        return Condition("position", inside, pointless)


def _point_of(filters: Filters) -> Point:
    if filters.latitude is None or filters.longitude is None:
        raise ToolError("Give `latitude` and `longitude` together.")
    if filters.near:
        raise ToolError("Give either `near`, or `latitude` and `longitude`, not both.")
    return filters.latitude, filters.longitude
