"""What a column's name says: the fields that it may hold, and their unit, period and language."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from matchai.importers.tables.vocabulary import entries, load
from matchai.listings.text import words

_COLUMNS = load("columns")
_ARTICLES = set(_COLUMNS["words"]["articles"].split())
_FILLER = _ARTICLES | set(_COLUMNS["words"]["filler"].split())
_PARTIES = set(_COLUMNS["words"]["parties"].split())
_FOREIGN = _PARTIES | set(_COLUMNS["words"]["foreign"].split())
_LEAVES = set(entries(_COLUMNS["words"]["leaves"]))
_PERSON, _AGENCY, _BROKER_FILLER, _SECOND = (
    set(_COLUMNS["brokers"][part].split()) for part in ("person", "agency", "filler", "second")
)

LISTING_FIELDS = (*_COLUMNS["fields"], *_COLUMNS["features"])
BROKER_FIELDS = (*_COLUMNS["brokers"]["details"], "agency")

_CAMEL_HUMP = re.compile(r"(?<=[a-zé])(?=[A-Z][a-zA-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[a-z]{3})(?=\d)")
# As JSON is flattened, by us or by a scraper: `address.city`, `photos/0/url`, `photos[0].url`.
_NESTING = re.compile(r"(?<=\w\w|\[\])(?:\.(?=[^\W\d]\w)|/(?=[a-z]\S+$))|[./]\d+(?:[./]|$)|\[\d+\]\.?")
_ASIDE = re.compile(r" ?\(.*\)| ?/ ?[A-ZÀ-Ý].*")
_MONEY = re.compile("(?i)price|rent|fees|taxes|revenue|soldOn")
# Words that say how a value is measured or written, rather than what it is.
_QUALIFIER = re.compile(
    r"\b(?:sq ?(?:ft|m)|square (?:feet|foot|met\w+)|(?:pieds?|metres?) carres?|pi ca|(?:pi|ft|m) ?2|pc|mc|sf"
    r"|acres?|hectares?|ha|usd|us|k|000|milliers|thousands|utc|o n|oui non|y n|\d\d?|20\d\d"
    r"|mois|mensuel\w*|month\w*|mo|an|annee|annuel\w*|annual\w*|year\w*|yr|semaine|week\w*|nuit|night\w*"
    r"|fr|en|francais\w*|anglais\w*|french|english)\b"
)
_NUMBER_SIGNS = str.maketrans({"°": "o ", "º": "o ", "#": " no "})
_LONGEST_NAME = 120
_MISSPELT_FROM_LETTERS = 8

# What each looser way of matching adds to a name's rank.
_WITHOUT_FILLER, _WITHOUT_QUALIFIER, _WITHOUT_PARENT, _WITHOUT_ASIDE, _MISSPELT = 3, 6, 30, 60, 200


@dataclass(frozen=True)
class Meaning:
    # The lower, the likelier.
    rank: int
    field: str
    # Whether the column's values must prove it.
    vague: bool = False


def header_words(name: str) -> list[str]:
    return words(_CAMEL_HUMP.sub(" ", name.replace("(s)", "").translate(_NUMBER_SIGNS)))


def _keys(parts: Iterable[str]) -> tuple[str, str]:
    """A name as it is compared: run together, and in any order and number."""
    parts = list(parts)
    return "".join(parts), " " + " ".join(sorted(part.removesuffix("s") for part in parts))


def _index(synonyms: dict[str, str]) -> dict[str, list[Meaning]]:
    index: dict[str, list[Meaning]] = {}
    for field, names in synonyms.items():
        for rank, name in enumerate(entries(names)):
            parts = words(name)
            essential = [part for part in parts if part not in _FILLER]
            # "no inscription" must not shrink to "no".
            for key in {*_keys(parts), *_keys(essential if len(essential) > 1 else parts)}:
                index.setdefault(key, []).append(Meaning(rank, field, name.startswith("?")))
    return index


_LISTING_NAMES = _index(_COLUMNS["fields"] | _COLUMNS["features"])
_BROKER_NAMES = _index(_COLUMNS["brokers"]["details"])
_LONG_NAMES = [key for key in _LISTING_NAMES if len(key) >= _MISSPELT_FROM_LETTERS and " " not in key]


@lru_cache(8192)
def meanings(name: str) -> list[Meaning]:
    """The fields that a column of this name may hold, likeliest first."""
    if not name or len(name) > _LONGEST_NAME:
        return []
    if "$" in name:
        # "$/sqft" is no area, and "List $" is a price.
        named = meanings(name.replace("$", "")) + meanings(name.replace("$", " price "))
        return [meaning for meaning in named if _MONEY.search(meaning.field)]
    if names_broker(name):
        return broker_meanings(name)
    parts = header_words(name)
    found = [
        Meaning(meaning.rank + penalty, meaning.field, meaning.vague)
        for penalty, shortened in _shortenings(name)
        for meaning in _look_up(_LISTING_NAMES, shortened)
    ]
    if not found and not is_foreign(name) and (shorter := _ASIDE.sub("", name)) != name:
        found = [Meaning(one.rank + _WITHOUT_ASIDE, one.field, one.vague) for one in meanings(shorter)]
    if not found and (near := extractOne("".join(parts), _LONG_NAMES, scorer=OSA.distance, score_cutoff=1)):
        found = [Meaning(_MISSPELT, meaning.field, meaning.vague) for meaning in _LISTING_NAMES[near[0]]]
    return sorted(found, key=lambda meaning: (meaning.vague, meaning.rank))


def count_fields(names: Iterable[str]) -> int:
    return len({found[0].field for name in names if (found := meanings(name.strip()))})


def names_broker(name: str) -> bool:
    return any(part.removesuffix("s") in _PERSON or part in _AGENCY for part in header_words(name))


def names_party(name: str) -> bool:
    return any(part.removesuffix("s") in _PARTIES for part in header_words(name))


def is_foreign(name: str) -> bool:
    """Whether a column is about something other than the listing, or is not for the public."""
    return any(part.removesuffix("s") in _FOREIGN for part in header_words(name))


def ordinal(name: str) -> int:
    """2 for `Photo 2`, `Courtier 2` or `CoListAgentKey`; 1 when the name has no number."""
    parts = header_words(re.sub(r"(?i)\b(pi|ft|m) 2", "", name))
    number = next((int(part) for part in parts if part.isdecimal() and len(part) <= 2), None)
    is_second = not _SECOND.isdisjoint(parts)
    return 1 + is_second if number is None else number + is_second


def _look_up(index: dict[str, list[Meaning]], parts: list[str]) -> list[Meaning]:
    joined, unordered = _keys(parts)
    return index.get(joined) or index.get(unordered) or []


def _shortenings(name: str) -> Iterator[tuple[int, list[str]]]:
    """The name in full, then without what may not matter: outer JSON keys, filler words and units."""
    levels = [level for level in _NESTING.split(name) if level]
    for start in range(len(levels)):
        if start and (is_foreign(levels[start - 1]) or levels[start - 1].endswith("[]")):
            return
        ends = [len(levels)]
        if start < len(levels) - 1 and levels[-1].lower() in _LEAVES:
            ends.append(len(levels) - 1)
        elif start and levels[start].lower() in _LEAVES - {"url"}:
            return
        for end in ends:
            penalty = start * _WITHOUT_PARENT
            parts = header_words(" ".join(levels[start:end]))
            bare = _QUALIFIER.sub("", " ".join(parts)).split()
            yield penalty, parts
            yield penalty, [part for part in parts if part not in _ARTICLES]
            yield penalty + _WITHOUT_FILLER, [part for part in parts if part not in _FILLER]
            yield penalty + _WITHOUT_QUALIFIER, bare
            yield penalty + _WITHOUT_QUALIFIER, [part for part in bare if part not in _FILLER]


def broker_meanings(name: str) -> list[Meaning]:
    """The details of a broker that a column may hold, once it is known to be about one."""
    ignored = _FILLER | _BROKER_FILLER | _SECOND
    rest = [
        part
        for part in header_words(name)
        if part not in ignored and part.removesuffix("s") not in _PERSON and not part.isdecimal()
    ]
    detail = [part for part in rest if part not in _AGENCY]
    found = _look_up(_BROKER_NAMES, detail)
    if detail == rest:
        return found
    return [Meaning(meaning.rank, "agency") for meaning in found if meaning.field == "brokerName"]
