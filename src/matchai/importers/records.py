"""Reads our own record format, as `matchai export` writes it or as people type it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice
from typing import Any, get_origin

import msgspec
from msgspec.structs import fields

from matchai.errors import UsageError
from matchai.importers.batch import Batch, Findings
from matchai.importers.tables.options import read_fixed
from matchai.listings.model import Listing, Professional, Record
from matchai.listings.store import Source
from matchai.listings.text import words

Rows = Iterable[tuple[int, dict[str, Any]]]
Kind = type[Record | Source]

_KINDS: dict[str, Kind] = {"listing": Listing, "professional": Professional, "source": Source}
_FIELDS = {kind: {field.encode_name: field for field in fields(kind)} for kind in _KINDS.values()}
_KEYS = {kind: {"kind", *named} for kind, named in _FIELDS.items()}
_SPELLINGS = {key.lower(): key for keys in _KEYS.values() for key in keys}
_SPELLINGS |= {"neighborhood": "neighbourhood", "license": "licence"}
# No other format has these.
_OUR_OWN_KEYS = {"hideAddress", "absentFeatures", "sourceStatus"}
# What a value that cannot be read becomes, where leaving it out would show too much.
_SAFE = {"status": "draft", "hideAddress": True}
_TERMS_OF_PRICE = ("priceUnit", "currency")
# Text for these is also read as a spreadsheet's would be: "549 000 $", "à louer".
_AS_IN_TABLES = {"price", "transaction", "propertyType", "areaSqft", "lotAreaSqft", "status"}
_FLAGS = {"true": True, "yes": True, "oui": True, "false": False, "no": False, "non": False}
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NO_SECONDS = re.compile(r"^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d)(?=Z|[+-]|$)")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")
_SAMPLE = 200


def are_records(rows: Rows) -> bool:
    """Whether a JSON file's rows are ours. Without a `kind`, their keys and values must leave no doubt."""
    sample = [_respelt(row) for _, row in islice(rows, _SAMPLE)]
    keys = {key for row in sample for key in row}
    if keys & _OUR_OWN_KEYS or any(str(row.get("kind")).lower() in _KINDS for row in sample):
        return True
    findings = Findings()
    records = [_repaired(row, findings) for row in sample]
    is_clean = not findings.unused_columns and findings.problem_count <= len(sample) // 2
    # Listings that do not say sale or rent are read as a table, which looks for evidence of it.
    is_complete = keys & {"transaction", "professionals", "openHouses"}
    return is_clean and bool(is_complete or any(isinstance(one, Professional) for one in records))


def read_records(rows: Rows, mapping: Mapping[str, str]) -> Batch:
    findings, sources = Findings(mapping=dict(mapping)), list[Source]()
    if unknown := mapping.keys() - _SPELLINGS.values():
        raise UsageError(f"--map {min(unknown)}: there is no such field. See docs/importing.md.")

    def records() -> Iterator[Record]:
        unseen = set(mapping.values())
        for findings.row, row in rows:
            for field, key in mapping.items():
                if key in row:
                    row[field] = row.pop(key)
                    unseen.discard(key)
            record = _exact(row) or _repaired(_respelt(row), findings)
            if isinstance(record, Source):
                sources.append(record)
            elif record:
                if isinstance(record, Listing):
                    _check_dates(record, findings)
                yield record
        if unseen:
            raise UsageError(f"--map: no record has the key {min(unseen)}.")

    return Batch(records(), findings, sources=sources)


def _exact(row: dict[str, Any]) -> Record | Source | None:
    """The quick way, for a record that needs no repair."""
    try:
        kind = _KINDS[row.get("kind", "listing")]
        is_clean = len(row) > 1 and row.keys() <= _KEYS[kind] and "" not in row.values()
        return msgspec.convert(row, kind) if is_clean else None
    except KeyError, TypeError, msgspec.ValidationError:
        return None


def _respelt(row: dict[str, Any]) -> dict[str, Any]:
    """A key that is rightly spelt wins over a variant of it."""
    return {key if _key_meant(key) in row else _key_meant(key): value for key, value in row.items()}


