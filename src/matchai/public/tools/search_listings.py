"""The `search_listings` tool."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from matchai.listings import wording
from matchai.listings.model import Language, Shape
from matchai.listings.views import Row
from matchai.listings.wording import TYPE_LABELS, inert, say
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Tool, text_result
from matchai.search.chips import Chip, chips_of
from matchai.search.engine import Answer, Search, run_search
from matchai.search.inventory import Inventory
from matchai.search.live import Live
from matchai.search.query import Filters
from matchai.search.suggestions import Suggestion
from matchai.search.summary import Summary

DESCRIPTION = (
    "Search the published listings for sale or rent. Put the person's own words in `query`, in French or "
    "English: it understands places, prices, rooms (4½), types, features, negations, listing numbers and "
    "addresses. The other arguments are exact filters and win over the text. `interpreted.filters` shows "
    "what was applied; send it back, changed, to refine a search. `total` is exact. Other words only rank "
    "the results. Set `summary` for market questions such as a median price. When nothing matches, offer the "
    "`suggestions` rather than guessing."
)


class Interpreted(Shape):
    filters: Annotated[Filters, Meta(description="What was asked for. It can be sent back as arguments.")]
    keywords: Annotated[list[str], Meta(description="Words that ranked the results without filtering them.")]
    notes: Annotated[list[str], Meta(description="Ambiguities, defaults applied and what could not be used.")]


class Found(Shape, kw_only=True):
    listings: list[Row]
    total: int
    next_cursor: str | None = None
    interpreted: Interpreted
    summary: Summary | None = None
    suggestions: list[Suggestion] | None = None


def search_listings(live: Live, language: Language, on_empty: Callable[[], None]) -> Tool:
    async def run(search: Search, caller: Caller) -> Json:
        inventory = live.current
        answer = run_search(inventory, search, language)
        if not answer.total:
            on_empty()
        return search_result(inventory, answer, caller.origin)

    return Tool.typed(
        run,
        name="search_listings",
        title="Search listings",
        description=DESCRIPTION,
        arguments=Search,
        output=Found,
        read_only=True,
    )


def search_result(inventory: Inventory, answer: Answer, origin: str) -> Json:
    results = inventory.index.results(answer.rows, answer.language, origin)
    chips = chips_of(answer.filters, answer.language)
    found = Found(
        listings=results.rows,  # type: ignore[arg-type]  # Already encoded.
        total=answer.total,
        next_cursor=answer.next_cursor,
        interpreted=Interpreted(answer.filters, answer.keywords, answer.notes),
        summary=answer.summary,
        suggestions=answer.suggestions or None,
    )
    meta = {"language": answer.language, "cards": results.cards, "chips": chips}
    return text_result(results.text_between(_lead(answer, chips), _ending(answer)), found, meta)


def _lead(answer: Answer, chips: list[Chip]) -> str:
    """The text before the listings."""
    language = answer.language
    text = wording.listing_count(answer.total, language)
    if chips:
        text += f" ({inert(' · '.join([chip.label for chip in chips]))})"
    if answer.keywords:
        text += say((", classées selon : ", ", ranked by: "), language) + inert(" ".join(answer.keywords))
    for note in answer.notes:
        text += f"\n{inert(note)}"
    if answer.summary:
        text = "\n".join([text, *_summary_lines(answer.summary, language)])
    return f"{text}\n" if answer.rows else text


def _ending(answer: Answer) -> str:
    if answer.next_cursor:
        more = say(("La suite : mêmes arguments et", "For more: the same arguments and"), answer.language)
        return f'\n{more} cursor "{answer.next_cursor}"'
    if answer.suggestions:
        heading = say(("Suggestions :", "Suggestions:"), answer.language)
        return f"\n{heading}" + "".join(f"\n- {inert(one.text)}" for one in answer.suggestions)
    return ""


def _summary_lines(summary: Summary, language: Language) -> list[str]:
    lines = []
    for label, prices in (
        (("Ventes", "Sales"), summary.sales),
        (("Loyers mensuels", "Monthly rents"), summary.rents),
    ):
        if prices:
            low, median, high = (
                wording.money(one, language) for one in (prices.lowest, prices.median, prices.highest)
            )
            figures = (f" : de {low} à {high}, médiane {median}", f": {low} to {high}, median {median}")
            lines.append(f"{say(label, language)} ({prices.count}){say(figures, language)}")
    places = ", ".join(f"{inert(one.place)} {one.count}" for one in summary.by_place)
    types = ", ".join(
        f"{say(TYPE_LABELS[one.property_type], language)} {one.count}" for one in summary.by_type
    )
    counts = ((("Par lieu : ", "By place: "), places), (("Par type : ", "By type: "), types))
    return lines + [say(label, language) + text for label, text in counts if text]
