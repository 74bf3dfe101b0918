"""Finds places among unknown words: misspelt names, and names that no table has.

An unlisted name must become a filter, so that the search reports it and does not widen to everywhere.
"""

import re

from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.place_names import SAINTS, WELL_KNOWN, population
from matchai.search.parser.tokens import Sentence
from matchai.search.parser.vocabulary import vocabulary
from matchai.search.places import Gazetteer

_FIRST_WORDS = frozenset((*SAINTS, "lac", "mont", "val", "port", "fort", "new"))
_POSTAL_AREA = re.compile("[a-z][0-9][a-z]([0-9][a-z][0-9])?")
_TOWN_ENDING = re.compile(".{3,}(ville|fi?eld|town|[sg]ton|burgh?|bourg|ford|dale|boro|borough)")
_COMMON_ENDING = re.compile(
    ".*(ing|[st]ion|ment|ness|ity|ite|[ae]nce|able|ure|ed|ly|er|ir|dre|eux|ique|age)s?"
)
_WORDS = ("word", "unknown", "new")
_MAX_NAME_WORDS = 6
_VILLAGE, _METROPOLIS = 1_000, 200_000


def guess_places(
    sentence: Sentence, lexemes: list[Lexeme], unknown: list[Lexeme], gazetteer: Gazetteer
) -> list[Lexeme]:
    """Puts places in the stead of those unknown words that name one, and returns the misspelt ones."""
    corrected = []
    indexes = {lexeme.start: index for index, lexeme in enumerate(lexemes)}
    for word in unknown:
        if word.kind != "unknown":
            continue
        index = indexes[word.start]
        if place := _lacking_article(sentence, word.start, gazetteer) or _misspelt(
            sentence, lexemes, index, gazetteer
        ):
            corrected.append(place)
        elif not (place := _unlisted(sentence, lexemes, index)):
            continue
        for covered in lexemes[max(0, index - _MAX_NAME_WORDS) : index + _MAX_NAME_WORDS]:
            if place.start <= covered.start < place.end:
                covered.kind = "filler"
        lexemes[index] = place
    lexemes[:] = [lexeme for lexeme in lexemes if lexeme.kind != "filler"]
    return corrected


def _lacking_article(sentence: Sentence, start: int, gazetteer: Gazetteer) -> Lexeme | None:
    """Finds Les Éboulements in "aux Éboulements", and La Malbaie in "chalet malbaie"."""
    name = sentence.words[start : start + _MAX_NAME_WORDS]
    needed = 0 if sentence.word(start - 1) in ("au", "aux") else _VILLAGE
    for article in ("le", "la", "les", "l"):
        match = gazetteer.match([article, *name], 0)
        if match and match[0] > 1 and population(match[1]) >= needed:
            return Lexeme("place", match[1], start, start + match[0] - 1)
    return None


def _misspelt(sentence: Sentence, lexemes: list[Lexeme], index: int, gazetteer: Gazetteer) -> Lexeme | None:
    position = lexemes[index].start
    word = sentence.words[position]
    if word in vocabulary().words and word not in SAINTS:
        return None
    # The slip may be in a later word of the name: "trois riviers".
    for start in range(max(0, position - 3), position + 1):
        match = gazetteer.match_typo(sentence.words, start)
        if match and match[0] > position and match != gazetteer.match(sentence.words, start):
            end, places = match
            has_cue = lexemes[index - 1].kind in ("at", "near", "or", "negation") or end - start > 1
            # The shorter a word, the likelier it is an ordinary one.
            needed = 0 if has_cue or len(word) > 7 else WELL_KNOWN if len(word) > 5 else _METROPOLIS
            if population(places) >= needed:
                return Lexeme("place", places, start, end)
    return None


def _unlisted(sentence: Sentence, lexemes: list[Lexeme], index: int) -> Lexeme | None:
    """A place with no candidates, if the name around an unknown word looks like a place's."""
    first, last = _extent(sentence, lexemes, index)
    start, end, before = lexemes[first].start, lexemes[last].end, lexemes[first - 1]
    word = sentence.words[start]
    if sentence.word(end) == "style":
        return None
    if _POSTAL_AREA.fullmatch(word) or (word in SAINTS and end - start > 1):
        is_place = True
    elif sentence.is_name(start):
        joins_list = before.kind in ("or", "and") or (before.kind, lexemes[last + 1].kind) == ("comma", "or")
        is_listed = joins_list and lexemes[first - 2].kind == "place"
        is_within = before.kind == "at" and sentence.typed[before.start] not in ("on", "sur", "a", "at")
        is_place = is_listed or is_within or before.kind == "near" or bool(_TOWN_ENDING.fullmatch(word))
    elif _TOWN_ENDING.fullmatch(word):
        is_place = word != "hometown"
    else:
        is_place = _is_unknown_destination(sentence, lexemes, first, last)
    return Lexeme("place", (), start, end) if is_place else None


def _is_unknown_destination(sentence: Sentence, lexemes: list[Lexeme], first: int, last: int) -> bool:
    """With no capital to go by: "condo à zorglub", but not "cave à vins" or "in popular area"."""
    start, end, following = lexemes[first].start, lexemes[last].end, lexemes[last + 1]
    word = sentence.words[start]
    if not start or sentence.typed[start - 1].lower() not in ("in", "à"):
        return False
    if lexemes[first - 1].kind != "at" or lexemes[first - 2].kind in (*_WORDS, "subject"):
        return False
    is_whole = not sentence.word(end).isalpha() or (following.start == end and following.kind not in _WORDS)
    is_ordinary = word in vocabulary().words or len(word) <= 3 or _COMMON_ENDING.fullmatch(word)
    return is_whole and (not is_ordinary or (word in _FIRST_WORDS and end - start > 1))


def _extent(sentence: Sentence, lexemes: list[Lexeme], index: int) -> tuple[int, int]:
    """The first and last lexemes of a name, held together by hyphens, capitals or a word such as "Saint"."""

    def are_joined(left: Lexeme, right: Lexeme) -> bool:
        if sentence.gap(right.start) == "-":
            return left.kind != "number" and right.kind != "number"
        if left.end != right.start or left.kind not in (*_WORDS, "point"):
            return False
        if sentence.is_name(left.start) and sentence.is_name(right.start):
            return right.kind not in ("place", "type")
        return right.kind in _WORDS and sentence.words[left.start] in _FIRST_WORDS

    first = last = index
    while last - first < _MAX_NAME_WORDS and first and are_joined(lexemes[first - 1], lexemes[first]):
        first -= 1
    while last - first < _MAX_NAME_WORDS and are_joined(lexemes[last], lexemes[last + 1]):
        last += 1
    return first, last
