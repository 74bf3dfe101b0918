"""Builds a snapshot from the store, in one pass over the published listings."""

import time
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import batched, chain
from pathlib import Path

import msgspec

from matchai.listings import views
from matchai.listings.copies import Shared, shared_by_copies
from matchai.listings.model import FEATURES, LANGUAGES, Listing, Professional, versions
from matchai.listings.naming import handle_of, mls_handle
from matchai.listings.publication import origin_of, public_listing, public_professional
from matchai.listings.store import View
from matchai.listings.streets import read_street
from matchai.search.features import features_in
from matchai.search.index.activity import save_activity
from matchai.search.index.bits import length_for
from matchai.search.index.brokers import save_brokers
from matchai.search.index.columns import ColumnWriter
from matchai.search.index.files import BlobWriter, KeyWriter
from matchai.search.index.postings import PostingWriter
from matchai.search.index.results import ResultWriter
from matchai.search.index.sets import save_sets
from matchai.search.index.snapshot import MANIFEST, Manifest
from matchai.search.places import Gazetteer, Location, Place

Progress = Callable[[int], None]

_to_msgpack = msgspec.msgpack.Encoder().encode
# Each step runs over this many listings before the next, which keeps its code and tables in the CPU's cache.
_CHUNK = 500
_new_rows = partial(array, "I")


def build_snapshot(store: View, folder: Path, progress: Progress | None = None) -> None:
    with ExitStack() as files:
        builder = _Builder(folder, files, store.professionals(), shared_by_copies(store.same_numbers()))
        for done, chunk in enumerate(batched(store.published_by_recency(), _CHUNK), 1):
            builder.add(chunk)
            if progress:
                progress(done * _CHUNK)
    builder.finish(store.version().revision)


def checksums(folder: Path) -> dict[str, int]:
    """Of each file, and of the code and tables that made them: another release builds its own index."""
    package = Path(views.__file__).parents[1]
    makers = (path for part in ("listings", "search") for path in sorted((package / part).rglob("*.*")))
    sums = {path.name: _checksum([path]) for path in folder.iterdir() if path.name != MANIFEST}
    return sums | {"release": _checksum(path for path in makers if path.suffix != ".pyc")}


def _checksum(paths: Iterable[Path]) -> int:
    checksum = 0
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
    return checksum


