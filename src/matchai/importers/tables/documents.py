"""JSON and JSON Lines: finds the rows, wherever they are nested, and flattens them into columns."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from io import BytesIO
from itertools import islice
from typing import Any

import msgspec
from msgspec import Raw

from matchai.errors import UsageError
from matchai.importers.tables.headers import count_fields
from matchai.importers.tables.json_grids import grid_as_objects, is_grid
from matchai.importers.tables.table import (
    ITEM,
    MAX_CELL_CHARACTERS,
    MAX_COLUMNS,
    SUBITEM,
    JsonRow,
    Row,
    Sheet,
    Table,
    cell_text,
)

MAX_DEPTH = 32
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep."

# Keys that hold the rows, even when there are none or they name no field that we know.
_ROW_KEYS = {"value", "listings", "results", "records", "rows", "professionals", "inscriptions"}
# Python writes NaN for a missing number, which JSON does not allow.
_NAN = re.compile(rb"(?<=[:,\[\s])(?:NaN|-?Infinity)(?=\s*[,}\]])")

_whole = msgspec.json.Decoder()
# Leaves the members as bytes, so that a large file is decoded one row at a time.
_one_level = msgspec.json.Decoder(list[Raw] | dict[str, Raw] | str | float | bool | None)

Collection = Callable[[], Iterator[JsonRow]]


def json_table(text: Callable[[], Iterator[str]], start: str) -> Table:
    def lines() -> Iterator[tuple[int, bytes]]:
        return ((number, line.encode()) for number, line in enumerate(text(), 1) if not line.isspace())

    @cache
    def collections() -> dict[str, Collection]:
        if not start.lstrip().startswith("{") or not _is_one_per_line(lines()):
            whole = BytesIO()
            whole.writelines(line for _, line in lines())
            document = whole.getvalue()
            if is_grid(document, _decode(_one_level, document)):
                return {"": partial(_numbered, grid_as_objects(_decode(_whole, document)))}
            found = _find_rows([document], "", 0)
        elif _is_envelope(_decode(_whole, next(lines())[1], 1)):
            found = _find_rows([line for _, line in lines()], "", 0)
        else:
            return {"": lambda: _objects(lines())}
        return {name: partial(_numbered, rows) for name, rows in found.items()}

    return Table(
        sheets=lambda: [_sheet(name, objects) for name, objects in collections().items()],
        objects=lambda: (row for objects in collections().values() for row in objects()),
    )


def _is_one_per_line(lines: Iterator[tuple[int, bytes]]) -> bool:
    first = [line.strip() for _, line in islice(lines, 2)]
    return len(first) == 2 and first[0].endswith(b"}") and first[1].startswith(b"{")


def _decode(decoder: msgspec.json.Decoder[Any], data: bytes | Raw, row: int | None = None) -> Any:
    try:
        return decoder.decode(data)
    except RecursionError:
        raise UsageError(_TOO_DEEP) from None
    except msgspec.DecodeError as error:
        mended, count = _NAN.subn(b"null", bytes(data))
        if count:
            return _decode(decoder, mended, row)
        where = f"Row {row}" if row else "The file"
        raise UsageError(f"{where} is cut off or is not valid JSON: {error}.") from error


def _numbered(rows: Iterable[Raw | bytes]) -> Iterator[JsonRow]:
    return _objects(enumerate(rows, 1))


def _objects(rows: Iterable[tuple[int, Raw | bytes]]) -> Iterator[JsonRow]:
    for number, raw in rows:
        value = _decode(_whole, raw, number)
        if isinstance(value, dict):
            yield number, value
        elif value is not None:
            raise UsageError(f"Row {number} is not a JSON object.")


def _find_rows(values: list[Any], key: str, depth: int) -> dict[str, list[Raw | bytes]]:
    """The rows in some JSON values, by the key that they are under."""
    if depth > MAX_DEPTH:
        raise UsageError(_TOO_DEEP)
    found: dict[str, list[Raw | bytes]] = {}
    for value in values:
        node = _decode(_one_level, value)
        inner: list[dict[str, list[Raw | bytes]]] = []
        if isinstance(node, dict) and _is_keyed_by_id(node):
            node = list(node.values())
        if isinstance(node, dict):
            if _is_envelope(_preview(node, depth)):
                inner = [_find_rows([member], name, depth + 1) for name, member in node.items()]
            elif depth == 0 or not key:
                inner = [{key: [value]}]
        elif isinstance(node, list):
            first = _preview(_decode(_one_level, node[0]), depth) if node else {}
            if isinstance(first, list) or _is_envelope(first):
                inner = [_find_rows(node, key, depth + 1)]
            elif not key or key.lower() in _ROW_KEYS or _merit(first) >= 2:
                inner = [{key: node}]
        for collection in inner:
            for name, rows in collection.items():
                found.setdefault(name, []).extend(rows)
    return found


def _is_keyed_by_id(node: dict[str, Raw]) -> bool:
    return bool(node) and all(
        re.search(r"\d\d|^\d", key) and memoryview(node[key])[0] == ord("{") for key in node
    )


def _preview(node: Any, depth: int) -> Any:
    """A value in which each list keeps only its first item."""
    if depth > MAX_DEPTH:
        raise UsageError(_TOO_DEEP)
    if isinstance(node, dict) and _is_keyed_by_id(node):
        node = list(node.values())
    if isinstance(node, dict):
        return {key: _preview(_decode(_one_level, raw), depth + 1) for key, raw in node.items()}
    if isinstance(node, list):
        return [_preview(_decode(_one_level, raw), depth + 1) for raw in node[:1]]
    return node


def _is_envelope(value: object) -> bool:
    """Whether a list within an object looks more like listings than the object does."""
    if not isinstance(value, dict):
        return False
    if any(key.lower() in _ROW_KEYS and _is_row_list(member) for key, member in value.items()):
        return value.get("kind") != "listing"
    return max(map(_merit, _first_items(value)), default=0) > _merit(value)


def _is_row_list(value: object) -> bool:
    return isinstance(value, list) and (not value or isinstance(value[0], dict))


def _first_items(value: object) -> Iterator[object]:
    if isinstance(value, dict):
        for member in value.values():
            yield from _first_items(member)
    elif isinstance(value, list) and value:
        yield value[0]


def _merit(value: object) -> int:
    return count_fields(name for name in _flatten(value) if "[]" not in name)


def _sheet(name: str, objects: Collection) -> Sheet:
    # Every row counts: a key that only one row has may be the one that hides it.
    names: dict[str, str] = {}
    for _, value in objects():
        names.update(_flatten(value))
        if len(names) > MAX_COLUMNS:
            raise UsageError(f"The rows have more than {MAX_COLUMNS} different keys.")
    blank = dict.fromkeys(names, "")

    def rows() -> Iterator[Row]:
        for number, value in objects():
            cells = list((blank | _flatten(value)).values())
            if max(map(len, cells), default=0) > MAX_CELL_CHARACTERS:
                raise UsageError(f"Row {number} has a value of more than {MAX_CELL_CHARACTERS} characters.")
            if any(cells):
                yield number, cells

    return Sheet(name, list(names), rows)


def _flatten(value: object, path: str = "", depth: int = 0) -> dict[str, str]:
    """Cells named like `address.city` and `agents[].name`. The cells of one list have as many items."""
    if depth > MAX_DEPTH:
        raise UsageError(_TOO_DEEP)
    if isinstance(value, dict):
        cells = {}
        prefix = f"{path}." if path else ""
        for key, member in value.items():
            if type(member) is str:
                cells[prefix + key] = member
            else:
                cells.update(_flatten(member, prefix + key, depth + 1))
        return cells
    if not isinstance(value, list):
        return {path: cell_text(value)}
    separator = SUBITEM if "[]" in path else ITEM
    items = [_flatten(item, f"{path}[]" if isinstance(item, dict) else path, depth + 1) for item in value]
    names = dict.fromkeys(name for item in items for name in item)
    if len(names) * len(items) > MAX_CELL_CHARACTERS:
        raise UsageError(f"The list “{path[:60]}” of one row has more than {MAX_CELL_CHARACTERS} values.")
    return {name: separator.join(item.get(name, "") for item in items) for name in names}
