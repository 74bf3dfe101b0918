"""A first pass over a sheet, which keeps an even sample of its rows to decide from."""

from dataclasses import dataclass

from matchai.importers.tables.cells import Column, is_blank
from matchai.importers.tables.table import Sheet, is_lone

# A longer sheet gives between half this many rows and this many.
SAMPLE_ROWS = 2000


@dataclass
class Survey:
    columns: list[Column]
    # Distinct, and each with one cell per column.
    rows: list[list[str]]
    # The text of the rows that have a single cell.
    headings: list[str]
    caption: str
    size: int
    # The last row's number if it alone stops short, as it does in a download that was cut off.
    cut_row: int | None


def survey(sheet: Sheet) -> Survey:
    width = len(sheet.columns)
    sample: list[list[str]] = []
    stride, size, short_rows, last = 1, 0, 0, None
    for last in sheet.rows():
        short_rows += len(last[1]) < width
        if size % stride == 0:
            sample.append(last[1])
            if len(sample) == SAMPLE_ROWS:
                sample, stride = sample[::2], stride * 2
        size += 1
    distinct = dict.fromkeys(tuple(map(str.strip, cells)) for cells in sample if not is_lone(cells))
    rows = [[*cells[:width], *[""] * (width - len(cells))] for cells in distinct]
    columns = [
        Column(index, name, [row[index] for row in rows if not is_blank(row[index])])
        for index, name in enumerate(sheet.columns)
    ]
    is_cut = last and size > 1 and short_rows == 1 and len(last[1]) < width
    headings = ["".join(cells)[:100] for cells in sample if is_lone(cells)]
    return Survey(columns, rows, headings, sheet.caption, size, last[0] if last and is_cut else None)
