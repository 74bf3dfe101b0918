"""Turns a table into a batch: picks the sheets of listings or brokers, and reports how they are read."""

from collections.abc import Iterator
from itertools import chain

from matchai.errors import UsageError
from matchai.importers.batch import Batch, Findings
from matchai.importers.tables.brokers import Brokers, roster_bindings
from matchai.importers.tables.cells import Column, quoted
from matchai.importers.tables.layout import PRICES, Binding, Layout
from matchai.importers.tables.options import read_fixed, read_mapping
from matchai.importers.tables.rows import SheetReader
from matchai.importers.tables.survey import survey
from matchai.importers.tables.table import Sheet, Table
from matchai.listings.model import Record


def read_table(table: Table, *, mapping: dict[str, str], fixed: dict[str, str], name: str) -> Batch:
    """`mapping` and `fixed` are `--map` and `--set`; `name` is the file's, which may say "rentals"."""
    sheets, settings, findings = table.sheets(), read_fixed(fixed), Findings()
    surveys = [(sheet, found) for sheet in sheets if (found := survey(sheet)).size]
    if not surveys:
        return Batch((), findings)
    mapping = read_mapping(mapping, [column for sheet, _ in surveys for column in sheet.columns])
    layouts = [Layout(found, mapping, settings) for _, found in surveys]
    # Beside priced listings, a sheet with no price is about something else: rooms, visits, clients.
    needs_price = any(layout.columns(*PRICES) for layout in layouts)
    readers: list[Iterator[Record]] = []
    for (sheet, found), layout in zip(surveys, layouts, strict=True):
        if layout.describes_listings() and (layout.columns(*PRICES) or not needs_price):
            layout.raise_questions()
            readers.append(SheetReader(sheet, found, layout, settings, name, findings).records())
            findings.assume(*layout.assumed())
            _report(found.columns, layout.bindings, findings)
        elif bindings := roster_bindings(
            found.columns, [sheet.name, name] if len(surveys) == 1 else [sheet.name]
        ):
            readers.append(_roster(sheet, Brokers(bindings, settings.broker)))
            _report(found.columns, bindings, findings)
        else:
            title = sheet.name or sheet.caption or ", ".join(sheet.columns)
            findings.assume(f"{quoted(title)} holds no listings, and was not read.")
    if not readers:
        columns = ", ".join(filter(None, surveys[0][0].columns[:40]))
        raise UsageError(
            f"The columns are not recognised as a listing's: {columns[:600]}. The first row must name "
            "them. Say which is which, as in --map price=COLUMN --map address=COLUMN."
        )
    return Batch(chain.from_iterable(readers), findings, size=sum(found.size for _, found in surveys))


def _roster(sheet: Sheet, brokers: Brokers) -> Iterator[Record]:
    blank = [""] * len(sheet.columns)
    for _, cells in sheet.rows():
        brokers.of_row(cells + blank)
    yield from brokers.news


def _report(columns: list[Column], bindings: list[Binding], findings: Findings) -> None:
    for field in dict.fromkeys(binding.field for binding in bindings):
        findings.mapping.setdefault(
            field, ", ".join(one.column.name for one in bindings if one.field == field)
        )
    used = {binding.column.index for binding in bindings}
    for column in columns:
        if column.index not in used and (column.name or column.values):
            findings.ignore(column.name or f"column {column.index + 1}")
