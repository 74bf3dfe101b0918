"""Holds what was read until it is stored, with an id for every record and each id once.

Listings wait in a file, so that a million need little memory and reading never holds up another writer.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import blake2b
from os import SEEK_END
from secrets import token_hex
from typing import IO

import msgspec
from msgspec.structs import replace

from matchai.importers.batch import Findings
from matchai.listings.editing import Edit, chunks
from matchai.listings.merging import stated_update
from matchai.listings.model import Listing, Professional, versions
from matchai.listings.store import decode_listing
from matchai.listings.text import name_key
from matchai.search.places import Gazetteer, complete_place

_encode = msgspec.json.Encoder().encode
_PRICE = re.compile(r"\$ ?\d[\d., ]{0,12}|\d[\d., ]{0,12}[km]? ?\$", re.IGNORECASE)
_LONGEST_ID = 200


def digest(*parts: object) -> str:
    return blake2b(_encode(parts), digest_size=6).hexdigest()


class Stage:
    def __init__(self, spool: IO[bytes], now: datetime) -> None:
        self._spool, self._now, self._end = spool, now, 0
        self._gazetteer = Gazetteer.shipped()
        # By source: where each id's listing is in the spool.
        self.places: dict[str, dict[str, int]] = defaultdict(dict)
        self.professionals: dict[tuple[str, str], Professional] = {}
        # By source: the brokers that it describes, or that its listings name.
        self.broker_ids: dict[str, set[str]] = defaultdict(set)
        # By source: the latest update that a listing states.
        self.newest: dict[str, datetime] = {}
        self.duplicates = 0
        # Listings with no id of their own that only a price or a text tells apart, by their content's digest.
        self._twins: dict[tuple[str, str], dict[str, int]] = {}
        self._row_keys: dict[int, int] = {}
        self._made_ids = False
        # Those made from an address that is hidden: a public id like them would confirm a guess at it.
        self._secret_ids: set[str] = set()
        self._new_ids: dict[int, str] = {}
        self._replaced: set[int] = set()

    def add_professional(self, source: str, professional: Professional) -> None:
        professional.id = _usable(professional.id) or digest(name_key(professional.name))
        self.professionals[source, professional.id] = professional
        self.broker_ids[source].add(professional.id)

    def add_listing(self, source: str, listing: Listing, findings: Findings) -> None:
        own_id = _usable(listing.id or listing.mls_number)
        listing.id = id = own_id or _descriptive_id(listing)
        listing.source = source
        if not (listing.latitude and listing.longitude):
            # Half a point is none, and 0 is how many programs write "unknown".
            listing.latitude = listing.longitude = None
        # After the id, which must not change when a release knows more places.
        complete_place(listing, self._gazetteer)
        if listing.province and not (len(listing.province) == 2 and listing.province.isupper()):
            # One spelling, so that the store can tell a listing's copies in other sources.
            listing.province = self._gazetteer.locate(listing).province or listing.province
        self._made_ids |= not own_id
        listing.professionals = tuple(filter(None, map(_usable, listing.professionals)))
        self.broker_ids[source].update(listing.professionals)
        if (stated := stated_update(listing, self._now)) and stated >= self.newest.get(source, stated):
            self.newest[source] = stated
        if listing.hide_address and not own_id:
            self._secret_ids.add(id)
        line = _encode(listing) + b"\n"
        places, row_key = self.places[source], None if own_id else findings.row_key
        if id not in places:
            places[id] = self._append(line)
            if row_key is not None:
                self._row_keys[places[id]] = row_key
        elif (earlier := self._line_at(places[id])) == line and self._row_keys.get(places[id]) == row_key:
            self.duplicates += 1
        elif own_id:
            self._replaced.add(places[id])
            places[id] = self._append(_encode(self._settled(decode_listing(earlier), listing)) + b"\n")
            findings.skip(findings.row, "id", f"Two rows have the id {id} but differ. The newer was kept.")
        else:
            twins = self._twins.setdefault((source, id), {"": places[id]})
            if (content := digest(line, row_key)) in twins:
                self.duplicates += 1
            else:
                twins[content] = self._append(line)

    def name_twins(self, edit: Edit, source: str, stored_ids: Iterable[str]) -> None:
        """Gives each twin the id of the stored one that it is most like, whatever the order of the rows."""
        if not self._made_ids:
            return
        places = self.places[source]
        families: dict[str, list[str]] = {id: [] for name, id in self._twins if name == source}
        for id in stored_ids:
            if "~" in id and (first := id.partition("~")[0]) in places and id not in places:
                families.setdefault(first, []).append(id)
        for some in chunks(families, 500):
            ids = (id for first in some for id in (first, *families[first]))
            stored = defaultdict(list)
            for listing in sorted(edit.stored_listings(source, ids), key=_published_first):
                stored[str(listing.id).partition("~")[0]].append(listing)
            for first in some:
                only = places.pop(first)
                rows = self._twins.get((source, first), {"": only}).values()
                for place, id in _pair(
                    first, {place: decode_listing(self._line_at(place)) for place in rows}, stored[first]
                ):
                    places[id], self._new_ids[place] = place, id

    def listings(self) -> Iterator[Listing]:
        """In the order in which they were read."""
        self._spool.seek(place := 0)
        for line in self._spool:
            if place not in self._replaced:
                listing = decode_listing(line)
                if listing.id in self._secret_ids:
                    listing.public_id = token_hex(6)
                listing.id = self._new_ids.get(place, listing.id)
                yield listing
            place += len(line)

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

    def _append(self, line: bytes) -> int:
        place = self._end
        self._end += self._spool.write(line)
        return place

    def _line_at(self, place: int) -> bytes:
        self._spool.seek(place)
        line = self._spool.readline()
        self._spool.seek(0, SEEK_END)
        return line


def _usable(id: str | None) -> str | None:
    id = (id or "").strip()
    return (id if id.isprintable() and len(id) <= _LONGEST_ID else digest(id)) or None


def _descriptive_id(listing: Listing) -> str:
    """From what stays the same while a property is on the market, so never from its price."""
    named = listing.address or _PRICE.sub("", " ".join(versions(listing.title)))
    sizes = (listing.bedrooms, listing.bathrooms, listing.area_sqft, listing.lot_area_sqft)
    return digest(
        name_key(f"{named} {listing.city or ''}"),
        listing.transaction,
        listing.property_type,
        [size and round(size) for size in sizes],
    )


def _pair(first: str, waiting: dict[int, Listing], stored: list[Listing]) -> Iterator[tuple[int, str]]:
    """An id for each waiting twin. The first of a family has the plain id, and the next ends in `~2`."""
    free = {str(listing.id): listing for listing in stored}
    for likeness in (_wording_and_price, _wording, _price, _nothing) if stored else ():
        alike = defaultdict(list)
        for id, listing in reversed(free.items()):
            alike[likeness(listing)].append(id)
        for place, listing in list(waiting.items()):
            if ids := alike[likeness(listing)]:
                id = ids.pop()
                del waiting[place], free[id]
                yield place, id
    for number, place in enumerate(waiting, len(stored) + 1):
        yield place, f"{first}~{number}" if number > 1 else first


def _published_first(listing: Listing) -> tuple[bool, int, str]:
    return listing.status != "published", len(str(listing.id)), str(listing.id)


def _wording(listing: Listing) -> bytes:
    return _encode((listing.title, listing.description, listing.source_url, listing.photos))


def _price(listing: Listing) -> object:
    return listing.price


def _wording_and_price(listing: Listing) -> object:
    return _wording(listing), listing.price


def _nothing(_listing: Listing) -> object:
    return None
