"""Decides which words name a place: "house in Hope" does, "I hope" does not."""

import re

from matchai.search.parser.lexemes import EDGE, Lexeme
from matchai.search.parser.tokens import Sentence
from matchai.search.parser.vocabulary import Term
from matchai.search.places import Gazetteer, Place

Match = tuple[int, tuple[Place, ...]]

# How many people a place needs to be meant by ordinary words, with no preposition or with a weak one.
_WELL_KNOWN = 20_000
_KNOWN = 4_000
_ARTICLES = frozenset(
    ("a", "an", "the", "un", "une", "le", "la", "les", "l", "des", "du", "my", "our", "i", "we")
)
_PLACE_PREFIXES = frozenset(
    ("saint", "sainte", "st", "ste", "lac", "mont", "val", "port", "fort", "notre", "new")
)
_PLACE_SHAPE = re.compile(
    r"[a-z][0-9][a-z]( ?[0-9][a-z][0-9])?|.{3,}(ville|fi?eld|town|[^o]ton|burgh?|bourg|ford|dale|boro|borough)"
)
_COMMON_ENDING = re.compile(
    r".*(ing|[st]ion|ment|ness|ity|ite|[ae]nce|able|ure|ed|ly|er|ir|dre|eux|ique|age)s?"
)
_WORDS = ("word", "unknown", "new")
_MAX_NAME_WORDS = 6


