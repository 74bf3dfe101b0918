"""Tables that JSON holds as arrays of arrays or column by column, as Google Sheets and pandas write them."""

import re
from itertools import zip_longest
from typing import Any

from msgspec import json

from matchai.errors import UsageError
from matchai.importers.tables.headers import count_fields
from matchai.importers.tables.sections import HEADER_WITHIN_ROWS
from matchai.importers.tables.table import cell_text

_ROWS_OF_CELLS = re.compile(rb"\s*\[\s*\[\s*[^\s\[\]{]")
_COLUMN_OF_CELLS = re.compile(rb'\[\s*[^\s\[\]{]|\{\s*"\d+"\s*:\s*[^\s{]')
_ROW_KEYS, _HEADER_KEYS = ("values", "data", "rows"), ("columns", "headers", "header")


def is_grid(document: bytes, members: object) -> bool:
    """`members` is the document's first level, with each value still as bytes."""
    if not isinstance(members, dict):
        return bool(_ROWS_OF_CELLS.match(document))
    return any(_ROWS_OF_CELLS.match(members.get(key, b"")) for key in _ROW_KEYS) or (
        len(members) > 1 and all(map(_COLUMN_OF_CELLS.match, members.values()))
    )


def grid_as_objects(grid: list[Any] | dict[str, Any]) -> list[bytes]:
    if isinstance(grid, list):
        return _under_header(grid)
    for rows in map(grid.get, _ROW_KEYS):
        if isinstance(rows, list) and rows and isinstance(rows[0], list):
            return _under_header([grid[key] for key in _HEADER_KEYS if key in grid] + rows)
    return _by_row(grid)


def _under_header(rows: list[Any]) -> list[bytes]:
    if not all(isinstance(row, list) for row in rows):
        raise UsageError("Some rows are JSON arrays, and others are not.")
    top = [list(map(cell_text, row)) for row in rows[:HEADER_WITHIN_ROWS]]
    header = max(top, key=count_fields)
    # A second column of the same name must not replace the first.
    last_first = (
        reversed([*zip_longest(header, row, fillvalue="")]) for row in rows[top.index(header) + 1 :]
    )
    return [json.encode(dict.fromkeys(header) | dict(cells)) for cells in last_first]


def _by_row(columns: dict[str, Any]) -> list[bytes]:
    rows: dict[object, dict[str, Any]] = {}
    for name, cells in columns.items():
        for index, cell in cells.items() if isinstance(cells, dict) else enumerate(cells):
            rows.setdefault(index, {})[name] = cell
    return list(map(json.encode, rows.values()))
