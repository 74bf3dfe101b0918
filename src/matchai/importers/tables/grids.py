"""Delimited text and workbooks: finds the separator, the header and the rows under it."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from matchai.errors import UsageError
from matchai.importers.tables.headers import count_fields
from matchai.importers.tables.table import MAX_CELL_CHARACTERS, MAX_COLUMNS, Row, Sheet, Table, cell_text

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30


def delimited_table(lines: Callable[[], Iterator[str]], start: str) -> Table:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    separator = max(_SEPARATORS, key=partial(_separator_merit, start))

    def rows() -> Iterator[Row]:
        number = 0
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for number, cells in enumerate(reader, 1):
                yield number, cells
        except csv.Error as error:
            raise UsageError(
                f"Row {number + 1} cannot be read ({error}): the file is cut off, a quotation mark "
                "is out of place, or a cell is too long."
            ) from error

    return Table(lambda: _sheets({"": rows}))


def workbook_table(path: Path) -> Table:
    def sheets() -> list[Sheet]:
        try:
            with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
                shown = [
                    book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                    for sheet in book.sheets_metadata
                    if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
                ]
        except CalamineError as error:
            raise UsageError(f"The file cannot be read as a workbook ({error}). Save it as CSV.") from error
        return _sheets({sheet.name: partial(_sheet_rows, sheet) for sheet in shown if sheet.start})

    return Table(sheets)


def _sheet_rows(sheet: CalamineSheet) -> Iterator[Row]:
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [cell if type(cell) is str else cell_text(cell) for cell in cells]


def _separator_merit(start: str, separator: str) -> tuple[int, int]:
    rows: list[Row] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
        rows += islice(_filled(enumerate(reader)), _HEADER_WITHIN_ROWS)
    widths = sorted(len(cells) for _, cells in rows) or [0]
    return max((count_fields(cells) for _, cells in rows), default=0), widths[len(widths) // 2]


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def _sheets(grids: dict[str, Callable[[], Iterator[Row]]]) -> list[Sheet]:
    return [sheet for name, rows in grids.items() if (sheet := _under_header(name, rows))]


def _under_header(name: str, rows: Callable[[], Iterator[Row]]) -> Sheet | None:
    top = list(islice(_filled(rows()), _HEADER_WITHIN_ROWS))
    if not top:
        return None
    header_number, header = _header_row(top)
    if len(header) > MAX_COLUMNS:
        raise UsageError(f"The file has {len(header)} columns; at most {MAX_COLUMNS} are read.")
    columns = [" ".join(cell.split()) for cell in header]
    caption = " ".join(cell for number, cells in top if number < header_number for cell in cells if cell)

    def body() -> Iterator[Row]:
        return _filled(row for row in islice(rows(), header_number, None) if row[1] != header)

    return Sheet(name, columns, body, caption)


def _header_row(top: list[Row]) -> Row:
    """The row that names the most fields or, if none looks like a header, the first full one."""
    best = max(top, key=lambda row: count_fields(row[1]))
    widths = [sum(map(bool, cells)) for _, cells in top]
    first_full = next(row for row, width in zip(top, widths, strict=True) if 2 * width > max(widths))
    return best if count_fields(best[1]) > count_fields(first_full[1]) + 1 else first_full
