"""Whether a column's values bear out what its name suggests, or show what its name does not."""

import re
from collections import Counter
from collections.abc import Callable

from matchai.importers.tables import addresses, money, sizes, terms
from matchai.importers.tables.cells import DOUBT, Column, Parser
from matchai.importers.tables.headers import is_foreign, meanings
from matchai.importers.tables.vocabulary import plain
from matchai.listings.streets import POSTAL_CODE

# The share of a column's cells that must be readable, if its name is clear, and if it is vague.
_CLEAR_SHARE, _VAGUE_SHARE = 0.25, 0.7
_STREETS_PER_CITY = 5


def bears_out(name: str, column: Column, parser: Parser, vague: bool) -> bool:
    if not column.values:
        return not vague
    if parser.question and not name.endswith("Sqft"):
        return True
    values = column.values[:: len(column.values) // 200 + 1]
    # Sizes are often given as ranges, and the few exact ones are still worth having.
    needed = _VAGUE_SHARE if vague else 0.01 if name.endswith("Sqft") else _CLEAR_SHARE
    if name in _LOOKS and (vague or name not in ("title", "address")):
        return _LOOKS[name](column.values if name in ("id", "mlsNumber") else values, vague)
    if vague and name in ("city", "neighbourhood"):
        return _share(values, names_town) >= needed
    # A bare "Year" may be the year of the export.
    if vague and name == "yearBuilt" and len(set(values)) == 1:
        return False
    read = [parser.read(value) for value in values]
    readable = [facts for facts in read if DOUBT not in facts]
    return len(readable) >= needed * len(read) and (any(readable) or not (vague or name == "features"))


def mostly(column: Column, test: Callable[[str], object]) -> bool:
    return bool(column.values) and _share(column.values[:: len(column.values) // 200 + 1], test) > 0.5


def status_phrases(column: Column) -> set[str]:
    """The statuses in a column that holds little else."""
    said = [plain(value[:40]) for value in column.values[:500]]
    known = [phrase for phrase in said if phrase in terms.STATUSES.meaning]
    return set(known) if len(known) >= _VAGUE_SHARE * len(said) else set()


def is_status(column: Column, phrases: set[str]) -> bool:
    """A plex's units are "loués" and its garage "non disponible" while it is very much for sale."""
    if meanings(column.name) or re.search("occup|loge|unit|locat|tenan", column.label):
        return False
    found = {terms.STATUSES.meaning[phrase] for phrase in phrases}
    return len(found) > 1 or not phrases.isdisjoint(
        ("active", "actif", "en vigueur", "loue", "rented", "leased")
    )


def holds_money(column: Column) -> bool:
    amounts = [
        value
        for value in column.values
        if re.fullmatch(r"\$ ?\d.{2,20}|\d.{2,14}\$.{0,8}|\d{3,4}[059]00", value)
    ]
    return bool(amounts) and len(amounts) > 0.7 * len(column.values) and not is_foreign(column.name)


def agrees_on_bedrooms(column: Column, texts: list[Column], rows: list[list[str]]) -> bool:
    if not column.values or not all(len(value) == 1 and value.isdecimal() for value in column.values):
        return False
    told, agreed = Counter[str](), Counter[str]()
    for row in rows[:500]:
        count = sizes.bedrooms_in_text(" ".join(row[text.index] for text in texts))
        if count and (value := row[column.index]).isdecimal():
            told[value] += 1
            agreed[value] += int(value) == count
    common = [value for value, times in told.items() if times >= 5]
    return len(common) > 1 and all(3 * agreed[value] >= 2 * told[value] for value in common)


def are_city_centres(
    points: list[Column], streets: list[Column], cities: list[Column], rows: list[list[str]]
) -> bool:
    """Whether each city has a single point, however many streets its rows name."""
    if not (points and streets and cities):
        return False
    found = {tuple(row[column.index] for column in points) for row in rows if row[points[0].index]}
    names = {" ".join(re.findall(r"[^\W\d]{3,}", value)) for value in streets[0].values}
    return 0 < len(found) <= len(set(cities[0].values)) and len(names) >= _STREETS_PER_CITY * len(found)


def names_town(text: str) -> bool:
    first, *rest = re.split("[,(/]", text)
    names = (text, first) if addresses.is_street(first) else (text, first, *rest[:1])
    place = next(filter(None, map(addresses.known_place, names)), None)
    return bool(place and place.kind in ("city", "borough", "neighbourhood"))


def _share(values: list[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(value)) for value in values) / len(values)


def _are_ids(values: list[str], vague: bool) -> bool:
    if not vague:
        return len(values) < 4 or len(set(values)) > 0.3 * len(values)
    # A row's number is no id: next month it belongs to another listing.
    is_counter = all(value.isdecimal() and len(value) < 5 for value in values)
    is_code = _share(values, re.compile(r"\S*\d\S*$").match) > 0.9 and _share(values, POSTAL_CODE.match) < 0.5
    return is_code and not is_counter and len(set(values)) > 0.9 * len(values)


def _are_street_numbers(values: list[str], vague: bool) -> bool:
    is_counter = vague and values[0] in ("0", "1")
    return not is_counter and _share(values, re.compile(r"\d{1,5}[a-zA-Z]?\b.{0,8}$").match) > 0.7


def _are_names(values: list[str], _vague: bool) -> bool:
    return _share(values, lambda text: any(map(str.isalpha, text)) and "://" not in text) > 0.5


# Fields that any text can be read into, so that only the look of the values can bear them out.
_LOOKS: dict[str, Callable[[list[str], bool], bool]] = {
    "id": _are_ids,
    "mlsNumber": lambda values, vague: (
        _share(values, re.compile(r"\d{3}").search) > 0.5 and _are_ids(values, vague)
    ),
    # In a customer list, "Name" is a person's.
    "title": lambda values, _: (
        _share(values, lambda text: terms.TYPES.within(plain(text)) or "½" in text) > 0.4
    ),
    "address": lambda values, _: _share(values, addresses.is_street) > 0.5,
    "street": _are_names,
    "region": _are_names,
    "description": lambda values, vague: _share(values, lambda text: len(text) > 60 * vague) > 0.5,
    "streetNumber": _are_street_numbers,
    "unitNumber": lambda values, _: _share(values, re.compile(r"[\w#.\- ]{1,8}$").match) > 0.7,
    "priceUnit": lambda values, _: _share(values, money.names_period_or_area) > 0.3,
    "professionals": lambda values, _: _share(values, re.compile(r"[^\W\d]{2} [^\W\d]{2}").search) < 0.5,
}
