"""Phrases as the vocabulary files write them, and a trie that finds the longest one at a word."""

import re
import tomllib
from collections.abc import Iterator, Sequence, Set
from importlib.resources import files
from typing import Any

from matchai.listings.text import fold

_CHOICE = re.compile(r"\(([^()]*)\)")
_SEPARATOR = re.compile(r"[,\n]")
# The key of a meaning in the trie. No word can be a tab.
_END = "\t"


def vocabulary_file(name: str) -> dict[str, Any]:
    return tomllib.loads(files("matchai.search").joinpath(f"data/vocabulary/{name}.toml").read_text("utf-8"))


def phrases_of(patterns: str) -> Iterator[list[str]]:
    """The folded words of each phrase. Commas separate patterns, and `(a|b|)` is a, b or nothing."""
    pending = _SEPARATOR.split(fold(patterns).replace("'", " ").replace("-", " "))
    while pending:
        pattern = pending.pop()
        if choice := _CHOICE.search(pattern):
            before, after = pattern[: choice.start()], pattern[choice.end() :]
            pending.extend(before + option + after for option in choice[1].split("|"))
        elif phrase := pattern.split():
            yield phrase


class Phrases[T]:
    """Phrases and their meanings. A word of three letters or more also stands for its plural."""

    def __init__(self, meanings: dict[tuple[str, ...], T]) -> None:
        self.first_words: dict[str, Any] = {}
        self._longest = max(map(len, meanings))
        for phrase, meaning in meanings.items():
            node = self.first_words
            for word in phrase:
                node = node.setdefault(word, {})
            node[_END] = meaning
        _add_plurals(self.first_words)

    def match(self, words: Sequence[str], start: int) -> tuple[int, T] | None:
        """The end and the meaning of the longest phrase that starts at `words[start]`."""
        found = None
        node: Any = self.first_words
        for word in words[start : start + self._longest]:
            if (node := node.get(word)) is None:
                break
            start += 1
            if _END in node:
                found = start, node[_END]
        return found

    def second_words(self, word: str) -> Set[str]:
        """What may follow a word that starts a phrase."""
        return self.first_words.get(word, {}).keys()  # type: ignore[no-any-return]


def _add_plurals(node: dict[str, Any]) -> None:
    children = [(word, child) for word, child in node.items() if word != _END]
    for _, child in children:
        _add_plurals(child)
    for word, child in children:
        if len(word) >= 3:
            plural = node.setdefault(word + "s", child)
            if plural is not child:
                node[word + "s"] = child | plural
