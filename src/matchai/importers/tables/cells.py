"""What all cells share: being blank, holding text or a number, and being read into facts."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from matchai.importers.tables.headers import header_words
from matchai.importers.tables.table import ITEM, SUBITEM
from matchai.importers.tables.vocabulary import plain, word_set

# What a cell says: values under a listing's attribute names, and clues for `assembly.py` under other names.
Facts = dict[str, Any]
# Under this name, why a cell could not be read.
DOUBT = "doubt"

# Digits, in groups of three or not, then decimals or an exponent.
NUMBER = r"(?:\d{1,3}(?:[ '’]\d{3})+(?!\d)|\d+|(?=[.,]\d))(?:[.,]\d+)*(?:e\+?\d\d?\b)?"

_BLANK = word_set("blank")
_LONGEST_BLANK = 16
_BLANK_SIGNS = re.compile(r"[-–—_.?*/\[\]{}\s]*|[-−]1(?:[.,]0+)?|\(1\)|1-")
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ".,"}
_MARKUP = re.compile(
    r"</?(?:p|br|div|li|ul|ol|h\d)\b[^<>]*>|(</?(?:a|b|i|u|em|strong|span|font)\b[^<>]*>)", re.I
)
_UNPRINTED = re.compile("_x000D_|\x1b\\[[0-9;]*m|[\0-\x08\x0b-\x1f\x7f\u200b\ufeff]")


class UnreadableError(ValueError):
    """A cell that does not hold what its column should. The message completes "“…” is"."""


@dataclass
class Column:
    index: int
    name: str
    # Its cells in a sample of the rows, apart from the blank ones.
    values: list[str]

    @cached_property
    def label(self) -> str:
        return " ".join(header_words(self.name))


@dataclass
class Parser:
    """How one column is read."""

    parse: Callable[[str], Facts]
    # What had to be assumed, and what could not be. They count only if the column is used.
    assumption: str | None = None
    question: str | None = None
    longest: int = 300

    def read(self, cell: str) -> Facts:
        text = cell.strip()
        try:
            if len(text) > _LONGEST_BLANK:
                if len(text) > self.longest:
                    raise UnreadableError("too long")
            elif (not text[-1:].isdigit() or text.startswith(("-1", "−1"))) and is_blank(text):
                return {}
            return self.parse(text)
        except UnreadableError as error:
            return {DOUBT: f"{quoted(text)} is {error}, so it was left out."}


@lru_cache(4096)
def is_blank(text: str) -> bool:
    """Whether a cell is one of the ways to write "unknown"."""
    if len(text) > _LONGEST_BLANK:
        return not text.strip()
    return bool(_BLANK_SIGNS.fullmatch(text)) or (not text[-1].isdigit() and plain(text) in _BLANK)


def quoted(text: str) -> str:
    line = one_line(text[:200])
    return f"“{line[:40]}…”" if len(line) > 40 else f"“{line}”"


def one_line(text: str) -> str:
    if text.isprintable() and "&" not in text and "<" not in text and "  " not in text:
        return text
    return " ".join(paragraphs(text).split())


def paragraphs(text: str) -> str:
    """Text without the markup and control characters that web pages and spreadsheets leave in it."""
    if "<" in text:
        text = _MARKUP.sub(lambda tag: "" if tag[1] else "\n", text)
    if "&" in text and ";" in text:
        text = html.unescape(text)
    if text.isprintable():
        return text.strip()
    lines = (_UNPRINTED.sub("", line).strip() for line in text.replace(ITEM, "\n").splitlines())
    return "\n".join(filter(None, lines))


def items(cell: str) -> list[str]:
    """The items of a list, from JSON or as people type one."""
    return [item for part in re.split(f"[,;|\n•{ITEM}{SUBITEM}]", cell) if (item := part.strip(" '\"[]"))]


def to_number(digits: str, decimal_mark: str = "") -> float:
    """A NUMBER's value. A lone mark before three digits groups thousands, unless it is `decimal_mark`."""
    digits = digits.replace(" ", "").replace("'", "").replace("’", "")
    marks = [character for character in digits if character in ".,"]
    if marks and _GROUPED[marks[0]].fullmatch(digits) and (len(marks) > 1 or marks[0] != decimal_mark):
        return float(digits.replace(marks[0], ""))
    if len(marks) > 1:
        whole, _, decimals = digits.rpartition(marks[-1])
        if marks[0] == marks[-1] or not _GROUPED[marks[0]].fullmatch(whole):
            raise UnreadableError("not a number")
        digits = f"{whole.replace(marks[0], '')}.{decimals}"
    return float(digits.replace(",", "."))


def amount(value: float, decimals: int = 2) -> int | float | None:
    """A value within the record format's bounds. Zero is one more way to write "unknown"."""
    if not 0 <= value <= 1e11:
        raise UnreadableError("out of range")
    value = round(value, decimals)
    return (int(value) if value == int(value) else value) or None
