"""A listing as a search result: a row of data, a line of text and a card for the widget."""

from datetime import datetime, timedelta
from typing import Annotated

from msgspec import Meta

from matchai.listings import wording
from matchai.listings.model import (
    Language,
    Listing,
    OpenHouse,
    Professional,
    PropertyType,
    Shape,
    Transaction,
    in_language,
)

# Ten lines, with their URLs, notes and a cursor, must stay under 4,000 characters.
_LINE_LENGTH = 250
_TITLE_LENGTH = 140
OPEN_HOUSE_LENGTH = timedelta(hours=3)


class Row(Shape, kw_only=True):
    id: str
    title: str
    url: str
    price_text: str
    price: Annotated[
        int | float | None,
        Meta(description="The whole price or monthly rent in CAD. Absent for a rate per area."),
    ] = None
    transaction: Transaction | None = None
    property_type: PropertyType | None = None
    city: str | None = None
    neighbourhood: str | None = None
    province: str | None = None
    bedrooms: int | None = None
    bathrooms: int | float | None = None
    area_sqft: int | None = None
    broker: str | None = None
    broker_title: str | None = None
    agency: str | None = None
    attribution: Annotated[str | None, Meta(description="A credit to show with the listing.")] = None
    fictional: Annotated[bool | None, Meta(description="True for sample data.")] = None
    updated_at: datetime | None = None


class Card(Shape, kw_only=True):
    """What only the widget and the pages need of a row. Badges are dates, since a card is made in advance."""

    id: str
    kind: str
    sizes: list[str]
    photo: str | None = None
    listed_at: datetime | None = None
    # When the price last fell, and from what.
    reduced_at: datetime | None = None
    reduced_from: str | None = None
    open_houses: tuple[OpenHouse, ...] = ()
    attribution_url: str | None = None


def listing_url(origin: str, listing: Listing) -> str:
    return f"{origin}/listings/{listing.slug}"


def absolute(origin: str, url: str) -> str:
    return origin + url if url.startswith("/") else url


def plain_number(value: float) -> int | float:
    """549000 rather than 549000.0."""
    return int(value) if value % 1 == 0 else round(value, 2)


def ends_at(visit: OpenHouse) -> float:
    return (visit.end or visit.start + OPEN_HOUSE_LENGTH).timestamp()


def row_of(listing: Listing, broker: Professional | None, language: Language, origin: str) -> Row:
    price = listing.comparable_price
    return Row(
        id=listing.public_id or "",
        title=wording.clip(wording.title_text(listing, language), _TITLE_LENGTH),
        url=listing_url(origin, listing),
        price_text=wording.price_text(listing, language),
        price=price and plain_number(price),
        transaction=listing.transaction,
        property_type=listing.property_type,
        city=listing.city,
        neighbourhood=listing.neighbourhood,
        province=listing.province,
        bedrooms=listing.bedrooms,
        bathrooms=listing.bathrooms,
        area_sqft=round(listing.area_sqft) if listing.area_sqft else None,
        broker=broker.name if broker else None,
        broker_title=in_language(broker.title, language) if broker else None,
        agency=broker.agency if broker else None,
        attribution=in_language(listing.attribution.text, language) if listing.attribution else None,
        fictional=listing.fictional or None,
        updated_at=listing.updated_at,
    )


def card_of(listing: Listing, language: Language, origin: str) -> Card:
    card = Card(
        id=listing.public_id or "",
        kind=wording.kind_text(listing, language),
        sizes=wording.size_texts(listing, language),
        photo=absolute(origin, listing.photos[0]) if listing.photos else None,
        listed_at=listing.listed_at,
        open_houses=listing.open_houses,
        attribution_url=listing.attribution.url if listing.attribution else None,
    )
    history = listing.price_history
    if len(history) > 1 and history[-2].price > history[-1].price == listing.price:
        card.reduced_at, card.reduced_from = history[-1].at, wording.money(history[-2].price, language)
    return card


def line_of(listing: Listing, row: Row, card: Card, language: Language) -> str:
    byline = ", ".join(filter(None, (row.broker, row.broker_title, row.agency)))
    fictional = wording.say(("fictive", "fictional"), language) if row.fictional else None
    place = wording.clip(wording.place_text(listing), 60)
    facts = (
        row.price_text,
        card.kind,
        *card.sizes,
        place,
        wording.clip(byline, 110),
        row.attribution,
        fictional,
    )
    line = " · ".join(filter(None, facts))
    if listing.title:
        line = f"{wording.clip(row.title, max(24, _LINE_LENGTH - len(line)))} · {line}"
    return f"- {wording.inert(line)} · id {row.id} · {row.url}"