class PlaceNames:
    def __init__(self, gazetteer: Gazetteer, ordinary_words: frozenset[str]) -> None:
        self._gazetteer = gazetteer
        self._ordinary_words = ordinary_words

    def is_meant(
        self,
        sentence: Sentence,
        lexemes: list[Lexeme],
        start: int,
        match: Match,
        phrase: tuple[int, Term] | None,
    ) -> bool:
        """Whether a place's name, found at a word, means that place rather than the phrase found there."""
        end, places = match
        words = sentence.words
        if words[start] not in self._ordinary_words:
            return True
        before = lexemes[-1] if lexemes else EDGE
        if end - start == 1 and places[0].kind == "province":
            return _is_province_code(sentence, before, start) or phrase is None
        if phrase and (phrase[0] > end or (phrase[0] == end and phrase[1].kind not in ("word", "landmark"))):
            return before.kind == "station" and before.end == start and sentence.is_name(start)
        if not self._ordinary_words.issuperset(words[start:end]):
            return True
        if any(place.kind == "station" for place in places) and self._by_station_word(
            sentence, before, start, end
        ):
            return True
        if words[start] == "downtown" or words[start : start + 2] == ["centre", "ville"]:
            return False
        return self._has_cue(sentence, lexemes, start, end, max(place.population for place in places))

    @staticmethod
    def _by_station_word(sentence: Sentence, before: Lexeme, start: int, end: int) -> bool:
        return (before.kind == "station" and before.end == start) or sentence.word(end) in (
            "metro",
            "station",
        )

    def _has_cue(self, sentence: Sentence, lexemes: list[Lexeme], start: int, end: int, people: int) -> bool:
        """Whether the words around a name made of ordinary words show that it is a place."""
        before = lexemes[-1] if lexemes else EDGE
        previous, following = sentence.word(start - 1), sentence.word(end)
        in_list = before.kind in ("or", "and", "comma") and lexemes[-2:][0].kind == "place"
        if sentence.is_name(end - 1):
            return before.kind in ("at", "near", "to", "negation") or in_list or people >= _KNOWN
        after = (
            self._gazetteer.match(sentence.words, end + (following == ","))
            if sentence.word(end + 1) or following.isalpha()
            else None
        )
        if after and after[1][0].kind == "province" and following != "on":
            return True
        if previous == "in" or sentence.typed[start - 1] in ("à", "À"):
            return people >= _KNOWN or (end - start > 1 and previous != "in") or not following.isalpha()
        if end - start > 1:
            return people >= _KNOWN and (before.kind != "near" or people >= _WELL_KNOWN)
        if previous in _ARTICLES and not (previous == "a" and not following.isalpha()):
            return False
        is_last = not following.isalpha() and before.kind in ("type", "transaction", "unit", "at")
        return people >= _WELL_KNOWN or (people >= _KNOWN and (in_list or is_last))

    def guess(self, sentence: Sentence, lexemes: list[Lexeme], unknown: list[Lexeme]) -> list[Lexeme]:
        """Makes places of unknown words that are misspelt or unlisted names. Returns the misspelt ones."""
        corrected = []
        positions = {lexeme.start: index for index, lexeme in enumerate(lexemes)}
        for lexeme in unknown:
            if lexeme.kind != "unknown":
                continue
            index = positions[lexeme.start]
            if place := self._misspelt(sentence, lexemes, index):
                corrected.append(place)
            elif not (place := self._unlisted(sentence, lexemes, index)):
                continue
            for covered in lexemes[max(0, index - _MAX_NAME_WORDS) : index + _MAX_NAME_WORDS]:
                if place.start <= covered.start < place.end:
                    covered.kind = "filler"
            lexemes[index] = place
        lexemes[:] = [lexeme for lexeme in lexemes if lexeme.kind != "filler"]
        return corrected

    def _misspelt(self, sentence: Sentence, lexemes: list[Lexeme], index: int) -> Lexeme | None:
        position = lexemes[index].start
        word = sentence.words[position]
        if word in self._ordinary_words and word not in _PLACE_PREFIXES:
            return None
        # The slip may be in a later word of the name: "trois riviers".
        for start in range(max(0, position - 3), position + 1):
            match = self._gazetteer.match_typo(sentence.words, start)
            if match and match[0] > position and match != self._gazetteer.match(sentence.words, start):
                cued = lexemes[index - 1].kind in ("at", "near", "or", "negation") or match[0] - start > 1
                if cued or max(place.population for place in match[1]) >= _WELL_KNOWN:
                    return Lexeme("place", match[1], start, match[0])
        return None

    def _unlisted(self, sentence: Sentence, lexemes: list[Lexeme], index: int) -> Lexeme | None:
        """A name that looks like a place's and is in no table: a place with no candidates."""
        start, end = lexemes[index].start, lexemes[index].end
        while index and lexemes[index - 1].kind in _WORDS and end - start < _MAX_NAME_WORDS:
            if not (
                sentence.is_name(lexemes[index - 1].start)
                or sentence.words[lexemes[index - 1].start] in _PLACE_PREFIXES
            ):
                break
            index -= 1
            start = lexemes[index].start
        while end - start < _MAX_NAME_WORDS and sentence.word(end).isalpha():
            continues = (
                sentence.is_name(start)
                and sentence.is_name(end)
                and not self._gazetteer.match(sentence.words, end)
            )
            if not (continues or sentence.gap(end) == "-" or sentence.words[end - 1] in _PLACE_PREFIXES):
                break
            end += 1
        before, first = lexemes[index - 1], sentence.words[start]
        if (first in _PLACE_PREFIXES and first != "new" and end - start > 1) or _PLACE_SHAPE.fullmatch(first):
            is_place = first not in ("lac", "mont") or before.kind == "at"
        elif sentence.is_name(start):
            in_list = before.kind in ("or", "and") and lexemes[index - 2].kind == "place"
            is_place = (
                in_list
                or before.kind == "near"
                or (
                    before.kind == "at"
                    and sentence.words[before.start] not in ("on", "sur")
                    and sentence.typed[before.start] != "a"
                )
            )
        else:
            cued = start > 0 and sentence.typed[start - 1].lower() in ("in", "à")
            is_place = (
                cued
                and len(first) > 3
                and lexemes[index + 1].kind not in _WORDS
                and first not in self._ordinary_words
            )
            is_place = is_place and not _COMMON_ENDING.fullmatch(first)
        return Lexeme("place", (), start, end) if is_place else None


def _is_province_code(sentence: Sentence, before: Lexeme, start: int) -> bool:
    """Tells Ontario's "ON" from the preposition."""
    if sentence.typed[start].isupper() and sentence.words[start - 1] in ("in", ","):
        return True
    is_last = not sentence.word(start + 1).isalnum()
    shouted = sentence.typed[start].isupper() and not sentence.typed[start - 1].isupper()
    return before.kind in ("place", "comma") and (is_last or shouted)
