"""Reads the stored listings, professionals and sources. `editing.py` changes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated, Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, Engine, Select, func, select

from matchai.db import tables
from matchai.db.engine import transaction
from matchai.listings.model import Listing, Professional, Shape, Status
from matchai.listings.naming import handle_in, handle_of, slug_in

decode_listing = msgspec.json.Decoder(Listing).decode
decode_professional = msgspec.json.Decoder(Professional).decode

_listing = tables.listings.c

Moment = Annotated[datetime, msgspec.Meta(tz=True)]


class Version(NamedTuple):
    # Grows with every change.
    revision: int
    # Names the index that this data needs. A withdrawal or a new phone number leaves it as it is.
    stamp: str
    professionals_revision: int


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
        if found and not found[0].mls_number:
            return found
        if not found:
            return self._matching(_listing.mls_handle == handle)
        copies = self._matching(_listing.mls_handle == handle_of(found[0].mls_number or ""))
        # Boards in different provinces reuse each other's numbers.
        return [copy for copy in copies if len({copy.province, found[0].province} - {None}) < 2]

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
