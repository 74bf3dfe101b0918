"""Opens one built index. `build.py` writes what this reads."""

from functools import lru_cache, partial
from heapq import nlargest
from operator import itemgetter
from pathlib import Path
from typing import get_args

import msgspec
from msgspec import Struct

from matchai.listings.model import FEATURES, LANGUAGES, Language, Listing
from matchai.search.index.activity import Activity
from matchai.search.index.bits import length_for
from matchai.search.index.brokers import Brokers
from matchai.search.index.files import Blobs, Keys, open_array
from matchai.search.index.points import Points
from matchai.search.index.postings import weighted_sets
from matchai.search.index.ranges import Range
from matchai.search.index.results import Results, StoredResults
from matchai.search.index.sets import Sets
from matchai.search.index.towns import Towns
from matchai.search.places import Place
from matchai.search.query import RangeName

RANGES: tuple[RangeName, ...] = get_args(RangeName)

MANIFEST = "manifest.msgpack"
_LARGEST_CITIES = 64
_LACKING = {"place": "unplaced", "type": "type:None", "transaction": "transaction:None"}

_decode_listing = msgspec.msgpack.Decoder(Listing).decode


class Manifest(Struct):
    revision: int
    size: int
    built_at: float
    # Each place that has listings, with how many.
    places: list[tuple[Place, int]]
    # What the numbers in `cities` and `districts` stand for. 0 is none.
    place_keys: list[str]
    photo_origins: list[str]
    checksums: dict[str, int]


class Snapshot:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self.manifest = read_manifest(folder)
        self.size = self.manifest.size
        self.length = length_for(self.size)
        self.sets = Sets(folder / "sets", self.length)
        # The rows that do not say, for each fact that some lack.
        self.lacking = {fact: self.sets[name] for fact, name in _LACKING.items() if self.sets.size(name)}
        self.lacking |= {feature: ~self.sets[f"tells:{feature}"] for feature in FEATURES}
        self.keys = Keys(folder / "keys")
        self.ranges = {name: Range(folder / name) for name in RANGES}
        self.points = Points(folder / "points", self.length)
        self.brokers, self.activity = Brokers(folder), Activity(folder)
        # One value per row.
        self.numbers = open_array(folder / "numbers")
        self.updated = open_array(folder / "updated")
        self.cities = open_array(folder / "cities")
        self.districts = open_array(folder / "districts")
        self.markets = open_array(folder / "markets")
        self.slugs = Blobs(folder / "slugs")
        self._listings = Blobs(folder / "listings")
        self._results = {language: StoredResults(folder, language) for language in LANGUAGES}
        towns = [(place, size) for place, size in self.manifest.places if place.kind == "city"]
        self.largest_cities = nlargest(_LARGEST_CITIES, towns, key=itemgetter(1))
        self.towns_around = lru_cache(1024)(Towns([place for place, _ in towns]).around)
        self.weighted_sets = lru_cache(4096)(partial(weighted_sets, self.sets, row_count=self.size))

    def listing(self, row: int) -> Listing:
        return _decode_listing(self._listings.view(row))

    def results(self, rows: list[int], language: Language, origin: str) -> Results:
        return self._results[language].of(rows, origin)


def read_manifest(folder: Path) -> Manifest:
    return msgspec.msgpack.decode((folder / MANIFEST).read_bytes(), type=Manifest)
