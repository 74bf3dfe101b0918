"""BM25 as sets. A term's weight in a listing is rounded to one of four levels, each a set of rows."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from math import log

import numpy as np

from matchai.search.index.sets import Sets
from matchai.search.terms import terms_of

_REMEMBERED_TOKENS = 500_000
_K1, _B = 1.2, 0.75
_WEIGHTS = (0.7, 1.0, 1.3, 1.6)
_THRESHOLDS = [(lower + higher) / 2 for lower, higher in pairwise(_WEIGHTS)]


class _TermNumbers(dict[str, tuple[int, ...]]):
    """For each run of text without spaces, the numbers of its terms."""

    def __init__(self) -> None:
        self.terms: dict[str, int] = {}

    def __missing__(self, token: str) -> tuple[int, ...]:
        if len(self) > _REMEMBERED_TOKENS:
            self.clear()
        self[token] = numbers = tuple(
            self.terms.setdefault(term, len(self.terms)) for term in terms_of(token)
        )
        return numbers


class PostingWriter:
    def __init__(self) -> None:
        self._numbers = _TermNumbers()
        # By a term's number times the count of levels, plus the level.
        self._rows: dict[int, array[int]] = defaultdict(partial(array, "I"))
        self._total_length = 0

    def add(self, first_row: int, texts: list[str]) -> None:
        terms, lengths = array("q"), array("q")
        for text in texts:
            before = len(terms)
            terms.fromlist(list(chain.from_iterable(map(self._numbers.__getitem__, text.split()))))
            lengths.append(len(terms) - before)
        if not terms:
            return
        self._total_length += len(terms)
        # Against the mean so far, which spares a second pass.
        relative = np.asarray(lengths) * (first_row + len(texts)) / self._total_length
        pairs = np.asarray(terms) * len(texts) + np.arange(len(texts)).repeat(lengths)
        distinct, counts = np.unique(pairs, return_counts=True)
        term, text_at = np.divmod(distinct, len(texts))
        weights = counts * (_K1 + 1) / (counts + _K1 * (1 - _B + _B * relative[text_at]))
        sets = term * len(_WEIGHTS) + np.searchsorted(_THRESHOLDS, weights)
        order = sets.argsort(kind="stable")
        rows = (text_at[order] + first_row).astype(np.uint32).tobytes()
        keys, starts = np.unique(sets[order], return_index=True)
        for key, (start, end) in zip(
            keys.tolist(), pairwise([*(starts * 4).tolist(), len(rows)]), strict=True
        ):
            self._rows[key].frombytes(rows[start:end])

    def sets(self) -> Iterator[tuple[str, array[int]]]:
        terms = list(self._numbers.terms)
        while self._rows:
            key, rows = self._rows.popitem()
            number, level = divmod(key, len(_WEIGHTS))
            yield _set_name(terms[number], level), rows


def weighted_sets(sets: Sets, term: str, row_count: int) -> list[tuple[float, str]]:
    """The names of a term's sets, each with the score of its rows, the best first."""
    names = [(weight, _set_name(term, level)) for level, weight in enumerate(_WEIGHTS)]
    sizes = [sets.size(name) for _, name in names]
    rarity = log(1 + (row_count - sum(sizes) + 0.5) / (sum(sizes) + 0.5))
    return [(rarity * weight, name) for (weight, name), size in zip(names, sizes, strict=True) if size][::-1]


def _set_name(term: str, level: int) -> str:
    return f"term:{level}:{term}"
