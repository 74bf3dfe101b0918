"""What a stored record becomes when its source sends it again, or the operator changes it."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from matchai.listings.model import Listing, PriceChange, Professional, Status
from matchai.listings.text import name_key

_CLOCK_SLACK = timedelta(days=1)
_HISTORY_LENGTH = 50


def stated_update(listing: Listing, now: datetime) -> datetime | None:
    """The source's own date, unless it is in the future, which would keep the listing first for ever."""
    stated = listing.updated_at
    if stated and stated.tzinfo is None:
        stated = stated.replace(tzinfo=UTC)
    return stated if stated and stated <= now + _CLOCK_SLACK else None


def merge_listing(stored: Listing, incoming: Listing, now: datetime) -> Listing:
    """Returns `stored` itself when nothing changed."""
    stated = stated_update(incoming, now)
    merged = replace(
        incoming,
        public_id=stored.public_id,
        slug=stored.slug,
        price_history=incoming.price_history or stored.price_history,
        listed_at=incoming.listed_at or stored.listed_at,
        updated_at=stated or stored.updated_at,
    )
    if stored.source_status and not incoming.source_status:
        merged = with_source_status(
            replace(merged, status=stored.status, source_status=stored.source_status), incoming.status
        )
    if merged == stored:
        return stored
    merged.updated_at = stated or now
    if incoming.price_history in ((), stored.price_history):
        merged.price_history = _history(stored, merged, now)
    return merged


def is_older(listing: Listing, other: Listing) -> bool:
    return bool(listing.updated_at and other.updated_at and listing.updated_at < other.updated_at)


def is_unlike(after: Listing, before: Listing) -> bool:
    """Whether a change is one that shifted columns or renumbered rows make, and a seller seldom does."""
    moved = any(
        old and name_key(old) != name_key(new or "")
        for old, new in ((before.city, after.city), (before.address, after.address))
    )
    on_offer = after.status == "published"
    return moved or bool(on_offer and before.price and not 0.2 < (after.price or 0) / before.price < 5)


def with_source_status(listing: Listing, status: Status) -> Listing:
    """The operator's choice stands, except that a sold property may never be advertised."""
    handed_back = listing.status == "published" and status in ("sold", "published")
    if listing.source_status and not handed_back:
        return replace(listing, source_status=status)
    return replace(listing, status=status, source_status=None)


def with_operator_status(listing: Listing, status: Status) -> Listing:
    said = listing.source_status or listing.status
    # Publishing what the source publishes hands the listing back to the source.
    return replace(listing, status=status, source_status=None if status == said == "published" else said)


def merge_professional(stored: Professional, incoming: Professional) -> Professional:
    kept = {name: getattr(stored, name) for name in stored.pinned if name in stored.__struct_fields__}
    pinned = tuple(dict.fromkeys(stored.pinned + incoming.pinned))
    return replace(incoming, **kept | {"public_id": stored.public_id, "slug": stored.slug, "pinned": pinned})


def _history(stored: Listing, merged: Listing, now: datetime) -> tuple[PriceChange, ...]:
    if any(
        getattr(stored, term) != getattr(merged, term) for term in ("transaction", "price_unit", "currency")
    ):
        return ()
    history = stored.price_history
    if not history and stored.price:
        history = (PriceChange(at=stored.listed_at or stored.updated_at or now, price=stored.price),)
    if not history or history[-1].price == merged.price:
        return stored.price_history
    if merged.price is None:
        return history
    changed_at = merged.updated_at if merged.updated_at and merged.updated_at != stored.updated_at else now
    return (*history, PriceChange(at=changed_at, price=merged.price))[-_HISTORY_LENGTH:]
