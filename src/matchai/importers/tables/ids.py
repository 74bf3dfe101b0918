"""Which column identifies a sheet's rows. One that many properties share is their building's."""

from collections.abc import Callable, Iterable
from itertools import filterfalse

from matchai.importers.batch import Findings
from matchai.importers.tables.cells import Facts
from matchai.importers.tables.facts import FactReader
from matchai.importers.tables.layout import Layout
from matchai.importers.tables.survey import SAMPLE_ROWS, Survey
from matchai.importers.tables.table import Sheet
from matchai.listings.text import name_key

# The fact that each of these fields gives.
_KEYS = {"id": "id", "mlsNumber": "mls_number", "sourceUrl": "number_in_link"}


def id_reader(
    sheet: Sheet, survey: Survey, layout: Layout, sample: list[Facts], findings: Findings
) -> Callable[[Facts], str | None]:
    """Where only a few rows share an id, `staging.py` keeps them apart, and makes any that is missing."""

    def is_widely_shared(field: str) -> bool:
        key = _KEYS[field]
        if _shared(sample, key) > (0 if field == "sourceUrl" else max(2, len(sample) / 10)):
            return True
        # A sample seldom holds both rows of a pair, and with dates they would pass for versions of one.
        is_in_doubt = survey.size >= SAMPLE_ROWS and bool(layout.columns("updatedAt"))
        return is_in_doubt and _is_shared_throughout(sheet, layout, field, survey.size / 10)

    fields = [field for field in ("id", "mlsNumber") if layout.columns(field)]
    chosen = next(filterfalse(is_widely_shared, fields or ["sourceUrl"]), None)
    if fields and chosen != fields[0]:
        findings.assume(f"Different properties share their {fields[0]}, so it is not used as their id.")
    if chosen:
        return lambda facts: facts.get(_KEYS[chosen])
    # An empty id keeps a shared MLS number from standing in for it.
    return lambda facts: facts.get("centris_number", "")


def _is_shared_throughout(sheet: Sheet, layout: Layout, field: str, limit: float) -> bool:
    key, blank = _KEYS[field], [""] * len(sheet.columns)
    readers = [(one.column.index, one.parser.read) for one in layout.bindings if one.field == field]
    # Reading one column is quick, and mostly shows that few ids come twice.
    ids = [
        id for at, read in readers for _, cells in sheet.rows() if (id := read((cells + blank)[at]).get(key))
    ]
    if len(ids) - len(set(ids)) <= limit:
        return False
    read_row = FactReader(layout, {}).read
    return _shared((read_row(cells + blank) for _, cells in sheet.rows()), key) > limit


def _shared(rows: Iterable[Facts], key: str) -> int:
    """How many properties have another's value."""
    homes = {(row[key], name_key(row.get("address", "")), row.get("bedrooms")) for row in rows if key in row}
    return len(homes) - len({id for id, _, _ in homes})
