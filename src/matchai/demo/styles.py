"""The kinds of property in the demo: their sizes, likely features, and where each is common."""

import tomllib
from importlib.resources import files

import msgspec

from matchai.listings.model import Feature, PropertyType

RENTAL_FEATURES: dict[Feature, float] = {"furnished": 0.22, "heating_included": 0.35, "pets_allowed": 0.4}


class Style(msgspec.Struct, frozen=True, kw_only=True):
    property_type: PropertyType
    french: str
    feminine: bool = False
    english: str
    # The drawing of its outside.
    scene: str
    # Drawn evenly, so a repeated count is likelier.
    bedrooms: tuple[int, ...] = ()
    # The living area before bedrooms, and the lot, in square feet.
    base_area: int = 0
    lot_area: int = 0
    # The earliest year of construction.
    oldest: int = 0
    rent_odds: float = 0
    # Its price per square foot, as a share of the local level.
    price_level: float
    # The odds of each feature.
    features: dict[Feature, float]
    units: int | None = None


def load_styles() -> dict[str, list[Style]]:
    """For each kind of place, its styles, each repeated by how common it is there."""
    tables = tomllib.loads((files("matchai.demo") / "styles.toml").read_text(encoding="utf-8"))
    styles = msgspec.convert(tables["styles"], dict[str, Style])
    return {
        setting: [styles[name] for name, weight in mix.items() for _ in range(weight)]
        for setting, mix in tables["mixes"].items()
    }
