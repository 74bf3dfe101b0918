"""Changes the store. One edit is one transaction, and edits take turns."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import batched
from secrets import token_hex
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection, Engine, Table, bindparam, delete, insert, select, update

from matchai.db import tables
from matchai.db.copying import replace_data
from matchai.db.engine import DatabaseDownError, transaction
from matchai.errors import UsageError
from matchai.listings import merging, naming
from matchai.listings.model import Listing, Professional, Record, Status
from matchai.listings.retractions import Retractions
from matchai.listings.store import (
    Source,
    View,
    decode_listing,
    decode_professional,
    reading,
    with_operator_fields,
)
from matchai.listings.takedowns import ListingTakedown, Takedown, decode_takedown

# Of those updated, the "older" are dated before what they replace, and the "unlike" hardly resemble it.
Tally = Counter[Literal["added", "updated", "unchanged", "older", "unlike"]]

# The source of the brokers that the operator adds by command.
OPERATOR = "operator"

_CHUNK = 2000
# Servers hold in memory the brokers who have changed since their index. More than this ask for a new one.
_MOST_CHANGED_BROKERS = 1000
_encode = msgspec.json.Encoder().encode


class Edit(View):
    def __init__(self, connection: Connection, now: datetime | None = None) -> None:
        super().__init__(connection)
        connection.execute(update(tables.version).values(revision=tables.version.c.revision + 1))
        self._revision = self.version().revision
        self._retractions = Retractions(connection, self._revision)
        self._known_sources = set(self.sources())
        self.now = now or datetime.now(UTC).replace(microsecond=0)
        self.needs_index = False

    def discard(self) -> None:
        """Undoes this edit. Nothing more may be done with it."""
        self._connection.rollback()
        self.needs_index = False

    def save_listings(self, source: str, listings: Iterable[Listing]) -> Tally:
        """Adds or updates listings, each of which has an `id`. It takes the records over."""
        tally = Tally()
        for chunk in batched(listings, _CHUNK):
            incoming = {str(listing.id): listing for listing in chunk}
            stored = self._stored(tables.listings, source, incoming)
            added, changed = [], []
            for id, listing in incoming.items():
                listing.source = source
                if id not in stored:
                    added.append(listing)
                    continue
                before = decode_listing(stored[id])
                after = merging.merge_listing(before, listing, self.now)
                if after is not before:
                    changed.append((before, after))
                    tally["older"] += merging.is_older(after, before)
                    tally["unlike"] += merging.is_unlike(after, before)
            self._add_listings(added)
            self._update_listings(changed)
            self._retractions.note_copies(source, added, changed)
            tally.update(
                {"added": len(added), "updated": len(changed), "unchanged": len(stored) - len(changed)}
            )
        return tally

    def stored_listings(self, source: str, ids: Iterable[str]) -> Iterator[Listing]:
        for chunk in batched(ids, _CHUNK):
            yield from map(decode_listing, self._stored(tables.listings, source, chunk).values())

    def withdraw(self, source: str, ids: Iterable[str]) -> int:
        """Withdraws listings that their source no longer has. Returns how many stopped being public."""
        count = 0
        for chunk in batched(ids, _CHUNK):
            stored = self.stored_listings(source, chunk)
            pairs = [
                (one, merging.with_source_status(one, "withdrawn")) for one in stored if one.status != "sold"
            ]
            self._update_listings([(before, after) for before, after in pairs if before != after])
            count += sum(before.status == "published" != after.status for before, after in pairs)
        return count

    def set_status(self, reference: str, status: Status) -> list[Listing]:
        """The operator's own choice for a listing and its copies. Later imports leave it alone."""
        found = self.named_listings(reference)
        pairs = [(listing, merging.with_operator_status(listing, status)) for listing in found]
        self._update_listings(pairs, reindex=status == "published")
        return [after for _, after in pairs]

    def save_professionals(self, source: str, professionals: Iterable[Professional]) -> Tally:
        """Adds or updates professionals, each of whom has an `id`. It takes the records over."""
        tally = Tally()
        for chunk in batched(professionals, _CHUNK):
            incoming = {str(professional.id): professional for professional in chunk}
            stored = self._stored(tables.professionals, source, incoming)
            for id, professional in incoming.items():
                professional.source = source
                if id in stored:
                    before = decode_professional(stored[id])
                    after = merging.merge_professional(before, professional)
                    tally["updated" if self._update_professional(before, after) else "unchanged"] += 1
            if added := [professional for id, professional in incoming.items() if id not in stored]:
                self._connection.execute(
                    insert(tables.professionals), self._named_rows(tables.professionals, added)
                )
                self._reindex()
                tally["added"] += len(added)
        if tally["updated"] > _MOST_CHANGED_BROKERS:
            self._reindex()
        return tally

    def set_professional(self, reference: str, fields: Mapping[str, Any]) -> Professional:
        """The operator's own values for a broker's fields. Later imports leave them alone."""
        before = self.named_professional(reference)
        after = with_operator_fields(before, fields)
        self._update_professional(before, after)
        return after

    def settle_takedowns(self) -> None:
        waiting = self._connection.execute(delete(tables.takedowns).returning(tables.takedowns))
        for _, record in sorted(waiting):
            takedown = decode_takedown(record)
            with suppress(UsageError):  # A backup without its subject was restored meanwhile.
                if isinstance(takedown, ListingTakedown):
                    self.set_status(takedown.public_id, takedown.status)
                else:
                    left = takedown.leaves(self.named_professional(takedown.public_id))
                    self.set_professional(takedown.public_id, {"published": left})

    def restore(self, backup: Connection, *, force: bool) -> None:
        with self._retractions.noting_replacement():
            replace_data(backup, self._connection, force=force)
        self._connection.execute(update(tables.professionals).values(changed=self._revision))
        self._reindex()

    def remember(self, source: Source) -> None:
        self._connection.execute(delete(tables.sources).where(tables.sources.c.name == source.name))
        self._connection.execute(insert(tables.sources).values(name=source.name, record=_encode(source)))

    def _add_listings(self, listings: Sequence[Listing]) -> None:
        if not listings:
            return
        for listing in listings:
            # A source's first import says nothing of how long its listings have been on the market.
            if listing.source in self._known_sources and not listing.public_id:
                listing.listed_at = listing.listed_at or self.now
            listing.updated_at = merging.stated_update(listing, self.now) or self.now
        rows = self._named_rows(tables.listings, listings)
        for row, listing in zip(rows, listings, strict=True):
            row.update(_searchable(listing))
        self._connection.execute(insert(tables.listings), rows)
        self._reindex()

    def _update_listings(self, pairs: Sequence[tuple[Listing, Listing]], *, reindex: bool = True) -> None:
        if not pairs:
            return
        rows = [
            _searchable(after)
            | {"own_handle": naming.handle_of(str(after.public_id)), "record": _encode(after)}
            for _, after in pairs
        ]
        handle = tables.listings.c.handle
        self._connection.execute(update(tables.listings).where(handle == bindparam("own_handle")), rows)
        self._retractions.note_own(pairs)
        if reindex:
            self._reindex()

    def _update_professional(self, before: Professional, after: Professional) -> bool:
        if before == after:
            return False
        own_row = tables.professionals.c.handle == naming.handle_of(str(after.public_id))
        self._connection.execute(
            update(tables.professionals).where(own_row).values(record=_encode(after), changed=self._revision)
        )
        # These three are printed on each of the broker's listings.
        if (before.name, before.title, before.agency) != (after.name, after.title, after.agency):
            self._reindex()
        return True

    def _stored(self, table: Table, source: str, ids: Collection[str]) -> dict[str, bytes]:
        query = select(table.c.id, table.c.record).where(table.c.source == source, table.c.id.in_(list(ids)))
        return dict(iter(self._connection.execute(query)))

    def _named_rows(self, table: Table, records: Sequence[Record]) -> list[dict[str, object]]:
        """Gives new records their public id and slug, and returns their rows."""
        wanted = [naming.preferred_id(record) for record in records]
        handles = [naming.handle_of(id) for id in wanted]
        taken = set(self._connection.scalars(select(table.c.handle).where(table.c.handle.in_(handles))))
        rows: list[dict[str, object]] = []
        for record, id, handle in zip(records, wanted, handles, strict=True):
            if handle in taken:
                id = handle = naming.fallback_id(record)
            taken.add(handle)
            record.public_id, record.slug = id, naming.slug_of(record, handle)
            rows.append(
                {"source": record.source, "id": record.id, "handle": handle, "record": _encode(record)}
            )
        return rows

    def _reindex(self) -> None:
        if not self.needs_index:
            self._connection.execute(update(tables.version).values(stamp=token_hex(8)))
            self.needs_index = True


