"""The index's values that each row has one of: its numbers, its point, its city and its brokers."""

from array import array
from collections import defaultdict
from math import nan
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from matchai.listings.model import Listing
from matchai.listings.views import ends_at
from matchai.search.index.bits import length_for
from matchai.search.index.files import save_array
from matchai.search.index.points import save_points
from matchai.search.index.ranges import save_range
from matchai.search.index.snapshot import RANGES
from matchai.search.places import Location
from matchai.search.places.place import DISTRICTS


class Numbering(dict[object, int]):
    """Gives each new key the next number. None has 0."""

    def __missing__(self, key: object) -> int:
        return self.setdefault(key, len(self) + 1) if key else 0


class ColumnWriter:
    def __init__(self, broker_ids: list[str | None]) -> None:
        self._columns: dict[str, array[float]] = defaultdict(lambda: array("d"))
        self._markets = Numbering()
        self.place_numbers = Numbering()
        self._broker_numbers = {id: number for number, id in enumerate(broker_ids)} | {None: -1}

    def add(self, number: int, listing: Listing, location: Location) -> None:
        half_bath = 0.5 if listing.powder_rooms and listing.bathrooms and listing.bathrooms % 1 == 0 else 0
        is_exact = listing.latitude is not None
        city = district = None
        # The outermost of each, so that counts by place do not overlap.
        for place in location.places:
            if place.kind == "city":
                city = place.key
            elif place.kind in DISTRICTS:
                district = place.key
        first_broker, second_broker, *_ = *listing.professionals, None, None
        values = {
            "price": listing.comparable_price,
            "bedrooms": listing.bedrooms,
            "bathrooms": listing.bathrooms and listing.bathrooms + half_bath,
            "area": listing.area_sqft and max(1, round(listing.area_sqft)),
            "year": listing.year_built,
            "open_house": max(map(ends_at, listing.open_houses)) if listing.open_houses else None,
            "latitude": listing.latitude if is_exact else location.latitude,
            "longitude": listing.longitude if is_exact else location.longitude,
            "spread": 0 if is_exact else location.spread_km,
            "numbers": number,
            "updated": listing.updated_at.timestamp() if listing.updated_at else None,
            "cities": self.place_numbers[city],
            "districts": self.place_numbers[district],
            "first_brokers": self._broker_numbers[first_broker],
            "second_brokers": self._broker_numbers[second_broker],
            "market": self._markets[city, listing.property_type, listing.transaction],
        }
        columns = self._columns
        for name, value in values.items():
            columns[name].append(nan if value is None else value)

    def save(self, folder: Path) -> None:
        def column(name: str) -> NDArray[np.float64]:
            return np.asarray(self._columns[name])

        for name in RANGES:
            save_range(folder / name, column(name), length_for(len(column(name))))
        save_points(folder / "points", column("latitude"), column("longitude"), column("spread"))
        for whole in ("numbers", "updated", "cities", "districts", "first_brokers", "second_brokers"):
            save_array(folder / whole, np.nan_to_num(column(whole)).astype(np.int64))
        medians = _medians_by_market(column("market").astype(np.int64), column("price") / column("area"))
        save_array(folder / "markets", medians)


def _medians_by_market(markets: NDArray[np.int64], values: NDArray[np.float64]) -> NDArray[np.float32]:
    """For each row, the median of its market's known values, and how many there are."""
    known = ~np.isnan(values)
    ordered = np.append(values[known][np.lexsort((values[known], markets[known]))], nan)
    sizes = np.bincount(markets[known], minlength=markets.max(initial=0) + 1)
    starts = sizes.cumsum() - sizes
    medians = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
    return np.stack([medians, sizes], 1).astype(np.float32)[markets]
