"""Members and offices as professionals. Only the fields named here are ever read."""

from collections.abc import Mapping

from matchai.importers.reso.entry import Entry
from matchai.listings.model import Professional

# A listing whose agents are unknown names its brokerage instead, under an id that starts with this.
OFFICE_PREFIX = "office-"
# How the fields of a listing's agents start and end.
_ROLES = (("List", ""), ("CoList", ""), ("CoList", "2"), ("CoList", "3"))
_LANGUAGES = {"french": "fr", "francais": "fr", "français": "fr", "english": "en"}


def member_keys(listing: Entry) -> set[str]:
    return {listing.text(f"{role}AgentKey{rank}") for role, rank in _ROLES} - {""}


def office_keys(entry: Entry) -> set[str]:
    return {entry.text("OfficeKey"), *(entry.text(f"{role}OfficeKey{rank}") for role, rank in _ROLES)} - {""}


def is_active(member: Entry) -> bool:
    return member.lookup("MemberStatus") in ("", "active")


def professional_of(member: Entry, offices: Mapping[str, Entry]) -> Professional | None:
    name = _name(member, "Member")
    office = offices.get(member.text("OfficeKey"), member)
    if not name:
        return None
    return Professional(
        id=member.text("MemberKey") or None,
        name=name,
        title=member.text("JobTitle", "MemberStateLicenseType", "MemberType") or None,
        agency=office.text("OfficeName") or None,
        licence=member.text("MemberStateLicense") or None,
        phone=member.text("MemberPreferredPhone", "MemberDirectPhone", "MemberOfficePhone") or None,
        email=member.text("MemberEmail") or None,
        languages=tuple(_LANGUAGES.get(language, language) for language in member.lookups("MemberLanguages")),
        bio=member.text("MemberBio") or None,
        photo=next(iter(member.photos("", "agentphoto", "memberphoto", "photo")), None),
    )


def named_by(
    listing: Entry, members: Mapping[str, Entry], offices: Mapping[str, Entry]
) -> list[Professional]:
    """A listing's agents, from their own records or else from what the listing says of them."""
    people = []
    for role, rank in _ROLES:
        key = listing.text(f"{role}AgentKey{rank}")
        member = members.get(key) or next(iter(listing.entries(f"{role}Agent{rank}")), None)
        person = professional_of(member, offices) if member else None
        if not (person or rank) and (name := _name(listing, f"{role}Agent")):
            person = Professional(
                id=key or listing.text(f"{role}AgentMlsId") or name,
                name=name,
                licence=listing.text(f"{role}AgentStateLicense") or None,
                phone=listing.text(f"{role}AgentPreferredPhone") or None,
                email=listing.text(f"{role}AgentEmail") or None,
            )
        if person:
            person.id = person.id or key or person.name
            person.agency = person.agency or _agency(listing, role, rank, offices)
            people.append(person)
    if not people and (agency := _agency(listing, "List", "", offices)):
        return [Professional(id=OFFICE_PREFIX + (listing.text("ListOfficeKey") or agency), name=agency)]
    return people


def _name(entry: Entry, start: str) -> str:
    parts = f"{entry.text(f'{start}FirstName')} {entry.text(f'{start}LastName')}"
    return entry.text(f"{start}FullName") or parts.strip()


def _agency(listing: Entry, role: str, rank: str, offices: Mapping[str, Entry]) -> str | None:
    known = offices.get(listing.text(f"{role}OfficeKey{rank}"))
    office = known or next(iter(listing.entries(f"{role}Office{rank}")), None)
    return (office and office.text("OfficeName")) or listing.text(f"{role}OfficeName{rank}") or None
