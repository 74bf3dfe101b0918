"""Checks `--map FIELD=COLUMN` and `--set FIELD=VALUE`, and says what was probably meant."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from difflib import get_close_matches
from typing import Any

import msgspec

from matchai.errors import UsageError
from matchai.importers.tables.areas import AREA_UNITS
from matchai.importers.tables.cells import DOUBT, Column, items
from matchai.importers.tables.dates import ORDERS
from matchai.importers.tables.fields import Conventions, attribute, parser_for
from matchai.importers.tables.headers import BROKER_FIELDS, LISTING_FIELDS
from matchai.importers.tables.vocabulary import plain
from matchai.listings.model import FEATURES, Listing
from matchai.listings.text import words

_TYPES = {
    field.encode_name: field.type
    for field in msgspec.structs.fields(Listing)
    if field.encode_name in LISTING_FIELDS and field.name not in ("id", "mls_number", "open_houses")
}
_UNIT_OPTIONS = {"areaUnit": "areaSqft", "lotAreaUnit": "lotAreaSqft"}
# Texts that are not stored as they are typed.
_NORMALISED = ("province", "country", "postalCode", "sourceUrl", "photos")


@dataclass
class Fixed:
    """What `--set` says."""

    # By the listing's attribute names.
    values: dict[str, Any] = field(default_factory=dict)
    broker: dict[str, str] = field(default_factory=dict)
    date_order: str | None = None
    price_scale: float | None = None
    area_units: dict[str, str] = field(default_factory=dict)


def read_fixed(options: dict[str, str]) -> Fixed:
    fixed = Fixed()
    for typed, text in options.items():
        name = _field(typed, [*_TYPES, *BROKER_FIELDS, *_UNIT_OPTIONS, "dateOrder", "priceScale"], "--set")
        if not (text := text.strip()):
            continue
        if name == "dateOrder":
            fixed.date_order = _one_of(name, text, text.lower(), ORDERS)
        elif name == "priceScale":
            fixed.price_scale = float(_one_of(name, text, text, ("0.01", "1", "1000")))
        elif name in _UNIT_OPTIONS:
            unit = AREA_UNITS.only(plain(text))
            fixed.area_units[_UNIT_OPTIONS[name]] = _one_of(
                name, text, unit, set(AREA_UNITS.meaning.values())
            )
        elif name in BROKER_FIELDS:
            fixed.broker[name] = text
        else:
            fixed.values[attribute(name)] = _value(name, text)
    return fixed


def read_mapping(options: dict[str, str], columns: Collection[str]) -> dict[str, str]:
    """The column of each field, as the file spells it. It is empty for a field that is not to be read."""
    spellings = {tuple(words(column)): column for column in columns}
    mapping = {}
    for typed, column in options.items():
        name = _field(typed, [*LISTING_FIELDS, *BROKER_FIELDS], "--map")
        found = column if column in columns or not column else spellings.get(tuple(words(column)))
        if found is None:
            raise UsageError(f"--map {typed}: the file has no column “{column}”. {_nearest(column, columns)}")
        mapping[name] = found
    return mapping


def _field(typed: str, names: list[str], option: str) -> str:
    spellings = {"".join(words(name)): name for name in names}
    if name := spellings.get("".join(words(typed))):
        return name
    raise UsageError(f"{option} does not take the field “{typed}”. {_nearest(typed, names)}")


def _nearest(typed: str, names: Iterable[str]) -> str:
    by_case = {name.lower(): name for name in names if name}
    if close := get_close_matches(typed.lower(), by_case, n=1):
        return f"Did you mean “{by_case[close[0]]}”?"
    return f"The choices are: {', '.join(list(by_case.values())[:80])}."


def _one_of(name: str, typed: str, value: str | None, choices: Collection[str]) -> str:
    if value is None or value not in choices:
        raise UsageError(f"--set {name} cannot be “{typed}”. The choices are: {', '.join(sorted(choices))}.")
    return value


def _value(name: str, text: str) -> object:
    """A value as the record format writes it, or else as a cell would."""
    kind = _TYPES[name]
    is_list = name in ("features", "absentFeatures", "professionals")
    if name not in _NORMALISED and not name.endswith("At"):
        with suppress(msgspec.ValidationError):
            return msgspec.convert(items(text) if is_list else text, kind, strict=False)
    facts = parser_for(name, Column(0, name, []), Conventions()).read(text)
    value = facts.get(attribute(name))
    if name == "price" and "asked" in facts:
        value = facts["asked"].amount
    elif name == "status" and "active" in facts:
        value = "published"
    elif is_list and len(facts) >= len(items(text)):
        value = [feature for feature in FEATURES if feature in facts]
    if DOUBT not in facts and value is not None:
        with suppress(msgspec.ValidationError):
            return value if isinstance(value, date) else msgspec.convert(value, kind)
    choices = FEATURES if is_list else _choices(msgspec.inspect.type_info(kind))
    raise UsageError(f"--set {name} cannot be “{text}”. {_nearest(text, choices) if choices else ''}".strip())


def _choices(kind: msgspec.inspect.Type) -> tuple[str, ...]:
    if isinstance(kind, msgspec.inspect.UnionType):
        return _choices(kind.types[0])
    return tuple(map(str, kind.values)) if isinstance(kind, msgspec.inspect.LiteralType) else ()
