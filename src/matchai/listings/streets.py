"""Street addresses: the words that identify one, and how to take one out of a text."""

import re
from typing import NamedTuple

from matchai.listings.text import fold, words

MASK = "•••"

_STREET_TYPES = (
    "rue avenue av ave boulevard boul blvd bd chemin ch rang route rte montee cote place pl croissant allee "
    "impasse terrasse promenade carre street st road rd drive dr crescent cres court crt lane way terrace"
)
_GENERIC = frozenset(
    f"{_STREET_TYPES} de du des d la le les l the of saint sainte ste "
    "est ouest nord sud east west north south e o w n s".split()
)
_UNIT = re.compile(
    r"(?:\b(?:app?t?|appartement|apartment|unit[eé]?|suite|bureau|local)\b\.?|#)\s*\w*\d\w*", re.I
)
_CIVIC = re.compile(r"\d+[a-dz]?")
_WORD = re.compile(r"[^\W_]+")
_POSTAL_CODE = re.compile(r"\b([A-Z]\d[A-Z])[ -]?\d[A-Z]\d\b", re.I)
_NAME = r"(?:(?:de|du|des|la|le|les) +|[dl]['’])*[A-ZÀ-Ý][\w'’-]*(?: +[A-ZÀ-Ý][\w'’-]*)*"
_ANY_TYPE = rf"(?i:{_STREET_TYPES.replace(' ', '|')}|montée|côte|allée|carré)\b\.?"
_ANY_ADDRESS = re.compile(
    rf"\b\d{{1,6}}[A-Da-d]?,? +(?:{_ANY_TYPE} +{_NAME}|(?:[A-ZÀ-Ý\d][\w'’-]{{0,30}} +){{1,3}}{_ANY_TYPE})"
)
_MASK_WITH_SURROUNDINGS = re.compile(
    rf"(?:\b\d{{1,6}}\w?,? +)?(?:\b{_ANY_TYPE} +)?(?:\b(?i:de|du|des|la|le|les) +|\b[dl]['’]){{0,2}}"
    rf"(?:\b(?i:sainte?|ste?)[-. ]+)?{MASK}(?:[-,' ’]{{1,3}}{MASK})*"
)


class Street(NamedTuple):
    numbers: list[str]
    # The words that tell this street from others: "erables" in "boul. des Érables".
    names: list[str]


def read_street(address: str) -> Street:
    parts = words(_POSTAL_CODE.sub("", _UNIT.sub("", address)))
    count = next((at for at, word in enumerate(parts) if not _CIVIC.fullmatch(word)), len(parts))
    rest = parts[count:]
    names = [word for word in rest if word not in _GENERIC]
    if not names and count > 1:  # "10230 104 Street"
        return Street(parts[: count - 1], [parts[count - 1]])
    return Street(parts[:count], names or rest[-1:])


def without_address(text: str, street: Street) -> str:
    """The text without this street, any other street address, or a full postal code."""
    secret = {*street.names, *(number for number in street.numbers if len(number) > 2)}
    text = _ANY_ADDRESS.sub(MASK, _POSTAL_CODE.sub(r"\1", text))
    text = _WORD.sub(lambda word: MASK if fold(word[0]) in secret else word[0], text)
    return _MASK_WITH_SURROUNDINGS.sub(MASK, text) if MASK in text else text
