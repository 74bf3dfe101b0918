"""Fetches what changed in a feed, and only then stores it, so that the network holds up no writer.

The watermark brings most changes. The full list of keys then shows what was deleted, and whatever the
watermark missed: a tie, a late arrival, a listing that came back, or a page that moved while it was read.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse

from msgspec.structs import replace

from matchai.importers.batch import Findings
from matchai.importers.options import PUBLICATIONS
from matchai.importers.report import Report
from matchai.importers.reso.client import FeedError
from matchai.importers.reso.entry import Entry
from matchai.importers.reso.listings import open_houses, read_property
from matchai.importers.reso.resources import MODIFIED, PHOTOS_CHANGED, Resources
from matchai.importers.reso.roster import Roster
from matchai.importers.staging import Stage
from matchai.listings.editing import Edit
from matchai.listings.merging import with_source_status
from matchai.listings.model import Listing, Status
from matchai.listings.store import Source, View
from matchai.settings.feeds import Feed

# In a feed's memory: the `attribution` setting that its stored listings carry.
CREDIT = "credit"
# Also there, by key: when the stored photos changed, if that was after the rest of their listing.
LATE_PHOTOS = "late_photos"


class Pull:
    """What one run has fetched so far. It can be stored even when the run stops part-way."""

    def __init__(self, source: Source, feed: Feed, view: View, stage: Stage) -> None:
        self.findings = Findings()
        self.gone: list[str] = []
        self.late_photos: dict[str, float] = dict(source.memory.get(LATE_PHOTOS, {}))
        self._name, self._feed, self._stage, self._watermark = source.name, feed, stage, source.newest_update
        self._fetched = stage.offsets[source.name]
        self._statuses = view.statuses(source.name)
        # Under another credit, no stored listing is up to date.
        self._updated = (
            view.update_times(source.name) if source.memory.get(CREDIT) == feed.attribution else {}
        )
        self._brokers = [one for one in view.professionals() if one.source == source.name]
        # Each listing's open houses, once they are known.
        self._visits: dict[str, list[Entry]] | None = None
        # By the step that failed.
        self._postponed: dict[str, FeedError] = {}
        # Of the listings whose photos or brokers did not come: the status, and whether the address is hidden.
        self._held_back: dict[str, tuple[Status, bool]] = {}

    def run(self, resources: Resources) -> Iterator[int]:
        """Yields the number of listings fetched, page after page. Raises FeedError."""
        roster = Roster(resources, PUBLICATIONS[self._feed.publish])
        with self._postponing("open houses"):
            self._fetch_visits(resources)
        for page in self._changed_pages(resources):
            self._take(page, resources, roster)
            yield len(self._fetched)
        if "details" not in self._postponed:
            others = [one for one in self._brokers if (self._name, one.id) not in self._stage.professionals]
            for person in roster.refreshed(others):
                self._stage.add_professional(self._name, person)
        for error in self._postponed.values():
            raise error
        self.findings.assume(
            *(f"The feed offers no {name} records. {error}" for name, error in resources.lacking.items())
        )

    def store(self, edit: Edit, report: Report) -> None:
        name = self._name
        report.professionals += edit.save_professionals(name, self._stage.professionals.values())
        report.listings += edit.save_listings(name, self._stage.listings())
        report.withdrawn += edit.withdraw(name, self.gone)
        stale = edit.stored_listings(name, self._held_back)
        edit.save_listings(name, [_no_more_public(one, *self._held_back[str(one.id)]) for one in stale])
        if self._visits is not None:
            # An open house can change while its listing does not.
            changed = [
                replace(listing, open_houses=visits)
                for listing in edit.listings(name, "published")
                if (visits := open_houses(self._visits.get(str(listing.id), ()), listing))
                != listing.open_houses
            ]
            report.listings += edit.save_listings(name, changed)

    @contextmanager
    def _postponing(self, step: str) -> Iterator[None]:
        """Trouble with another resource must not leave a sold listing or a hidden address on show."""
        try:
            yield
        except FeedError as error:
            if error.status in (401, 429):
                raise
            self._postponed[step] = error

    def _fetch_visits(self, resources: Resources) -> None:
        visits = defaultdict(list)
        for entry in resources.open_houses():
            visits[entry.text("ListingKey")].append(entry)
        self._visits = None if "OpenHouse" in resources.lacking else visits

    def _changed_pages(self, resources: Resources) -> Iterator[list[Entry]]:
        # DDF pages no further than 10,000 records, so its listings all come by key.
        if not self._feed.is_ddf:
            yield from resources.listings_since(self._watermark)
        absent = {id for id, status in self._statuses.items() if status in ("published", "draft")}
        behind, unlisted = [], set(self.late_photos)
        for entry in resources.all_keys():
            absent.discard(key := entry.text("ListingKey"))
            unlisted.discard(key)
            if key and not self._came(key) and self._is_behind(key, entry):
                behind.append(key)
        for key in unlisted:
            del self.late_photos[key]
        # Asking for the absent ones by key confirms that they are gone.
        yield from resources.listings_among([*behind, *sorted(absent)])
        self.gone = [id for id in absent if not self._came(id)]
        for key in filterfalse(self._came, behind):
            self.findings.skip(None, "ListingKey", f"The feed lists {key}, but did not send it.")

    def _came(self, key: str) -> bool:
        return key in self._fetched or key in self._held_back

    def _is_behind(self, key: str, entry: Entry) -> bool:
        is_back = self._statuses.get(key) == "withdrawn" and entry.lookup("StandardStatus") in ("", "active")
        modified = entry.moment(MODIFIED)
        if is_back or not modified or int(modified.timestamp()) != self._updated.get(key):
            return True
        return _late_photo_change(entry) not in (None, self.late_photos.get(key))

    def _take(self, page: list[Entry], resources: Resources, roster: Roster) -> None:
        if "details" not in self._postponed:
            with self._postponing("details"):
                resources.nest_media(page)
                roster.fetch_for(page)
        for entry in page:
            if not (key := entry.text("ListingKey")):
                self.findings.skip(None, "ListingKey", "A listing has no key.")
                continue
            listing = read_property(
                entry, self.findings, ddf=self._feed.is_ddf, credit=self._feed.attribution
            )
            if "details" in self._postponed:
                self._held_back[key] = listing.status, listing.hide_address
                continue
            if self._visits is not None:
                listing.open_houses = open_houses(self._visits.get(key, ()), listing)
            named = roster.named_by(entry)
            listing.professionals = tuple(str(person.id) for person in named)
            for person in named:
                self._stage.add_professional(self._name, person)
            self._stage.add_listing(self._name, listing, self.findings)
            if changed := _late_photo_change(entry):
                self.late_photos[key] = changed
            else:
                self.late_photos.pop(key, None)


def _late_photo_change(entry: Entry) -> float | None:
    """Some services change a listing's photos without touching its ModificationTimestamp."""
    changed, modified = entry.moment(PHOTOS_CHANGED), entry.moment(MODIFIED)
    return changed.timestamp() if changed and modified and changed > modified else None


def _no_more_public(stored: Listing, status: Status, hide_address: bool) -> Listing:
    """It keeps its date, so that the next sync fetches it again."""
    listing = stored if status == "published" else with_source_status(stored, status)
    return replace(listing, hide_address=stored.hide_address or hide_address)
