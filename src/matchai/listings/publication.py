"""What of a record is public. Everything shown, searched or counted has passed through here."""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import unquote

from msgspec.structs import replace

from matchai.listings.contacts import without_contacts
from matchai.listings.model import Attribution, Bilingual, Listing, Professional, Text, versions
from matchai.listings.streets import MASK, Street, is_named_in, read_street, without_address
from matchai.listings.text import words

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200c\u202a-\u202e\u2060-\u2069\ufeff]")
_WEB_ADDRESS = re.compile(r"https?://[A-Za-z0-9.-]+(?::\d{1,5})?(?=[/?]|\Z)")
_UNSAFE_IN_URL = re.compile(r"[\x00-\x20\x7f\"<>\\`]")
# About a kilometre: enough to search by area, too coarse to find the door.
_HIDDEN_POINT_DIGITS = 2


def public_listing(listing: Listing) -> Listing | None:
    """The listing as anyone may see it, or None when it is not published."""
    if listing.status != "published":
        return None
    title = _each(listing.title, _clean)
    number = listing.mls_number
    # Files write 0, 0 for "unknown".
    has_point = listing.latitude and listing.longitude
    shown = replace(
        listing,
        title=title,
        description=_each(listing.description, _clean),
        mls_number=number if not number or number.isalnum() else _clean(number),
        address=listing.address and _clean(listing.address),
        city=listing.city and _clean_name(listing.city),
        neighbourhood=listing.neighbourhood and _clean_name(listing.neighbourhood),
        region=listing.region and _clean_name(listing.region),
        province=listing.province and _clean_name(listing.province),
        postal_code=listing.postal_code and _clean(listing.postal_code),
        latitude=listing.latitude if has_point else None,
        longitude=listing.longitude if has_point else None,
        photos=tuple(filter(None, map(_photo, listing.photos))),
        source_url=listing.source_url and _source_link(listing.source_url, title),
        source_status=None,
    )
    if credit := listing.attribution:
        shown.attribution = Attribution(text=_each(credit.text, _clean) or "", url=_link(credit.url))
    if listing.hide_address:
        _hide_address(shown, read_street(listing.address or ""))
    return shown


def public_professional(professional: Professional) -> Professional:
    """The broker as anyone may see them. With nothing published, only what a listing must name."""
    named = Professional(
        name=_clean(professional.name),
        title=_each(professional.title, _clean),
        agency=professional.agency and _clean(professional.agency),
        public_id=professional.public_id,
        fictional=professional.fictional,
    )
    if not professional.published:
        return named
    has_card = "card" in professional.published
    return replace(
        named,
        published=professional.published,
        slug=professional.slug,
        licence=professional.licence and _clean(professional.licence),
        languages=tuple(map(_clean, professional.languages)),
        places=tuple(map(_clean, professional.places)),
        bio=_each(professional.bio, _clean),
        photo=professional.photo and _photo(professional.photo),
        domain=(professional.domain or "").lower() or None if "site" in professional.published else None,
        phone=_plain(professional.phone) if has_card else None,
        email=_plain(professional.email) if has_card else None,
    )


def origin_of(url: str) -> str | None:
    found = _WEB_ADDRESS.match(url)
    return found[0].lower() if found else None


def _hide_address(listing: Listing, street: Street) -> None:
    town = {word for name in (listing.city, listing.neighbourhood) for word in words(name or "")}

    def scrub(text: str) -> str:
        return without_address(text, street, town)

    listing.address = None
    listing.title = _each(listing.title, scrub)
    listing.description = _each(listing.description, scrub)
    listing.city = listing.city and scrub(listing.city)
    listing.neighbourhood = listing.neighbourhood and scrub(listing.neighbourhood)
    listing.postal_code = listing.postal_code and listing.postal_code.strip()[:3]
    listing.latitude = listing.latitude and round(listing.latitude, _HIDDEN_POINT_DIGITS)
    listing.longitude = listing.longitude and round(listing.longitude, _HIDDEN_POINT_DIGITS)
    listing.photos = tuple(photo for photo in listing.photos if not is_named_in(unquote(photo), street))
    # A portal's link spells out the address.
    listing.source_url = None
    if credit := listing.attribution:
        credit.text, credit.url = _each(credit.text, scrub) or "", credit.url and origin_of(credit.url)


def _each(text: Text | None, change: Callable[[str], str]) -> Text | None:
    if isinstance(text, Bilingual):
        return Bilingual(fr=text.fr and change(text.fr), en=text.en and change(text.en))
    return text and change(text)


def _clean(text: str) -> str:
    return without_contacts(text if text.isprintable() else _CONTROL.sub("", text))


# The same few place names come back in every listing.
_clean_name = lru_cache(8192)(_clean)


def _plain(text: str | None) -> str | None:
    return text and _CONTROL.sub("", text)


def _source_link(url: str | None, title: Text | None) -> str | None:
    """Portals spell the title out in a link, with any phone number or e-mail that it held."""
    slug = unquote(url or "").rstrip("/").rpartition("/")[0]
    has_contact = without_contacts(slug) != slug or any(MASK in version for version in versions(title))
    return None if has_contact else _link(url)


def _link(url: str | None) -> str | None:
    """Only web addresses become links: never `javascript:` or `data:`."""
    if not url or not _WEB_ADDRESS.match(url):
        return None
    return _UNSAFE_IN_URL.sub(lambda character: f"%{ord(character[0]):02X}", url)


def _photo(url: str) -> str | None:
    return url if url.startswith("/demo/") and not _UNSAFE_IN_URL.search(url) else _link(url)
