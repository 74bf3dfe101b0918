"""RESO and DDF records saved as JSON: a page of the Web API, or the Common Format."""

from collections.abc import Iterator
from itertools import islice

from matchai.importers.batch import Batch, Findings
from matchai.importers.plausible import number
from matchai.importers.records import Rows
from matchai.importers.reso.entry import Entry
from matchai.importers.reso.listings import read_property
from matchai.importers.reso.people import is_active, named_by, professional_of
from matchai.listings.model import Record

_KEYS = {"ListingKey", "MemberKey", "@reso.context", "StandardStatus", "InternetEntireListingDisplayYN"}
# Any one of these could be another format's name too.
_COMMON = {"StateOrProvince", "ListPrice", "UnparsedAddress", "StreetNumber", "BedroomsTotal", "ListingId"}
_SAMPLE = 20


def are_reso(rows: Rows) -> bool:
    """RESO names with prices as people write them are a table, saved as JSON."""
    sample = [row for _, row in islice(rows, _SAMPLE)]
    is_named = any(row.keys() & _KEYS or len(row.keys() & _COMMON) > 1 for row in sample)
    return is_named and all(number(row.get("ListPrice") or 0) is not None for row in sample)


class _Watched(dict[str, object]):
    """A record that notes which of its fields are read, so that the report can list the others."""

    read: set[str]

    def get(self, name: str, /) -> object:  # type: ignore[override]
        self.read.add(name)
        return super().get(name)


def read_reso(rows: Rows) -> Batch:
    findings = Findings()

    def records() -> Iterator[Record]:
        read: set[str] = set()
        filled: set[str] = set()
        for findings.row, row in rows:
            is_office = "OfficeKey" in row and row.keys().isdisjoint(("ListingKey", "MemberKey", *_COMMON))
            if is_office or row.keys() & {"MediaKey", "OpenHouseKey"}:
                findings.skip(findings.row, None, "This is neither a Property nor a Member.")
                continue
            fields = _Watched(row)
            fields.read = read
            filled.update(name for name, value in row.items() if value not in (None, "", []))
            yield from _records(Entry(fields), findings)
        for name in sorted(filled - read):
            if not name.startswith("@"):
                findings.ignore(name)

    return Batch(records(), findings)


def _records(entry: Entry, findings: Findings) -> Iterator[Record]:
    if "MemberKey" in entry.fields:
        if is_active(entry) and (member := professional_of(entry, {})):
            yield member
        return
    listing, people = read_property(entry, findings), named_by(entry, {}, {})
    listing.professionals = tuple(str(person.id) for person in people)
    yield from people
    yield listing
