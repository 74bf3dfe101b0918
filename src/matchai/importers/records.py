"""Reads our own record format, as `matchai export` writes it or as people type it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC
from itertools import islice
from typing import Any

import msgspec
from msgspec.structs import fields

from matchai.importers.batch import Batch, Findings
from matchai.listings.model import Listing, Professional, Record
from matchai.listings.store import Source
from matchai.listings.text import words

Rows = Iterable[tuple[int, Any]]

_KINDS: dict[str, type[Record | Source]] = {
    "listing": Listing,
    "professional": Professional,
    "source": Source,
}
_TYPES = {kind: {field.encode_name: field.type for field in fields(kind)} for kind in _KINDS.values()}
_KEYS = {kind: {"kind", *types} for kind, types in _TYPES.items()}
_SPELLINGS = {key.lower(): key for keys in _KEYS.values() for key in keys}
_SPELLINGS |= {"neighborhood": "neighbourhood", "license": "licence"}
# No other format has these.
_OUR_OWN_KEYS = {"hideAddress", "publicId", "absentFeatures"}
# What a value that cannot be read becomes, where leaving it out would show too much or mislead.
_SAFE = {"status": "draft", "hideAddress": True}
_TERMS_OF_PRICE = ("priceUnit", "currency")
_FLAGS = {"true": True, "yes": True, "oui": True, "false": False, "no": False, "non": False}
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MINUTE = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d)(Z|[+-]\d\d:\d\d|)")
_SAMPLE = 200


def are_records(rows: Rows) -> bool:
    """Whether a JSON file's rows are ours. Without a `kind`, their keys and values must leave no doubt."""
    sample = [_respelt(row) for _, row in islice(rows, _SAMPLE) if isinstance(row, dict)]
    if any(str(row.get("kind")).lower() in _KINDS or row.keys() & _OUR_OWN_KEYS for row in sample):
        return True
    findings = Findings()
    for row in sample:
        _repaired(row, findings)
    return bool(sample) and not findings.unused_columns and findings.problem_count <= len(sample) // 2


def read_records(rows: Rows, mapping: Mapping[str, str]) -> Batch:
    findings, sources = Findings(), list[Source]()

    def records() -> Iterator[Record]:
        for findings.row, row in rows:
            if not isinstance(row, dict):
                findings.skip(findings.row, None, "This is not a JSON object.")
                continue
            for field, key in mapping.items():
                if key in row:
                    row[field] = row.pop(key)
            record = _exact(row) or _repaired(_respelt(row), findings)
            if isinstance(record, Source):
                sources.append(record)
            elif record:
                if isinstance(record, Listing) and record.listed_at and not record.listed_at.tzinfo:
                    record.listed_at = record.listed_at.replace(tzinfo=UTC)
                yield record

    return Batch(records(), findings, sources=sources)


def _exact(row: dict[str, Any]) -> Record | Source | None:
    """The quick way, for a record that needs no repair."""
    try:
        kind = _KINDS[row.get("kind", "listing")]
        return msgspec.convert(row, kind) if len(row) > 1 and row.keys() <= _KEYS[kind] else None
    except (KeyError, TypeError, msgspec.ValidationError):
        return None


def _respelt(row: dict[str, Any]) -> dict[str, Any]:
    return {_SPELLINGS.get("".join(words(key)), key): value for key, value in row.items()}


def _repaired(row: dict[str, Any], findings: Findings) -> Record | Source | None:
    said = row.pop("kind", None) or _likely_kind(row)
    kind = _KINDS.get(str(said).strip().lower())
    if kind is None:
        findings.skip(findings.row, "kind", f"{_quoted(said)} is neither listing nor professional.")
        return None
    values, unreadable = {}, []
    for key, value in row.items():
        if key not in _TYPES[kind]:
            findings.ignore(key)
        elif value is not None and value != "":
            try:
                values[key] = _value(value, _TYPES[kind][key], key, findings)
            except ValueError:
                unreadable.append(key)
    for key in unreadable:
        outcome = "was left out"
        if key in _SAFE:
            values[key], outcome = _SAFE[key], f"was taken as {_quoted(_SAFE[key])}"
        elif key in _TERMS_OF_PRICE and values.pop("price", None):
            outcome = "was left out, with the price"
        findings.note(findings.row, key, f"{_quoted(row[key])} cannot be read, and {outcome}.")
    if kind is not Listing and "name" not in values:
        findings.skip(findings.row, "name", "A name is required.")
    elif not values:
        findings.skip(findings.row, None, "This record has no field that can be read.")
    else:
        return msgspec.convert(values, kind)
    return None


def _likely_kind(row: dict[str, Any]) -> str:
    keys = row.keys()
    is_person = "name" in keys and len(keys & _KEYS[Professional]) > len(keys & _KEYS[Listing])
    return "professional" if is_person else "listing"


def _value(value: Any, type: Any, key: str, findings: Findings) -> Any:
    """The value as JSON that fits the type. Of a list, the items that fit. Raises ValueError."""
    if getattr(type, "__origin__", None) is tuple:
        kept = []
        for item in value if isinstance(value, list) else _items(value, key):
            try:
                kept.append(_value(item, type.__args__[0], key, findings))
            except ValueError:
                findings.note(findings.row, key, f"{_quoted(item)} cannot be read, and was left out.")
        return kept
    for spelling in _spellings(value):
        try:
            return msgspec.to_builtins(msgspec.convert(spelling, type, strict=not isinstance(value, str)))
        except msgspec.ValidationError:
            continue
    raise ValueError(value)


def _items(value: Any, key: str) -> list[Any]:
    # A URL may hold commas.
    return re.split(r"\s*[,;]\s*", value) if isinstance(value, str) and key != "photos" else [value]


def _spellings(value: Any) -> Iterator[Any]:
    """What someone who typed this value may have meant, the most literal first."""
    if isinstance(value, str):
        text = value.strip()
        yield from (text, text.upper(), "_".join(words(text)) if text[:1].isalpha() else text)
        if text.lower() in _FLAGS:
            yield _FLAGS[text.lower()]
        if _DAY.fullmatch(text):
            yield f"{text}T00:00:00Z"
        elif _DAY.match(text):
            yield _MINUTE.sub(r"\1:00\2", text) if _MINUTE.fullmatch(text) else text[:10]
    elif isinstance(value, dict):
        yield {key.lower(): _with_seconds(inner) for key, inner in value.items()}
    else:
        yield value
        if type(value) in (int, float) and value % 1 == 0:
            yield from (int(value), str(int(value)))
            if value in (0, 1):
                yield bool(value)


def _with_seconds(value: Any) -> Any:
    return _MINUTE.sub(r"\1:00\2", value) if isinstance(value, str) and _MINUTE.fullmatch(value) else value


def _quoted(value: object) -> str:
    return msgspec.json.encode(value).decode()[:80]
