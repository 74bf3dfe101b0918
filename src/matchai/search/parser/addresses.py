"""Streets and civic addresses, whose names are often those of towns: "rue Sherbrooke", "12 Kingston Rd"."""

from matchai.search.parser.lexemes import EDGE, Lexeme
from matchai.search.parser.tokens import Sentence
from matchai.search.parser.vocabulary import vocabulary
from matchai.search.places import Gazetteer

_PARTICLES = frozenset(("de", "du", "des", "d", "la", "le", "l", "saint", "sainte", "st", "ste"))
_EAST_OR_WEST = ("est", "ouest", "east", "west")
_DIRECTIONS = (*_EAST_OR_WEST, "nord", "sud", "north", "south", *"eonsw", "nw", "ne", "sw", "se")
_NAME_KINDS = ("word", "unknown", "place", "ordinal", "landmark", "station")
_MAX_NAME_WORDS = 4


def read_street(sentence: Sentence, lexemes: list[Lexeme], street: Lexeme, gazetteer: Gazetteer) -> int:
    """Adds the lexeme of the street around a word such as "rue" or "Road", and returns where it ends."""
    before = lexemes[-1] if lexemes and lexemes[-1].end == street.start else EDGE
    if sentence.words[street.start] == "st" and (
        before.kind not in _NAME_KINDS or "-" in sentence.gap(street.end)
    ):
        # A saint, not a street.
        lexemes.append(Lexeme("unknown", None, street.start, street.end))
        return street.end
    name_is_before = before.kind == "ordinal" or street.value == "after"
    if street.value == "either" and before.kind in _NAME_KINDS:
        # "Victoria Avenue, Regina", but "Laval boulevard Cartier".
        name_is_before |= not _name_follows(sentence, street.end, gazetteer)
    if name_is_before:
        start, end = _name_start(sentence, lexemes, street), street.end
    else:
        start, end = street.start, _name_end(sentence, street.end, gazetteer)
    if end - start == street.end - street.start:
        return end
    end += sentence.word(end) in _DIRECTIONS
    while lexemes and lexemes[-1].start >= start:
        lexemes.pop()
    civic = _take_civic_number(sentence, lexemes, start)
    lexemes.append(Lexeme("word", None, start, end) if civic is None else Lexeme("address", None, civic, end))
    return end


def read_bare_address(sentence: Sentence, lexemes: list[Lexeme]) -> None:
    """An address that opens the sentence may leave out "rue": "1200 Sherbrooke Ouest"."""
    number, name = lexemes[:2]
    if name.kind in ("place", "unknown") and sentence.word(name.end) in _EAST_OR_WEST:
        rest = [lexeme for lexeme in lexemes if not 0 <= lexeme.start <= name.end]
        lexemes[:] = [Lexeme("address", None, number.start, name.end + 1), *rest]


def _name_follows(sentence: Sentence, start: int, gazetteer: Gazetteer) -> bool:
    word = sentence.word(start)
    if word in _PARTICLES:
        return True
    return word.isalpha() and word not in vocabulary().words and not gazetteer.match(sentence.words, start)


def _name_start(sentence: Sentence, lexemes: list[Lexeme], street: Lexeme) -> int:
    """Where the name before "Road" starts: after its civic number, or else at the last word."""
    for lexeme in reversed(lexemes[-_MAX_NAME_WORDS:]):
        if street.start - lexeme.start > _MAX_NAME_WORDS:
            break
        if lexeme.kind == "number":
            if lexeme.end < street.start:
                return lexeme.end
        elif lexeme.kind in ("unit", "half", "scale", "type", "at") or (
            lexeme.kind not in _NAME_KINDS and not sentence.typed[lexeme.start].istitle()
        ):
            break
    last = lexemes[-1] if lexemes else EDGE
    is_name = last.kind in _NAME_KINDS or (last.kind == "number" and last.value < 300)
    return (
        last.start if last.end == street.start and (is_name or sentence.is_name(last.start)) else street.start
    )


def _name_end(sentence: Sentence, start: int, gazetteer: Gazetteer) -> int:
    """Where the name after "rue" ends, or `start` if there is none."""
    end = start
    while sentence.word(end) in _PARTICLES and end - start < _MAX_NAME_WORDS:
        end += 1
    word = sentence.word(end)
    phrase = vocabulary().phrases.match(sentence.words, end)
    if not word.isalnum() or (phrase and phrase[1].kind != "word" and not sentence.is_name(end)):
        return start
    places = (gazetteer.match(sentence.words, first) for first in range(start, end + 1))
    end = max([end + 1, *(place[0] for place in places if place)])
    while "-" in sentence.gap(end) and sentence.word(end).isalpha():
        end += 1
    return end


def _take_civic_number(sentence: Sentence, lexemes: list[Lexeme], street_start: int) -> int | None:
    """Removes the civic number just before a street, and returns its position."""
    padded = [EDGE] * 4 + lexemes[-4:]
    taken = 2 if padded[-1].kind == "comma" else 1
    number = padded[-taken]
    if number.kind != "number" or not sentence.words[number.start].isdigit() or number.value >= 100_000:
        return None
    before = padded[-taken - 1]
    is_price = before.kind == "bound" or (before.kind == "subject" and before.end == number.start)
    if padded[-1].end != street_start or is_price:
        return None
    if before.kind == "to" and padded[-taken - 2].kind == "number":
        # A unit before its civic number: "402-1200 rue Guy".
        taken += 2
    del lexemes[-taken:]
    return padded[-taken].start
