"""Everything public about one listing or one broker, as the tools and the pages both show it."""

import time
from datetime import date, datetime
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import asdict

from matchai.listings import wording
from matchai.listings.model import (
    Feature,
    Language,
    Listing,
    OpenHouse,
    PriceChange,
    Professional,
    Shape,
    in_language,
)
from matchai.listings.views import Card, Row, absolute, ends_at, plain_number, row_of
from matchai.listings.wording import FEATURE_LABELS, Pair, say
from matchai.search.comparison import local_median
from matchai.search.index import bits
from matchai.search.inventory import Inventory

Number = int | float


class Broker(Shape, kw_only=True):
    """Only the name, title and agency, unless the broker has published a profile."""

    id: str | None = None
    name: str
    title: str | None = None
    agency: str | None = None
    url: str | None = None
    website: str | None = None
    phone: str | None = None
    email: str | None = None


class Profile(Broker, kw_only=True):
    licence: str | None = None
    languages: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    bio: str | None = None
    fictional: bool | None = None
    listing_count: int
    listings: Annotated[
        list[Row], Meta(description="The latest. search_listings with `professional` gives all.")
    ]


class ListingDetail(Row, kw_only=True):
    mls_number: str | None = None
    description: str | None = None
    address: str | None = None
    postal_code: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    den: bool | None = None
    powder_rooms: int | None = None
    lot_area_sqft: int | None = None
    year_built: int | None = None
    units: int | None = None
    features: tuple[Feature, ...] = ()
    absent_features: tuple[Feature, ...] = ()
    taxes_extra: bool | None = None
    monthly_fees: Number | None = None
    yearly_taxes: Number | None = None
    monthly_charges: Annotated[Number | None, Meta(description="The known fees and taxes, per month.")] = None
    yearly_revenue: Number | None = None
    revenue_multiple: Annotated[Number | None, Meta(description="Price over gross yearly revenue.")] = None
    price_per_sqft: Number | None = None
    local_median_price_per_sqft: Annotated[
        Number | None, Meta(description="Of this site's listings of the same type in the same city.")
    ] = None
    price_history: tuple[PriceChange, ...] = ()
    available_date: date | None = None
    open_houses: tuple[OpenHouse, ...] = ()
    listed_at: datetime | None = None
    source_url: str | None = None
    professionals: list[Broker] = []  # noqa: RUF012 (msgspec copies it)
    similar: list[Row] = []  # noqa: RUF012


def rows_and_cards(
    inventory: Inventory, rows: list[int], language: Language, origin: str
) -> tuple[list[Row], list[Card]]:
    results = inventory.index.results(rows, language, origin)
    return results.decoded_rows(), msgspec.json.decode(results.cards, type=list[Card])


def broker_of(professional: Professional, language: Language, origin: str) -> Broker:
    has_profile = bool(professional.published)
    return Broker(
        id=professional.public_id if has_profile else None,
        name=professional.name,
        title=in_language(professional.title, language),
        agency=professional.agency,
        url=f"{origin}/brokers/{professional.slug}" if has_profile else None,
        website=professional.domain and f"https://{professional.domain}",
        phone=professional.phone,
        email=professional.email,
    )


def profile_of(
    inventory: Inventory, professional: Professional, language: Language, origin: str, listings: list[Row]
) -> Profile:
    return Profile(
        **asdict(broker_of(professional, language, origin)),
        licence=professional.licence,
        languages=professional.languages,
        places=professional.places,
        bio=in_language(professional.bio, language),
        fictional=professional.fictional or None,
        listing_count=bits.count(inventory.listed_by(professional)),
        listings=listings,
    )


def detail_of(
    inventory: Inventory, row: int, listing: Listing, language: Language, origin: str
) -> ListingDetail:
    """`listing` is `inventory.index.listing(row)`. The caller adds `similar`."""
    brokers, price = inventory.brokers_of(listing), listing.comparable_price
    charges = (listing.monthly_fees or 0) + (listing.yearly_taxes or 0) / 12
    median = local_median(inventory, row)
    detail = ListingDetail(
        **asdict(row_of(listing, brokers[0] if brokers else None, language, origin)),
        mls_number=listing.mls_number,
        description=in_language(listing.description, language),
        address=listing.address,
        postal_code=listing.postal_code,
        den=listing.den or None,
        powder_rooms=listing.powder_rooms,
        lot_area_sqft=round(listing.lot_area_sqft) if listing.lot_area_sqft else None,
        year_built=listing.year_built,
        units=listing.units,
        features=listing.features,
        absent_features=listing.absent_features,
        taxes_extra=listing.taxes_extra or None,
        monthly_fees=listing.monthly_fees,
        yearly_taxes=listing.yearly_taxes,
        monthly_charges=round(charges) or None,
        yearly_revenue=listing.yearly_revenue,
        price_history=listing.price_history,
        available_date=listing.available_date,
        open_houses=tuple(visit for visit in listing.open_houses if ends_at(visit) >= time.time()),
        listed_at=listing.listed_at,
        source_url=listing.source_url,
        professionals=[broker_of(broker, language, origin) for broker in brokers],
    )
    if not listing.hide_address:
        detail.latitude, detail.longitude = listing.latitude, listing.longitude
    if price and listing.area_sqft:
        detail.price_per_sqft = plain_number(price / listing.area_sqft)
        detail.local_median_price_per_sqft = median and plain_number(median)
    if price and listing.yearly_revenue and listing.transaction != "rent":
        detail.revenue_multiple = plain_number(price / listing.yearly_revenue)
    return detail


def photos_of(listing: Listing, origin: str) -> list[str]:
    return [absolute(origin, photo) for photo in listing.photos]


def facts_of(detail: ListingDetail, language: Language) -> list[tuple[str, str]]:
    """The known facts beyond price, rooms and place, each as a label and a value."""

    def money(value: float | None) -> str | None:
        return wording.money(value if value < 100 else round(value), language) if value else None

    def labels(features: tuple[Feature, ...]) -> str:
        return ", ".join(say(FEATURE_LABELS[feature], language) for feature in features)

    is_rent = detail.transaction == "rent"
    per_area = (
        ("Loyer mensuel au pi²", "Monthly rent per sq ft") if is_rent else ("Prix au pi²", "Price per sq ft")
    )
    facts: list[tuple[Pair, object]] = [
        (("Année de construction", "Year built"), detail.year_built),
        (("Salles d’eau", "Powder rooms"), detail.powder_rooms),
        (("Terrain", "Lot"), detail.lot_area_sqft and wording.area(detail.lot_area_sqft, language)),
        (("Logements", "Units"), detail.units),
        (("Caractéristiques", "Features"), labels(detail.features)),
        (("Non offert", "Not offered"), labels(detail.absent_features)),
        (per_area, money(detail.price_per_sqft)),
        (("Médiane locale au pi²", "Local median per sq ft"), money(detail.local_median_price_per_sqft)),
        (("Frais mensuels", "Monthly fees"), money(detail.monthly_fees)),
        (("Taxes annuelles", "Yearly taxes"), money(detail.yearly_taxes)),
        (("Charges mensuelles connues", "Known monthly charges"), money(detail.monthly_charges)),
        (("Revenus annuels", "Yearly revenue"), money(detail.yearly_revenue)),
        (
            ("Multiple des revenus", "Revenue multiple"),
            detail.revenue_multiple and wording.number(detail.revenue_multiple, language),
        ),
        (("Disponible le", "Available"), detail.available_date),
        (("Nº MLS ou Centris", "MLS or Centris no."), detail.mls_number),
    ]
    return [(say(label, language), str(value)) for label, value in facts if value]