@lru_cache(4096)
def _key_meant(key: str) -> str:
    plain = "".join(words(key))
    # A slip in one of these would publish what was meant to be hidden.
    slips = get_close_matches(plain, [name.lower() for name in _SAFE], 1, 0.82)
    return _SPELLINGS.get(slips[0] if slips else plain, key)


def _repaired(row: dict[str, Any], findings: Findings) -> Record | Source | None:
    said = row.pop("kind", None) or _likely_kind(row)
    kind = _KINDS.get(str(said).strip().lower())
    if kind is None:
        findings.skip(findings.row, "kind", f"{_quoted(said)} is neither listing nor professional.")
        return None
    values: dict[str, Any] = {}
    unreadable = []
    for key, value in row.items():
        if key not in _FIELDS[kind]:
            findings.ignore(key)
        elif value is not None and (value != "" or key == "status"):
            try:
                values = _read(kind, key, value, findings) | values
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


def _read(kind: Kind, key: str, value: Any, findings: Findings) -> dict[str, Any]:
    """The fields that a value gives. Of a list, the items that can be read. Raises ValueError."""

    def fits(candidate: object) -> bool:
        try:
            return bool(msgspec.convert({"name": "", key: candidate}, kind))
        except msgspec.ValidationError:
            return False

    if fits(value):
        return {key: value}
    if get_origin(_FIELDS[kind][key].type) is tuple:
        kept = []
        for item in _items(value, key):
            kept += (found := [spelling for spelling in _spellings(item) if fits([spelling])][:1])
            if not found:
                findings.note(findings.row, key, f"{_quoted(item)} cannot be read, and was left out.")
        return {key: kept}
    for spelling in _spellings(value):
        if fits(spelling):
            return {key: spelling}
    if kind is Listing and key in _AS_IN_TABLES and isinstance(value, str) and value.strip():
        with suppress(UsageError):
            read = read_fixed({key: value}).values
            named = {name: read[field.name] for name, field in _FIELDS[kind].items() if field.name in read}
            if key in named:
                return named
    raise ValueError(value)


def _items(value: Any, key: str) -> list[Any]:
    if isinstance(value, list):
        return value
    # A URL may hold commas.
    return re.split("[,;]", value) if isinstance(value, str) and key != "photos" else [value]


def _spellings(value: Any) -> Iterator[Any]:
    """What someone who typed this value may have meant, the most literal first."""
    if isinstance(value, str):
        text = _NO_SECONDS.sub(r"\1:00", value.strip())
        yield from (text, text.upper(), "_".join(words(text)))
        if text.lower() in _FLAGS:
            yield _FLAGS[text.lower()]
        if _DAY.match(text):
            yield from (f"{text}T00:00:00Z", text[:10])
        if _NUMBER.fullmatch(text):
            yield from _spellings(float(text))
    elif isinstance(value, dict):
        yield {key.lower(): next(_spellings(inner)) for key, inner in value.items()}
    else:
        is_whole = type(value) in (int, float) and value % 1 == 0
        yield from (int(value), str(int(value))) if is_whole else (value,)
        if is_whole and value in (0, 1):
            yield bool(value)


def _check_dates(listing: Listing, findings: Findings) -> None:
    """Drops the dates that stand for "none" in other programs, such as year 1 or 9999."""

    def is_real(key: str, *moments: datetime | None) -> bool:
        odd = [moment for moment in moments if moment and not 1970 < moment.year < 2200]
        if odd:
            findings.note(findings.row, key, f"{odd[0].date()} is not a plausible date, and was left out.")
        return not odd

    if listing.updated_at and not is_real("updatedAt", listing.updated_at):
        listing.updated_at = None
    if listed := listing.listed_at:
        listing.listed_at = (
            listed.replace(tzinfo=listed.tzinfo or UTC) if is_real("listedAt", listed) else None
        )
    if visits := listing.open_houses:
        listing.open_houses = tuple(
            visit for visit in visits if is_real("openHouses", visit.start, visit.end)
        )


def _quoted(value: object) -> str:
    return msgspec.json.encode(value).decode()[:80]
