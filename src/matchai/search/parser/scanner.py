"""Turns tokens into lexemes: the longest known phrase or place name at each word. Filler is dropped."""

import re
from collections.abc import Sequence, Set
from functools import lru_cache, partial
from itertools import count
from operator import attrgetter

from msgspec import Struct

from matchai.search.parser.addresses import read_bare_address, read_street
from matchai.search.parser.lexemes import PADDING, Lexeme
from matchai.search.parser.numbers import read_digits
from matchai.search.parser.place_guesses import guess_places
from matchai.search.parser.place_names import PlaceNames
from matchai.search.parser.tokens import Sentence
from matchai.search.parser.vocabulary import Term, vocabulary
from matchai.search.places import Gazetteer
from matchai.search.places.names import Match

_MLS_NUMBER = re.compile("[a-z]{1,2}[0-9]{6,9}")
_SOMETIMES_NUMBERS = {"un": 1.0, "une": 1.0, "neuf": 9.0}
_PREDICATES = (
    "trop",
    "rendu",
    "rendue",
    "devenu",
    "devenue",
    "hors",
    "vraiment",
    "bien",
    "ben",
    "ma",
    "notre",
)
_NUMBER_STARTS = tuple("0123456789$")
_KIND = attrgetter("kind")
_NO_WORDS: Set[str] = frozenset()
_COUNTED_UNITS = ("bedrooms", "bathrooms", "powder_rooms", "km")
# More unknown words than this is prose, where looking for slips costs much and finds little.
_MAX_GUESSES = 24
_MAX_NAME_WORDS = 4


class Scan(Struct, gc=False):
    sentence: Sentence
    lexemes: list[Lexeme]
    # French words less English ones.
    frenchness: int = 0
    corrected_places: Sequence[Lexeme] = ()


