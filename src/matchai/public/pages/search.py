"""The home page and its search. On a broker's own site, both keep to that broker's listings."""

from dataclasses import dataclass

import msgspec
from msgspec.structs import replace
from starlette.responses import Response

from matchai.listings.model import PROPERTY_TYPES
from matchai.listings.wording import TYPE_LABELS, say
from matchai.protocol.arguments import ArgumentReader
from matchai.protocol.jsonrpc import Json
from matchai.public.http_search import arguments_in
from matchai.public.pages.brokers import profile_response
from matchai.public.pages.rendering import render
from matchai.public.pages.visit import Visit
from matchai.search.chips import Chip, chips_of
from matchai.search.engine import Answer, Search, run_search
from matchai.search.index import bits
from matchai.search.query import Filters

_PAGE_SIZE, _LATEST = 24, 8
_SORTS = ("relevance", "newest", "price_asc", "price_desc")
_reader = ArgumentReader(Search)


@dataclass(frozen=True)
class Link:
    label: str
    url: str


async def search_page(visit: Visit) -> Response:
    arguments = _arguments_of(visit)
    if not arguments:
        return profile_response(visit, visit.owner, "/") if visit.owner else _home(visit)
    await visit.count_against_limit()
    search = _reader.read({"limit": _PAGE_SIZE} | arguments)
    search.language = visit.language
    if visit.owner:
        search.professional = visit.owner.public_id
    return _results(visit, search, run_search(visit.inventory, search, visit.language), arguments)


def _arguments_of(visit: Visit) -> Json:
    arguments = arguments_in(visit.request.query_params)
    # Shared links gather tracking parameters, but an agent's unknown name is a mistaken filter.
    kept = arguments.keys() - {"lang"} if visit.wants_markdown else _reader.schema["properties"]
    return {name: value for name, value in arguments.items() if name in kept}


def _home(visit: Visit) -> Response:
    inventory = visit.inventory
    cards = visit.cards(bits.page(inventory.visible, 0, _LATEST))
    types = [
        Link(say(TYPE_LABELS[kind], visit.language), visit.link("/", {"propertyTypes": kind}))
        for kind in PROPERTY_TYPES
        if (inventory.visible & inventory.index.sets[f"type:{kind}"]).any()
    ]
    return render(visit, "home", path="/", cards=cards, types=types, total=inventory.size)


def _results(visit: Visit, search: Search, answer: Answer, arguments: Json) -> Response:
    def link(filters: Json, keywords: list[str] = answer.keywords) -> str:
        return visit.link("/", {"q": " ".join(keywords)} | filters)

    def without(chip: Chip) -> Json:
        if chip.value:
            return filters | {
                name: [one for one in filters[name] if one != chip.value] for name in chip.arguments
            }
        return {name: value for name, value in filters.items() if name not in chip.arguments}

    shown = _own_filters(visit, answer.filters)
    filters = _as_arguments(shown)
    chips = [
        Link(chip.label, link(without(chip))) for chip in chips_of(replace(shown, sort=None), visit.language)
    ]
    if answer.keywords:
        chips.append(Link(" ".join(answer.keywords), link(filters, [])))
    return render(
        visit,
        "results",
        path="/",
        query=search.query or "",
        answer=answer,
        cards=visit.cards(answer.rows),
        chips=chips,
        sorts=[Link(sort, link(filters | {"sort": sort})) for sort in _SORTS],
        suggestions=[
            Link(one.text, link(_as_arguments(_own_filters(visit, one.filters))))
            for one in answer.suggestions
            if not (visit.owner and "professional" in one.loosened)
        ],
        next_page=answer.next_cursor and visit.link("/", arguments | {"cursor": answer.next_cursor}),
    )


def _own_filters(visit: Visit, filters: Filters) -> Filters:
    """Those that the visitor may change."""
    return replace(filters, professional=None) if visit.owner else filters


def _as_arguments(filters: Filters) -> Json:
    return dict(msgspec.to_builtins(filters))
