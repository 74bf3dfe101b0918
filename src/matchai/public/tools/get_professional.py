"""The `get_professional` tool."""

from typing import Annotated

from msgspec import Meta

from matchai.errors import ToolError
from matchai.listings import wording
from matchai.listings.model import Language, Professional, Shape
from matchai.listings.naming import handle_in, slug_in
from matchai.listings.wording import inert, say
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Tool, text_result
from matchai.public.profiles import Profile, broker_line, portrait_of, profile_of
from matchai.search.directory import Directory
from matchai.search.index import bits
from matchai.search.inventory import Inventory
from matchai.search.live import Live
from matchai.search.query import Name
from matchai.search.roster import best_profiles

DESCRIPTION = (
    "Find a real-estate broker by `name`, `url` or `id`, or by the `place` where they work and the language "
    "that they speak (`speaks`). Returns public profiles, best first, with current listings. A phone number "
    "or e-mail appears only when the broker has published it; otherwise give the profile's link."
)
_MOST_PROFILES = 5
# One broker shows more listings than each of several.
_LISTINGS_ALONE, _LISTINGS_EACH = 6, 2


class Lookup(Shape):
    name: Annotated[Name | None, Meta(description="All or part of the name. Accents do not matter.")] = None
    url: Annotated[Name | None, Meta(description="The broker's page or own site.")] = None
    id: Annotated[Name | None, Meta(description="The broker's id, as another tool returned it.")] = None
    place: Annotated[Name | None, Meta(description="A city, neighbourhood or region where they work.")] = None
    speaks: Annotated[
        Name | None, Meta(description="A language, by code or name: es, Spanish, espagnol.")
    ] = None
    language: Annotated[Language | None, Meta(description="Of the answer. Default: the site's.")] = None


class Profiles(Shape):
    professionals: list[Profile]


def get_professional(live: Live, language: Language) -> Tool:
    async def run(lookup: Lookup, caller: Caller) -> Json:
        inventory = live.current
        return _result(inventory, _find(inventory, lookup), lookup.language or language, caller.origin)

    return Tool.typed(
        run,
        name="get_professional",
        title="Find a broker",
        description=DESCRIPTION,
        arguments=Lookup,
        output=Profiles,
        read_only=True,
    )


def _result(inventory: Inventory, found: list[Professional], language: Language, origin: str) -> Json:
    profiles, sections, extras = [], [], []
    for broker in found:
        listed = inventory.listed_by(broker)
        rows = bits.page(listed, 0, _LISTINGS_ALONE if len(found) == 1 else _LISTINGS_EACH)
        results = inventory.index.results(rows, language, origin)
        profile = profile_of(broker, results.decoded_rows(), listed.count(), language, origin)
        profiles.append(profile)
        sections.append(_text(profile, results.text, language))
        extras.append({"id": profile.id, "photo": portrait_of(broker, origin), "cards": results.cards})
    meta = {"language": language, "professionals": extras}
    return text_result("\n\n".join(sections), Profiles(profiles), meta)


def _find(inventory: Inventory, lookup: Lookup) -> list[Professional]:
    if not any((lookup.name, lookup.url, lookup.id, lookup.place, lookup.speaks)):
        raise ToolError("Give the broker's `name`, `url` or `id`, or a `place` and a language in `speaks`.")
    choice = inventory.gazetteer.find(lookup.place) if lookup.place else None
    if lookup.place and not choice:
        raise ToolError(f"Unknown place: {inert(lookup.place)}. Try a nearby city or the region.")
    named = _named(inventory.directory, lookup)
    found = best_profiles(inventory, named, choice.place if choice else None, lookup.speaks, _MOST_PROFILES)
    if not found:
        raise ToolError(
            "No broker with a public profile matches. Try the surname alone, a wider `place` or no `speaks`. "
            "search_listings names the broker of each listing."
        )
    return found


def _named(directory: Directory, lookup: Lookup) -> list[int] | None:
    """The numbers of the brokers that the lookup names, or None when it only describes one."""
    if lookup.id:
        return directory.numbers_with_id(lookup.id)
    if not lookup.url:
        return directory.numbers_named(lookup.name) if lookup.name else None
    if slug := slug_in(lookup.url, "brokers"):
        return directory.numbers_with_id(handle_in(slug))
    owner = directory.on_domain(lookup.url.lower().split("//")[-1].partition("/")[0].partition(":")[0])
    return directory.numbers_with_id(str(owner.public_id)) if owner else []


def _text(profile: Profile, listings: str, language: Language) -> str:
    facts = (
        (("Permis : ", "Licence: "), profile.licence),
        (("Langues : ", "Languages: "), ", ".join(profile.languages)),
        (("Secteurs : ", "Areas: "), ", ".join(profile.places)),
        (("Présentation : ", "About: "), profile.bio),
        (
            ("Avis : ", "Notice: "),
            profile.fictional and say(("personne fictive", "fictional person"), language),
        ),
    )
    lines = [broker_line(profile), *(say(label, language) + inert(value) for label, value in facts if value)]
    return "\n".join(filter(None, (*lines, wording.listing_count(profile.listing_count, language), listings)))
