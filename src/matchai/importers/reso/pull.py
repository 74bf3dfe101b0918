"""Fetches what changed in a feed. It only reads the store, so waiting on the network holds up no writer.

The watermark brings most changes. The full list of keys then shows what was deleted, and whatever the
watermark missed: a tie, a late arrival, a listing that came back, or a page that moved while it was read.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from matchai.importers.batch import Findings
from matchai.importers.options import PUBLICATIONS
from matchai.importers.reso import people
from matchai.importers.reso.client import Client, FeedError, Query
from matchai.importers.reso.entry import Entry
from matchai.importers.reso.listings import open_houses, read_property
from matchai.importers.staging import Stage
from matchai.listings.editing import chunks
from matchai.listings.model import Professional
from matchai.listings.store import View
from matchai.settings.feeds import Feed

_MODIFIED = "ModificationTimestamp"
# Enough to keep a URL under 2,000 characters, and a filter within what OData servers parse.
_KEYS_AT_ONCE = 20


class Pull:
    """What one run has fetched so far. It can be stored even when the run stops part-way."""

    def __init__(self, name: str, feed: Feed, view: View, stage: Stage) -> None:
        self.name, self.stage, self.findings = name, stage, Findings()
        source = view.sources().get(name)
        self.watermark = source.newest_update if source else None
        # Each listing's open houses, once they are known.
        self.visits: dict[str, list[Entry]] | None = None
        self.gone: list[str] = []
        self.departed_members: set[str] = set()
        self._feed = feed
        self._statuses, self._updated = view.statuses(name), view.update_times(name)
        self._brokers = {str(one.id) for one in view.professionals() if one.source == name}
        self._members: dict[str, Entry] = {}
        self._offices: dict[str, Entry] = {}
        self._asked: dict[str, set[str]] = defaultdict(set)
        self._offered: set[str] = set()
        self._lacking: set[str] = set()
        self._expands = not feed.is_ddf

    def run(self, client: Client) -> Iterator[int]:
        """Yields the number of listings fetched, page after page. Raises FeedError."""
        self._client = client
        fetched = self.stage.places[self.name]
        self._fetch_visits()
        # DDF pages no further than 10,000 records, so its listings all come by key.
        if not self._feed.is_ddf:
            since = f"{_MODIFIED} gt {_timestamp(self.watermark)}" if self.watermark else None
            for page in self._properties(since, f"{_MODIFIED},ListingKey"):
                self._take(page)
                yield len(fetched)

        absent = {id for id, status in self._statuses.items() if status in ("published", "draft")}
        behind = []
        for entry in self._keys():
            absent.discard(key := entry.text("ListingKey"))
            if key and self._is_behind(key, entry):
                behind.append(key)
        # Asking for the absent ones by key confirms that they are gone.
        for keys in chunks([*behind, *sorted(absent)], _KEYS_AT_ONCE):
            for page in self._properties(self._among("ListingKey", keys), "ListingKey"):
                self._take(page)
            yield len(fetched)
        self._refresh_members()
        self.gone = [id for id in absent if id not in fetched]

    def _is_behind(self, key: str, entry: Entry) -> bool:
        if key in self.stage.places[self.name]:
            return False
        if key not in self._statuses:
            return True
        is_back = self._statuses[key] == "withdrawn" and entry.lookup("StandardStatus") in ("", "active")
        modified = entry.moment(_MODIFIED)
        return is_back or not modified or int(modified.timestamp()) != self._updated[key]

    def _keys(self) -> Iterator[Entry]:
        if self._feed.is_ddf:
            pages = self._client.pages("Property/PropertyReplication()", {}, by_links=True)
        else:
            query, fields = self._filtered(None, "ListingKey"), f"ListingKey,{_MODIFIED}"
            pages = self._first_supported(
                "Property", query | {"$select": f"{fields},StandardStatus"}, query | {"$select": fields}
            )
        return (entry for page in pages for entry in page)

    def _properties(self, condition: str | None, order: str) -> Iterator[list[Entry]]:
        query = self._filtered(condition, order)
        expanded = [query | {"$expand": "Media"}] if self._expands else []
        return self._first_supported("Property", *expanded, query)

    def _take(self, page: list[Entry]) -> None:
        self._fetch_media([entry for entry in page if "Media" not in entry.fields and not self._feed.is_ddf])
        self._fetch_people({key for entry in page for key in people.member_keys(entry)}, page)
        for entry in page:
            if not entry.text("ListingKey"):
                self.findings.skip(None, "ListingKey", "A listing has no key.")
                continue
            listing = read_property(
                entry, self.findings, ddf=self._feed.is_ddf, credit=self._feed.attribution
            )
            if self.visits is not None:
                listing.open_houses = open_houses(self.visits.get(str(listing.id), ()), listing)
            named = people.named_by(entry, self._members, self._offices)
            listing.professionals = tuple(str(person.id) for person in named)
            for person in named:
                self._keep(person)
            self.stage.add_listing(self.name, listing, self.findings)

    def _keep(self, person: Professional) -> None:
        key = str(person.id)
        if key not in self.departed_members and not key.startswith(people.OFFICE_PREFIX):
            person.published = PUBLICATIONS[self._feed.publish]
        self.stage.add_professional(self.name, person)

    def _fetch_visits(self) -> None:
        recent = f"OpenHouseDate ge {(datetime.now(UTC) - timedelta(days=1)).date()}"
        ordered = {"$orderby": "OpenHouseKey"}
        visits = defaultdict(list)
        for entry in self._optional("OpenHouse", ordered | {"$filter": recent}, ordered, {}):
            visits[entry.text("ListingKey")].append(entry)
        self.visits = None if "OpenHouse" in self._lacking else visits

    def _fetch_media(self, listings: list[Entry]) -> None:
        """For a service that does not nest photos in their listing."""
        by_key = {entry.text("ListingKey"): entry for entry in listings}
        for media in self._by_keys("Media", "ResourceRecordKey", by_key, "MediaKey"):
            owner = by_key.get(media.text("ResourceRecordKey"))
            if owner and media.lookup("ResourceName") in ("", "property"):
                owner.fields.setdefault("Media", []).append(media.fields)

    def _fetch_people(self, member_keys: set[str], listings: Iterable[Entry]) -> None:
        members = list(self._by_keys("Member", "MemberKey", self._new("Member", member_keys), "MemberKey"))
        self._members |= {member.text("MemberKey"): member for member in members}
        self.departed_members |= {
            member.text("MemberKey") for member in members if not people.is_active(member)
        }
        keys = self._new(
            "Office", {key for entry in (*members, *listings) for key in people.office_keys(entry)}
        )
        offices = self._by_keys("Office", "OfficeKey", keys, "OfficeKey")
        self._offices |= {office.text("OfficeKey"): office for office in offices}

    def _refresh_members(self) -> None:
        """A broker can change, or leave, while none of their listings does."""
        keys = {key for key in self._brokers if (self.name, key) not in self.stage.professionals}
        self._fetch_people({key for key in keys if not key.startswith(people.OFFICE_PREFIX)}, ())
        for key in keys:
            if key in self._members and (person := people.professional_of(self._members[key], self._offices)):
                self._keep(person)
            elif self._members:
                self.departed_members.add(key)

    def _new(self, resource: str, keys: set[str]) -> list[str]:
        new = sorted(keys - self._asked[resource])
        self._asked[resource] |= keys
        return new

    def _by_keys(self, resource: str, field: str, keys: Iterable[str], order: str) -> Iterator[Entry]:
        for some in chunks(keys, _KEYS_AT_ONCE):
            yield from self._optional(resource, {"$filter": self._among(field, some), "$orderby": order})

    def _among(self, field: str, keys: list[str]) -> str:
        quoted = ["'{}'".format(key.replace("'", "''")) for key in keys]
        # `in` came with OData 4.01, which not every service speaks.
        return (
            f"{field} in ({','.join(quoted)})"
            if self._feed.is_ddf
            else " or ".join(f"{field} eq {key}" for key in quoted)
        )

    def _filtered(self, condition: str | None, order: str) -> Query:
        own = self._feed.filter
        both = f"({own}) and ({condition})" if own and condition else own or condition
        return ({"$filter": both} if both else {}) | {"$orderby": order}

    def _optional(self, resource: str, *queries: Query) -> Iterator[Entry]:
        if resource in self._lacking:
            return
        try:
            for page in self._first_supported(resource, *queries):
                self._offered.add(resource)
                yield from page
        except FeedError as error:
            if not error.is_unsupported or resource in self._offered:
                raise
            self._lacking.add(resource)
            self.findings.assumptions.append(f"The feed offers no {resource} records: {error}")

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


def _timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")
