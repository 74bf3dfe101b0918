"""Reads the stored listings, professionals and sources. `editing.py` changes them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Engine, Select, func, select

from matchai.db import tables
from matchai.db.engine import transaction
from matchai.errors import UsageError
from matchai.listings.copies import are_copies
from matchai.listings.merging import with_operator_status
from matchai.listings.model import Listing, Professional, Shape, Status
from matchai.listings.naming import handle_in, handle_of, mls_handle, slug_in
from matchai.listings.takedowns import ListingTakedown, ProfileTakedown, Takedown, decode_takedown

decode_listing = msgspec.json.Decoder(Listing).decode
decode_professional = msgspec.json.Decoder(Professional).decode

_listing, _broker = tables.listings.c, tables.professionals.c

Moment = Annotated[datetime, msgspec.Meta(tz=True)]


class Version(NamedTuple):
    # Grows with every change.
    revision: int
    # Names the index that this data needs. A withdrawal or a new phone number leaves it as it is.
    stamp: str
    # Those that are not yet in the records.
    takedowns: tuple[Takedown, ...]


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

    def __init__(self, connection: Connection, takedowns: tuple[Takedown, ...] = ()) -> None:
        self._connection = connection
        self._takedowns = takedowns

    def version(self) -> Version:
        revision, stamp = self._connection.execute(select(tables.version)).one()
        return Version(revision, stamp, self._takedowns)

    def published_by_recency(self) -> Iterator[tuple[int, Listing]]:
        """Each published listing with its row number, the most recently updated first."""
        return self._numbered(
            self._where(status="published").order_by(_listing.updated.desc(), _listing.number)
        )

    def retracted_since(self, revision: int) -> list[int]:
        """The row numbers of the listings that an index built at that revision may no longer show."""
        query = select(tables.retractions.c.number).where(tables.retractions.c.revision > revision)
        return list({*self._connection.scalars(query), *self._taken_down})

    def listings(self, source: str | None = None, status: Status | None = None) -> Iterator[Listing]:
        """In the order in which they were first stored."""
        query = self._where(source, None if self._taken_down else status).order_by(_listing.number)
        shown = (self._taken_down.get(number, listing) for number, listing in self._numbered(query))
        return (listing for listing in shown if status in (None, listing.status))

    def find_listings(self, reference: str) -> list[Listing]:
        """The listing with this URL, id or MLS number, and its copies from other sources."""
        return [listing for _, listing in self._find_numbered(reference)]

    def named_listings(self, reference: str) -> list[Listing]:
        """As `find_listings`, for an operator who must be told when there is none."""
        if found := self.find_listings(reference):
            return found
        raise UsageError(f"No listing has the id, number or URL {reference}. See: matchai listings list")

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
        return self._professionals()

    def named_professional(self, reference: str) -> Professional:
        slug = slug_in(reference, "brokers")
        if found := self._professionals(
            _broker.handle == (handle_in(slug) if slug else handle_of(reference))
        ):
            return found[0]
        raise UsageError(f"No professional has the id {reference}. See: matchai professionals list")

    def professionals_changed_since(self, revision: int) -> list[Professional]:
        """Those of whom an index built at that revision has an older record. The last of an id holds."""
        removed = tables.removed_professionals.c
        gone = self._connection.scalars(select(removed.record).where(removed.revision > revision)).all()
        hiding = [handle_of(one.public_id) for one in self._takedowns if isinstance(one, ProfileTakedown)]
        changed = self._professionals((_broker.changed > revision) | _broker.handle.in_(hiding))
        return [*map(decode_professional, gone), *changed]

    def sources(self) -> dict[str, Source]:
        rows = self._connection.execute(select(tables.sources).order_by(tables.sources.c.name))
        return {name: msgspec.json.decode(record, type=Source) for name, record in rows}

    @cached_property
    def _taken_down(self) -> dict[int, Listing]:
        """By row number, as they will be stored."""
        return {
            number: with_operator_status(listing, takedown.status)
            for takedown in self._takedowns
            if isinstance(takedown, ListingTakedown)
            for number, listing in self._find_numbered(takedown.public_id)
        }

    def _professionals(self, *conditions: ColumnElement[bool]) -> list[Professional]:
        query = select(_broker.record)
        # An order would make SQLite read the whole table rather than use the condition's index.
        query = query.where(*conditions) if conditions else query.order_by(_broker.number)
        found = {one.public_id: one for one in map(decode_professional, self._connection.scalars(query))}
        for takedown in self._takedowns:
            if isinstance(takedown, ProfileTakedown) and (broker := found.get(takedown.public_id)):
                found[broker.public_id] = with_operator_fields(broker, {"published": takedown.leaves(broker)})
        return list(found.values())

    def _find_numbered(self, reference: str) -> list[tuple[int, Listing]]:
        slug = slug_in(reference, "listings")
        found = self._matching(_listing.handle == (handle_in(slug) if slug else handle_of(reference)))
        # "AB-1" and "ab1" have one handle, and only the first stored has it.
        if found and not slug and reference != found[0][1].public_id:
            found = self._matching(_listing.id == reference)[:1] or found
        named = found[0][1] if found else None
        number = mls_handle(named.mls_number if named else reference)
        same_number = self._matching(_listing.mls_handle == number) if number else []
        return found + [(row, one) for row, one in same_number if not named or are_copies(one, named)]

    def _matching(self, condition: ColumnElement[bool]) -> list[tuple[int, Listing]]:
        return list(self._numbered(self._where().where(condition)))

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


def with_operator_fields(broker: Professional, fields: Mapping[str, Any]) -> Professional:
    """Later imports leave these fields alone."""
    return replace(broker, **fields, pinned=tuple(dict.fromkeys((*broker.pinned, *fields))))


@contextmanager
def reading(engine: Engine) -> Iterator[View]:
    with transaction(engine, reading=True) as connection:
        # First, because SQLite fixes each file's moment at its first read. The other way round, a takedown
        # that was settled between the two reads would be in neither.
        records = connection.scalars(select(tables.takedowns.c.record).order_by(tables.takedowns.c.number))
        yield View(connection, tuple(map(decode_takedown, records)))
