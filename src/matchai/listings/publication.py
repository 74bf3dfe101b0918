"""What of a record is public. Everything shown, searched or counted has passed through here."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from msgspec.structs import replace

from matchai.listings.model import Attribution, Bilingual, Listing, Professional, Text
from matchai.listings.streets import MASK, Street, read_street, without_address
from matchai.listings.text import fold

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_GAP = r"[\s.\-–‑/]{0,3}"
_DIGITS_IN_A_ROW = re.compile(r"[0-9][0-9][0-9][\s.)\-–‑/]{0,4}[0-9][0-9]")
_PHONE = re.compile(
    rf"(?<!\d)(?:(?:\+?1{_GAP})?\(?[2-9]\d\d\)?{_GAP}\d\d\d{_GAP}\d\d[ .-]?\d\d"
    # A local number, which a range of prices or areas ("900-1200 pi²") must not be taken for.
    r"|(?<![$\d-])[2-9]\d\d(?<!00)(?<!50)[-.]\d{4}(?! ?(?:\$|pi|pc|sq|sf|ft))"
    r"|\+\d(?:[ .-]?\d){8,13})(?!\d)"
)
_EMAIL = re.compile(
    r"[\w.+-]{1,64} ?(?:@|[(\[](?:at|arobase)[)\]]) ?[\w-]{1,63}(?:\.[\w-]{1,63})*\.[^\W\d]{2,}", re.I
)
_WEB_ADDRESS = re.compile(r"https?://[A-Za-z0-9.-]+(?::\d{1,5})?(?=[/?]|\Z)")
_UNSAFE_IN_URL = re.compile(r"[\x00-\x20\x7f\"<>\\`]")
# About a kilometre: enough to search by area, too coarse to find the door.
_HIDDEN_POINT_DIGITS = 2


def public_listing(listing: Listing) -> Listing | None:
    """The listing as anyone may see it, or None when it is not published."""
    if listing.status != "published":
        return None
    shown = replace(
        listing,
        title=_each(listing.title, _without_contacts),
        description=_each(listing.description, _without_contacts),
        address=listing.address and _without_contacts(listing.address),
        city=_plain(listing.city),
        neighbourhood=_plain(listing.neighbourhood),
        region=_plain(listing.region),
        province=_plain(listing.province),
        photos=tuple(filter(None, map(_photo, listing.photos))),
        source_url=_link(listing.source_url),
        source_status=None,
    )
    if credit := listing.attribution:
        shown.attribution = Attribution(
            text=_each(credit.text, _without_contacts) or "", url=_link(credit.url)
        )
    if listing.hide_address:
        _hide_address(shown, read_street(listing.address or ""))
    return shown


def public_professional(professional: Professional) -> Professional:
    """The broker as anyone may see them. With nothing published, only what a listing must name."""
    named = Professional(
        name=_without_contacts(professional.name),
        title=_each(professional.title, _without_contacts),
        agency=professional.agency and _without_contacts(professional.agency),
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
        licence=_plain(professional.licence),
        languages=professional.languages,
        places=professional.places,
        bio=_each(professional.bio, _without_contacts),
        photo=professional.photo and _photo(professional.photo),
        domain=(professional.domain or "").lower() or None if "site" in professional.published else None,
        phone=_plain(professional.phone) if has_card else None,
        email=_plain(professional.email) if has_card else None,
    )


def origin_of(url: str) -> str | None:
    found = _WEB_ADDRESS.match(url)
    return found[0].lower() if found else None


def _hide_address(listing: Listing, street: Street) -> None:
    def scrub(text: str) -> str:
        return without_address(text, street)

    def names_street(url: str) -> bool:
        path = fold(unquote(_WEB_ADDRESS.sub("", url)))
        return any(name in path for name in street.names if len(name) > 3)

    listing.address = None
    listing.title = _each(listing.title, scrub)
    listing.description = _each(listing.description, scrub)
    listing.postal_code = listing.postal_code and listing.postal_code.strip()[:3]
    listing.latitude = listing.latitude and round(listing.latitude, _HIDDEN_POINT_DIGITS)
    listing.longitude = listing.longitude and round(listing.longitude, _HIDDEN_POINT_DIGITS)
    listing.photos = tuple(photo for photo in listing.photos if not names_street(photo))
    # A portal's link spells out the address.
    listing.source_url = None
    if listing.attribution and listing.attribution.url:
        listing.attribution.url = origin_of(listing.attribution.url)


def _each(text: Text | None, change: Callable[[str], str]) -> Text | None:
    if isinstance(text, Bilingual):
        return Bilingual(fr=text.fr and change(text.fr), en=text.en and change(text.en))
    return text and change(text)


def _plain(text: str | None) -> str | None:
    return text if not text or text.isprintable() else _CONTROL.sub("", text)


def _without_contacts(text: str) -> str:
    text = _plain(text) or ""
    if "@" in text or "at)" in text or "at]" in text or "arobase" in text:
        text = _EMAIL.sub(MASK, text)
    return _PHONE.sub(MASK, text) if _DIGITS_IN_A_ROW.search(text) or "+" in text else text


def _link(url: str | None) -> str | None:
    """Only web addresses become links: never `javascript:` or `data:`."""
    if not url or not _WEB_ADDRESS.match(url):
        return None
    return _UNSAFE_IN_URL.sub(lambda character: f"%{ord(character[0]):02X}", url)


def _photo(url: str) -> str | None:
    return url if url.startswith("/demo/") and not _UNSAFE_IN_URL.search(url) else _link(url)
