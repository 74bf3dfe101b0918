"""The words that the parser knows, read from `data/vocabulary/`, and the correction of slips in them."""

from collections.abc import Iterator
from functools import cache, lru_cache
from sys import intern
from typing import Any, Literal

from msgspec import Struct
from rapidfuzz.distance import OSA

from matchai.search.parser.phrases import Phrases, phrases_of, vocabulary_file

Kind = Literal[
    # What is sought.
    "type", "studio", "transaction", "feature", "lack", "new", "sort", "open_house", "broker",
    "word", "unknown",
    # Where.
    "place", "street", "landmark", "station", "address", "listing_number", "listing_id",
    # Amounts.
    "number", "half", "point", "scale", "currency", "unit", "ordinal", "decade",
    "bound", "trailing", "subject",
    # What holds the sentence together.
    "negation", "negation_after", "indifference", "indifference_after", "aside", "want", "with", "at", "to",
    "near", "near_after", "or", "and", "comma", "stop", "filler",
]  # fmt: skip

_FRENCHNESS = {"fr": 1, "en": -1, "any": 0}
_KIND_OF_TABLE = {"wish": "feature", "decoy": "word", "keyword": "word"}
_PUNCTUATION: dict[Kind, str] = {"comma": ",", "stop": ".;!?()\n", "to": "-—/"}
_WORTH_CORRECTING = (
    "type", "studio", "transaction", "feature", "lack", "sort", "open_house",
    "unit", "bound", "subject", "scale",
)  # fmt: skip


class Term(Struct, frozen=True, gc=False):
    kind: Kind
    value: Any = None
    # 1 for French, -1 for English, 0 for both.
    frenchness: int = 0


class Vocabulary:
    def __init__(self, terms: dict[tuple[str, ...], Term]) -> None:
        self.phrases = Phrases(terms)
        self.correct = lru_cache(maxsize=8192)(self._correct)
        singulars = {word for phrase in terms for word in phrase}
        self.words = frozenset(singulars | {word + "s" for word in singulars if len(word) >= 3})
        # Two words one slip apart become the same when each loses at most one letter.
        self._by_deletion: dict[str, list[str]] = {}
        targets = {
            word for phrase, term in terms.items() if term.kind in _WORTH_CORRECTING for word in phrase
        }
        alone = {phrase[0] for phrase, term in terms.items() if len(phrase) == 1 and term.kind != "word"}
        for word in sorted(targets, key=lambda word: (word not in alone, word)):
            if len(word) >= 5 or (len(word) == 4 and word in alone):
                for shorter in _deletions(word):
                    self._by_deletion.setdefault(shorter, []).append(word)

    def _correct(self, word: str) -> str | None:
        """The known word that is one slip away, or two for a long word. The first letter must be right."""
        if not 4 <= len(word) <= 24:
            return None
        for typed in (word, word[:-1]) if word[-1] == "s" else (word,):
            for shorter in _deletions(typed):
                for known in self._by_deletion.get(shorter, ()):
                    if _is_slip(typed, known):
                        return known
        return None


def _deletions(word: str) -> list[str]:
    return [word, *[word[:index] + word[index + 1 :] for index in range(1, len(word))]]


def _is_slip(typed: str, known: str) -> bool:
    if len(typed) == len(known) <= 5:
        # Among short words, another letter makes another word: only a swap is a slip.
        return sorted(typed) == sorted(known) and OSA.distance(typed, known) == 1
    return max(len(typed), len(known)) >= 5 and OSA.distance(typed, known) <= 1 + (len(known) > 8)


def entries() -> Iterator[tuple[tuple[str, ...], Term]]:
    """Every phrase in the vocabulary files, with its meaning."""
    for name in ("words", "grammar", "amounts", "properties", "features"):
        for table, content in vocabulary_file(name).items():
            # Interned, these compare with the rules' own strings by address.
            kind: Any = intern(_KIND_OF_TABLE.get(table, table))
            groups = {"": content} if content.keys() <= _FRENCHNESS.keys() else content
            for value, group in groups.items():
                for language, patterns in group.items():
                    term = Term(
                        kind, float(value) if value.isdigit() else intern(value), _FRENCHNESS[language]
                    )
                    yield from ((tuple(phrase), term) for phrase in phrases_of(patterns))


@cache
def vocabulary() -> Vocabulary:
    terms: dict[tuple[str, ...], Term] = {
        (mark,): Term(kind) for kind, marks in _PUNCTUATION.items() for mark in marks
    }
    for phrase, term in entries():
        in_both_languages = phrase in terms and terms[phrase].frenchness != term.frenchness
        terms[phrase] = Term(term.kind, term.value) if in_both_languages else term
    return Vocabulary(terms)
