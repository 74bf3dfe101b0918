"""The real places where the fictional listings stand. Points and price levels are approximate."""

import csv
from importlib.resources import files

import msgspec


class Place(msgspec.Struct, frozen=True):
    province: str
    region: str
    city: str
    neighbourhood: str
    latitude: float
    longitude: float
    postal_prefix: str
    area_code: str
    # The kind of place: a key of `mixes` in styles.toml.
    setting: str
    price_per_sqft: int
    # Its share of the listings.
    weight: int

    @property
    def market(self) -> str:
        """The territory of a broker who works here."""
        return self.region or self.city


def load_places() -> list[Place]:
    lines = (files("matchai.demo") / "places.csv").read_text(encoding="utf-8").splitlines()
    return msgspec.convert(list(csv.DictReader(lines)), list[Place], strict=False)
