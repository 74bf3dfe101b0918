"""Opens one built index. `build.py` writes what this reads."""

from functools import lru_cache, partial
from pathlib import Path
from typing import get_args

import msgspec
from msgspec import Raw, Struct

from matchai.listings.model import LANGUAGES, Language, Listing
from matchai.search.index.bits import width_for
from matchai.search.index.files import Blobs, Keys, open_array
from matchai.search.index.points import Points
from matchai.search.index.postings import weighted_sets
from matchai.search.index.ranges import Range
from matchai.search.index.sets import Sets
from matchai.search.places import Place
from matchai.search.query import RangeName

RANGES: tuple[RangeName, ...] = get_args(RangeName)

MANIFEST = "manifest.msgpack"
# Results are encoded in advance, before the origin of their links is known. Published text has no control
# characters, so these two can stand for the origin and part the pieces.
ORIGIN, SEPARATOR = b"\0", b"\1"

_decode_listing = msgspec.msgpack.Decoder(Listing).decode


class Manifest(Struct):
    revision: int
    size: int
    built_at: float
    # Each place that has listings, with how many.
    places: list[tuple[Place, int]]
    # The places that the `cities` and `districts` arrays point to. The first is blank.
    place_keys: list[str]
    # The numbers, from 1, under which `brokers` gives each row's first two brokers.
    broker_numbers: dict[str, int]
    photo_origins: list[str]
    checksums: dict[str, int]


class Results(Struct, gc=False):
    """Some rows as a tool returns them: `views.Row` and `views.Card` in JSON, and the lines of text."""

    rows: Raw
    cards: Raw
    text: str


class Snapshot:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self.manifest = read_manifest(folder)
        self.size = self.manifest.size
        self.width = width_for(self.size)
        self.sets = Sets(folder / "sets", self.width)
        self.keys = Keys(folder / "keys")
        self.ranges = {name: Range(folder / name) for name in RANGES}
        self.points = Points(folder / "points", self.width)
        # One value per row.
        self.numbers = open_array(folder / "numbers")
        self.updated = open_array(folder / "updated")
        self.cities = open_array(folder / "cities")
        self.districts = open_array(folder / "districts")
        self.brokers = [open_array(folder / f"{rank}_brokers") for rank in ("first", "second")]
        self.markets = open_array(folder / "markets")
        self._slugs = Blobs(folder / "slugs")
        self._listings = Blobs(folder / "listings")
        self._results = {language: Blobs(folder / f"results-{language}") for language in LANGUAGES}
        self.weighted_sets = lru_cache(4096)(partial(weighted_sets, self.sets, row_count=self.size))

    def listing(self, row: int) -> Listing:
        return _decode_listing(self._listings.view(row))

    def slugs(self, rows: list[int]) -> list[str]:
        return [slug.decode() for slug in self._slugs.pick(rows)]

    def results(self, rows: list[int], language: Language, origin: str) -> Results:
        joined = SEPARATOR.join(self._results[language].pick(rows))
        pieces = joined.replace(ORIGIN, origin.encode()).split(SEPARATOR)
        return Results(
            Raw(b"[%b]" % b",".join(pieces[0::3])),
            Raw(b"[%b]" % b",".join(pieces[1::3])),
            b"\n".join(pieces[2::3]).decode(),
        )


def read_manifest(folder: Path) -> Manifest:
    return msgspec.msgpack.decode((folder / MANIFEST).read_bytes(), type=Manifest)
