"""Ids for listings that have none. Twins are listings that only a price or a text tells apart."""

import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b

from msgspec.json import encode

from matchai.listings.model import Listing, versions
from matchai.listings.text import name_key

_PRICE = re.compile(r"\$ ?\d[\d., ]{0,12}|\d[\d., ]{0,12}[km]? ?\$", re.IGNORECASE)


def digest(*parts: object) -> str:
    return blake2b(encode(parts), digest_size=6).hexdigest()


def descriptive_id(listing: Listing, city_as_written: str | None) -> str:
    """From what stays the same while a property is on the market, so never from its price.

    Nor from the city that was worked out for it, which may change when a release knows more places.
    """
    named = listing.address or _PRICE.sub("", " ".join(versions(listing.title)))
    sizes = (listing.bedrooms, listing.bathrooms, listing.area_sqft, listing.lot_area_sqft)
    return digest(
        name_key(f"{named} {city_as_written or ''}"),
        listing.transaction,
        listing.property_type,
        [size and round(size) for size in sizes],
    )


def pair_twins(first: str, waiting: dict[int, Listing], stored: list[Listing]) -> Iterator[tuple[int, str]]:
    """An id for each waiting twin. The first of a family has the plain id, and the next ends in `~2`."""
    free = {str(listing.id): listing for listing in sorted(stored, key=_published_first)}
    for likeness in (_wording_and_price, _wording, _price, _nothing) if stored else ():
        alike = defaultdict(list)
        for id, listing in reversed(free.items()):
            alike[likeness(listing)].append(id)
        for place, listing in list(waiting.items()):
            if ids := alike[likeness(listing)]:
                id = ids.pop()
                del waiting[place], free[id]
                yield place, id
    for number, place in enumerate(waiting, len(stored) + 1):
        yield place, f"{first}~{number}" if number > 1 else first


def _published_first(listing: Listing) -> tuple[bool, int, str]:
    return listing.status != "published", len(str(listing.id)), str(listing.id)


def _wording(listing: Listing) -> bytes:
    return encode((listing.title, listing.description, listing.source_url, listing.photos))


def _price(listing: Listing) -> object:
    return listing.price


def _wording_and_price(listing: Listing) -> object:
    return _wording(listing), listing.price


def _nothing(_listing: Listing) -> object:
    return None
