"""The queries of a sync, each in a form that the service supports."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import batched

from matchai.importers.reso.client import Client, FeedError, Query
from matchai.importers.reso.entry import Entry
from matchai.settings.feeds import Feed

MODIFIED = "ModificationTimestamp"
PHOTOS_CHANGED = "PhotosChangeTimestamp"
# Enough to keep a URL under 2,000 characters, and a filter within what OData servers parse.
_KEYS_AT_ONCE = 20


class Resources:
    def __init__(self, client: Client, feed: Feed, offered: set[str]) -> None:
        self._client, self._feed = client, feed
        # The optional resources that have ever answered. A refusal from one of them is a fault.
        self._offered = offered
        # The others that were refused, and how.
        self.lacking: dict[str, FeedError] = {}
        # DDF nests the photos unasked.
        self._expands = not feed.is_ddf

    def listings_since(self, moment: datetime | None) -> Iterator[list[Entry]]:
        timestamp = moment and moment.astimezone(UTC).isoformat().replace("+00:00", "Z")
        return self._listings(f"{MODIFIED} gt {timestamp}" if moment else None, f"{MODIFIED},ListingKey")

    def listings_among(self, keys: Iterable[str]) -> Iterator[list[Entry]]:
        for condition in self._among("ListingKey", keys):
            yield from self._listings(condition, "ListingKey")

    def all_keys(self) -> Iterator[Entry]:
        """The key and timestamps of every listing."""
        if self._feed.is_ddf:
            pages = self._client.pages("Property/PropertyReplication()", {}, by_links=True)
        else:
            query, fields = self._filtered(None, "ListingKey"), f"ListingKey,{MODIFIED}"
            selections = (f"{fields},StandardStatus,{PHOTOS_CHANGED}", f"{fields},StandardStatus", fields)
            pages = self._first_supported("Property", *(query | {"$select": one} for one in selections))
        return (entry for page in pages for entry in page)

    def open_houses(self) -> Iterator[Entry]:
        recent = f"OpenHouseDate ge {(datetime.now(UTC) - timedelta(days=1)).date()}"
        ordered = {"$orderby": "OpenHouseKey"}
        return self._optional("OpenHouse", ordered | {"$filter": recent}, ordered, {})

    def related(self, resource: str, field: str, keys: Iterable[str]) -> Iterator[Entry]:
        """The records of an optional resource whose field holds one of these keys."""
        for condition in self._among(field, keys):
            query = {"$filter": condition}
            yield from self._optional(resource, query | {"$orderby": f"{resource}Key"}, query)

    def nest_media(self, page: list[Entry]) -> None:
        """Puts the photos into listings that came without them."""
        if self._feed.is_ddf or any("Media" in entry.fields for entry in page):
            return
        listings = {entry.text("ListingKey"): entry for entry in page}
        for media in self.related("Media", "ResourceRecordKey", listings):
            owner = listings.get(media.text("ResourceRecordKey"))
            if owner and media.lookup("ResourceName") in ("", "property"):
                owner.fields.setdefault("Media", []).append(media.fields)

    def _listings(self, condition: str | None, order: str) -> Iterator[list[Entry]]:
        query = self._filtered(condition, order)
        expanded = [query | {"$expand": "Media"}] if self._expands else []
        return self._first_supported("Property", *expanded, query)

    def _among(self, field: str, keys: Iterable[str]) -> Iterator[str]:
        for some in batched(keys, _KEYS_AT_ONCE):
            quoted = ["'{}'".format(key.replace("'", "''")) for key in some]
            # `in` came with OData 4.01, which not every service speaks.
            if self._feed.is_ddf:
                yield f"{field} in ({','.join(quoted)})"
            else:
                yield " or ".join(f"{field} eq {key}" for key in quoted)

    def _filtered(self, condition: str | None, order: str) -> Query:
        own = self._feed.filter
        both = f"({own}) and ({condition})" if own and condition else own or condition
        return ({"$filter": both} if both else {}) | {"$orderby": order}

    def _optional(self, resource: str, *queries: Query) -> Iterator[Entry]:
        if resource in self.lacking:
            return
        try:
            for page in self._first_supported(resource, *queries):
                self._offered.add(resource)
                yield from page
        except FeedError as error:
            if not error.is_unsupported:
                raise
            if resource in self._offered:
                raise FeedError(f"{error} If the feed no longer offers {resource}, add --force.") from None
            self.lacking[resource] = error

    def _first_supported(self, resource: str, *queries: Query) -> Iterator[list[Entry]]:
        """The pages of the first query that the service accepts."""
        for query in queries:
            pages = self._client.pages(resource, query)
            try:
                first = next(pages, None)
            except FeedError as error:
                if not error.is_unsupported or query is queries[-1]:
                    raise
                self._expands &= "$expand" not in query
                continue
            if first:
                yield first
                yield from pages
            return
