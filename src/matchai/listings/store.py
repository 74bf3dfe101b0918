"""Reads the stored listings, professionals and sources. `editing.py` changes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import groupby
from typing import Annotated, Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, Engine, Select, func, select

from matchai.db import tables
from matchai.db.engine import transaction
from matchai.listings.copies import are_copies
from matchai.listings.model import Listing, Professional, Shape, Status
from matchai.listings.naming import handle_in, handle_of, mls_handle, slug_in

decode_listing = msgspec.json.Decoder(Listing).decode
decode_professional = msgspec.json.Decoder(Professional).decode

_listing = tables.listings.c

Moment = Annotated[datetime, msgspec.Meta(tz=True)]


class Version(NamedTuple):
    # Grows with every change.
    revision: int
    # Names the index that this data needs. A withdrawal or a new phone number leaves it as it is.
    stamp: str


class Source(Shape, kw_only=True, tag_field="kind", tag="source"):
    """What is remembered of a file or feed from one import to the next."""

    name: str
    imported_at: Moment | None = None
    # When its latest data was produced, if the data says.
    taken_at: Moment | None = None
    # The latest update that one of its listings stated.
    newest_update: Moment | None = None
    # The importer's own: its options, or a feed's watermark.
    memory: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)


class View:
    """The store as one transaction sees it. Nothing here is filtered for the public."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def version(self) -> Version:
        return Version(*self._connection.execute(select(tables.version)).one())

    def published_by_recency(self) -> Iterator[tuple[int, Listing]]:
        """Each published listing with its row number, the most recently updated first."""
        return self._numbered(
            self._where(status="published").order_by(_listing.updated.desc(), _listing.number)
        )

    def retracted_since(self, revision: int) -> list[int]:
        """The row numbers of the listings that an index built at that revision may no longer show."""
        return list(self._connection.scalars(select(_listing.number).where(_listing.retracted > revision)))

    def listings(self, source: str | None = None, status: Status | None = None) -> Iterator[Listing]:
        """In the order in which they were first stored."""
        return (
            listing for _, listing in self._numbered(self._where(source, status).order_by(_listing.number))
        )

    def find_listings(self, reference: str) -> list[Listing]:
        """The listing with this URL, id or MLS number, and its copies from other sources."""
        slug = slug_in(reference, "listings")
        handle = handle_in(slug) if slug else handle_of(reference)
        found = self._matching(_listing.handle == handle)
        # "AB-1" and "ab1" have one handle, and only the first stored has it.
        if found and not slug and reference != found[0].public_id:
            found = self._matching(_listing.id == reference)[:1] or found
        number = mls_handle(found[0].mls_number if found else reference)
        same_number = self._matching(_listing.mls_handle == number) if number else []
        return [*found, *(one for one in same_number if not found or are_copies(one, found[0]))]

    def same_numbers(self) -> Iterator[list[tuple[int, Listing]]]:
        """The listings, with their row numbers, of each MLS number that several have."""
        repeated = select(_listing.mls_handle).group_by(_listing.mls_handle).having(func.count() > 1)
        query = self._where().where(_listing.mls_handle.in_(repeated))
        numbered = self._numbered(query.order_by(_listing.mls_handle, _listing.number))
        return (list(group) for _, group in groupby(numbered, lambda one: mls_handle(one[1].mls_number)))

    def statuses(self, source: str) -> dict[str, Status]:
        """The status of each of a source's listings, by the source's own id."""
        rows = self._connection.execute(select(_listing.id, _listing.status).where(_listing.source == source))
        return dict(iter(rows))

    def update_times(self, source: str) -> dict[str, int]:
        """When each of a source's listings was last updated, in whole seconds of Unix time."""
        rows = self._connection.execute(
            select(_listing.id, _listing.updated).where(_listing.source == source)
        )
        return dict(iter(rows))

    def counts(self) -> dict[tuple[str, Status], int]:
        """How many listings each source has in each status."""
        query = select(_listing.source, _listing.status, func.count()).group_by(
            _listing.source, _listing.status
        )
        return {(source, status): count for source, status, count in self._connection.execute(query)}

    def professionals(self) -> list[Professional]:
        query = select(tables.professionals.c.record).order_by(tables.professionals.c.number)
        return [decode_professional(record) for record in self._connection.scalars(query)]

    def professionals_changed_since(self, revision: int) -> list[Professional]:
        """Those of whom an index built at that revision has an older record."""
        query = select(tables.professionals.c.record).where(tables.professionals.c.changed > revision)
        return [decode_professional(record) for record in self._connection.scalars(query)]

    def sources(self) -> dict[str, Source]:
        rows = self._connection.execute(select(tables.sources).order_by(tables.sources.c.name))
        return {name: msgspec.json.decode(record, type=Source) for name, record in rows}

    def _matching(self, condition: ColumnElement[bool]) -> list[Listing]:
        return [listing for _, listing in self._numbered(self._where().where(condition))]

    def _where(self, source: str | None = None, status: Status | None = None) -> Select[int, bytes]:
        query = select(_listing.number, _listing.record)
        for column, value in ((_listing.source, source), (_listing.status, status)):
            if value:
                query = query.where(column == value)
        return query

    def _numbered(self, query: Select[int, bytes]) -> Iterator[tuple[int, Listing]]:
        with self._connection.execute(query.execution_options(yield_per=2000)) as rows:
            for number, record in rows:
                yield number, decode_listing(record)


@contextmanager
def reading(engine: Engine) -> Iterator[View]:
    with transaction(engine, reading=True) as connection:
        yield View(connection)
