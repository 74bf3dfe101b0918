"""How listing files write places: "Ville de Laval", "Montréal (Verdun/Île-des-Soeurs)", "Sutton - Canton"."""

import re

from matchai.listings.text import words
from matchai.search.places.names import Candidates, Names
from matchai.search.places.place import AREAS

# A name as the file wrote it, and the places that bear it.
Part = tuple[str, Candidates]

_MAX_LENGTH = 200
_STATUS = (
    "(?:ville|municipalite|village|paroisse|canton|arrondissement|arr|quartier|secteur|region|province|mrc"
    "|city|town|township|municipality|borough|district|area)"
)
_STATUS_AROUND = re.compile(rf"^(?:the )?{_STATUS}(?: (?:de|du|des|d|of))?(?: |$)| (?:{_STATUS}|[cew]\d\d?)$")
_SEPARATORS = (re.compile(r"[(),;|]"), re.compile(r"/|\s[-–—]\s"))
_NO_PLACE = frozenset(
    {
        "",
        "canada",
        "n a",
        "na",
        "n d",
        "s o",
        "none",
        "null",
        "unknown",
        "inconnu",
        "other",
        "autre",
        "autres",
    }
)


def without_status(typed: list[str]) -> list[str]:
    """Without "city of", "secteur" or a Toronto district code."""
    return _STATUS_AROUND.sub("", " ".join(typed)).split()


def read_parts(text: str | None, names: Names, depth: int = 0) -> list[Part]:
    """The names in a field. It is cut at brackets, then at slashes, only where the whole is no known name."""
    text = " ".join((text or "")[:_MAX_LENGTH].split())
    typed = words(text)
    bare = without_status(typed)
    found = names.exactly(typed) or names.exactly(bare)
    if found := tuple(place for place in found if place.kind != "station"):
        return [(text, found)]
    if " ".join(bare) in _NO_PLACE or not any(map(str.isalpha, text)):
        return []
    if depth < len(_SEPARATORS):
        pieces = _SEPARATORS[depth].split(text)
        parts = [part for piece in pieces for part in read_parts(piece, names, depth + 1)]
        return parts if depth == 0 or any(known for _, known in parts) else [(text, ())]
    return [(text, _with_qualifier(bare, names))]


def _with_qualifier(typed: list[str], names: Names) -> Candidates:
    """A name run together with what holds it: "L'Ange-Gardien-Outaouais", "St-Henri-de-Lévis", "Laval QC"."""
    for cut in range(len(typed) - 1, 0, -1):
        rest = typed[cut:]
        outer = names.exactly(rest) or names.exactly(rest[1:] if rest[0] in ("de", "d", "du", "des") else ())
        keys = {place.key for place in outer}
        inner = (p for p in names.exactly(typed[:cut]) if p.kind not in (*AREAS, "station"))
        if found := tuple(place for place in inner if keys.intersection(place.parents)):
            return found
    return ()
