"""Cursors. One holds its own position, so any worker or replica can go on from it."""

import re
from zlib import crc32

import msgspec
from msgspec import Struct

from matchai.errors import ToolError
from matchai.search.query import Filters

_CURSOR = re.compile(r"([0-9a-f]{1,7})-([0-9a-f]{1,10})-([0-9a-f]{1,8})")


class Position(Struct, gc=False):
    offset: int
    # The store's number for the last listing given. It finds the place again when the data has changed.
    last_number: int


def write_cursor(position: Position, filters: Filters, terms: list[str]) -> str:
    return f"{position.offset:x}-{position.last_number:x}-{_check(position, filters, terms):x}"


def read_cursor(cursor: str, filters: Filters, terms: list[str]) -> Position:
    if parts := _CURSOR.fullmatch(cursor):
        offset, last_number, check = (int(part, 16) for part in parts.groups())
        if check == _check(Position(offset, last_number), filters, terms):
            return Position(offset, last_number)
    raise ToolError(
        "This `cursor` does not belong to this search. Send the `nextCursor` of the previous page with the "
        "same `query` and filters, or leave `cursor` out to start again."
    )


def _check(position: Position, filters: Filters, terms: list[str]) -> int:
    # 600000 and 600000.0 are the same bound.
    return crc32(msgspec.json.encode((position, filters, terms)).replace(b".0", b""))
