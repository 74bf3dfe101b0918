"""A feed's brokers: fetched as its listings name them, and with a profile only while they practise."""

from collections import defaultdict
from collections.abc import Iterable

from matchai.importers.reso import people
from matchai.importers.reso.entry import Entry
from matchai.importers.reso.resources import Resources
from matchai.listings.model import Professional, Publication


class Roster:
    def __init__(self, resources: Resources, publications: tuple[Publication, ...]) -> None:
        self._resources, self._publications = resources, publications
        self._members: dict[str, Entry] = {}
        self._offices: dict[str, Entry] = {}
        self._asked: dict[str, set[str]] = defaultdict(set)

    def fetch_for(self, listings: list[Entry]) -> None:
        self._fetch({key for entry in listings for key in people.member_keys(entry)}, listings)

    def named_by(self, listing: Entry) -> list[Professional]:
        return list(map(self._with_profile, people.named_by(listing, self._members, self._offices)))

    def refreshed(self, stored: list[Professional]) -> Iterable[Professional]:
        """A broker can change, or leave, while none of their listings does."""
        self._fetch({str(one.id) for one in stored if not _is_office(one)}, ())
        for before in stored:
            member = self._members.get(str(before.id))
            person = (member and people.professional_of(member, self._offices)) or before
            person.agency = person.agency or before.agency
            yield self._with_profile(person)

    def _with_profile(self, person: Professional) -> Professional:
        if member := self._members.get(str(person.id)):
            is_practising = people.is_active(member)
        else:
            is_practising = "Member" in self._resources.lacking and not _is_office(person)
        person.published = self._publications if is_practising else ()
        return person

    def _fetch(self, member_keys: set[str], listings: Iterable[Entry]) -> None:
        members = self._fetch_once("Member", member_keys)
        self._members |= members
        named = {key for entry in (*members.values(), *listings) for key in people.office_keys(entry)}
        self._offices |= self._fetch_once("Office", named)

    def _fetch_once(self, resource: str, keys: set[str]) -> dict[str, Entry]:
        field, new = f"{resource}Key", sorted(keys - self._asked[resource])
        self._asked[resource] |= keys
        return {entry.text(field): entry for entry in self._resources.related(resource, field, new)}


def _is_office(person: Professional) -> bool:
    return str(person.id).startswith(people.OFFICE_PREFIX)
