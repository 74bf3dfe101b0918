"""Notes what an edit hides, for the servers whose index was built before it.

`View.retracted_since` and `View.professionals_changed_since` read the notes.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Table, insert, select

from matchai.db import tables
from matchai.listings.copies import shared_by_copies
from matchai.listings.model import Listing
from matchai.listings.naming import handle_of, mls_handle
from matchai.listings.publication import public_professional
from matchai.listings.store import View

_listing = tables.listings.c


class Retractions:
    def __init__(self, connection: Connection, revision: int) -> None:
        self._connection, self._revision = connection, revision

    def note_own(self, changes: Sequence[tuple[Listing, Listing]]) -> None:
        """Notes the listings that stop being public, or hide their address."""
        handles = [
            handle_of(str(after.public_id))
            for before, after in changes
            if before.status == "published"
            and (after.status != "published" or after.hide_address > before.hide_address)
        ]
        if handles:
            self._note_where(_listing.handle.in_(handles))

    def note_copies(
        self, source: str, added: Sequence[Listing], changes: Sequence[tuple[Listing, Listing]]
    ) -> None:
        """A sale or a hidden address holds for a listing's copies too, which an index may be showing."""
        hiding = [listing for listing in added if _privacy(listing)]
        hiding += (after for before, after in changes if _privacy(after) > _privacy(before))
        if numbers := {mls_handle(listing.mls_number) for listing in hiding} - {None}:
            self._note_where(_listing.mls_handle.in_(numbers), _listing.source != source)

    @contextmanager
    def noting_replacement(self) -> Iterator[None]:
        """Around a restore. An older index keeps only what the new data publishes too, unchanged."""
        store = View(self._connection)
        published, brokers = self._published_digests(), store.professionals()
        yield
        self._note(number for number, _ in published - self._published_digests())
        copies = shared_by_copies(store.same_numbers()).items()
        self._note(number for number, shared in copies if shared.is_off_market or shared.hide_address)

        kept = {broker.public_id for broker in store.professionals()}
        gone = (
            public_professional(replace(one, published=())) for one in brokers if one.public_id not in kept
        )
        self._insert(tables.removed_professionals, [{"record": msgspec.json.encode(one)} for one in gone])

    def _published_digests(self) -> set[tuple[int, int]]:
        query = select(_listing.number, _listing.record).where(_listing.status == "published")
        with self._connection.execute(query.execution_options(yield_per=2000)) as rows:
            return {(number, hash(record)) for number, record in rows}

    def _note_where(self, *conditions: ColumnElement[bool]) -> None:
        self._note(self._connection.scalars(select(_listing.number).where(*conditions)))

    def _note(self, numbers: Iterable[int]) -> None:
        self._insert(tables.retractions, [{"number": number} for number in numbers])

    def _insert(self, table: Table, rows: list[dict[str, object]]) -> None:
        if rows:
            self._connection.execute(insert(table).values(revision=self._revision), rows)


def _privacy(listing: Listing) -> int:
    """How much it hides of its copies: nothing, their address, or all."""
    return 2 if listing.status == "sold" else listing.hide_address
