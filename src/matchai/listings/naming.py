"""Public ids and URL slugs. A record gets them once, when first stored, and keeps them."""

import re
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import unquote

from matchai.listings.model import Listing, Record
from matchai.listings.streets import is_named_in, read_street
from matchai.listings.text import words

_PLAIN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,47}")
_NOT_IN_HANDLE = re.compile(r"[^a-z0-9]+")
_MLS_NUMBER = re.compile(r"^(?:mls|centris)?(?:no)?(?!0+$)([a-z]{0,3}[0-9]{5,}[a-z]?)$")
_SLUG = re.compile(r"[a-z0-9-]{1,160}")


def handle_of(id: str) -> str:
    """An id or MLS number as it is compared. It is unique per record and ends the record's slug."""
    return id if id.isdigit() and id.isascii() else _NOT_IN_HANDLE.sub("", id.lower())


def mls_handle(number: str | None) -> str | None:
    """None for what is no listing number, such as "N/A", "Exclusivité" or "000000"."""
    found = _MLS_NUMBER.search(handle_of(number)) if number else None
    return found[1] if found else None


def handle_in(slug: str) -> str:
    return handle_of(slug.rpartition("-")[2])


def slug_in(url: str, section: str) -> str | None:
    """The slug in the address of one of our pages, such as `…/listings/condo-laval-9001.md?lang=fr`."""
    found = re.search(rf"(?:^|/){section}/([^/?#.\s]+)", url)
    return unquote(found[1]) if found else None


def preferred_id(record: Record) -> str:
    """The source's own id, when it can stand in a URL."""
    wanted = record.public_id or record.id or ""
    hidden = record.address if isinstance(record, Listing) and record.hide_address else None
    if hidden and is_named_in(wanted, read_street(hidden)):
        return fallback_id(record)
    return wanted if _PLAIN_ID.fullmatch(wanted) else fallback_id(record)


def fallback_id(record: Record) -> str:
    """For a record whose own id is unfit, or taken by another source."""
    return blake2b(f"{record.source}\n{record.id}".encode(), digest_size=6).hexdigest()


def slug_of(record: Record, handle: str) -> str:
    if record.slug and _SLUG.fullmatch(record.slug) and handle_in(record.slug) == handle:
        return record.slug
    # Never the street or the title: the address may be hidden later, and the URL must not change.
    if isinstance(record, Listing):
        return _prefix(f"{record.property_type or ''} {record.city or ''}") + handle
    return _prefix(record.name) + handle


@lru_cache(4096)
def _prefix(text: str) -> str:
    return "".join(f"{word[:16]}-" for word in words(text)[:6] if word.isascii())
