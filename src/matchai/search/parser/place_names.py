"""Decides whether a name in the gazetteer means a place here: "house in Hope" does, "I hope" does not."""

from matchai.search.parser.lexemes import EDGE, Lexeme
from matchai.search.parser.tokens import Sentence
from matchai.search.parser.vocabulary import Term, vocabulary
from matchai.search.places import Gazetteer, Place

# How many people a place needs for ordinary words to mean it: with no cue, and with a weak one.
WELL_KNOWN = 20_000
_KNOWN = 2_500
SAINTS = ("saint", "sainte", "st", "ste")
_POSSESSIVES = ("ma", "mon", "sa", "notre")
_DETERMINERS = ("a", "an", "the", "un", "une", "le", "la", "les", "l", "des", "du", "my", "our", "i", "we")


class PlaceNames:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._ordinary_words = vocabulary().words

    def is_meant(
        self,
        sentence: Sentence,
        lexemes: list[Lexeme],
        name: Lexeme,
        phrase: tuple[int, Term] | None,
    ) -> bool:
        """Whether a name wins over the phrase that starts at the same word. `lexemes` are those before."""
        start, end, words = name.start, name.end, sentence.words
        if words[start] not in self._ordinary_words:
            return "style" not in words[max(0, start - 1) : end + 1]
        if phrase and phrase[0] > end:
            return False
        before = lexemes[-1] if lexemes else EDGE
        if end - start == 1 and name.value[0].kind == "province":
            return phrase is None or _is_province_code(sentence, before, start)
        if not self._ordinary_words.issuperset(words[start:end]):
            return phrase is None or phrase[0] < end or phrase[1].kind == "word"
        if _is_station(sentence, before, name):
            return True
        if sentence.word(start - 1) in _POSSESSIVES:
            # "Ma grand-mère"
            return False
        people = population(name.value)
        if words[start:end] in (["downtown"], ["centre", "ville"]):
            # Every city has one.
            return False
        if _follows_preposition(sentence, start) and _is_capitalised(sentence, name):
            # "À Nouvelle" and "in Mountain View", but not "in March".
            return not (phrase and phrase[0] == end and phrase[1].kind == "unit")
        if phrase and phrase[0] == end and phrase[1].kind not in ("word", "landmark"):
            # "In Terrace" is a town, and "in basement" is not.
            return people >= _KNOWN and _follows_preposition(sentence, start) and phrase[1].kind == "feature"
        if phrase and phrase[0] == end and end - start > 1 and not _follows_preposition(sentence, start):
            # "Planchers de bois franc"
            return False
        return self._precedes_province(sentence, end) or _has_cue(sentence, lexemes, name, people)

    def _precedes_province(self, sentence: Sentence, end: int) -> bool:
        end += sentence.word(end) == ","
        if sentence.word(end) in ("", "on") and sentence.typed[end : end + 1] != ["ON"]:
            return False
        after = self._gazetteer.match(sentence.words, end)
        return after is not None and all(place.kind == "province" for place in after[1])


def population(places: tuple[Place, ...]) -> int:
    return max(place.population for place in places)


def _has_cue(sentence: Sentence, lexemes: list[Lexeme], name: Lexeme, people: int) -> bool:
    """Whether the words around a name made of ordinary words show that it is a place."""
    before = lexemes[-1] if lexemes else EDGE
    previous, is_last = sentence.word(name.start - 1), not sentence.word(name.end).isalpha()
    is_listed = before.kind in ("or", "and", "comma") and lexemes[-2:][0].kind == "place"
    has_several_words = name.end - name.start > 1
    if has_several_words and any(place.kind == "city" for place in name.value):
        first = sentence.words[name.start]
        is_written_as_one = sentence.gap(name.end - 1) == "-" or _is_capitalised(sentence, name)
        if first in SAINTS or is_written_as_one:
            return True
        if first not in _DETERMINERS and (
            (previous == "a" and is_last) or _stands_alone(sentence, before, name)
        ):
            return True
    if sentence.is_name(name.end - 1):
        return before.kind in ("at", "near", "to", "negation") or is_listed or people >= _KNOWN
    if _follows_preposition(sentence, name.start):
        return people >= _KNOWN or is_last or (has_several_words and previous != "in")
    if has_several_words:
        # "Pour la pêche" and "près de la plage" are not La Pêche and La Plage.
        is_object = previous in ("pour", "for", "sur", "dans", "aime") or before.kind in ("near", "with")
        return people >= (WELL_KNOWN * 2 if is_object else _KNOWN)
    if previous in _DETERMINERS and not (previous == "a" and is_last):
        return False
    if not any(place.kind == "city" for place in name.value):
        return people >= _KNOWN and is_listed
    return people >= WELL_KNOWN or (people >= _KNOWN and (is_listed or _stands_alone(sentence, before, name)))


def _is_capitalised(sentence: Sentence, name: Lexeme) -> bool:
    """Whether capitals mark this name, and not a longer one."""
    starts = sentence.typed[name.start].istitle()
    return starts and sentence.is_name(name.end - 1) and not sentence.is_name(name.end)


def _stands_alone(sentence: Sentence, before: Lexeme, name: Lexeme) -> bool:
    """Whether a word has only filters around it, as in "house trail under 400k"."""
    follows_filter = before.kind in ("type", "transaction", "unit", "at") and before.end == name.start
    phrase = vocabulary().phrases.match(sentence.words, name.end)
    precedes_filter = phrase[1].kind in ("type", "bound", "with") if phrase else False
    return (follows_filter or not name.start) and (precedes_filter or not sentence.word(name.end).isalpha())


def _follows_preposition(sentence: Sentence, start: int) -> bool:
    return start > 0 and sentence.typed[start - 1].lower() in ("in", "à")


def _is_station(sentence: Sentence, before: Lexeme, name: Lexeme) -> bool:
    follows = before.kind == "station" and before.end == name.start
    precedes = sentence.word(name.end) in ("metro", "station") and sentence.is_name(name.start)
    return (follows or precedes) and any(place.kind == "station" for place in name.value)


def _is_province_code(sentence: Sentence, before: Lexeme, start: int) -> bool:
    """Tells Ontario's "ON" from the preposition."""
    is_capitals = sentence.typed[start].isupper()
    if is_capitals and sentence.word(start - 1) in ("in", ","):
        return True
    is_last = not sentence.word(start + 1).isalnum()
    stands_out = is_capitals and not sentence.typed[start - 1].isupper()
    return before.kind in ("place", "comma") and (is_last or stands_out)
