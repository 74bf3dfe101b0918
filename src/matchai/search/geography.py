"""The filters about where a listing is: in a place, out of one, or around a point."""

from matchai.errors import ToolError
from matchai.listings.model import Language
from matchai.listings.wording import number, say
from matchai.search.conditions import Condition
from matchai.search.index.bits import Bits
from matchai.search.inventory import Inventory
from matchai.search.place_names import MOST_NOTES
from matchai.search.places import Place
from matchai.search.places.place import Point
from matchai.search.query import Filters

_DEFAULT_RADIUS_KM = 5


class Geography:
    """Reads those filters into `conditions` and `notes`, and gives their places their official names."""

    centre: Point | None = None
    radius_km: float | None = None

    def __init__(self, inventory: Inventory, filters: Filters) -> None:
        self._gazetteer, self._index = inventory.gazetteer, inventory.index
        self.conditions: list[Condition] = []
        named = inventory.name_places(filters.places, filters.near, filters.exclude_places)
        self.notes = named.unknown_notes.copy()
        self._ambiguous = named.ambiguous
        if filters.places:
            filters.places = named.inside.labels
            inside = self._in(named.inside.places)
            self.conditions.append(Condition("place", inside, self._index.lacking.get("place")))
        if filters.exclude_places:
            filters.exclude_places = named.outside.labels
            self.conditions.append(Condition("excluded place", ~self._in(named.outside.places)))
        if filters.latitude is not None or filters.longitude is not None:
            self.conditions.append(self._around(_point_of(filters), filters.radius_km))
        elif filters.near:
            filters.near = named.near.labels[0]
            self.conditions.append(self._near(named.near.places, filters.radius_km))
        elif filters.radius_km:
            raise ToolError("`radiusKm` needs a centre: add `near`, or `latitude` and `longitude`.")

    def namesakes(self, arguments: Filters, language: Language) -> list[str]:
        """Notes on the ambiguous names among these arguments. The parser has its own for a sentence's."""
        if not self._ambiguous:
            return []
        given = {"in": arguments.places, "near": arguments.near, "not": arguments.exclude_places}
        named = [(name, choice) for role, name, choice in self._ambiguous if given[role]]
        return [say(self._gazetteer.namesakes_note(*one), language) for one in named[:MOST_NOTES]]

    def _in(self, places: list[Place]) -> Bits:
        rows = None
        for place in places:
            inside = self._index.sets[f"place:{place.key}"]
            # No listing is inside a station, so "at" one means near it.
            if place.kind == "station" and place.point:
                inside = inside | self._within(place.point, self._gazetteer.default_radius_km(place)).passing
            rows = inside if rows is None else rows | inside
        return self._index.sets.empty if rows is None else rows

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
                condition.passing = condition.passing | self._index.sets[f"place:{place.key}"]
        return condition

    def _within(self, centre: Point, radius_km: float) -> Condition:
        return Condition("position", *self._index.points.within(centre, radius_km))


def _point_of(filters: Filters) -> Point:
    if filters.latitude is None or filters.longitude is None:
        raise ToolError("Give `latitude` and `longitude` together.")
    if filters.near:
        raise ToolError("Give either `near`, or `latitude` and `longitude`, not both.")
    return filters.latitude, filters.longitude
