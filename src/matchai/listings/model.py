"""The record format: a listing and a professional, as imported, stored and exported.

An unknown value is None and is left out of the record. `publication.py` decides what of a record is public.
"""

from datetime import date, datetime
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

Language = Literal["fr", "en"]
Status = Literal["published", "draft", "sold", "withdrawn"]
Transaction = Literal["sale", "rent"]
PropertyType = Literal[
    "house", "condo", "apartment", "townhouse", "plex", "cottage", "land", "farm", "commercial", "mobile_home"
]
Feature = Literal[
    "pool",
    "garage",
    "parking",
    "waterfront",
    "fireplace",
    "balcony",
    "basement",
    "elevator",
    "air_conditioning",
    "furnished",
    "pets_allowed",
    "yard",
    "view",
    "ev_charger",
    "accessible",
    "intergenerational",
    "heating_included",
    "new_construction",
]
# A price with no unit is the whole price of a sale, or the monthly rent.
PriceUnit = Literal["day", "week", "year", "sqft", "sqft_month", "sqft_year", "sqm", "sqm_month", "sqm_year"]
Publication = Literal["site", "page", "card"]

LANGUAGES: tuple[Language, ...] = get_args(Language)
TRANSACTIONS: tuple[Transaction, ...] = get_args(Transaction)
PROPERTY_TYPES: tuple[PropertyType, ...] = get_args(PropertyType)
FEATURES: tuple[Feature, ...] = get_args(Feature)

Amount = Annotated[int, Meta(gt=0, le=10**11)] | Annotated[float, Meta(gt=0, le=1e11)]
Count = Annotated[int, Meta(ge=0, le=10_000)]

_PERIODS_PER_MONTH = {None: 1.0, "day": 365 / 12, "week": 52 / 12, "year": 1 / 12}


class Shape(Struct, kw_only=True, rename="camel", omit_defaults=True, gc=False):
    """Anything that is written as JSON: camelCase names, and no key for what is unknown."""


class Bilingual(Shape, forbid_unknown_fields=True):
    fr: str | None = None
    en: str | None = None


Text = str | Bilingual


def in_language(text: Text | None, language: Language) -> str | None:
    """The text in that language, or else in the other."""
    if isinstance(text, Bilingual):
        return (text.fr or text.en) if language == "fr" else (text.en or text.fr)
    return text


def versions(text: Text | None) -> list[str]:
    """The text in each language that it has."""
    both = (text.fr, text.en) if isinstance(text, Bilingual) else (text,)
    return [version for version in both if version]


class OpenHouse(Shape):
    start: datetime
    end: datetime | None = None
    virtual: bool = False


class PriceChange(Shape):
    at: datetime
    price: Amount


class Attribution(Shape):
    """A credit that the source requires beside the listing, such as "Powered by REALTOR.ca"."""

    text: Text
    url: str | None = None


class Listing(Shape, kw_only=True, tag_field="kind", tag="listing"):
    id: str | None = None
    mls_number: str | None = None
    status: Status = "published"
    transaction: Transaction | None = None
    property_type: PropertyType | None = None
    title: Text | None = None
    description: Text | None = None

    price: Amount | None = None
    price_unit: PriceUnit | None = None
    currency: Literal["CAD", "USD"] = "CAD"
    taxes_extra: bool = False

    address: str | None = None
    city: str | None = None
    neighbourhood: str | None = None
    region: str | None = None
    province: str | None = None
    country: str | None = None
    postal_code: str | None = None
    latitude: Annotated[float, Meta(ge=-90, le=90)] | None = None
    longitude: Annotated[float, Meta(ge=-180, le=180)] | None = None
    hide_address: bool = False

    bedrooms: Count | None = None
    den: bool = False
    bathrooms: Count | Annotated[float, Meta(ge=0, le=10_000)] | None = None
    powder_rooms: Count | None = None
    area_sqft: Amount | None = None
    lot_area_sqft: Amount | None = None
    year_built: Annotated[int, Meta(ge=1500, le=2200)] | None = None
    units: Count | None = None
    features: tuple[Feature, ...] = ()
    # What the source says the listing lacks ("no pets"), which no description may contradict.
    absent_features: tuple[Feature, ...] = ()

    monthly_fees: Amount | None = None
    yearly_taxes: Amount | None = None
    yearly_revenue: Amount | None = None
    available_date: date | None = None
    open_houses: tuple[OpenHouse, ...] = ()

    photos: tuple[str, ...] = ()
    source_url: str | None = None
    attribution: Attribution | None = None
    professionals: tuple[str, ...] = ()
    fictional: bool = False
    listed_at: datetime | None = None
    updated_at: datetime | None = None

    # The store fills these in. An export carries them, so that importing it gives the same site.
    source: str | None = None
    public_id: str | None = None
    slug: str | None = None
    price_history: tuple[PriceChange, ...] = ()
    # What the source last said, while `status` is the operator's own choice.
    source_status: Status | None = None

    @property
    def comparable_price(self) -> float | None:
        """The whole price or the monthly rent, in Canadian dollars. A rate per area has none."""
        periods = _PERIODS_PER_MONTH.get(self.price_unit)
        if self.price is None or periods is None or self.currency != "CAD":
            return None
        return round(self.price * periods, 2)


class Professional(Shape, kw_only=True, tag_field="kind", tag="professional"):
    id: str | None = None
    name: str
    title: Text | None = None
    agency: str | None = None
    licence: str | None = None
    published: tuple[Publication, ...] = ()
    domain: str | None = None
    phone: str | None = None
    email: str | None = None
    languages: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    bio: Text | None = None
    photo: str | None = None
    fictional: bool = False

    source: str | None = None
    public_id: str | None = None
    slug: str | None = None
    # The fields that the operator set by command, which imports leave alone.
    pinned: tuple[str, ...] = ()


Record = Listing | Professional
