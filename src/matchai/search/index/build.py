"""Builds a snapshot from the store, in one pass over the published listings."""

import time
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from math import nan
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from matchai.listings import views
from matchai.listings.model import FEATURES, LANGUAGES, Language, Listing, Professional, versions
from matchai.listings.naming import handle_of
from matchai.listings.publication import origin_of, public_listing, public_professional
from matchai.listings.store import View
from matchai.listings.streets import read_street
from matchai.search.features import features_in
from matchai.search.index.bits import width_for
from matchai.search.index.files import BlobWriter, KeyWriter, save_array
from matchai.search.index.points import save_points
from matchai.search.index.postings import PostingWriter
from matchai.search.index.ranges import save_range
from matchai.search.index.sets import save_sets
from matchai.search.index.snapshot import MANIFEST, ORIGIN, RANGES, SEPARATOR, Manifest
from matchai.search.places import Gazetteer, Location, Place

Progress = Callable[[int], None]

_ORIGIN = ORIGIN.decode()
_ORIGIN_IN_JSON = msgspec.json.encode(_ORIGIN)[:-1]
_to_json = msgspec.json.Encoder().encode
_to_msgpack = msgspec.msgpack.Encoder().encode
_new_rows = partial(array, "I")


def build_snapshot(store: View, folder: Path, progress: Progress | None = None) -> None:
    builder = _Builder(folder, store.professionals())
    for done, (number, stored) in enumerate(store.published_by_recency(), 1):
        if listing := public_listing(stored):
            builder.add(number, listing)
        if progress and done % 2000 == 0:
            progress(done)
    builder.finish(store.version().revision)


def checksums(folder: Path) -> dict[str, int]:
    sums = {}
    for path in folder.iterdir():
        if path.name != MANIFEST:
            with path.open("rb") as file:
                sums[path.name] = 0
                while block := file.read(1 << 20):
                    sums[path.name] = zlib.crc32(block, sums[path.name])
    return sums


