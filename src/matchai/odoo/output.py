"""Shapes Odoo's rows for a model to read, and keeps them within the byte budget."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Raw

from matchai.odoo.model import TEXT_TYPES, Field
from matchai.protocol.jsonrpc import Json, encode
from matchai.protocol.tools import text_result

# What is kept of a long value when several rows must share the budget.
_SHARED_LENGTH = 300
_SHORTEST_LENGTH = 20
# Room for the total, the next offset and the note.
_ENVELOPE_BYTES = 400
_SIZE_TEXT_LENGTH = 20
_LINK_TOKEN = re.compile(r"(token=)[\w.%~+/=-]+")
_INLINE_FILE = re.compile(r"(;base64,)[\w+/=%-]+")
# What marks a text that we did not show whole.
ABRIDGED = re.compile(r"token=\[hidden]|;base64,\[left out]|… \[\d+ more characters]")


def from_odoo(field: Field, value: Any) -> Any:
    kind = field.type
    if value is False:
        return False if kind == "boolean" else None
    if kind in TEXT_TYPES and isinstance(value, str):
        if "token=" in value:
            value = _LINK_TOKEN.sub(r"\1[hidden]", value)
        return _INLINE_FILE.sub(r"\1[left out]", value) if ";base64," in value else value
    if kind == "datetime" and value:
        return f"{value.replace(' ', 'T')}Z"
    return _describe_binary(value) if kind == "binary" else value


def shape(records: list[Json], fields: Sequence[Field]) -> list[Json]:
    return [
        {"id": record["id"]} | {field.name: from_odoo(field, record.get(field.name)) for field in fields}
        for record in records
    ]


def answer(data: Json) -> Json:
    body = encode(data)
    return text_result(body.decode(), Raw(body))


def page(key: str, rows: list[Json], budget: int, *, total: int | None, offset: int = 0) -> Json:
    """The rows that fit, and how to get the rest. No `total` means that there are more than these."""
    kept, notes = fit(rows, budget)
    end = offset + len(kept)
    data: Json = {key: kept} if total is None else {key: kept, "total": total}
    if total is None or end < total:
        data["nextOffset"] = end
        notes.append(f"For more, repeat the call with offset {end}.")
    return data | {"note": " ".join(notes)} if notes else data


def fit(rows: list[Json], budget: int) -> tuple[list[Json], list[str]]:
    """The first rows, at least one, within the budget, and notes on what was cut."""
    room = budget - _ENVELOPE_BYTES
    if len(encode(rows)) <= room:
        return rows, []
    length = _SHARED_LENGTH if len(rows) > 1 else room
    while length > _SHORTEST_LENGTH and len(encode(_clip_row(rows[0], length))) > room:
        length = length * 3 // 4
    kept: list[Json] = []
    for row in rows:
        clipped = _clip_row(row, length)
        room -= len(encode(clipped)) + 1
        if room < 0 and kept:
            break
        kept.append(clipped)
    notes = [f"Only {len(kept)} rows fit; fewer fields would leave room for more."] * (len(kept) < len(rows))
    if kept != rows[: len(kept)]:
        notes.append("Long values are cut where marked: read one record and one field to see more.")
    return kept, notes


def _clip_row(row: Json, length: int) -> Json:
    return {name: _clip(value, length) for name, value in row.items()}


def _clip(value: Any, length: int) -> Any:
    if isinstance(value, list | dict) and len(text := encode(value).decode()) > max(length, _SHARED_LENGTH):
        value = text
    if isinstance(value, str) and len(value) > length:
        return f"{value[:length]}… [{len(value) - length} more characters]"
    return value


def _describe_binary(value: Any) -> Any:
    """Odoo is asked for sizes instead of contents, but computed fields and Odoo 20 ignore that."""
    if isinstance(value, dict):
        return {key: part for key, part in value.items() if key != "content"}
    if isinstance(value, str):
        size = value if len(value) <= _SIZE_TEXT_LENGTH and " " in value else f"{len(value) * 3 // 4} bytes"
        return f"[file, {size}]"
    return value
