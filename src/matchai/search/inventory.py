"""What is public at one moment: an index, less the listings withdrawn since, and the brokers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Self

import numpy as np
from bitarray.util import any_and

from matchai.listings.model import Listing, Professional
from matchai.listings.naming import handle_in, handle_of, mls_handle
from matchai.listings.store import Version, View
from matchai.listings.streets import read_street
from matchai.search.directory import Directory
from matchai.search.index import bits
from matchai.search.index.bits import Bits, Rows
from matchai.search.index.snapshot import Snapshot
from matchai.search.parser import Parser
from matchai.search.place_names import NamedPlaces, name_places
from matchai.search.places import Gazetteer
from matchai.search.query import Names

_FEW_NAMES = 4


@dataclass(frozen=True)
class Inventory:
    version: Version
    index: Snapshot
    gazetteer: Gazetteer
    parser: Parser
    directory: Directory
    visible: Bits
    withdrawn: Rows
    # Where the photos of listings and brokers are hosted.
    photo_origins: tuple[str, ...]
    # How many places have listings. When a withdrawal empties one, its name must be forgotten.
    place_count: int

    @classmethod
    def open(cls, index: Snapshot, store: View, before: Self | None = None) -> Self:
        """The index with the store's latest withdrawals and brokers. It reuses what has not changed."""
        built = index.manifest.revision
        retracted = store.retracted_since(built)
        is_withdrawn = np.isin(index.numbers, retracted)
        visible = bits.from_rows(np.flatnonzero(~is_withdrawn), index.length)

        def is_shown(name: str) -> bool:
            return index.sets.size(name) > len(retracted) or any_and(index.sets[name], visible)

        places = {
            place: n
            for place, n in index.manifest.places
            if n > len(retracted) or is_shown(f"place:{place.key}")
        }
        if before and before.index is index and before.place_count == len(places):
            gazetteer, parser = before.gazetteer, before.parser
        else:
            gazetteer = Gazetteer.shipped().with_inventory(places)
            parser = Parser(gazetteer)
        directory = Directory(index.brokers, store.professionals_changed_since(built), gazetteer)
        origins = {origin for origin in index.manifest.photo_origins if is_shown(f"photos:{origin}")}
        return cls(
            version=store.version(),
            index=index,
            gazetteer=gazetteer,
            parser=parser,
            directory=directory,
            visible=visible,
            withdrawn=np.flatnonzero(is_withdrawn),
            photo_origins=tuple(sorted(origins | directory.photo_origins())),
            place_count=len(places),
        )

    def name_places(self, inside: Names, near: str | None, outside: Names) -> NamedPlaces:
        # People name the same few places again and again. A long list is not worth its room.
        is_short = len(inside) + len(outside) <= _FEW_NAMES
        return (self._remembered_names if is_short else partial(name_places, self.gazetteer))(
            inside, near, outside
        )

    @cached_property
    def _remembered_names(self) -> Callable[..., NamedPlaces]:
        return lru_cache(2048)(partial(name_places, self.gazetteer))

    @cached_property
    def size(self) -> int:
        return self.visible.count()

    def rows_with_id(self, id: str) -> list[int]:
        """By our id, or else by MLS or Centris number, or by its link on the source's own site."""
        keys = (f"id:{handle_of(id)}", f"mls:{mls_handle(id)}", f"url:{id}")
        return next(filter(None, map(self._visible_rows, keys)), [])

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
        return [row for row in self.index.keys.get(key) if self.visible[row]]
