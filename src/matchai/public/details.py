"""Everything public about one listing, as the tools and the pages both show it."""

import time
from datetime import date, datetime
from typing import Annotated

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
    in_language,
)
from matchai.listings.views import Row, absolute, ends_at, plain_number, row_of
from matchai.listings.wording import FEATURE_LABELS, Pair, say
from matchai.public.profiles import Broker, broker_of

Number = int | float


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


def detail_of(
    listing: Listing, brokers: list[Professional], median: float | None, language: Language, origin: str
) -> ListingDetail:
    """`median` is the local price per square foot. The caller adds `similar`."""
    price = listing.comparable_price
    charges = (listing.monthly_fees or 0) + (listing.yearly_taxes or 0) / 12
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


def feature_names(features: tuple[Feature, ...], language: Language) -> list[str]:
    return [say(FEATURE_LABELS[feature], language) for feature in features]


def facts_of(detail: ListingDetail, language: Language) -> list[tuple[str, str]]:
    """The known facts beyond price, rooms, place and features, each as a label and a value."""

    def money(value: float | None) -> str | None:
        return wording.money(value if value < 100 else round(value), language) if value else None

    is_rent = detail.transaction == "rent"
    per_area = (
        ("Loyer mensuel au pi²", "Monthly rent per sq ft") if is_rent else ("Prix au pi²", "Price per sq ft")
    )
    facts: list[tuple[Pair, object]] = [
        (("Année de construction", "Year built"), detail.year_built),
        (("Salles d’eau", "Powder rooms"), detail.powder_rooms),
        (("Terrain", "Lot"), detail.lot_area_sqft and wording.area(detail.lot_area_sqft, language)),
        (("Logements", "Units"), detail.units),
        (("Non offert", "Not offered"), ", ".join(feature_names(detail.absent_features, language))),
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
