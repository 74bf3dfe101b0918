"""BM25 as sets. A term's weight in a listing is rounded to one of four levels, each a set of rows."""

from array import array
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, pairwise
from math import log

from matchai.search.index.sets import Sets
from matchai.search.terms import terms_of

_K1, _B = 1.2, 0.75
_WEIGHTS = (0.7, 1.0, 1.3, 1.6)
_THRESHOLDS = [(lower + higher) / 2 for lower, higher in pairwise(_WEIGHTS)]


class PostingWriter:
    def __init__(self) -> None:
        self._levels: list[dict[str, array[int]]] = [defaultdict(partial(array, "I")) for _ in _WEIGHTS]
        self._total_length = 0

    def add(self, row: int, text: str) -> None:
        counts = Counter(chain.from_iterable(map(terms_of, text.split())))
        length = counts.total()
        self._total_length += length
        # Against the mean so far, which spares a second pass.
        level_of = _levels_by_count(round(10 * length * (row + 1) / max(1, self._total_length)))
        once = self._levels[level_of[1]]
        for term, count in counts.items():
            (once if count == 1 else self._levels[level_of[min(count, 9)]])[term].append(row)

    def sets(self) -> Iterator[tuple[str, "array[int]"]]:
        for level, postings in enumerate(self._levels):
            while postings:
                term, rows = postings.popitem()
                yield _set_name(term, level), rows


def weighted_sets(sets: Sets, term: str, row_count: int) -> list[tuple[float, str]]:
    """The names of a term's sets, each with the score of its rows, the best first."""
    names = [(weight, _set_name(term, level)) for level, weight in enumerate(_WEIGHTS)]
    sizes = [sets.size(name) for _, name in names]
    rarity = log(1 + (row_count - sum(sizes) + 0.5) / (sum(sizes) + 0.5))
    return [(rarity * weight, name) for (weight, name), size in zip(names, sizes, strict=True) if size][::-1]


@lru_cache(1024)
def _levels_by_count(tenths_of_mean_length: int) -> list[int]:
    damping = _K1 * (1 - _B + _B * tenths_of_mean_length / 10)
    return [bisect(_THRESHOLDS, count * (_K1 + 1) / (count + damping)) for count in range(10)]


def _set_name(term: str, level: int) -> str:
    return f"term:{level}:{term}"
