"""Words to index terms, the same way for listings and searches, and across French and English."""

import tomllib
from functools import lru_cache
from importlib.resources import files

from Stemmer import Stemmer

from matchai.listings.text import words

_DATA = tomllib.loads(files("matchai.search").joinpath("data/terms.toml").read_text(encoding="utf-8"))
_STOP_WORDS = frozenset(_DATA["stop_words"].split())
_FRENCH, _ENGLISH = Stemmer("french", 0), Stemmer("english", 0)


def _stem(word: str) -> str:
    # A text's language is seldom stated, so both stemmers run. The second also joins the forms that the
    # French one parts once accents are gone: "renovees" and "renove".
    return str(_ENGLISH.stemWord(_FRENCH.stemWord(word)))


_GROUPS = [words(line) for line in _DATA["same_meaning"].strip().splitlines()]
_MEANING_OF_WORD = {word: group[0] for group in _GROUPS for word in group}
_MEANING_OF_STEM = {_stem(word): meaning for word, meaning in reversed(_MEANING_OF_WORD.items())}


@lru_cache(1 << 16)
def terms_of(token: str) -> tuple[str, ...]:
    """The terms in a run of text without spaces, such as "l'école," or "plain-pied"."""
    parts = words(token)
    if meaning := _MEANING_OF_WORD.get("".join(parts)):
        return (meaning,)
    return tuple(_term(word) for word in parts if word not in _STOP_WORDS)


def _term(word: str) -> str:
    stem = _stem(word[:40])
    return _MEANING_OF_WORD.get(word) or _MEANING_OF_STEM.get(stem, stem)
