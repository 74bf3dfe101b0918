"""Finds the tables in a grid of cells: each one's caption, its header of one or two rows, and its body."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, zip_longest

from matchai.errors import UsageError
from matchai.importers.tables.headers import count_fields, meanings, names_broker, names_party
from matchai.importers.tables.table import MAX_COLUMNS, Row, Sheet, is_lone

Grid = Callable[[], Iterator[Row]]

HEADER_WITHIN_ROWS = 30
# Tables are stacked by hand, so only in short files.
_STACKED_WITHIN_ROWS = 2000
_KEY_FIELDS = {"price", "salePrice", "rent", "address", "brokerName"}
_VALUE = re.compile(r"\s*\$? ?\d")
_UNIT = re.compile(r"\s*(?:\(.*\)|k?\$\D*|(?:m|pi|ft)[2²]|sq\.? ?ft\.?)?\s*", re.IGNORECASE)
_GROUP = re.compile(r"\s*(?:[^\d:\s]+(?: [^\d:\s]+){0,2}(?: \d)?)?\s*")


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def tables_in(name: str, grid: Grid) -> Iterator[Sheet]:
    """A later header that differs from the one above starts another table."""
    top = list(islice(filled(grid()), _STACKED_WITHIN_ROWS))
    at = _first_header(top[:HEADER_WITHIN_ROWS]) if top else None
    while at is not None:
        first, last, names = _whole_header(top, at)
        if len(names) > MAX_COLUMNS:
            raise UsageError(f"The file has {len(names)} columns; at most {MAX_COLUMNS} are read.")
        repeats = [cells for _, cells in top[first : last + 1]]
        caption = "\n".join(" ".join(filter(None, cells)) for _, cells in top[:first])
        start, top = top[last][0], top[last + 1 :]
        at = next((at for at, (_, cells) in enumerate(top) if _is_header(cells, repeats)), None)
        stop = None
        if at is not None:
            opening = at - (at > 0 and is_lone(top[at - 1][1]))
            stop, top, at = top[opening][0] - 1, top[opening:], at - opening
        columns = [" ".join(cell.split()) for cell in names]
        yield Sheet(name, columns, partial(_body, grid, start, stop, repeats), caption)


def _body(grid: Grid, start: int, stop: int | None, repeats: list[list[str]]) -> Iterator[Row]:
    return filled(row for row in islice(grid(), start, stop) if row[1] not in repeats)


def _first_header(top: list[Row]) -> int:
    """The row that names the most fields or, if none looks like a header, the first full one."""
    counts = [count_fields(cells) for _, cells in top]
    widths = [sum(map(bool, cells)) for _, cells in top]
    first_full = next(at for at, width in enumerate(widths) if 2 * width > max(widths))
    best = counts.index(max(counts)) if max(counts) > counts[first_full] + 1 else first_full
    # A wider table further down must not hide the one above it, whose rows lie between the two.
    return next((at for at, (_, cells) in enumerate(top[: max(0, best - 1)]) if _is_header(cells, [])), best)


def _is_header(cells: list[str], known: list[list[str]]) -> bool:
    if cells in known or any(map(_VALUE.match, cells)):
        return False
    names = [name for cell in cells if (name := cell.strip())]
    fields = {found[0].field for name in names if (found := meanings(name))}
    return len(fields) > max(1, len(names) / 2) and not _KEY_FIELDS.isdisjoint(fields)


def _whole_header(top: list[Row], at: int) -> tuple[int, int, list[str]]:
    """Its first row, its last, and the names: a header may have groups above it, or details below."""
    number, header = top[at]
    if at and top[at - 1][0] == number - 1 and all(map(_GROUP.fullmatch, above := top[at - 1][1])):
        names = _joined(above, header)
        before, after = count_fields(header), count_fields(names)
        # Groups that neither name a field nor keep one private may be a title.
        is_title = is_lone(above) and bool(above[0])
        if not is_title and (after > before or (2 * after > before and any(map(names_party, above)))):
            return at - 1, at, names
    if at + 1 < len(top) and _are_details(below := top[at + 1][1], header):
        names = _joined(header, below)
        # A first listing that has no figures would spoil the names.
        if count_fields(names) >= count_fields(header):
            return at, at + 1, names
    return at, at, header


def _are_details(cells: list[str], header: list[str]) -> bool:
    names_more = any(cell and not name for cell, name in zip(cells[1:], header[1:], strict=False))
    return all(map(_UNIT.fullmatch, cells)) or (names_more and not any(map(_VALUE.match, cells)))


def _joined(groups: list[str], details: list[str]) -> list[str]:
    """A group, as a merged cell does, spans the blanks to its right."""
    names, group = [], ""
    for own, detail in zip_longest(groups, details, fillvalue=""):
        group = own or group
        names.append(_name(group, detail) if detail else own)
    return names


def _name(group: str, detail: str) -> str:
    whole = f"{group} {detail}"
    is_needed = meanings(whole) or not meanings(detail) or names_party(group) or names_broker(group)
    return whole if is_needed else detail