class _Builder:
    def __init__(
        self, folder: Path, files: ExitStack, professionals: list[Professional], copies: dict[int, Shared]
    ) -> None:
        self._folder, self._professionals, self._copies = folder, professionals, copies
        self._gazetteer = Gazetteer.shipped()
        # A listing names a broker by the id of its own source, or else by a public id.
        self._brokers: dict[tuple[str | None, str | None], Professional] = {}
        for one in professionals:
            self._brokers[one.source, one.id] = self._brokers[None, one.public_id] = public_professional(one)
        self._size = 0
        self._row_of_copies: dict[int, int] = {}
        self._keys = KeyWriter()
        self._postings = PostingWriter()
        self._sets: dict[str, array[int]] = defaultdict(_new_rows)
        self._rows_by_place: dict[str, array[int]] = defaultdict(_new_rows)
        self._places: dict[str, Place] = {}
        self._columns = ColumnWriter([one.public_id for one in professionals])
        self._slugs = files.enter_context(BlobWriter(folder / "slugs"))
        self._listings = files.enter_context(BlobWriter(folder / "listings"))
        self._results = [files.enter_context(ResultWriter(folder, language)) for language in LANGUAGES]

    def add(self, stored: Sequence[tuple[int, Listing]]) -> None:
        first_row = self._size
        numbered = [(number, shown) for number, one in stored if (shown := self._admit(number, one))]
        listings = [listing for _, listing in numbered]
        locations = [self._gazetteer.locate(listing) for listing in listings]
        brokers = [self._brokers_of(listing) for listing in listings]
        texts = ["\n".join(versions(one.title) + versions(one.description)) for one in listings]
        for listing, location, named, text in zip(listings, locations, brokers, texts, strict=True):
            _complete(listing, location, named, text)

        for row, ((number, listing), location) in enumerate(zip(numbered, locations, strict=True), first_row):
            self._add_to_sets(row, listing, location)
            self._add_keys(row, listing)
            self._columns.add(number, listing, location)
        self._postings.add(
            first_row, [f"{text} {one.address or ''}" for one, text in zip(listings, texts, strict=True)]
        )
        for listing, named in zip(listings, brokers, strict=True):
            self._add_results(listing, named[0] if named else None)

    def finish(self, revision: int) -> None:
        folder, length = self._folder, length_for(self._size)
        places = [(self._places[key], len(rows)) for key, rows in self._rows_by_place.items()]
        place_sets = ((f"place:{key}", rows) for key, rows in self._rows_by_place.items())
        save_sets(folder / "sets", chain(self._sets.items(), place_sets, self._postings.sets()), length)
        self._keys.save(folder / "keys")

        self._columns.save(folder)
        save_brokers(folder, self._professionals, self._gazetteer.with_inventory(dict(places)))
        save_activity(folder, self._rows_by_place, self._size)
        manifest = Manifest(
            revision=revision,
            size=self._size,
            built_at=time.time(),
            places=places,
            place_keys=["", *map(str, self._columns.place_numbers)],
            photo_origins=[name.removeprefix("photos:") for name in self._sets if name.startswith("photos:")],
            checksums=checksums(folder),
        )
        (folder / MANIFEST).write_bytes(_to_msgpack(manifest))

    def _admit(self, number: int, stored: Listing) -> Listing | None:
        """The listing as the public sees it, if it gets the next row."""
        shared = self._copies.get(number)
        stored.hide_address |= bool(shared and shared.hide_address)
        if (shared and shared.is_off_market) or not (listing := public_listing(stored)):
            return None
        # The freshest copy comes first, and answers to the ids of all.
        row = self._row_of_copies.setdefault(shared.group, self._size) if shared else self._size
        self._keys.add(f"id:{handle_of(listing.public_id or '')}", row)
        if row < self._size:
            return None
        self._size += 1
        return listing

    def _add_results(self, listing: Listing, broker: Professional | None) -> None:
        self._slugs.append((listing.slug or "").encode())
        self._listings.append(_to_msgpack(listing))
        for results in self._results:
            results.add(listing, broker)

    def _add_keys(self, row: int, listing: Listing) -> None:
        if number := mls_handle(listing.mls_number):
            self._keys.add(f"mls:{number}", row)
        if listing.source_url:
            self._keys.add(f"url:{listing.source_url}", row)
        if listing.address:
            street = read_street(listing.address)
            for key in {f"address:{civic} {name}" for civic in street.numbers for name in street.names}:
                self._keys.add(key, row)

    def _brokers_of(self, listing: Listing) -> list[Professional]:
        found = (
            self._brokers.get((listing.source, id)) or self._brokers.get((None, id))
            for id in listing.professionals
        )
        return list({broker.public_id: broker for broker in found if broker}.values())

    def _add_to_sets(self, row: int, listing: Listing, location: Location) -> None:
        sets = self._sets
        sets[f"transaction:{listing.transaction}"].append(row)
        sets[f"type:{listing.property_type}"].append(row)
        for feature in listing.features:
            sets[f"has:{feature}"].append(row)
        for feature in listing.features + listing.absent_features:
            sets[f"tells:{feature}"].append(row)
        for id in listing.professionals:
            sets[f"broker:{id}"].append(row)
        for place in location.places:
            self._places[place.key] = place
            self._rows_by_place[place.key].append(row)
        if not listing.city and not listing.region:
            sets["unplaced"].append(row)
        for origin in set(map(origin_of, listing.photos)) - {None}:
            sets[f"photos:{origin}"].append(row)


def _complete(listing: Listing, location: Location, brokers: Iterable[Professional], text: str) -> None:
    """Adds to a listing what can be derived: official place names, and the features that its text states."""
    listing.city, listing.neighbourhood = location.city, location.neighbourhood
    listing.province = location.province or listing.province
    listing.professionals = tuple(str(broker.public_id) for broker in brokers)
    present, absent = features_in(text)
    has = {*listing.features, *present.difference(listing.absent_features)}
    if "garage" in has:
        has.add("parking")
    listing.features = tuple(sorted(has, key=FEATURES.index))
    lacks = absent.union(listing.absent_features) - has
    listing.absent_features = tuple(
        sorted(lacks - {"heating_included"} if listing.transaction == "sale" else lacks)
    )
