"""Fetches what changed in a feed. It only reads the store, so waiting on the network holds up no writer.

The watermark brings most changes. The full list of keys then shows what was deleted, and whatever the
watermark missed: a tie, a late arrival, a listing that came back, or a page that moved while it was read.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from matchai.importers.batch import Findings
from matchai.importers.options import PUBLICATIONS
from matchai.importers.reso import people
from matchai.importers.reso.client import FeedError
from matchai.importers.reso.entry import Entry
from matchai.importers.reso.listings import open_houses, read_property
from matchai.importers.reso.resources import MODIFIED, Resources
from matchai.importers.staging import Stage
from matchai.listings.model import Professional
from matchai.listings.store import Source, View
from matchai.settings.feeds import Feed


class Pull:
    """What one run has fetched so far. It can be stored even when the run stops part-way."""

    def __init__(self, source: Source, feed: Feed, view: View, stage: Stage) -> None:
        self.name, self.stage, self.findings = source.name, stage, Findings()
        # Each listing's open houses, once they are known.
        self.visits: dict[str, list[Entry]] | None = None
        self.gone: list[str] = []
        self._feed, self._watermark = feed, source.newest_update
        self._fetched = stage.places[self.name]
        self._statuses, self._updated = view.statuses(self.name), view.update_times(self.name)
        self._brokers = {str(one.id): one for one in view.professionals() if one.source == self.name}
        self._members: dict[str, Entry] = {}
        self._offices: dict[str, Entry] = {}
        self._asked: dict[str, set[str]] = defaultdict(set)

    def run(self, resources: Resources) -> Iterator[int]:
        """Yields the number of listings fetched, page after page. Raises FeedError."""
        self._resources = resources
        # Trouble with open houses must not leave a sold listing on show.
        postponed = None
        try:
            self._fetch_visits()
        except FeedError as error:
            if error.status in (None, 401, 429):
                raise
            postponed = error
        # DDF pages no further than 10,000 records, so its listings all come by key.
        if not self._feed.is_ddf:
            yield from map(self._take, resources.listings_since(self._watermark))

        absent = {id for id, status in self._statuses.items() if status in ("published", "draft")}
        behind = []
        for entry in resources.all_keys():
            absent.discard(key := entry.text("ListingKey"))
            if key and self._is_behind(key, entry):
                behind.append(key)
        # Asking for the absent ones by key confirms that they are gone.
        yield from map(self._take, resources.listings_among([*behind, *sorted(absent)]))
        self.gone = [id for id in absent if id not in self._fetched]

        self._refresh_brokers()
        if postponed:
            raise postponed
        self.findings.assumptions += (
            f"The feed offers no {name} records. {error}" for name, error in resources.lacking.items()
        )

    def _is_behind(self, key: str, entry: Entry) -> bool:
        if key in self._fetched:
            return False
        if key not in self._statuses:
            return True
        is_back = self._statuses[key] == "withdrawn" and entry.lookup("StandardStatus") in ("", "active")
        modified = entry.moment(MODIFIED)
        return is_back or not modified or int(modified.timestamp()) != self._updated[key]

    def _fetch_visits(self) -> None:
        visits = defaultdict(list)
        for entry in self._resources.open_houses():
            visits[entry.text("ListingKey")].append(entry)
        self.visits = None if "OpenHouse" in self._resources.lacking else visits

    def _take(self, page: list[Entry]) -> int:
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
        return len(self._fetched)

    def _refresh_brokers(self) -> None:
        """A broker can change, or leave, while none of their listings does."""
        others = {
            key: one for key, one in self._brokers.items() if (self.name, key) not in self.stage.professionals
        }
        self._fetch_people({key for key in others if not key.startswith(people.OFFICE_PREFIX)}, ())
        for key, stored in others.items():
            member = self._members.get(key)
            person = (member and people.professional_of(member, self._offices)) or stored
            person.agency = person.agency or stored.agency
            self._keep(person)

    def _keep(self, person: Professional) -> None:
        key = str(person.id)
        if member := self._members.get(key):
            is_practising = people.is_active(member)
        else:
            is_practising = "Member" in self._resources.lacking and not key.startswith(people.OFFICE_PREFIX)
        person.published = PUBLICATIONS[self._feed.publish] if is_practising else ()
        self.stage.add_professional(self.name, person)

    def _fetch_people(self, member_keys: set[str], listings: Iterable[Entry]) -> None:
        members = self._fetch_once("Member", member_keys)
        self._members |= members
        named = {key for entry in (*members.values(), *listings) for key in people.office_keys(entry)}
        self._offices |= self._fetch_once("Office", named)

    def _fetch_once(self, resource: str, keys: set[str]) -> dict[str, Entry]:
        field, new = f"{resource}Key", sorted(keys - self._asked[resource])
        self._asked[resource] |= keys
        return {entry.text(field): entry for entry in self._resources.related(resource, field, new)}
