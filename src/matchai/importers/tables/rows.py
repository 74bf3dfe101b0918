"""Reads the rows of one sheet into records."""

import re
from collections.abc import Iterator

from matchai.errors import UsageError
from matchai.importers.batch import Findings
from matchai.importers.tables import clues, terms
from matchai.importers.tables.assembly import to_listing
from matchai.importers.tables.brokers import Brokers
from matchai.importers.tables.cells import Facts, quoted
from matchai.importers.tables.facts import FactReader
from matchai.importers.tables.ids import id_reader
from matchai.importers.tables.layout import Layout
from matchai.importers.tables.options import Fixed
from matchai.importers.tables.pricing import Pricing
from matchai.importers.tables.survey import Survey
from matchai.importers.tables.table import Sheet, is_lone
from matchai.importers.tables.vocabulary import plain, word_set
from matchai.listings.model import Record

_TOTAL = re.compile(rf"(?i)(?:{'|'.join(word_set('totals'))})\b[ :]*(.{{0,24}})$")
# A row with none of these describes nothing.
_SUBSTANCE = {
    "id", "mls_number", "source_url", "title", "title_fr", "title_en", "description", "property_type",
    "bedrooms", "implied_bedrooms", "address", "hide_address", "city", "neighbourhood", "postal_code",
    "latitude",
}  # fmt: skip
_ABOUT_A_LEASE = re.compile(r"(?i)^(?:lease|rental).?(?:term|length)|dur[ée]e du bail|agreement.?type")
_ROW_COUNTER = re.compile(r"|#|n[o°]?|index|row|ligne|unnamed: \d+", re.IGNORECASE)


class SheetReader:
    """Settles, when it is made, everything that concerns the whole sheet."""

    def __init__(
        self, sheet: Sheet, survey: Survey, layout: Layout, fixed: Fixed, file_name: str, findings: Findings
    ) -> None:
        self._sheet, self._survey, self._findings = sheet, survey, findings
        self._fixed = dict(fixed.values)
        self._brokers = Brokers(layout.bindings, fixed.broker)
        self._status_column = next(
            (column.name for column in layout.columns("status", "isActive") if column.values), None
        )
        self._facts = FactReader(layout, self._defaults(layout)).read
        self._opening = self._first_heading(file_name)
        self._skips_first_cell = bool(_ROW_COUNTER.fullmatch(sheet.columns[0]))

        sample = [self._facts(list(cells)) for cells in survey.rows]
        names = [" ".join(survey.headings), *sheet.headings, file_name]
        names += filter(_ABOUT_A_LEASE.search, sheet.columns)
        self._pricing = Pricing.from_evidence(sample, names, self._fixed.pop("transaction", None))
        self._id_of = id_reader(sheet, survey, layout, sample, findings)
        if self._status_column and "status" not in self._fixed:
            _check_some_active(sample, self._status_column)

    def records(self) -> Iterator[Record]:
        findings, width, heading = self._findings, len(self._sheet.columns), self._opening
        overflows = 0
        for findings.row, cells in self._sheet.rows():
            if findings.row == self._survey.cut_row and not is_lone(cells):
                findings.skip(findings.row, None, "The last row stops short.")
                findings.damage.append("Its last row stops short.")
            elif len(cells) > width and any(map(str.strip, cells[width:])):
                findings.skip(findings.row, None, "The row has more cells than the header.")
                overflows += 1
            elif is_lone(cells) and self._survey.rows:
                heading = self._heading("".join(cells)) or heading
            else:
                cells += [""] * (width - len(cells))
                yield from self._row(cells, heading)
        if overflows * 10 > self._survey.size:
            findings.damage.append("Many of its rows have more cells than its header.")
        findings.assume(*self._pricing.assumptions())

    def _row(self, cells: list[str], heading: Facts) -> Iterator[Record]:
        self._findings.row_key = hash(tuple(cells[self._skips_first_cell :]))
        facts = self._facts(cells, self._doubt)
        if heading:
            facts = heading | facts
        if _SUBSTANCE.isdisjoint(facts) or _is_total(cells, facts):
            self._findings.skip(self._findings.row, None, "The row describes no property.")
            return
        if "active" in facts:
            facts.setdefault("status", "published")
        elif self._status_column and "status" not in facts and "status" not in self._fixed:
            facts["status"] = "draft"
            self._doubt(
                self._status_column,
                "The row has no status, so it is a draft. --set status=published would show it.",
            )
        facts["id"] = self._id_of(facts)
        if self._brokers and (ids := self._brokers.of_row(cells)):
            facts["professionals"] = ids
            yield from self._brokers.news
            self._brokers.news.clear()
        for offer in self._pricing.offers(facts):
            self._pricing.settle(offer, self._doubt)
            yield to_listing(offer, self._fixed, self._doubt)

    def _defaults(self, layout: Layout) -> Facts:
        """What every row starts from. The rest of `--set` is applied last, to what is still missing."""
        early: tuple[str, ...] = ("property_type", "country")
        facts = {key: self._fixed.pop(key) for key in early if key in self._fixed}
        if unit := self._fixed.pop("price_unit", None):
            facts["fixed_price_unit"] = unit
        if not layout.columns("propertyType") and (kind := clues.type_in_heading(*self._sheet.headings)):
            facts.setdefault("property_type", kind)
        leases = (column for column in self._survey.columns if _ABOUT_A_LEASE.search(column.name))
        if any(len(column.values) > 0.9 * len(self._survey.rows) for column in leases):
            facts["suggested"] = "rent"
        if layout.columns("schoolTaxes"):
            facts["school_taxes"] = None
        return facts

    def _first_heading(self, file_name: str) -> Facts:
        """The status that the sheet's name or caption gives its rows, or a file name such as "vendus.csv"."""
        said = {name: clues.heading(name).get("status") for name in self._sheet.headings}
        said[file_name] = "sold" if terms.STATUSES.only(plain(file_name)) == "sold" else None
        for name, status in said.items():
            if status and not self._status_column and "status" not in self._fixed:
                self._findings.assume(f"The rows are {status}, going by {quoted(name)} (--set status).")
                return {"status": status}
        return {}

    def _heading(self, text: str) -> Facts:
        """A line such as "VENDUS" or "À louer" speaks for the rows under it."""
        facts = clues.heading(text)
        if facts:
            self._findings.assume(f"{quoted(text)}, in row {self._findings.row}, heads the rows under it.")
        else:
            self._findings.skip(self._findings.row, None, f"The row holds only {quoted(text)}.")
        return facts

    def _doubt(self, column: str | None, message: str) -> None:
        self._findings.note(self._findings.row, column, message)


def _is_total(cells: list[str], facts: Facts) -> bool:
    """ "Total", or "Sous-total Laval" in a row that is no kind of property."""
    found = _TOTAL.match(next(filter(None, cells), ""))
    return bool(found and (not found[1] or facts.keys().isdisjoint(("property_type", "city", "source_url"))))


def _check_some_active(sample: list[Facts], column: str) -> None:
    if not any("active" in facts for facts in sample) and any("status" not in facts for facts in sample):
        raise UsageError(
            f"“{column}” says of no row that it is active. "
            "If the rows where it is blank are, add --set status=published."
        )
