"""Tells a searcher's story from their request: "La maison est trop grande : on veut un condo".

Each clause has a rank: the past, then the rest of the story, then the request. A place, a home or a
transaction yields to one in a clause of higher rank. With no such rival, it stays.
"""

from enum import IntEnum

from msgspec import Struct

from matchai.search.parser.lexemes import PADDING, Lexeme
from matchai.search.parser.phrases import phrases_of, vocabulary_file
from matchai.search.parser.scanner import Scan
from matchai.search.places import Place

_CUES = {
    name: frozenset(word for (word,) in phrases_of(text)) for name, text in vocabulary_file("stories").items()
}
_PAST, _ASKING, _ADDING, _OPENING = (_CUES[name] for name in ("past", "asking", "adding", "opening"))
_TELLING = _CUES["telling"] | _PAST
_OWNED = frozenset(("my", "our", "mon", "ma", "notre"))
_DEFINITE = _OWNED | {"the", "le", "la", "l"}
_YEARS = frozenset(("ans", "years", "decennies", "decades"))
_THERE = ("there", "coin", "secteur")
_GOALS = frozenset(("for", "pour"))
_JOINTS = ("comma", "and", "or", "at")
_SOUGHT = ("type", "studio", "number", "place", "feature")
_WEAK_TYPES = ("land", "workplace", "home")


class Rank(IntEnum):
    PAST = 0
    STORY = 1
    REQUEST = 2


class Clause(Struct, gc=False):
    lexemes: list[Lexeme]
    words: set[str]
    rank: Rank


def set_story_aside(scan: Scan) -> list[Lexeme]:
    """Takes out of the scan what belongs to the story, and returns it."""
    words = scan.sentence.words
    if _TELLING.isdisjoint(words) and not (scan.frenchness > 0 and "on" in words):
        return []
    if words[-1] in _THERE and sum(lexeme.kind == "place" for lexeme in scan.lexemes) == 1:
        # "I work in Laval and need a condo there"
        scan.lexemes[:] = [lexeme for lexeme in scan.lexemes if lexeme.kind != "aside"]
    clauses = _clauses(scan)
    told = [clause for clause in clauses if clause.rank < Rank.REQUEST]
    if not told:
        return []
    rivals = {
        rank: _Rivals([one for one in clauses if one.rank > rank]) for rank in {one.rank for one in told}
    }
    aside = [lexeme for clause in told for lexeme in _yielding(clause, rivals[clause.rank], words)]
    if aside:
        starts = {lexeme.start for lexeme in aside}
        scan.lexemes[:] = [lexeme for lexeme in scan.lexemes if lexeme.start not in starts]
    return aside


def _clauses(scan: Scan) -> list[Clause]:
    lexemes, words = scan.lexemes, scan.sentence.words
    count = len(lexemes) - len(PADDING)
    clauses, first, start = [], 0, 0
    for index in range(1, count):
        lexeme = lexemes[index]
        if lexeme.kind in ("stop", "comma", "and"):
            if _continues(scan, index):
                continue
        elif words[lexeme.start] in _OPENING:
            if _is_year(lexemes[index + 1]):
                continue
        elif lexeme.kind not in ("want", "aside"):
            continue
        clauses.append(_clause(scan, lexemes[first:index], start, lexeme.start))
        first, start = index, lexeme.start
    return [*clauses, _clause(scan, lexemes[first:count], start, len(words))]


def _continues(scan: Scan, index: int) -> bool:
    """Whether a joint is inside a clause: "Laval, Blainville ou Mirabel", "a pool and a garage"."""
    before, joint, after = scan.lexemes[index - 1 : index + 2]
    between = scan.sentence.words[joint.end : after.start + 1]
    if "on" in between or not _TELLING.isdisjoint(between):
        return False
    if after.kind == "at":
        after = scan.lexemes[index + 2]
    is_list = after.kind == "or" or (before.kind == after.kind and after.kind in ("place", "type"))
    return joint.kind == "and" or (is_list and (joint.kind == "comma" or after.kind == "or"))


def _clause(scan: Scan, lexemes: list[Lexeme], start: int, end: int) -> Clause:
    typed = scan.sentence.words
    words = set(typed[start:end])
    for lexeme in lexemes:
        if lexeme.kind in ("want", "negation_after"):
            return Clause(lexemes, words, Rank.REQUEST)
        if lexeme.kind in ("place", "feature", "open_house", "sort") and lexeme.end - lexeme.start > 1:
            words.difference_update(typed[lexeme.start : lexeme.end])
    if scan.frenchness > 0 and "on" in words:
        words.add("nous")
    is_adding = not _ADDING.isdisjoint(words) or typed[end - 1 : end] == ["too"]
    if is_adding or _TELLING.isdisjoint(words) or not _ASKING.isdisjoint(words):
        return Clause(lexemes, words, Rank.REQUEST)
    if _starts_with_request(lexemes, typed, start):
        return Clause(lexemes, words, Rank.REQUEST)
    is_elapsed = not words.isdisjoint(("after", "apres")) and not words.isdisjoint(_YEARS)
    is_past = is_elapsed or not _PAST.isdisjoint(words)
    return Clause(lexemes, words, Rank.PAST if is_past else Rank.STORY)


