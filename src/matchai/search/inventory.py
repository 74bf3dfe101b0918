"""What is public at one moment: an index, less the listings withdrawn since, and the brokers."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from matchai.listings.model import Listing, Professional
from matchai.listings.naming import handle_in, handle_of
from matchai.listings.publication import origin_of
from matchai.listings.store import Version, View
from matchai.listings.streets import read_street
from matchai.search.directory import Directory
from matchai.search.index import bits
from matchai.search.index.bits import Bits
from matchai.search.index.snapshot import Snapshot
from matchai.search.parser import Parser
from matchai.search.places import Gazetteer


@dataclass(frozen=True)
class Inventory:
    version: Version
    index: Snapshot
    gazetteer: Gazetteer
    parser: Parser
    directory: Directory
    visible: Bits
    # Where the photos of listings and brokers are hosted.
    photo_origins: tuple[str, ...]

    @classmethod
    def open(cls, index: Snapshot, store: View) -> Self:
        gazetteer = Gazetteer.shipped().with_inventory(dict(index.manifest.places))
        nothing_yet = cls(
            Version(-1, "", -1), index, gazetteer, Parser(gazetteer), Directory(()), index.sets.empty, ()
        )
        return nothing_yet.updated(store)

    def updated(self, store: View) -> Self:
        """The same index, with the store's latest withdrawals and brokers."""
        version, index, directory = store.version(), self.index, self.directory
        if version.professionals_revision != self.version.professionals_revision:
            directory = Directory(store.professionals())
        retracted = np.isin(index.numbers, store.retracted_since(index.manifest.revision))
        portraits = (origin_of(one.photo) for one in directory.profiles if one.photo)
        return replace(
            self,
            version=version,
            directory=directory,
            visible=bits.from_rows(np.flatnonzero(~retracted), index.width),
            photo_origins=tuple(sorted({*index.manifest.photo_origins, *filter(None, portraits)})),
        )

    @property
    def size(self) -> int:
        return bits.count(self.visible)

    def rows_with_id(self, id: str) -> list[int]:
        """By our id, or else by MLS or Centris number."""
        handle = handle_of(id)
        return self._visible_rows(f"id:{handle}") or self._visible_rows(f"mls:{handle}")

    def row_at(self, slug: str) -> int | None:
        return next(iter(self._visible_rows(f"id:{handle_in(slug)}")), None)

    def rows_at_address(self, address: str) -> list[int]:
        street = read_street(address)
        keys = [f"address:{civic} {name}" for civic in street.numbers[-1:] for name in street.names]
        return sorted(set.intersection(*(set(self._visible_rows(key)) for key in keys))) if keys else []

    def brokers_of(self, listing: Listing) -> list[Professional]:
        return [broker for id in listing.professionals if (broker := self.directory.get(id))]

    def listed_by(self, broker: Professional) -> Bits:
        return self.index.sets[f"broker:{broker.public_id}"] & self.visible

    def _visible_rows(self, key: str) -> list[int]:
        return [row for row in self.index.keys.get(key) if bits.has(self.visible, row)]
