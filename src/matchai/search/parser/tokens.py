"""Cuts a sentence into words, numbers and the punctuation that matters."""

import re
import unicodedata
from functools import cached_property, lru_cache

from matchai.listings.text import fold

_TOKEN = re.compile(
    r"""
    \ *+(                                                   # spares each space every branch below
    [a-zA-Zà-öù-ÿ]++\b                                      # most words, quickly
    | [^\W\d_½²]++(?:(?![0-9²])|[2²]\b)                       # a word, pi2, m²
    | [A-Za-z][0-9][A-Za-z](?:[0-9][A-Za-z][0-9])?\b        # a postal code
    | (?<=[0-9][A-Za-z][ -])[0-9][A-Za-z][0-9]\b            # its second half
    | [A-Za-z]{1,2}[0-9]{6,9}\b                             # an MLS number
    | [^\W\d_½²]++
    | [0-9]{3}[-\ ][0-9]{3}[-\ ][0-9]{4}\b | [0-9]{4}-[01][0-9]-[0-3][0-9]\b  # a telephone number or a date
    | [0-9]++(?i:i?[eè]me|[eè]re|er?|re|st|nd|rd|th|['’]?s)\b  # 12e, 3rd, 1990s
    | (?:(?<![0-9kK])\$)?
      (?: [0-9]{1,3}(?:[\ ,.'\u00a0\u202f][0-9]{3}(?![0-9])){1,4}(?![kK]\b)(?:[.,][0-9]{2}\b)?
        | [0-9]++(?:[.,][0-9]{1,3}(?![0-9½]))? )
    | [-–—](?=\s*+[0-9$]|\s) | (?<=[0-9])/(?=[0-9])
    | (?:(?<=\w{4})|(?<=[0-9$kK]))(?<![Bb]oul|[Bb]lvd|prox|appt|bdrm)\.(?!\S)   # not an abbreviation's dot
    | (?:(?<=\b(?:now|big|job|too|out|old|ago|ans|ici|eau|lac))|(?<=\b(?:us|me|it)))\.(?!\S)
    | (?<!Ha|ha)!                                           # not in Saint-Louis-du-Ha! Ha!
    | [<>]=? | [½$%+≤≥~±&@,;?()\n]
    )
    """,
    re.VERBOSE,
)
_HALF = re.compile(r"1 ?[/⁄] ?2(?![0-9])")
_folded = lru_cache(maxsize=8192)(fold)


class Sentence:
    """The tokens of a text, as typed and folded."""

    def __init__(self, text: str) -> None:
        if not text.isascii():
            text = unicodedata.normalize("NFC", text)
        self.text = _HALF.sub("½", text) if "/" in text or "⁄" in text else text
        self.typed: list[str] = _TOKEN.findall(self.text)
        self.words = list(map(str.lower if self.text.isascii() else _folded, self.typed))

    def quote(self, start: int, end: int) -> str:
        """These tokens as they were typed."""
        if end - start == 1:
            return self.typed[start]
        return self.text[self._spans[start][0] : self._spans[end - 1][1]]

    def gap(self, index: int) -> str:
        """What was typed between a token and the one before it."""
        if not 0 < index < len(self.typed):
            return " "
        return self.text[self._spans[index - 1][1] : self._spans[index][0]]

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def is_name(self, index: int) -> bool:
        """Whether a token has a capital that neither a sentence's start nor the writer's style explains."""
        return (
            0 < index < len(self.typed)
            and self.typed[index].istitle()
            and self.typed[index - 1] not in ".!?\n"
            and self._has_lower_case_words
        )

    @cached_property
    def _has_lower_case_words(self) -> bool:
        return any(token.islower() for token in self.typed)

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return [match.span(1) for match in _TOKEN.finditer(self.text)]
