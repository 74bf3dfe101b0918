"""Delimited text and workbooks: each is a grid of cells, or several."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from matchai.errors import UsageError
from matchai.importers.tables.headers import count_fields
from matchai.importers.tables.sections import HEADER_WITHIN_ROWS, filled, tables_in
from matchai.importers.tables.table import MAX_CELL_CHARACTERS, Row, Sheet, Table, cell_text

_SEPARATORS = ",;\t|"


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

    return Table(lambda: list(tables_in("", rows)))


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
        return [
            table
            for sheet in shown
            if sheet.start
            for table in tables_in(sheet.name, partial(_sheet_rows, sheet))
        ]

    return Table(sheets)


def _sheet_rows(sheet: CalamineSheet) -> Iterator[Row]:
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [cell if type(cell) is str else cell_text(cell) for cell in cells]


def _separator_merit(start: str, separator: str) -> tuple[int, int]:
    rows: list[Row] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
        rows += islice(filled(enumerate(reader)), HEADER_WITHIN_ROWS)
    widths = sorted(len(cells) for _, cells in rows) or [0]
    return max((count_fields(cells) for _, cells in rows), default=0), widths[len(widths) // 2]
