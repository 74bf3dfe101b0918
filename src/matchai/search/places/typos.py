"""Place names typed with a slip. Only well-known places and those with listings are guessed at."""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from matchai.search.places.names import SAME_WORD, Candidates, Match, Names
from matchai.search.places.place import Place


def _people_needed(name: str) -> int:
    """The shorter a name, the more ordinary words are one letter away from it."""
    if " " in name:
        return 1_000
    return 40_000 if len(name) < 7 else 5_000


class Typos:
    def __init__(self, names: Names, with_listings: Container[Place]) -> None:
        self._places: dict[str, Candidates] = {}
        # The start of a name, up to the first letter of a word, to the words that can stand there.
        next_words: defaultdict[str, set[str]] = defaultdict(set)
        for name, places in names.places.items():
            needed = _people_needed(name)
            if len(name) > 4 and any(p.population >= needed or p in with_listings for p in places):
                self._places[name] = places
                before = ""
                for word in name.split():
                    next_words[before + word[0]].add(word)
                    before += word + " "
        self._next_words = {start: dict.fromkeys(sorted(choices)) for start, choices in next_words.items()}
        self._unspaced = {name.replace(" ", ""): places for name, places in self._places.items()}
        self._corrected = lru_cache(maxsize=8192)(self._correct)

    def match(self, typed: Sequence[str], start: int) -> Match | None:
        longest, before, slips = None, "", 0
        for end in range(start, len(typed)):
            word = SAME_WORD.get(typed[end], typed[end])
            choices = self._next_words.get(before + word[:1])
            if choices is None:
                break
            if word not in choices:
                slips += 1
                word = self._corrected(before, word)
                if not word or slips > 2:
                    break
            if found := self._places.get(before + word):
                longest = end + 1, found
            before += word + " "
        return longest or self._match_unspaced(typed, start)

    def _correct(self, before: str, word: str) -> str:
        """The nearest word of a name, or "" if none is close or two are equally so."""
        if len(word) < (4 if before else 5):
            return ""
        choices, slips = self._next_words[before + word[0]], 1 + (len(word) > 8)
        close = process.extract(word, list(choices), scorer=OSA.distance, score_cutoff=slips, limit=2)
        if not close or (len(close) == 2 and close[0][1] == close[1][1]):
            return ""
        return close[0][0]

    def _match_unspaced(self, typed: Sequence[str], start: int) -> Match | None:
        """A space too few or too many: "troisrivieres", "drummond ville"."""
        for end in (start + 2, start + 1):
            joined = "".join(typed[start:end])
            if end <= len(typed) and len(joined) > 7 and (found := self._unspaced.get(joined)):
                return end, found
        return None
