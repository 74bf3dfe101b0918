"""Turns tokens into lexemes: the longest known phrase or place name at each word. Filler is dropped."""

import re

from matchai.search.parser.addresses import read_bare_address, read_street
from matchai.search.parser.lexemes import PADDING, Lexeme
from matchai.search.parser.numbers import read_digits
from matchai.search.parser.place_guesses import guess_places
from matchai.search.parser.place_names import PlaceNames
from matchai.search.parser.tokens import Sentence
from matchai.search.parser.vocabulary import vocabulary
from matchai.search.places import Gazetteer

_MLS_NUMBER = re.compile("[a-z]{1,2}[0-9]{6,9}")
_SOMETIMES_NUMBERS = {"un": 1.0, "une": 1.0, "neuf": 9.0}
_COUNTED_UNITS = ("bedrooms", "bathrooms", "powder_rooms", "km")
_DIGITS = frozenset("0123456789")
# More unknown words than this is prose, where looking for slips costs much and finds little.
_MAX_GUESSES = 24
_MAX_NAME_WORDS = 4


class Scan:
    """The lexemes of one sentence, and how French its words are."""

    __slots__ = ("corrected_places", "frenchness", "lexemes", "sentence")

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.lexemes: list[Lexeme] = []
        self.frenchness = 0
        self.corrected_places: list[Lexeme] = []


class Scanner:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._vocabulary = vocabulary()
        self._place_names = PlaceNames(gazetteer)

    def scan(self, sentence: Sentence) -> Scan:
        scan, unknown = self._scan_as_spelt(sentence)
        if unknown and self._correct_words(scan, unknown):
            scan, unknown = self._scan_as_spelt(sentence)
        if unknown:
            scan.corrected_places = guess_places(
                sentence, scan.lexemes, unknown[:_MAX_GUESSES], self._gazetteer
            )
        return scan

    def _scan_as_spelt(self, sentence: Sentence) -> tuple[Scan, list[Lexeme]]:
        scan, unknown = Scan(sentence), []
        lexemes, words, typed = scan.lexemes, sentence.words, sentence.typed
        match_phrase, match_place = self._vocabulary.phrases.match, self._gazetteer.match
        start, count = 0, len(words)
        while start < count:
            phrase = match_phrase(words, start)
            if phrase and phrase[1].kind == "trailing" and self._overlaps_bound(words, start, phrase[0]):
                phrase = match_phrase(words[: start + 1], start)
            place = match_place(words, start)
            name = place and Lexeme("place", place[1], start, place[0])
            if name and self._place_names.is_meant(sentence, lexemes, name, phrase):
                end = name.end
                lexemes.append(name)
            elif phrase:
                end, term = phrase
                scan.frenchness += term.frenchness
                kind = term.kind
                if kind == "street":
                    end = read_street(
                        sentence, lexemes, Lexeme(kind, term.value, start, end), self._gazetteer
                    )
                elif kind == "broker":
                    end = self._read_broker(sentence, lexemes, end)
                elif words[start] in _SOMETIMES_NUMBERS and end - start == 1 and self._is_counted(words, end):
                    lexemes.append(Lexeme("number", _SOMETIMES_NUMBERS[words[start]], start, end))
                elif kind != "filler":
                    lexemes.append(Lexeme(kind, term.value, start, end))
            else:
                end = start + 1
                if typed[start][0] in _DIGITS or typed[start][0] == "$":
                    lexemes.append(read_digits(words[start], start))
                elif _MLS_NUMBER.fullmatch(words[start]):
                    lexemes.append(Lexeme("listing_id", typed[start].upper(), start, end))
                else:
                    unknown.append(Lexeme("unknown", None, start, end))
                    lexemes.append(unknown[-1])
            start = end
        # The English "a" and the French "on" are no prepositions.
        false_friend = "a" if scan.frenchness < 0 else "on"
        if scan.frenchness and false_friend in words:
            lexemes[:] = [
                one for one in lexemes if one.kind != "at" or typed[one.start].lower() != false_friend
            ]
        lexemes += PADDING
        if count and words[0].isdigit():
            read_bare_address(sentence, lexemes)
        return scan, unknown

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

    def _correct_words(self, scan: Scan, unknown: list[Lexeme]) -> bool:
        """Respells the unknown words that are a slip away from a known one, and says if there were any."""
        sentence, corrected = scan.sentence, False
        for lexeme in unknown[:_MAX_GUESSES]:
            word = sentence.words[lexeme.start]
            if lexeme.kind != "unknown" or word in self._vocabulary.words:
                continue
            if (known := self._vocabulary.correct(word)) and not sentence.is_name(lexeme.start):
                sentence.words[lexeme.start], corrected = known, True
        return corrected
