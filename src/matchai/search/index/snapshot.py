"""Opens one built index. `build.py` writes what this reads."""

from collections.abc import Iterator
from functools import lru_cache, partial
from heapq import nlargest
from math import cos
from operator import itemgetter
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
from msgspec import Raw, Struct

from matchai.listings.model import LANGUAGES, Language, Listing
from matchai.listings.views import Row
from matchai.search.index.activity import Activity
from matchai.search.index.bits import width_for
from matchai.search.index.brokers import Brokers
from matchai.search.index.files import Blobs, Keys, open_array
from matchai.search.index.points import EARTH_RADIUS_KM, Points, vector
from matchai.search.index.postings import weighted_sets
from matchai.search.index.ranges import Range
from matchai.search.index.sets import Sets
from matchai.search.places import Place
from matchai.search.places.place import Point
from matchai.search.query import RangeName

RANGES: tuple[RangeName, ...] = get_args(RangeName)

MANIFEST = "manifest.msgpack"
# Results are encoded in advance, before the origin of their links is known. Published text has no control
# characters, so this one can stand for it.
ORIGIN = b"\0"
_LARGEST_CITIES = 64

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


class Results(Struct, gc=False):
    """Some rows as a tool returns them: `views.Row` and `views.Card` in JSON, and the lines of text."""

    rows: Raw
    cards: Raw
    text: str

    def decoded_rows(self) -> list[Row]:
        return msgspec.json.decode(self.rows, type=list[Row])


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
        self.brokers, self.activity = Brokers(folder), Activity(folder)
        # One value per row.
        self.numbers = open_array(folder / "numbers")
        self.updated = open_array(folder / "updated")
        self.cities = open_array(folder / "cities")
        self.districts = open_array(folder / "districts")
        self.markets = open_array(folder / "markets")
        self.slugs = Blobs(folder / "slugs")
        self._listings = Blobs(folder / "listings")
        self._results = {language: Blobs(folder / f"results-{language}", parts=3) for language in LANGUAGES}
        towns = [(place, size) for place, size in self.manifest.places if place.kind == "city"]
        self.largest_cities = nlargest(_LARGEST_CITIES, towns, key=itemgetter(1))
        self._towns = [place for place, _ in towns if place.point]
        self._town_vectors = np.reshape(
            [vector(place.point) for place in self._towns if place.point], (-1, 3)
        )
        self.weighted_sets = lru_cache(4096)(partial(weighted_sets, self.sets, row_count=self.size))

    def towns_around(self, point: Point, kilometres: float) -> Iterator[Place]:
        """The towns that have listings, the nearest first."""
        closeness = self._town_vectors @ vector(point)
        near = np.flatnonzero(closeness >= cos(kilometres / EARTH_RADIUS_KM))
        return map(self._towns.__getitem__, near[(-closeness[near]).argsort(kind="stable")].tolist())

    def listing(self, row: int) -> Listing:
        return _decode_listing(self._listings.view(row))

    def results(self, rows: list[int], language: Language, origin: str) -> Results:
        blobs, link = self._results[language], origin.encode()
        data, listings, cards, lines = blobs.data, [], [], []
        for start, card, line, end in blobs.bounds(rows):
            listings.append(data[start:card])
            cards.append(data[card:line])
            lines.append(data[line:end])
        return Results(
            Raw(b"[%b]" % b",".join(listings).replace(ORIGIN, link)),
            Raw(b"[%b]" % b",".join(cards).replace(ORIGIN, link)),
            b"\n".join(lines).replace(ORIGIN, link).decode(),
        )


def read_manifest(folder: Path) -> Manifest:
    return msgspec.msgpack.decode((folder / MANIFEST).read_bytes(), type=Manifest)
