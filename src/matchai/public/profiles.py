"""Everything public about one broker, as the tools and the pages both show it."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from matchai.listings.model import Language, Professional, Shape, in_language
from matchai.listings.views import Row, absolute
from matchai.listings.wording import inert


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
    professional: Professional, listings: list[Row], listing_count: int, language: Language, origin: str
) -> Profile:
    return Profile(
        **asdict(broker_of(professional, language, origin)),
        licence=professional.licence,
        languages=professional.languages,
        places=professional.places,
        bio=in_language(professional.bio, language),
        fictional=professional.fictional or None,
        listing_count=listing_count,
        listings=listings,
    )


def portrait_of(professional: Professional, origin: str) -> str | None:
    return professional.photo and absolute(origin, professional.photo)


def broker_line(broker: Broker) -> str:
    byline = ", ".join(filter(None, (broker.name, broker.title, broker.agency)))
    parts = (byline, broker.phone, broker.email, broker.id and f"id {broker.id}", broker.url, broker.website)
    return inert(" · ".join(filter(None, parts)))
