"""Puts matches in order: by the sort asked for, or else by keywords, closeness to the request and recency.

Each rule parts a set of rows into tiers, lazily, so that a page costs only the tiers that it reaches.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import accumulate, count

from matchai.search.index import bits
from matchai.search.index.bits import Bits
from matchai.search.index.snapshot import Snapshot
from matchai.search.matching import Match

# More terms than this add nothing to the order of a page, and each multiplies the tiers.
_MAX_TERMS = 6


def ranked(match: Match, terms: list[str], start: int, stop: int) -> list[int]:
    """The rows from rank `start` up to `stop`."""
    index, sort = match.inventory.index, match.filters.sort
    stop = min(stop, match.total)
    if start >= stop:
        return []
    if sort == "newest":
        return bits.page(match.rows, start, stop)
    if sort and sort != "relevance":
        column = index.ranges["area" if sort == "area_desc" else "price"]
        return column.page(match.rows, start, stop, descending=sort != "price_asc")

    tiers: Iterable[Bits] = _by_score(index, match.rows, terms) if terms else (match.rows,)
    fewest = match.filters.bedrooms_min
    if fewest is not None and match.filters.bedrooms_max is None:
        tiers = _preferring(index.ranges["bedrooms"].between(None, fewest), tiers)
    order = partial(index.points.page, centre=match.where.centre) if match.where.centre else bits.page
    return _page_across(tiers, order, start, stop)


def _page_across(
    tiers: Iterable[Bits], order: Callable[[Bits, int, int], list[int]], start: int, stop: int
) -> list[int]:
    page: list[int] = []
    wanted = stop - start
    for tier in tiers:
        if start and (size := tier.count()) <= start:
            start -= size
            continue
        page += order(tier, start, start + wanted - len(page))
        start = 0
        if len(page) == wanted:
            break
    return page


def _preferring(preferred: Bits, tiers: Iterable[Bits]) -> Iterator[Bits]:
    for tier in tiers:
        first = tier & preferred
        yield first
        yield tier ^ first


def _by_score(index: Snapshot, rows: Bits, terms: list[str]) -> Iterator[Bits]:
    """Tiers of equal BM25 score, the best first: a best-first search over each term's level in turn."""
    levels = sorted(filter(None, map(index.weighted_sets, terms)), reverse=True)[:_MAX_TERMS]
    best_from = [*accumulate((term[0][0] for term in reversed(levels)), initial=0.0)][::-1]
    tie = count()
    # The best score still possible (negated), then: the score so far, the term, its next level, the rows.
    queue = [(-best_from[0], next(tie), 0.0, 0, 0, rows)]
    while queue:
        _, _, score, depth, level, rows = heappop(queue)
        if depth == len(levels):
            yield rows
            continue
        weight, name = levels[depth][level]
        having = rows & index.sets[name]
        if having.any():
            heappush(
                queue,
                (-score - weight - best_from[depth + 1], next(tie), score + weight, depth + 1, 0, having),
            )
            rows = rows ^ having
            if not rows.any():
                continue
        if level + 1 < len(levels[depth]):
            hope = score + levels[depth][level + 1][0] + best_from[depth + 1]
            heappush(queue, (-hope, next(tie), score, depth, level + 1, rows))
        else:
            heappush(queue, (-score - best_from[depth + 1], next(tie), score, depth + 1, 0, rows))
