"""Street addresses: the words that identify one, and how to take one out of a text."""

import re
import unicodedata
from collections.abc import Iterable, Set
from functools import lru_cache
from typing import NamedTuple

from matchai.listings.text import fold, words

MASK = "•••"

# A street's type, which comes before its name in French and after it in English.
FRENCH_TYPES = {
    "rue", "avenue", "av", "ave", "boulevard", "boul", "blvd", "bd", "chemin", "ch", "rang", "route", "rte",
    "montée", "côte", "place", "pl", "croissant", "allée", "impasse", "terrasse", "promenade", "carré",
}  # fmt: skip
ENGLISH_TYPES = {
    "street", "st", "road", "rd", "avenue", "ave", "boulevard", "blvd", "drive", "dr", "crescent", "cres",
    "court", "crt", "lane", "way", "terrace",
}  # fmt: skip
POSTAL_CODE = re.compile(r"\b([ABCEGHJ-NPRSTVXY]\d[A-Z])[ -]?(\d[A-Z]\d)\b", re.I)


def any_of(types: Iterable[str]) -> str:
    """A pattern for these street types, typed with or without their accents."""
    return f"(?i:{'|'.join(sorted({spelt for name in types for spelt in (name, fold(name))}))})"


_TYPES = {fold(name) for name in FRENCH_TYPES | ENGLISH_TYPES}
_LINKS = words("de du des d la le les l the of saint sainte ste")
_GENERIC = {*_TYPES, *_LINKS, *words("est ouest nord sud east west north south e o w n s")}
# Streets are named after these, yet a description uses them for other things.
_ORDINARY = words(
    "main front high water lake park river beach bay mountain view garden centre center school station "
    "lac parc riviere plage baie montagne fleuve bois jardin jardins ecole gare village principale"
)
_UNIT = re.compile(
    r"(?:\b(?:app?t?|appartement|apartment|unit[eé]?|suite|bureau|local)\b\.?|#)\s*\w*\d\w*", re.I
)
_LEADING_NUMBER = re.compile(r"([0-9]+),? +")
_CIVIC = re.compile(r"\d+[a-dz]?|[a-d]")
_ORDINAL = re.compile(r"(\d+)(?:i?eme|e|ere?|re|st|nd|rd|th)")
_WORD = re.compile(r"\d+|[^\W_]+")
_LINK_OR_POINT = re.compile(r"(?:https?://|www\.|\b[\w.-]{1,80}\.[a-z]{2,6}/)\S*|-?\b\d{2,3}[.,]\d{4,}")
_NAME = r"(?:(?:de|du|des|la|le|les) +|[dl]['’]){0,2}[A-ZÀ-Ý][\w'’-]*(?: +[A-ZÀ-Ý][\w'’-]*)*"
_ANY_TYPE = rf"{any_of(FRENCH_TYPES | ENGLISH_TYPES)}\b\.?"
_ANY_ADDRESS = re.compile(
    rf"\b\d{{1,6}}[A-Da-d]?,? +(?:{_ANY_TYPE} +{_NAME}|(?:[A-ZÀ-Ý\d][\w'’-]{{0,30}} +){{1,3}}{_ANY_TYPE})"
)
_MASK_WITH_SURROUNDINGS = re.compile(
    rf"(?:\b\d{{1,6}}\w?,? +)?(?:\b{_ANY_TYPE} +)?(?:\b(?i:de|du|des|la|le|les) +|\b[dl]['’]){{0,2}}"
    rf"(?:\b(?i:sainte?|ste?)[-. ]+)?{MASK}(?:(?:[-,' ’]{{0,3}}{MASK})|(?:i?[eè]me|[eè]re?|e|st|nd|rd|th)\b)*"
)


class Street(NamedTuple):
    numbers: list[str]
    # The words that tell this street from others: "erables" in "boul. des Érables", "5" in "5e Avenue".
    names: list[str]


def read_street(address: str) -> Street:
    # Streets come back far more often than whole addresses.
    if start := _LEADING_NUMBER.match(address):
        numbers, names = _read_street(f"0 {address[start.end() :]}")
        return Street([start[1], *numbers[1:]], names)
    return _read_street(address)


@lru_cache(16_384)
def _read_street(address: str) -> Street:
    parts: list[str] = []
    for piece in POSTAL_CODE.sub("", _UNIT.sub("", address)).split(","):
        # What follows the street is its city.
        if all(map(_CIVIC.fullmatch, parts)):
            parts += words(piece)
    count = next((at for at, word in enumerate(parts) if not _CIVIC.fullmatch(word)), len(parts))
    numbers = [word for word in parts[:count] if word[0].isdigit()]
    names = [_ORDINAL.sub(r"\1", word) for word in parts[count:] if word not in _GENERIC]
    if not names and len(numbers) > 1:  # "10230 104 Street"
        return Street(numbers[:-1], numbers[-1:])
    return Street(numbers, names or parts[count:][-1:])


def is_named_in(link: str, street: Street) -> bool:
    """Whether a URL or an id spells out the street."""
    text = fold(link)
    parts = set(_WORD.findall(text))
    has_number = not parts.isdisjoint(street.numbers)
    return any(name in text if len(name) > 3 else has_number and name in parts for name in street.names)


def without_address(text: str, street: Street, ordinary: Set[str] = frozenset()) -> str:
    """The text without this street, any other street address, a link, a point or a full postal code.

    The `ordinary` words, such as the town's name, go only where they stand as a street's name.
    """
    text = POSTAL_CODE.sub(r"\1", _LINK_OR_POINT.sub(MASK, unicodedata.normalize("NFC", text)))
    text = _ANY_ADDRESS.sub(MASK, text)

    def masked(found: re.Match[str]) -> str:
        word = fold(found[0])
        if word not in street.names and word not in street.numbers:
            return found[0]
        if len(word) > 2 and word not in _ORDINARY and word not in ordinary:
            return MASK
        before = [one for one in words(text[max(0, found.start() - 30) : found.start()]) if one not in _LINKS]
        after = [
            one for one in words(text[found.end() : found.end() + 30]) if not _ORDINAL.fullmatch(f"1{one}")
        ]
        signs = {*_TYPES, *street.numbers, "au", "at", "no"}
        return MASK if signs.intersection(before[-1:]) or _TYPES.intersection(after[:1]) else found[0]

    text = _WORD.sub(masked, text)
    return _MASK_WITH_SURROUNDINGS.sub(MASK, text) if MASK in text else text