def _searchable(listing: Listing) -> dict[str, object]:
    return {
        "mls_handle": naming.mls_handle(listing.mls_number),
        "status": listing.status,
        "updated": int(listing.updated_at.timestamp()) if listing.updated_at else 0,
    }


@contextmanager
def editing(engine: Engine) -> Iterator[Edit]:
    """Most changes should go through `search.index.folder.changing`, which also builds the index."""
    # Before, so that this edit has the last word. After, for those that came while it held the store.
    _settle(engine, waiting=True)
    with transaction(engine) as connection:
        yield Edit(connection)
    _settle_if_free(engine)


def take_down(engine: Engine, takedowns: Iterable[Takedown]) -> None:
    """Puts them in force without waiting for an import."""
    with transaction(engine) as connection:
        connection.execute(insert(tables.takedowns), [{"record": _encode(one)} for one in takedowns])
    _settle_if_free(engine)


def _settle_if_free(engine: Engine) -> None:
    with suppress(DatabaseDownError):
        _settle(engine, waiting=False)


def _settle(engine: Engine, *, waiting: bool) -> None:
    """In a transaction of its own: a long one would keep the next takedown waiting."""
    with reading(engine) as store:
        if not store.version().takedowns:
            return
    with transaction(engine, waiting=waiting) as connection:
        Edit(connection).settle_takedowns()
