"""Holds what was read until it is stored, with an id for every record and each id once.

Listings wait in a file, so that a million need little memory and reading never holds up another writer.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import batched
from os import SEEK_END
from secrets import token_hex
from tempfile import TemporaryFile
from typing import IO

import msgspec
from msgspec.structs import replace

from matchai.errors import UsageError
from matchai.importers.batch import Findings
from matchai.importers.made_ids import descriptive_id, digest, pair_twins
from matchai.listings.editing import Edit
from matchai.listings.merging import stated_update
from matchai.listings.model import Listing, Professional
from matchai.listings.store import decode_listing
from matchai.listings.text import name_key
from matchai.search.places import Gazetteer, complete_place
from matchai.settings import Settings

_encode = msgspec.json.Encoder().encode
_LONGEST_ID = 200


class Stage:
    def __init__(self, spool: IO[bytes], now: datetime) -> None:
        self._spool, self._now, self._end = spool, now, 0
        self._gazetteer = Gazetteer.shipped()
        # By source: where each id's listing is in the spool.
        self.offsets: dict[str, dict[str, int]] = defaultdict(dict)
        self.professionals: dict[tuple[str, str], Professional] = {}
        # By source: the brokers that it describes, or that its listings name.
        self.broker_ids: dict[str, set[str]] = defaultdict(set)
        # By source: the latest update that a listing states.
        self.newest: dict[str, datetime] = {}
        self.duplicates = 0
        # By source and made id: the offset of each twin, by its content's digest.
        self._twins: dict[tuple[str, str], dict[str, int]] = {}
        # By offset, for the first listing with each made id: the hash of its row, if it is from a table.
        self._row_keys: dict[int, int | None] = {}
        # The ids made from an address that is hidden: a public id like them would confirm a guess at it.
        self._secret_ids: set[str] = set()
        # By offset: the ids that `name_twins` gave, and the versions that a newer one replaced.
        self._new_ids: dict[int, str] = {}
        self._replaced: set[int] = set()

    def add_professional(self, source: str, professional: Professional) -> None:
        professional.id = _usable(professional.id) or digest(name_key(professional.name))
        self.professionals[source, professional.id] = professional
        self.broker_ids[source].add(professional.id)

    def add_listing(self, source: str, listing: Listing, findings: Findings) -> None:
        city_as_written = listing.city
        self._complete(listing)
        own_id = self._own_id(source, listing, findings)
        listing.source, listing.id = source, own_id or descriptive_id(listing, city_as_written)
        self.broker_ids[source].update(listing.professionals)
        if (stated := stated_update(listing, self._now)) and stated >= self.newest.get(source, stated):
            self.newest[source] = stated
        if own_id:
            self._add_version(self.offsets[source], own_id, listing, findings)
        else:
            self._add_twin(source, listing.id, listing, findings.row_key)

    def name_twins(self, edit: Edit, source: str, stored_ids: Iterable[str]) -> None:
        """Gives each twin the id of the stored one that it is most like, whatever the order of the rows."""
        offsets = self.offsets[source]
        families: dict[str, list[str]] = {id: [] for name, id in self._twins if name == source}
        for id in stored_ids:
            first = id.partition("~")[0]
            if id not in offsets and offsets.get(first) in self._row_keys:
                families.setdefault(first, []).append(id)
        for some in batched(families, 500):
            stored = defaultdict(list)
            ids = [id for first in some for id in (first, *families[first])]
            for one in edit.stored_listings(source, ids):
                stored[str(one.id).partition("~")[0]].append(one)
            for first in some:
                rows = self._twins.get((source, first), {"": offsets[first]}).values()
                del offsets[first]
                for offset, id in pair_twins(first, {at: self._listing_at(at) for at in rows}, stored[first]):
                    offsets[id], self._new_ids[offset] = offset, id

    def listings(self) -> Iterator[Listing]:
        """In the order in which they were read."""
        self._spool.seek(offset := 0)
        for line in self._spool:
            if offset not in self._replaced:
                listing = decode_listing(line)
                if listing.id in self._secret_ids:
                    listing.public_id = token_hex(6)
                listing.id = self._new_ids.get(offset, listing.id)
                yield listing
            offset += len(line)

    def _complete(self, listing: Listing) -> None:
        listing.professionals = tuple(filter(None, map(_usable, listing.professionals)))
        if not (listing.latitude and listing.longitude):
            # Half a point is none, and 0 is how many programs write "unknown".
            listing.latitude = listing.longitude = None
        if not (listing.city and listing.neighbourhood and listing.province):
            complete_place(listing, self._gazetteer)
        if listing.province and not (len(listing.province) == 2 and listing.province.isupper()):
            # One spelling, so that the store can tell a listing's copies in other sources.
            listing.province = self._gazetteer.locate(listing).province or listing.province

    def _own_id(self, source: str, listing: Listing, findings: Findings) -> str | None:
        """Its id or else its MLS number. An empty id is a reader's word that neither is its own."""
        if listing.id == "":
            return None
        is_table_row = findings.row_key is not None
        for id in filter(None, map(_usable, dict.fromkeys((listing.id, listing.mls_number)))):
            offset = self.offsets[source].get(id)
            if offset is None or not is_table_row or self._are_versions(self._listing_at(offset), listing):
                return id
            findings.note(findings.row, "id", f"Another property has the id {id}, so this one has its own.")
        return None

    def _are_versions(self, one: Listing, other: Listing) -> bool:
        """Whether two rows with one id are of one listing: they agree on what it is, or one is the newer."""
        dates = stated_update(one, self._now), stated_update(other, self._now)
        return (all(dates) and dates[0] != dates[1]) or _are_same_offer(one, other)

    def _add_version(self, offsets: dict[str, int], id: str, listing: Listing, findings: Findings) -> None:
        if id not in offsets:
            offsets[id] = self._append(listing)
        elif _encode(earlier := self._listing_at(offsets[id])) == _encode(listing):
            self.duplicates += 1
        else:
            self._replaced.add(offsets[id])
            offsets[id] = self._append(self._settled(earlier, listing))
            findings.skip(findings.row, "id", f"Two rows have the id {id} but differ. The newer was kept.")

    def _add_twin(self, source: str, id: str, listing: Listing, row_key: int | None) -> None:
        offsets = self.offsets[source]
        if listing.hide_address:
            self._secret_ids.add(id)
        if id not in offsets:
            offsets[id] = self._append(listing)
            self._row_keys[offsets[id]] = row_key
            return
        first = offsets[id]
        if (source, id) not in self._twins:
            self._twins[source, id] = {digest(self._listing_at(first), self._row_keys.get(first)): first}
        twins, content = self._twins[source, id], digest(listing, row_key)
        if content in twins:
            self.duplicates += 1
        else:
            twins[content] = self._append(listing)

    def _settled(self, earlier: Listing, later: Listing) -> Listing:
        """The newer of two rows. When their dates cannot say which it is, what either hides stays hidden."""
        before, after = stated_update(earlier, self._now), stated_update(later, self._now)
        if before and after and before != after:
            return earlier if before > after else later
        return replace(
            later,
            status=later.status if earlier.status == "published" else earlier.status,
            hide_address=earlier.hide_address or later.hide_address,
        )

    def _append(self, listing: Listing) -> int:
        offset = self._end
        self._end += self._spool.write(_encode(listing) + b"\n")
        return offset

    def _listing_at(self, offset: int) -> Listing:
        self._spool.seek(offset)
        line = self._spool.readline()
        self._spool.seek(0, SEEK_END)
        return decode_listing(line)


@contextmanager
def staging(settings: Settings) -> Iterator[Stage]:
    try:
        with TemporaryFile(dir=settings.folder) as spool:
            yield Stage(spool, datetime.now(UTC))
    except OSError as error:
        raise UsageError(f"The import failed, and nothing was changed: {error}") from None


def _are_same_offer(one: Listing, other: Listing) -> bool:
    both = ((one.transaction, other.transaction), (one.city, other.city))
    if any(ours and theirs and name_key(ours) != name_key(theirs) for ours, theirs in both):
        return False
    return one.bedrooms == other.bedrooms and name_key(one.address or "") == name_key(other.address or "")


def _usable(id: str | None) -> str | None:
    id = (id or "").strip()
    return (id if id.isprintable() and len(id) <= _LONGEST_ID else digest(id)) or None
