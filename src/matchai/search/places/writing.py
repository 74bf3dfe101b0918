"""How listing files write places: "Ville de Laval", "Montréal (Verdun/Île-des-Soeurs)", "Sutton - Canton"."""

import re
from functools import lru_cache

from msgspec import Struct
from rapidfuzz.distance import OSA

from matchai.listings.text import words
from matchai.search.places.names import Candidates, Names
from matchai.search.places.place import AREAS, PROVINCES, Place, distance_km

# A name as the file wrote it, and the places that bear it.
Part = tuple[str, Candidates]

_MAX_LENGTH = 200
_STATUS = (
    "(?:ville|municipalite|village|paroisse|canton|arrondissement|arr|quartier|secteur|region|province|mrc"
    "|city|town|township|municipality|borough|district|area)"
)
_STATUS_AROUND = re.compile(rf"^(?:the )?{_STATUS}(?: (?:de|du|des|d|of))?(?: |$)| (?:{_STATUS}|[cew]\d\d?)$")
_BRACKETS = re.compile(r"[(),;|]")
_SEPARATORS = (_BRACKETS, re.compile(r"/|\s[-–—]\s"))
_NO_PLACE = re.compile("|canada|n ?a|n d|s o|none|null|unknown|inconnu|other|autres?|amalgamee")


class Fields(Struct, kw_only=True, gc=False):
    """The names in each of a listing's place fields."""

    towns: list[Part]
    districts: list[Part]
    regions: list[Part]
    provinces: list[Part]
    countries: list[Part]
    # The whole city field, when it lists names with slashes between them.
    town_list: str | None

    @property
    def within_town(self) -> list[Part]:
        """The neighbourhood field, after the districts that follow the city in its own field."""
        outside = (*AREAS, "postal_area")
        rest = [p for p in self.towns[1:] if not p[1] or any(place.kind not in outside for place in p[1])]
        return [*rest, *self.districts]


class FieldReader:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._parts = lru_cache(maxsize=8_192)(self._read)
        self._provinces = {
            name: (place,)
            for name, places in names.places.items()
            for place in places
            if place.kind == "province" and place.province in PROVINCES
        }

    def read(self, *texts: str | None) -> Fields:
        city, neighbourhood, region, province, country = (
            " ".join((t or "")[:_MAX_LENGTH].split()) for t in texts
        )
        towns = self._parts(city)
        return Fields(
            towns=towns,
            districts=self._parts(neighbourhood),
            regions=[self._as_region(part) for part in self._parts(region)],
            provinces=[self._as_province(part) for part in self._parts(province)],
            countries=self._parts(country),
            town_list=city if towns[1:] and "/" in city and not _BRACKETS.search(city) else None,
        )

    def _read(self, text: str, depth: int = 0) -> list[Part]:
        """The names in a field. It is cut at brackets, then at slashes, only where the whole is no name."""
        text = text.strip()
        typed = words(text)
        bare = without_status(typed)
        found = self._names.exactly(typed) or self._names.exactly(bare)
        if found := tuple(place for place in found if place.kind != "station"):
            return [(text, found)]
        if _NO_PLACE.fullmatch(" ".join(bare)) or not any(map(str.isalpha, text)):
            return []
        if depth == len(_SEPARATORS):
            return [(text, self._with_qualifier(bare))]
        parts = [part for piece in _SEPARATORS[depth].split(text) for part in self._read(piece, depth + 1)]
        return parts if depth == 0 or any(known for _, known in parts) else [(text, ())]

    def _with_qualifier(self, typed: list[str]) -> Candidates:
        """A name run together with where it is: "L'Ange-Gardien-Outaouais", "St-Donat-de-Rimouski"."""
        for cut in range(len(typed) - 1, 0, -1):
            inner = [p for p in self._names.exactly(typed[:cut]) if p.kind not in (*AREAS, "station")]
            outer = self._names.exactly(typed[cut:])
            beside = self._names.exactly(typed[cut + 1 :]) if typed[cut] in ("de", "d", "du", "des") else ()
            found = [p for p in inner if any(q.key in p.parents for q in (*outer, *beside))]
            found = found or [p for p in inner if any(_are_neighbours(p, q) for q in beside)]
            if found:
                return tuple(found)
        return ()

    def _as_region(self, part: Part) -> Part:
        """In the region field, "Waterloo" is Waterloo Region and "Joliette" is the MRC de Joliette."""
        text, found = part
        if area_named(part):
            return part
        names = (words(f"{text} region"), words(f"région de {text}"), words(f"MRC de {text}"))
        return text, next(filter(None, map(self._names.exactly, names)), found)

    def _as_province(self, part: Part) -> Part:
        """Also reads "Ont.", "Qué." and "Ontaro"."""
        typed = " ".join(words(part[0]))
        if area_named(part) or len(typed) < 3:
            return part
        for name, province in self._provinces.items():
            if name.startswith(typed) or (len(name) > 5 and OSA.distance(name, typed) == 1):
                return part[0], province
        return part


def without_status(typed: list[str]) -> list[str]:
    """Without "city of", "secteur" or a Toronto district code."""
    return _STATUS_AROUND.sub("", " ".join(typed)).split()


def area_named(part: Part) -> Place | None:
    """The country, province or region that a name means, if it can mean one."""
    return max((p for p in part[1] if p.kind in AREAS), key=lambda place: place.population, default=None)


def _are_neighbours(town: Place, other: Place) -> bool:
    return town.kind == "city" and bool(
        town.point and other.point and distance_km(town.point, other.point) < 50
    )
