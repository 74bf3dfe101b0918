"""Turns tokens into lexemes: the longest known phrase or place name at each word. Filler is dropped."""

import re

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
_INTRODUCING = ("street", "broker")
_COUNTED_UNITS = ("bedrooms", "bathrooms", "powder_rooms", "km")
# More unknown words than this is prose, where looking for slips costs much and finds little.
_MAX_GUESSES = 24
_MAX_NAME_WORDS = 4


class Scan(Struct, gc=False):
    sentence: Sentence
    lexemes: list[Lexeme]
    # French words less English ones.
    frenchness: int = 0
    corrected_places: list[Lexeme] = []


class Scanner:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._vocabulary = vocabulary()
        self._place_names = PlaceNames(gazetteer)

    def scan(self, sentence: Sentence) -> Scan:
        scan = self._scan_as_spelt(sentence)
        unknown = _unknown_words(scan)
        if unknown and self._correct_words(sentence, unknown):
            scan = self._scan_as_spelt(sentence)
            unknown = _unknown_words(scan)
        if unknown:
            scan.corrected_places = guess_places(sentence, scan.lexemes, unknown, self._gazetteer)
        return scan

    def _scan_as_spelt(self, sentence: Sentence) -> Scan:
        scan = Scan(sentence, [])
        lexemes, words = scan.lexemes, sentence.words
        match_phrase, match_place = self._vocabulary.phrases.match, self._gazetteer.match
        first_words, start, count = self._gazetteer.first_words, 0, len(words)
        if count and words[0] in ("plus", "moins"):
            start = self._add_opening_sort(scan)
        while start < count:
            phrase = match_phrase(words, start)
            if phrase and phrase[1].kind == "trailing" and self._overlaps_bound(words, start, phrase[0]):
                phrase = match_phrase(words[: start + 1], start)
            word = words[start]
            # A postal code starts no name.
            place = match_place(words, start) if word in first_words or not word.isalpha() else None
            if place and (name := self._place_meant(scan, start, place, phrase)):
                lexemes.append(name)
                start = name.end
            elif phrase:
                end, term = phrase
                scan.frenchness += term.frenchness
                if term.kind in _INTRODUCING or word in _SOMETIMES_NUMBERS:
                    end = self._add_phrase(scan, Lexeme(term.kind, term.value, start, end))
                elif term.kind != "filler":
                    lexemes.append(Lexeme(term.kind, term.value, start, end))
                start = end
            else:
                lexemes.append(_unlisted_token(sentence, start))
                start += 1
        _drop_false_prepositions(scan)
        lexemes += PADDING
        if count and words[0].isdigit():
            read_bare_address(sentence, lexemes)
        return scan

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

    def _add_phrase(self, scan: Scan, phrase: Lexeme) -> int:
        """Adds a phrase of the vocabulary, with any name that it introduces, and returns where that ends."""
        sentence, word = scan.sentence, scan.sentence.words[phrase.start]
        if phrase.kind == "street":
            return read_street(sentence, scan.lexemes, phrase, self._gazetteer)
        if phrase.kind == "broker":
            return self._read_broker(sentence, scan.lexemes, phrase.end)
        is_alone = phrase.end - phrase.start == 1
        if word in _SOMETIMES_NUMBERS and is_alone and self._is_counted(sentence.words, phrase.end):
            phrase.kind, phrase.value = "number", _SOMETIMES_NUMBERS[word]
        if phrase.kind != "filler":
            scan.lexemes.append(phrase)
        return phrase.end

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


def _unlisted_token(sentence: Sentence, start: int) -> Lexeme:
    typed, word = sentence.typed[start], sentence.words[start]
    if typed[0] in "0123456789$":
        return read_digits(word, start)
    if _MLS_NUMBER.fullmatch(word):
        return Lexeme("listing_id", typed.upper(), start, start + 1)
    return Lexeme("unknown", None, start, start + 1)


def _unknown_words(scan: Scan) -> list[Lexeme]:
    return [lexeme for lexeme in scan.lexemes if lexeme.kind == "unknown"][:_MAX_GUESSES]


def _drop_false_prepositions(scan: Scan) -> None:
    """The English "a" and the French "on" are no prepositions."""
    word, typed = "a" if scan.frenchness < 0 else "on", scan.sentence.typed
    if scan.frenchness and word in scan.sentence.words:
        scan.lexemes[:] = [
            one for one in scan.lexemes if one.kind != "at" or typed[one.start].lower() != word
        ]
