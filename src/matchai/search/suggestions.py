"""When nothing matches: which filter to loosen, to what, and how many listings that gives."""

from collections.abc import Iterator
from itertools import islice
from math import ceil, floor, log10
from typing import Annotated, Any

from bitarray.util import any_and
from msgspec import Meta
from msgspec.structs import fields, replace

from matchai.listings.model import FEATURES, Language, Shape
from matchai.listings.wording import listing_count, say
from matchai.search.chips import chips_of
from matchai.search.index import bits
from matchai.search.matching import Match
from matchai.search.places.place import AREAS
from matchai.search.query import BOUNDS, Filters, RangeName

Change = dict[str, Any]

_MOST = 4
# A loosened bound reaches this many listings, unless they are much further than the nearest.
_ENOUGH = 5
_TOWNS_SUGGESTED = 2
# What drops each kind of condition, from the one a person gives up most easily.
_DROPS: dict[str, Change] = {
    "open house": {"open_house": None},
    "excluded feature": {"exclude_features": ()},
    "feature": {"features": ()},
    **{name: dict.fromkeys(filter(None, BOUNDS[name])) for name in reversed(BOUNDS)},
    "excluded type": {"exclude_property_types": ()},
    "type": {"property_types": ()},
    "broker": {"professional": None},
    "excluded place": {"exclude_places": ()},
    "transaction": {"transaction": None},
    "position": {"near": None, "latitude": None, "longitude": None, "radius_km": None},
    "place": {"places": ()},
}
_ARGUMENT_NAMES = {field.name: field.encode_name for field in fields(Filters)}


class Suggestion(Shape, kw_only=True):
    text: str
    count: int
    loosened: Annotated[list[str], Meta(description="The arguments that were changed or dropped.")]
    filters: Annotated[Filters, Meta(description="The whole search, ready to be sent as arguments.")]


def suggest(match: Match, language: Language) -> list[Suggestion]:
    found = []
    for condition in match.conditions:
        others = match.without(condition.subject)
        if others.any():
            found.append(_first_that_finds(match, _loosenings(match, condition.subject, others), language))
    suggestions = list(
        filter(None, found if any(found) else [_first_that_finds(match, _giving_up(match), language)])
    )
    # A nearer bound is a smaller sacrifice than a dropped filter, which usually finds more.
    return sorted(suggestions, key=lambda suggestion: suggestion.count)[:_MOST]


def _loosenings(match: Match, subject: str, others: bits.Bits) -> Iterator[Change]:
    """Ways to loosen one condition, the gentlest first. `others` pass all the rest."""
    filters = match.filters
    if subject in FEATURES:
        yield {"features": tuple(feature for feature in filters.features if feature != subject)}
    elif subject in BOUNDS:
        yield from _nearest_bounds(match, subject, others)
    elif subject == "position" and (now := match.where.radius_km):
        yield from ({"radius_km": radius} for radius in (2, 5, 10, 25, 50, 100) if radius > now)
    elif subject == "place":
        yield from _other_places(match, others)
    elif subject == "transaction" and not filters.transaction:
        yield from ({"transaction": kind} for kind in ("sale", "rent") if not filters.price_max)
    if subject in _DROPS:
        yield _DROPS[subject]


def _nearest_bounds(match: Match, name: RangeName, others: bits.Bits) -> Iterator[Change]:
    column = match.inventory.index.ranges[name]
    for field, raising in zip(reversed(BOUNDS[name]), (True, False), strict=True):
        bound = getattr(match.filters, field) if field else None
        if field is None or bound is None:
            continue
        beyond = others & (column.between(bound, None) if raising else column.between(None, bound))
        values = column.values[column.page(beyond, 0, _ENOUGH, descending=not raising)].tolist()
        if values and name in ("price", "area"):
            value = [value for value in values if abs(value - values[0]) <= values[0] / 10][-1]
            step = 10 ** max(0, floor(log10(value + 1)) - 2) * 5
            yield {field: (ceil if raising else floor)(value / step) * step}
        elif values:
            yield {field: values[0] if values[0] % 1 else int(values[0])}


def _other_places(match: Match, others: bits.Bits) -> Iterator[Change]:
    """For an unknown name, what it may have meant. For a place, the nearest towns that have a match."""
    gazetteer, index = match.inventory.gazetteer, match.inventory.index
    name, *more = match.filters.places
    if not (choice := gazetteer.find(name)):
        yield from ({"places": (gazetteer.label(place), *more)} for place in gazetteer.similar(name))
    elif (point := choice.place.point) and choice.place.kind not in AREAS:
        near = index.towns_around(point)
        matching = (town for town in near if any_and(others, index.sets[f"place:{town.key}"]))
        if found := tuple(map(gazetteer.label, islice(matching, _TOWNS_SUGGESTED))):
            yield {"places": found}


def _giving_up(match: Match) -> Iterator[Change]:
    """When no single change helps: one more condition dropped each time."""
    change: Change = {}
    subjects = {"feature" if one.subject in FEATURES else one.subject for one in match.conditions}
    for subject, drop in _DROPS.items():
        if subject in subjects:
            yield (change := change | drop)


def _first_that_finds(match: Match, changes: Iterator[Change], language: Language) -> Suggestion | None:
    """Counted by the search itself, so that following a suggestion gives exactly that many."""
    for change in changes:
        after = replace(match.filters, **change)
        if after != match.filters and (count := Match(match.inventory, after).total):
            loosened = [name for name, value in change.items() if value != getattr(match.filters, name)]
            return Suggestion(
                text=_describe(match.filters, after, count, language),
                count=count,
                loosened=[_ARGUMENT_NAMES[name] for name in loosened],
                filters=after,
            )
    return None


def _describe(before: Filters, after: Filters, count: int, language: Language) -> str:
    old, new = chips_of(before, language), chips_of(after, language)
    label = ", ".join(chip.label for chip in new if chip not in old)
    if not label:
        dropped = ", ".join(chip.label for chip in old if chip not in new)
        label = say((f"Retirer « {dropped} »", f'Drop "{dropped}"'), language)
    return f"{label}{say((' :', ':'), language)} {listing_count(count, language)}"