class _Builder:
    def __init__(self, folder: Path, professionals: list[Professional]) -> None:
        self._folder = folder
        self._gazetteer = Gazetteer.shipped()
        # A listing names a broker by the id of its own source, or else by a public id.
        self._brokers: dict[tuple[str | None, str | None], Professional] = {}
        for one in professionals:
            self._brokers[one.source, one.id] = self._brokers[None, one.public_id] = public_professional(one)
        self._size = 0
        self._row_of_mls: dict[str, int] = {}
        self._keys = KeyWriter()
        self._postings = PostingWriter()
        self._sets: dict[str, array[int]] = defaultdict(_new_rows)
        self._rows_by_place: dict[str, array[int]] = defaultdict(_new_rows)
        self._places: dict[str, Place] = {}
        self._place_names = {"": 0}
        self._broker_numbers: dict[str, int] = {}
        self._markets: dict[object, int] = {}
        self._photo_origins: set[str | None] = set()
        # Each row adds one value per column, in turn.
        self._measures = array("d")
        self._labels = array("q")
        self._slugs = BlobWriter(folder / "slugs")
        self._listings = BlobWriter(folder / "listings")
        self._results = {language: BlobWriter(folder / f"results-{language}") for language in LANGUAGES}

    def add(self, number: int, listing: Listing) -> None:
        location = self._gazetteer.locate(listing)
        row = self._row_for(listing, location)
        if row < self._size:
            return
        self._size += 1
        brokers = self._brokers_of(listing)
        text = "\n".join(versions(listing.title) + versions(listing.description))
        _complete(listing, location, brokers, text)

        self._add_to_sets(row, listing, location)
        self._add_columns(number, listing, location)
        self._postings.add(row, f"{text} {listing.address or ''}")
        if listing.address:
            street = read_street(listing.address)
            for key in {f"address:{civic} {name}" for civic in street.numbers for name in street.names}:
                self._keys.add(key, row)
        self._photo_origins.update(map(origin_of, listing.photos))
        self._slugs.append((listing.slug or "").encode())
        self._listings.append(_to_msgpack(listing))
        for language, results in self._results.items():
            results.append(_encoded_result(listing, brokers[0] if brokers else None, language))

    def finish(self, revision: int) -> None:
        folder, width = self._folder, width_for(self._size)
        for blobs in (self._slugs, self._listings, *self._results.values()):
            blobs.close()
        places = [(self._places[key], len(rows)) for key, rows in self._rows_by_place.items()]
        place_sets = ((f"place:{key}", rows) for key, rows in self._rows_by_place.items())
        save_sets(folder / "sets", chain(self._sets.items(), place_sets, self._postings.sets()), width)
        self._keys.save(folder / "keys")

        *measures, latitudes, longitudes = np.reshape(self._measures, (-1, len(RANGES) + 2)).T
        columns = dict(zip(RANGES, measures, strict=True))
        for name, values in columns.items():
            save_range(folder / name, values, width)
        save_points(folder / "points", latitudes, longitudes)
        numbers, updated, cities, districts, markets, *brokers = np.reshape(self._labels, (-1, 7)).T
        save_array(folder / "numbers", numbers)
        save_array(folder / "updated", updated)
        save_array(folder / "cities", cities.astype(np.int32))
        save_array(folder / "districts", districts.astype(np.int32))
        save_array(folder / "brokers", np.stack(brokers, 1).astype(np.int32))
        save_array(folder / "markets", _medians_by_market(markets, columns["price"] / columns["area"]))

        origins = sorted(filter(None, self._photo_origins))
        manifest = Manifest(
            revision=revision,
            size=self._size,
            built_at=time.time(),
            places=places,
            place_names=list(self._place_names),
            broker_numbers=self._broker_numbers,
            photo_origins=origins,
            checksums=checksums(folder),
        )
        (folder / MANIFEST).write_bytes(_to_msgpack(manifest))

    def _row_for(self, listing: Listing, location: Location) -> int:
        """The next row, or the row of a fresher listing with the same MLS number, which answers for both."""
        row = self._size
        if number := handle_of(listing.mls_number or ""):
            # Boards in different provinces reuse numbers.
            row = self._row_of_mls.setdefault(f"{location.province} {number}", row)
            if row == self._size:
                self._keys.add(f"mls:{number}", row)
        self._keys.add(f"id:{handle_of(listing.public_id or '')}", row)
        return row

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
        for feature in listing.absent_features:
            sets[f"lacks:{feature}"].append(row)
        for id in listing.professionals:
            sets[f"broker:{id}"].append(row)
        for place in location.places:
            self._places[place.key] = place
            self._rows_by_place[place.key].append(row)
        if not listing.city and not listing.region:
            sets["unplaced"].append(row)
        if listing.latitude is None or listing.longitude is None:
            sets["point:none" if location.latitude is None else "point:rough"].append(row)

    def _add_columns(self, number: int, listing: Listing, location: Location) -> None:
        half_bath = 0.5 if listing.powder_rooms and listing.bathrooms and listing.bathrooms % 1 == 0 else 0
        has_point = listing.latitude is not None and listing.longitude is not None
        measures = (
            listing.comparable_price,
            listing.bedrooms,
            listing.bathrooms and listing.bathrooms + half_bath,
            listing.area_sqft and max(1, round(listing.area_sqft)),
            listing.year_built,
            max(map(views.ends_at, listing.open_houses), default=None),
            listing.latitude if has_point else location.latitude,
            listing.longitude if has_point else location.longitude,
        )
        self._measures.extend([nan if value is None else value for value in measures])
        names, markets = self._place_names, self._markets
        market = (listing.province, listing.city, listing.property_type, listing.transaction)
        numbers = self._broker_numbers
        brokers = [numbers.setdefault(id, len(numbers) + 1) for id in listing.professionals]
        self._labels.extend(
            (
                number,
                int(listing.updated_at.timestamp()) if listing.updated_at else 0,
                names.setdefault(listing.city or "", len(names)),
                names.setdefault(listing.neighbourhood or "", len(names)),
                markets.setdefault(market, len(markets)),
                *[*brokers, 0, 0][:2],
            )
        )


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
    listing.absent_features = tuple(sorted(absent.union(listing.absent_features) - has))


def _encoded_result(listing: Listing, broker: Professional | None, language: Language) -> bytes:
    row, card = views.row_of(listing, broker, language, _ORIGIN), views.card_of(listing, language, _ORIGIN)
    data = (_to_json(row) + SEPARATOR + _to_json(card)).replace(_ORIGIN_IN_JSON, b'"' + ORIGIN)
    return data + SEPARATOR + views.line_of(listing, row, card, language).encode()


def _medians_by_market(markets: NDArray[np.int64], values: NDArray[np.float64]) -> NDArray[np.float32]:
    """For each row, the median of its market's known values, and how many there are."""
    known = ~np.isnan(values)
    ordered = np.append(values[known][np.lexsort((values[known], markets[known]))], nan)
    sizes = np.bincount(markets[known], minlength=markets.max(initial=0) + 1)
    starts = sizes.cumsum() - sizes
    medians = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
    return np.stack([medians, sizes], 1).astype(np.float32)[markets]