def _starts_with_request(lexemes: list[Lexeme], words: list[str], start: int) -> bool:
    """As "a house in Laval for my family" does, unlike "the house is too big" or "ten years here"."""
    head = next((lexeme for lexeme in lexemes if lexeme.kind in _SOUGHT), None)
    if head is None or head.kind == "place" or not _YEARS.isdisjoint(words[head.end : head.end + 1]):
        return False
    lead = words[start : head.start]
    return "on" not in lead and _TELLING.isdisjoint(lead) and _DEFINITE.isdisjoint(lead[-1:])


class _Rivals:
    """What the clauses of a higher rank ask for."""

    def __init__(self, clauses: list[Clause]) -> None:
        self.exist = any(lexeme.kind in _SOUGHT for clause in clauses for lexeme in clause.lexemes)
        self.has_type = self.has_rooms = self.has_transaction = False
        # The keys of the places to be in, of what holds the places to be near, and of provinces.
        self._places: set[str] = set()
        self._around_centres: set[str] = set()
        self._provinces: set[str] = set()
        for clause in clauses:
            if _ADDING.isdisjoint(clause.words):
                self._read(clause.lexemes)

    def _read(self, lexemes: list[Lexeme]) -> None:
        is_wish, lead = bool(lexemes) and lexemes[0].kind == "want", ""
        for lexeme in lexemes:
            kind = lexeme.kind
            if kind in ("negation", "aside", "indifference"):
                return
            if kind == "place":
                self._read_place(lexeme.value, is_centre=lead in ("near", "station"))
            elif kind == "type" and lead not in ("with", "at", "near"):
                self.has_type |= lexeme.value not in _WEAK_TYPES or lead == "want"
            self.has_rooms |= _is_rooms(lexeme)
            self.has_transaction |= is_wish and kind == "transaction"
            lead = kind if kind in ("want", "with", "at", "near", "station") else lead

    def _read_place(self, places: tuple[Place, ...], *, is_centre: bool) -> None:
        if is_centre:
            self._around_centres.update(key for place in places for key in place.parents)
        elif places and all(place.kind == "province" for place in places):
            self._provinces.update(place.key for place in places)
        else:
            self._places.update([place.key for place in places] or ["unknown"])

    def displace(self, places: tuple[Place, ...], *, is_centre: bool) -> bool:
        """Montréal stays beside "près du métro Jarry", and Kingston beside "in Ontario"."""
        if self._places:
            return not is_centre or all(self._places.isdisjoint(place.parents) for place in places)
        agrees = any(
            place.key in self._around_centres or not self._provinces.isdisjoint(place.parents)
            for place in places
        )
        return not agrees and bool(self._around_centres or self._provinces)


def _is_year(lexeme: Lexeme) -> bool:
    return lexeme.kind == "number" and 1800 <= lexeme.value < 2100


def _is_rooms(lexeme: Lexeme) -> bool:
    return lexeme.kind in ("half", "studio") or (lexeme.kind == "unit" and lexeme.value == "bedrooms")


def _yielding(clause: Clause, rivals: _Rivals, words: list[str]) -> list[Lexeme]:
    lexemes = clause.lexemes
    is_old_home = _is_about_old_home(clause, rivals, words)
    found, is_refused = [], False
    for index, lexeme in enumerate(lexemes):
        kind, previous = lexeme.kind, words[lexeme.start - 1] if lexeme.start else ""
        if kind == "place":
            is_origin = previous == "from" and _is_bare_from(lexemes[max(0, index - 2) : index])
            is_centre = index > 0 and lexemes[index - 1].kind in ("near", "station")
            yields = is_origin or (not is_refused and rivals.displace(lexeme.value, is_centre=is_centre))
        elif _is_year(lexeme) and previous in ("in", "en", "since", "depuis"):
            yields = not any(one.value == "year" or one.kind == "type" for one in lexemes[:index])
        else:
            yields = is_old_home
        if yields and kind not in ("comma", "stop"):
            found.append(lexeme)
        is_refused = kind == "negation" or (is_refused and kind in (*_JOINTS, "place"))
    return found


def _is_bare_from(before: list[Lexeme]) -> bool:
    """Unlike the "from" of "far from" or "ten minutes from"."""
    return bool(before) and before[-1].value == "min" and before[0].kind not in ("unit", "word", "bound")


def _is_about_old_home(clause: Clause, rivals: _Rivals, words: list[str]) -> bool:
    if rivals.exist and not clause.words.isdisjoint(("current", "actuel", "actuelle")):
        return True
    is_over = clause.rank == Rank.PAST or not clause.words.isdisjoint(("too", "trop"))
    is_refusal = False
    for lexeme in clause.lexemes:
        is_refusal |= lexeme.kind == "negation"
        has_rival = (
            rivals.has_transaction if lexeme.kind == "transaction" else rivals.has_rooms and _is_rooms(lexeme)
        )
        if has_rival and not is_refusal:
            return True
        if lexeme.kind == "type" and lexeme.value not in _WEAK_TYPES:
            article = words[lexeme.start - 1] if lexeme.start else ""
            is_left = article in _OWNED or (is_over and article in _DEFINITE)
            # "J'ai 500k pour un condo"
            is_goal = article not in _DEFINITE and not _GOALS.isdisjoint(words[: lexeme.start][-2:])
            if (rivals.exist and is_left) or (rivals.has_type and not is_refusal and not is_goal):
                return True
    return False
