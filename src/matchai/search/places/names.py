"""The spellings of place names, and finding them among words."""

import re
from collections.abc import Iterable, Sequence

from matchai.listings.text import words
from matchai.search.places.place import Place

Candidates = tuple[Place, ...]
Match = tuple[int, Candidates]

# People write "St-Agathe" and "Mt Pleasant", so genders and languages share one form.
SAME_WORD = {
    **dict.fromkeys(("st", "ste", "sainte", "sts", "stes", "saints", "saintes"), "saint"),
    **dict.fromkeys(("mt", "mount"), "mont"),
    "mtl": "montreal",
    "ft": "fort",
    "pte": "pointe",
    "riv": "riviere",
    "center": "centre",
    "harbor": "harbour",
}
STATION_WORDS = frozenset({"metro", "station", "rem"})

_ARTICLES = frozenset({"le", "la", "les", "l", "the"})
_PARTICLES = _ARTICLES | {"de", "du", "des", "d", "sur", "aux", "au", "en", "a", "et", "on", "of", "and"}
_APOSTROPHE = re.compile("['’]")
_POSTAL_TAIL = re.compile(r"\d[a-z]\d")


def spelling(name: str) -> str:
    """A name as the table holds it."""
    return " ".join([SAME_WORD.get(word, word) for word in words(name)])


def spellings(name: str) -> set[str]:
    """The ways to type a name: whole, without its article or particles, without its apostrophes."""
    whole = spelling(name)
    found = {whole, spelling(_APOSTROPHE.sub("", name))}
    parts = whole.split()
    core = [word for word in parts if word not in _PARTICLES]
    # One bare word is not the name: "prairie" is not La Prairie.
    if len(core) > 1:
        found.add(" ".join(core))
        if parts[0] in _ARTICLES:
            found.add(" ".join(parts[1:]))
    if whole.startswith("notre dame "):
        found |= {whole.replace("notre dame", short, 1) for short in ("nd", "n d")}
    return found - {""}


class Names:
    """Spellings to the places that bear them."""

    def __init__(self, places: dict[str, Candidates]) -> None:
        self.places = places
        # For the first words of each name, the words that may come next.
        self._next_words: dict[str, set[str]] = {}
        for name in places:
            while " " in name:
                name, _, word = name.rpartition(" ")
                self._next_words.setdefault(name, set()).add(word)

    def including(self, more: Iterable[tuple[str, Place]]) -> Names:
        places = dict(self.places)
        for text, place in more:
            for name in spellings(text):
                places[name] = (*places.get(name, ()), place)
        return Names(places)

    def match(self, typed: Sequence[str], start: int) -> Match | None:
        """The longest name that starts at `typed[start]`: the index just past it, and who bears it."""
        name = SAME_WORD.get(typed[start], typed[start])
        if len(name) == 6 and name[1] <= "9" and _POSTAL_TAIL.match(name, 3):
            area = self.places.get(name[:3])
            return (start + 1, area) if area else None
        longest, end, count = None, start + 1, len(typed)
        while True:
            if found := self.places.get(name):
                longest = end, found
            if end == count or name not in self._next_words:
                break
            word = SAME_WORD.get(typed[end], typed[end])
            if word not in self._next_words[name]:
                break
            name, end = f"{name} {word}", end + 1
        if found and found[0].kind == "postal_area" and end < count and _POSTAL_TAIL.fullmatch(typed[end]):
            return end + 1, found
        return longest

    def second_words(self, word: str) -> set[str]:
        """What may follow a word that starts a name, however it is spelt."""
        words = self._next_words.get(SAME_WORD.get(word, word), set())
        return words | {short for short, full in SAME_WORD.items() if full in words}

    def exactly(self, typed: Sequence[str]) -> Candidates:
        """The places whose name is all of these words."""
        found = self.match(typed, 0) if typed else None
        return found[1] if found and found[0] == len(typed) else ()
