"""Which of the places that share a name a listing's city field means."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from matchai.search.places.names import spelling
from matchai.search.places.place import AREAS, DISTRICTS, PROVINCES, Place, Point, distance_km
from matchai.search.places.surroundings import Surroundings
from matchai.search.places.writing import Fields, Part

# A town of this size keeps its name even when the listing's region or coordinates disagree.
_WELL_KNOWN = 5_000
_MAX_KM = 150


class Clues(Struct, kw_only=True, gc=False):
    """What is known of a listing besides its city and neighbourhood."""

    province: Place | None
    # The provinces and regions that the file names.
    stated: list[Place]
    # Where the postal code and the coordinates put it.
    mapped: list[Place]
    point: Point | None

    @property
    def regions(self) -> list[Place]:
        return [place for place in self.stated if place.kind == "region"]

    @property
    def postal(self) -> list[Place]:
        return [place for place in self.mapped if place.kind == "postal_area"]


def towns_meant(fields: Fields, clues: Clues, surroundings: Surroundings) -> list[Place]:
    """The known place that the city field means: none, one, or several that nothing tells apart."""

    def meant(town: Part, clues: Clues) -> list[Place]:
        return _likeliest(town[0], _possible(town, fields, clues, surroundings))

    if fields.town_list:
        # "Beaconsfield / Baie-D'Urfé" is either town, but "Pierrefonds / Roxboro" is Montréal.
        anywhere = replace(clues, point=None)
        listed = list(dict.fromkeys(place for town in fields.towns for place in meant(town, anywhere)))
        if any(p.kind == "city" and not all(q.within(p) for q in listed) for p in listed):
            return listed
    return meant(fields.towns[0], clues)


def _possible(town: Part, fields: Fields, clues: Clues, surroundings: Surroundings) -> list[Place]:
    text, candidates = town
    pool = [p for p in candidates if p.province in PROVINCES and p.kind != "postal_area"]
    pool = [p for p in pool if clues.province is None or p.within(clues.province)]
    pool = _prefer(pool, lambda place: place.kind not in AREAS)
    if regions := clues.regions:
        is_unique = len(pool) == 1 and pool[0].kind == "city" and spelling(pool[0].name) == spelling(text)
        pool = [p for p in pool if any(map(p.within, regions))] or [
            p for p in pool if is_unique or p.population > _WELL_KNOWN or surroundings.borders(p, regions)
        ]
    if point := clues.point:
        away = {place: distance_km(place.point, point) for place in pool if place.point}
        reach = min(min(away.values(), default=0) * 2 + 10, _MAX_KM)
        # Far from every namesake, a town's name means wrong coordinates, and a district's another place.
        pool = [place for place, km in away.items() if km <= reach] or [
            p for p in pool if p.kind == "city" and (clues.province or p.population > _WELL_KNOWN)
        ]
    holding = {key for _, found in fields.within_town for p in found for key in p.parents}
    pool = _prefer(pool, lambda place: place.key in holding)
    # Some files give a city as the region: "Saint-François" in "Laval".
    outer = [place for _, found in fields.regions for place in found]
    pool = _prefer(pool, lambda place: any(map(place.within, outer)))
    return [p for p in pool if not any(q.key in p.parents for q in pool)]


def _likeliest(text: str, pool: list[Place]) -> list[Place]:
    """The likeliest place, then those that are too likely to rule out."""
    if len(pool) < 2:
        return pool
    typed = spelling(text)
    weights = {p: p.importance * (5 if spelling(p.name) == typed else 1) for p in pool}
    best = max(pool, key=weights.__getitem__)
    if best.kind in DISTRICTS:
        towns = (p for p in pool if p.kind == "city" and p.province == best.province)
        best = next((p for p in towns if weights[p] * 4 > weights[best]), best)
    return [best, *(p for p in pool if p != best and _rivals(p, best, weights[best] / weights[p]))]


def _rivals(other: Place, best: Place, ratio: float) -> bool:
    """A wrong province is the worse mistake, so it takes a wider margin to rule one out."""
    if other.province != best.province:
        return ratio < 5 or (ratio < 70 and other.kind == "city" and other.population > 3_000)
    return ratio < 4 and (other.kind == "city" or best.kind != "city")


def _prefer(pool: list[Place], test: Callable[[Place], bool]) -> list[Place]:
    return [place for place in pool if test(place)] or pool
