"""The `get_listing` tool."""

from typing import Annotated

from msgspec import Meta

from matchai.errors import ToolError
from matchai.listings import wording
from matchai.listings.clocks import local_time
from matchai.listings.model import Language, Listing, Shape
from matchai.listings.naming import slug_in
from matchai.listings.views import card_of
from matchai.listings.wording import inert, say
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Tool, text_result
from matchai.public.details import ListingDetail, detail_of, facts_of, feature_names, photos_of
from matchai.public.profiles import broker_line, portrait_of
from matchai.search.comparison import local_median, similar_rows
from matchai.search.inventory import Inventory
from matchai.search.live import Live
from matchai.search.query import Name

DESCRIPTION = (
    "Open one listing by its `url` or `id`, as search_listings returned them, or by its MLS or Centris "
    "number. Returns everything public: description, features, charges, open houses, price history, the "
    "price per square foot beside the local median, its brokers and a few similar listings."
)


class Lookup(Shape):
    url: Annotated[Name | None, Meta(description="The listing's URL on this site.")] = None
    id: Annotated[Name | None, Meta(description="Its id, or its MLS or Centris number.")] = None
    language: Annotated[Language | None, Meta(description="Of the answer. Default: the site's.")] = None


class Opened(Shape):
    listing: ListingDetail


def get_listing(live: Live, language: Language) -> Tool:
    async def run(lookup: Lookup, caller: Caller) -> Json:
        inventory = live.current
        return _result(inventory, _find(inventory, lookup), lookup.language or language, caller.origin)

    return Tool.typed(
        run,
        name="get_listing",
        title="Open a listing",
        description=DESCRIPTION,
        arguments=Lookup,
        output=Opened,
        read_only=True,
    )


def _result(inventory: Inventory, row: int, language: Language, origin: str) -> Json:
    listing = inventory.index.listing(row)
    brokers = inventory.brokers_of(listing)
    detail = detail_of(listing, brokers, local_median(inventory, row), language, origin)
    rows = similar_rows(inventory, row, listing, among=inventory.visible)
    similar = inventory.index.results(rows, language, origin)
    detail.similar = similar.decoded_rows()
    facts = facts_of(detail, language)
    meta = {
        "language": language,
        "card": card_of(listing, language, origin),
        "photos": photos_of(listing, origin),
        "portraits": [portrait_of(broker, origin) for broker in brokers],
        "features": feature_names(detail.features, language),
        "facts": facts,
        "cards": similar.cards,
    }
    return text_result(_text(listing, detail, facts, similar.text, language), Opened(detail), meta)


def _find(inventory: Inventory, lookup: Lookup) -> int:
    references = [reference for reference in (lookup.url, lookup.id) if reference]
    if not references:
        raise ToolError("Give the listing's `url` or `id`, as search_listings returned them.")
    found = {row for reference in references for row in _rows_for(inventory, reference)}
    if not found:
        raise ToolError(
            "No published listing has this URL or id. It may be sold or withdrawn. Use search_listings."
        )
    if len(found) > 1:
        ids = ", ".join(str(inventory.index.listing(row).public_id) for row in sorted(found))
        raise ToolError(f"This names several listings. Call get_listing with only one of these ids: {ids}.")
    return found.pop()


def _rows_for(inventory: Inventory, reference: str) -> list[int]:
    slug = slug_in(reference, "listings")
    row = inventory.row_at(slug) if slug else None
    return inventory.rows_with_id(reference) if row is None else [row]


def _text(
    listing: Listing, detail: ListingDetail, facts: list[tuple[str, str]], similar: str, language: Language
) -> str:
    history = " → ".join(
        f"{wording.money(one.price, language)} ({one.at:%Y-%m-%d})" for one in detail.price_history
    )
    starts = (local_time(one.start, listing.province) for one in detail.open_houses)
    visits = ", ".join(f"{start:%Y-%m-%d %H:%M}" for start in starts)
    more = [
        (("Caractéristiques", "Features"), ", ".join(feature_names(detail.features, language))),
        (("Adresse", "Address"), ", ".join(filter(None, (detail.address, detail.postal_code)))),
        (("Historique du prix", "Price history"), history),
        (("Visites libres", "Open houses"), visits),
        (("Description", "Description"), detail.description),
        (("Source", "Source"), " ".join(filter(None, (detail.attribution, detail.source_url)))),
        (("Mise à jour", "Updated"), detail.updated_at and f"{detail.updated_at:%Y-%m-%d}"),
        (
            ("Avis", "Notice"),
            detail.fictional and say(("inscription fictive", "fictional listing"), language),
        ),
    ]
    facts = facts + [(say(label, language), value) for label, value in more if value]
    colon = say((" :", ":"), language)
    lines = [
        inert(detail.title),
        inert(wording.headline(listing, language)),
        f"id {detail.id} · {detail.url}",
    ]
    lines += [f"{label}{colon} {inert(value)}" for label, value in facts]
    lines += [
        f"{say(('Courtier', 'Broker'), language)}{colon} {broker_line(one)}" for one in detail.professionals
    ]
    if similar:
        lines += [say(("Inscriptions semblables", "Similar listings"), language) + colon, similar]
    return "\n".join(lines)
