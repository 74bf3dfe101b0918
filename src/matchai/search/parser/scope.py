"""How far a negation, an indifference or an aside reaches: "sans piscine ni foyer, garage"."""

from typing import Literal

from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.tokens import Sentence

Stance = Literal["yes", "no", "ignore"]

_FAMILY = {"studio": "type", "unknown": "word", "landmark": "word", "station": "word", "lack": "feature"}
_JOINTS = ("comma", "or", "and")
_AFTERTHOUGHTS = frozenset(("comma", "indifference", "indifference_after", "negation_after"))
_NEEDED = ("needed", "required", "necessary", "requis", "requise", "necessaire", "obligatoire")
_FINE = frozenset(("fine", "ok", "okay", "correct"))
# The words that end an aside: "on vend notre maison pour un condo".
_TURNS = frozenset(("to", "pour", "for", "et", "and", "vers"))
_ARTICLES = ("a", "an", "un", "une")
_MAX_REACH = 8


class Scope:
    __slots__ = ("_last", "_lexemes", "_opener", "_sentence")

    def __init__(self, sentence: Sentence, lexemes: list[Lexeme]) -> None:
        self._sentence = sentence
        self._lexemes = lexemes
        self._opener: Lexeme | None = None
        # The index of the last item that the scope covered.
        self._last: int | None = None

    def open(self, lexeme: Lexeme) -> None:
        if lexeme.kind == "negation" and self._waits("indifference"):
            # "Don't mind if there's no garage"
            return
        if (
            self._opener
            and self._opener.kind == "indifference"
            and self._sentence.words[lexeme.start] == "ni"
        ):
            # "Pas besoin de garage ni de piscine"
            lexeme.kind = "or"
            return
        # "Can't live without a garage" asks for one.
        cancels = self.is_negating and self._sentence.words[lexeme.start] in ("without", "sans")
        self._opener, self._last = None if cancels else lexeme, None

    def close(self) -> None:
        self._opener = None

    def pause(self) -> None:
        """A comma ends an aside or a scope that covers nothing yet. A list goes on."""
        if self._opener and (self._last is None or self._opener.kind == "aside"):
            self._opener = None

    def end_aside(self) -> bool:
        """Says whether there was one."""
        is_aside = self._opener is not None and self._opener.kind == "aside"
        if is_aside:
            self._opener = None
        return is_aside

    @property
    def opening(self) -> int:
        """The token at which the scope opened."""
        return self._opener.start if self._opener else 0

    @property
    def is_waiting(self) -> bool:
        return self._opener is not None and self._last is None

    @property
    def is_negating(self) -> bool:
        """Whether a negation still waits for what it denies."""
        return self._waits("negation")

    @property
    def follows_negation(self) -> bool:
        """Whether the clause has a negation, even one that has been used."""
        return self._opener is not None and self._opener.kind == "negation"

    def _waits(self, kind: str) -> bool:
        return self._opener is not None and self._last is None and self._opener.kind == kind

    def stance(self, index: int) -> Stance:
        """Whether the item at a lexeme is wanted, refused, or neither."""
        if self._lexemes[index + 1].kind in _AFTERTHOUGHTS and (verdict := self._afterthought(index)):
            self._opener = None
            return verdict
        if self._opener is None:
            return "yes"
        opener, stance = self._opener, self._covered(self._opener, index)
        if stance == "no" and self._is_tolerated(self._lexemes[index].end):
            stance = "ignore"
        self._opener, self._last = (None if stance == "yes" else opener), index
        return stance

    def _is_tolerated(self, end: int) -> bool:
        """Whether a lack is no wish: "no elevator needed", "pas de garage c'est correct"."""
        after = self._sentence.words[end : end + 3]
        return bool(after) and (
            after[0] in _NEEDED or (after[0] in ("is", "c") and not _FINE.isdisjoint(after))
        )

    def _afterthought(self, index: int) -> Stance | None:
        """What follows an item may take it back: "garage optionnel", "piscine, non merci"."""
        item = self._lexemes[index]
        has_comma = self._lexemes[index + 1].kind == "comma"
        remark, after = self._lexemes[index + 1 + has_comma : index + 3 + has_comma]
        ends_clause = after.kind in ("comma", "stop") and not self._sentence.word(remark.end).isalpha()
        if remark.kind == "negation_after" and (ends_clause or not has_comma):
            return "no"
        if remark.kind == "indifference_after" and item.kind != "place" and not has_comma:
            return "ignore"
        is_shrug = remark.kind in ("indifference", "indifference_after") and ends_clause
        return "ignore" if is_shrug and item.kind == "feature" else None

    def _covered(self, opener: Lexeme, index: int) -> Stance:
        item = self._lexemes[index]
        if opener.kind == "aside":
            return "ignore" if self._is_in_aside(opener, index) else "yes"
        stance: Stance = "no" if opener.kind == "negation" else "ignore"
        if item.kind == "place" and stance == "ignore":
            return "yes"
        if self._last is None:
            return stance if item.start - opener.end <= _MAX_REACH else "yes"
        last = self._lexemes[self._last]
        is_adjacent = last.end == item.start
        if is_adjacent and (last.value, item.value) == ("basement", "apartment"):
            return "ignore"
        if _family(last) == "word" and index == self._last + 1:
            if item.kind == "feature" and self._sentence.word(last.end) in ("of", "d", "de"):
                # "Pas le trouble d'une piscine"
                return stance
            if is_adjacent:
                # "No shared yard" refuses one kind of yard, and "no carpet Laval" is two things.
                return stance if _family(item) == "word" else "ignore" if item.kind == "feature" else "yes"
        return stance if self._is_listed_after(opener, self._last, index) else "yes"

    def _is_in_aside(self, opener: Lexeme, index: int) -> bool:
        item, words = self._lexemes[index], self._sentence.words
        if self._last is None:
            # "Je viens de Laval", but not "je viens de trouver un emploi à Laval".
            is_near = item.start - opener.end <= 1 or words[opener.end] in _ARTICLES
            is_object = is_near and item.kind != "unknown"
            return is_object or words[opener.end - 1] not in ("de", "d", "from")
        last = self._lexemes[self._last]
        between = words[last.end : item.start]
        if last.kind == "place":
            # "Selling our Toronto condo"
            return item.kind == "type" and not between and words[opener.end - 1] in ("my", "our")
        return _TURNS.isdisjoint(between) and between[:2] not in (["a", "un"], ["a", "une"])

    def _is_listed_after(self, opener: Lexeme, last_index: int, index: int) -> bool:
        last, item = self._lexemes[last_index], self._lexemes[index]
        if index - last_index > 4:
            return False
        between = [lexeme.kind for lexeme in self._lexemes[last_index + 1 : index]]
        joints = [kind for kind in between if kind != "at"]
        families = {_family(last), _family(item)}
        if not joints:
            return len(families) == 1 and "/" in self._sentence.gap(item.start)
        if not set(joints) <= set(_JOINTS):
            return False
        if opener.value == "except" and families == {"word", "place"}:
            # "Skip downtown and Scarborough"
            return joints[-1] != "comma"
        if joints[-1] == "or":
            return len(families) == 1 or "place" not in families
        if len(families) > 1:
            return False
        if joints[-1] == "and":
            # "No pool and a garage" starts anew.
            return self._sentence.words[item.start - 1] not in _ARTICLES or item.kind == "place"
        if "at" in between:
            return False
        return (opener.value == "except" and item.kind != "feature") or self._list_goes_on(index)

    def _list_goes_on(self, index: int) -> bool:
        """Whether an item after a comma is in the middle of "a, b or c"."""
        lexemes = self._lexemes
        for joint in range(index + 1, min(index + 12, len(lexemes) - 2), 2):
            kind = lexemes[joint].kind
            if kind != "comma" or lexemes[joint + 1].kind == "or":
                return kind in ("or", "comma") or self._sentence.word(lexemes[joint].start) in ("ni", "nor")
            if _family(lexemes[joint + 1]) != _family(lexemes[index]):
                break
        return False


def _family(lexeme: Lexeme) -> str:
    return _FAMILY.get(lexeme.kind, lexeme.kind)