class Scanner:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._vocabulary = vocabulary()
        self._place_names = PlaceNames(gazetteer)
        self._alone = lru_cache(8192)(partial(_alone, gazetteer))

    def scan(self, sentence: Sentence) -> Scan:
        scan = self._scan_as_spelt(sentence)
        if "unknown" not in map(_KIND, scan.lexemes):
            return scan
        if self._correct_words(sentence, _unknown_words(scan)):
            scan = self._scan_as_spelt(sentence)
        scan.corrected_places = guess_places(sentence, scan.lexemes, _unknown_words(scan), self._gazetteer)
        return scan

    def _scan_as_spelt(self, sentence: Sentence) -> Scan:
        scan = Scan(sentence, [])
        lexemes, words = scan.lexemes, sentence.words
        start = self._add_opening_sort(scan) if words and words[0] in ("plus", "moins") else 0
        for index, (term, followers), following in zip(count(), map(self._alone, words), [*words[1:], ""]):
            if index < start:
                continue
            if term is None or following in followers:
                start = self._add_longest(scan, index)
                continue
            scan.frenchness += term.frenchness
            if term.kind != "filler":
                lexemes.append(Lexeme(term.kind, term.value, index, index + 1))
        _drop_false_prepositions(scan)
        lexemes += PADDING
        if words and words[0].isdigit():
            read_bare_address(sentence, lexemes)
        return scan

    def _add_longest(self, scan: Scan, start: int) -> int:
        """Adds the longest phrase or place name at a word, and returns where it ends."""
        sentence, match_phrase = scan.sentence, self._vocabulary.phrases.match
        words = sentence.words
        phrase = match_phrase(words, start)
        if phrase and phrase[1].kind == "trailing" and self._overlaps_bound(words, start, phrase[0]):
            phrase = match_phrase(words[: start + 1], start)
        place = self._gazetteer.match(words, start)
        if place and (name := self._place_meant(scan, start, place, phrase)):
            scan.lexemes.append(name)
            return name.end
        end, term = phrase or (start + 1, _unlisted(words[start]))
        scan.frenchness += term.frenchness
        lexeme = Lexeme(term.kind, term.value, start, end)
        if term.kind == "street":
            return read_street(sentence, scan.lexemes, lexeme, self._gazetteer)
        if term.kind == "broker":
            return self._read_broker(sentence, scan.lexemes, end)
        if words[start] in _SOMETIMES_NUMBERS and end - start == 1 and self._is_counted(words, end):
            lexeme.kind, lexeme.value = "number", _SOMETIMES_NUMBERS[words[start]]
        if lexeme.kind != "filler":
            scan.lexemes.append(lexeme)
        return end

    def _place_meant(
        self, scan: Scan, start: int, match: Match, phrase: tuple[int, Term] | None
    ) -> Lexeme | None:
        sentence, (end, places) = scan.sentence, match
        if sentence.words[end - 1] == "est" and end - start > 1 and sentence.word(end) in _PREDICATES:
            # "Montréal est trop cher"
            end, places = self._gazetteer.match(sentence.words[: end - 1], start) or match
        name = Lexeme("place", places, start, end)
        return name if self._place_names.is_meant(sentence, scan.lexemes, name, phrase) else None

    def _add_opening_sort(self, scan: Scan) -> int:
        """A search that opens with "plus récentes maisons" has only left out "les"."""
        match, words = self._vocabulary.phrases.match, scan.sentence.words
        sort, plain = match(["les", *words], 0), match(words, 0)
        if not sort or sort[1].kind != "sort" or (plain and plain[0] >= sort[0]):
            return 0
        scan.frenchness += 1
        scan.lexemes.append(Lexeme("sort", sort[1].value, 0, sort[0] - 1))
        return sort[0] - 1

    def _read_broker(self, sentence: Sentence, lexemes: list[Lexeme], start: int) -> int:
        """Takes the full name after "listed by", which is often that of two villages, and returns its end."""
        end = start
        while end - start < _MAX_NAME_WORDS and sentence.is_name(end):
            end += 1
        place = self._gazetteer.match(sentence.words, start) if end > start else None
        if end - start < 2 or (place and place[0] >= end):
            return start
        lexemes.append(Lexeme("broker", None, start, end))
        return end

    def _overlaps_bound(self, words: list[str], start: int, end: int) -> bool:
        """Whether the "plus" of "et plus" or "pas plus" starts a longer phrase, such as "plus de"."""
        inner = (self._vocabulary.phrases.match(words, index) for index in range(start + 1, end))
        return any(phrase and phrase[0] > end and phrase[1].kind == "bound" for phrase in inner)

    def _is_counted(self, words: list[str], start: int) -> bool:
        """Whether the "un" or "neuf" before this word is a number, not an article or an adjective."""
        start += words[start : start + 1] in (["seul"], ["seule"])
        if not (phrase := self._vocabulary.phrases.match(words, start)):
            return False
        term = phrase[1]
        if words[start - 1] == "neuf":
            return term.kind in ("unit", "half") or words[start] == "mille"
        return term.kind in ("half", "or", "point") or term.value in _COUNTED_UNITS

    def _correct_words(self, sentence: Sentence, unknown: list[Lexeme]) -> bool:
        """Respells the unknown words that are a slip away from a known one, and says if there were any."""
        corrected = False
        for lexeme in unknown:
            word = sentence.words[lexeme.start]
            if word in self._vocabulary.words or sentence.is_name(lexeme.start):
                continue
            if known := self._vocabulary.correct(word):
                sentence.words[lexeme.start], corrected = known, True
        return corrected


def _alone(gazetteer: Gazetteer, word: str) -> tuple[Term | None, Set[str]]:
    """A word's meaning, if only the next word can change it, and the next words that may."""
    phrases = vocabulary().phrases
    term = phrase[1] if (phrase := phrases.match([word], 0)) else _unlisted(word)
    if term.kind in ("street", "broker") or word in _SOMETIMES_NUMBERS or gazetteer.match([word], 0):
        return None, _NO_WORDS
    return term, (gazetteer.second_words(word) | phrases.second_words(word)) or _NO_WORDS


def _unlisted(word: str) -> Term:
    if word.startswith(_NUMBER_STARTS):
        return read_digits(word)
    return Term("listing_id", word.upper()) if _MLS_NUMBER.fullmatch(word) else Term("unknown")


def _unknown_words(scan: Scan) -> list[Lexeme]:
    return [lexeme for lexeme in scan.lexemes if lexeme.kind == "unknown"][:_MAX_GUESSES]


def _drop_false_prepositions(scan: Scan) -> None:
    """The English "a" and the French "on" are no prepositions."""
    word, typed = "a" if scan.frenchness < 0 else "on", scan.sentence.typed
    if scan.frenchness and word in scan.sentence.words:
        scan.lexemes[:] = [
            one for one in scan.lexemes if one.kind != "at" or typed[one.start].lower() != word
        ]
