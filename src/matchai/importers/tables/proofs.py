"""Whether a column's values bear out what its name suggests."""

import re
from collections.abc import Callable

from matchai.importers.tables import addresses, money, terms
from matchai.importers.tables.cells import DOUBT, Column, Parser
from matchai.importers.tables.vocabulary import plain

# The share of a column's cells that must be readable, if its name is clear, and if it is vague.
_CLEAR_SHARE, _VAGUE_SHARE = 0.25, 0.7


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
        return _share(values, _names_town) >= needed
    # A bare "Year" may be the year of the export.
    if vague and name == "yearBuilt" and len(set(values)) == 1:
        return False
    read = [parser.read(value) for value in values]
    readable = [facts for facts in read if DOUBT not in facts]
    return len(readable) >= needed * len(read) and (any(readable) or not (vague or name == "features"))


def holds_regions(column: Column) -> bool:
    places = map(addresses.known_place, column.values[:200])
    return 2 * sum(bool(place and place.kind == "region") for place in places) > len(column.values[:200])


def _share(values: list[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(value)) for value in values) / len(values)


def _names_town(text: str) -> bool:
    place = addresses.known_place(text) or addresses.known_place(re.split("[,(]", text)[0])
    return bool(place and place.kind in ("city", "borough", "neighbourhood"))


def _are_ids(values: list[str], vague: bool) -> bool:
    if not vague:
        return len(values) < 4 or len(set(values)) > 0.3 * len(values)
    # A row's number is no id: next month it belongs to another listing.
    is_counter = all(value.isdecimal() and len(value) < 5 for value in values)
    is_code = (
        _share(values, re.compile(r"\S*\d\S*$").match) > 0.9
        and _share(values, addresses.POSTAL_CODE.match) < 0.5
    )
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
