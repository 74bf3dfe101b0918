"""Reads the word lists in `data/`, and finds their phrases in a text."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from matchai.listings.text import words

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")


def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


def entries(listed: str) -> list[str]:
    return [" ".join(entry.split()) for entry in listed.split(",")]


def plain(text: str) -> str:
    """A text as the lists write it: `ActiveUnderContract` and `À vendre!` become plain words."""
    return " ".join(words(_CAMEL_HUMP.sub(" ", text)))


class Terms:
    """Phrases, and what each of them means."""

    def __init__(self, *lists: Mapping[str, str]) -> None:
        self.meaning = {
            phrase: meaning
            for terms in lists
            for meaning, listed in terms.items()
            for phrase in entries(listed)
        }
        longest_first = sorted(self.meaning, key=len, reverse=True)
        self._phrase = re.compile(rf"\b(?:{'|'.join(longest_first)})\b")

    def within(self, plain_text: str) -> list[str]:
        return [self.meaning[phrase] for phrase in self._phrase.findall(plain_text)]

    def only(self, plain_text: str) -> str | None:
        """The meaning of a text that has exactly one."""
        found = set(self.within(plain_text))
        return found.pop() if len(found) == 1 else None

    def opening(self, plain_text: str) -> str | None:
        found = self._phrase.match(plain_text)
        return self.meaning[found[0]] if found else None


VALUES = load("values")


def word_set(name: str) -> frozenset[str]:
    return frozenset(entries(VALUES[name]))
