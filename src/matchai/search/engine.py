"""One search from end to end: read the sentence, merge the filters, match, rank and explain."""

from itertools import chain
from typing import Annotated

from msgspec import Meta, Struct

from matchai.errors import ToolError
from matchai.listings.model import Language
from matchai.listings.wording import inert, say
from matchai.search.cursors import Position, read_cursor, write_cursor
from matchai.search.inventory import Inventory
from matchai.search.matching import Match
from matchai.search.merging import merged
from matchai.search.notes import notes_on
from matchai.search.query import MAX_QUERY_LENGTH, Filters, Reading
from matchai.search.ranking import ranked
from matchai.search.suggestions import Suggestion, suggest
from matchai.search.summary import Summary, summarise
from matchai.search.terms import terms_of

# How far from its old rank a cursor looks for its last listing, after the data has changed.
_DRIFT = 500


class Search(Filters, kw_only=True):
    query: Annotated[
        Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)] | None,
        Meta(
            description="The person's own words, in French or English: '3 bedroom condo in Laval under 600k'."
        ),
    ] = None
    limit: Annotated[int, Meta(ge=1, le=50, description="How many listings to return, from 1 to 50.")] = 10
    cursor: Annotated[
        str | None, Meta(description="The previous page's nextCursor. Repeat the other arguments with it.")
    ] = None
    summary: Annotated[bool, Meta(description="Adds lowest, median and highest prices, and counts.")] = False
    language: Annotated[Language | None, Meta(description="Of the answer. Default: the query's.")] = None


class Answer(Struct, kw_only=True, gc=False):
    language: Language
    filters: Filters
    keywords: list[str]
    notes: list[str]
    total: int
    # The rank of the first of `rows`.
    offset: int
    rows: list[int]
    next_cursor: str | None
    summary: Summary | None
    suggestions: list[Suggestion]


def run_search(inventory: Inventory, search: Search, site_language: Language) -> Answer:
    reading = (
        inventory.parser.read(search.query)
        if search.query
        else Reading(filters=Filters(), keywords=[], notes=[])
    )
    language = search.language or reading.language or site_language
    notes = [say(note, language) for note in reading.notes]
    filters = merged(reading.filters, search)
    if filters.exclude_places:
        notes += _drop_unknown_exclusions(inventory, filters, search, language)
    if reading.address:
        notes += _find_address(inventory, reading, filters, language)

    match = Match(inventory, filters)
    notes += match.where.namesakes(search, language)
    terms = _terms(reading.keywords) if reading.keywords else []
    start = _resume(match, terms, read_cursor(search.cursor, filters, terms)) if search.cursor else 0
    rows = ranked(match, terms, start, start + search.limit)
    next_cursor = None
    if rows and start + len(rows) < match.total:
        position = Position(start + len(rows), inventory.index.numbers.item(rows[-1]))
        next_cursor = write_cursor(position, filters, terms)
    return Answer(
        language=language,
        filters=filters,
        keywords=reading.keywords,
        notes=notes + notes_on(match, reading.keywords, language),
        total=match.total,
        offset=start,
        rows=rows,
        next_cursor=next_cursor,
        summary=summarise(inventory, match.rows, match.total) if search.summary else None,
        suggestions=[] if match.total else suggest(match, language),
    )


def _terms(keywords: list[str]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(map(terms_of, keywords))))


def _drop_unknown_exclusions(
    inventory: Inventory, filters: Filters, search: Search, language: Language
) -> list[str]:
    """As an argument, one is an error: the results would hold what the person refused."""
    gazetteer = inventory.gazetteer
    unknown = [name for name in filters.exclude_places if not gazetteer.find(name)]
    if unknown and search.exclude_places:
        similar = ", ".join(map(gazetteer.label, gazetteer.similar(unknown[0])))
        advice = f"Did you mean {similar}?" if similar else "Check its spelling, or leave it out."
        raise ToolError(f"Unknown place in `excludePlaces`: {inert(unknown[0])}. {advice}")
    filters.exclude_places = tuple(name for name in filters.exclude_places if name not in unknown)
    notes = (
        (f"Lieu inconnu, donc non exclu : « {name} ».", f'Unknown place, so not excluded: "{name}".')
        for name in unknown
    )
    return [say(note, language) for note in notes]


def _find_address(inventory: Inventory, reading: Reading, filters: Filters, language: Language) -> list[str]:
    """Narrows the search to the listings at the address. When there are none, its words only rank."""
    address = str(reading.address)
    if rows := inventory.rows_at_address(address)[:500]:
        filters.listing_ids = filters.listing_ids or tuple(
            str(inventory.index.listing(row).public_id) for row in rows
        )
        return []
    reading.keywords += [word for word in address.split() if terms_of(word) and not word[0].isdigit()]
    return [
        say((f"Aucune inscription publiée au {address}.", f"No listing is published at {address}."), language)
    ]


def _resume(match: Match, terms: list[str], position: Position) -> int:
    """The rank just after the last listing given, wherever an import or a withdrawal has moved it."""
    numbers = match.inventory.index.numbers
    for reach in (1, _DRIFT):
        start = max(0, position.offset - reach)
        around = numbers[ranked(match, terms, start, position.offset + reach - 1)].tolist()
        if position.last_number in around:
            return start + int(around.index(position.last_number)) + 1
    return max(0, position.offset - 1)
