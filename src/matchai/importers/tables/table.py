"""A file as rows of text under named columns, whatever its format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

MAX_COLUMNS = 5000
MAX_CELL_CHARACTERS = 1_000_000

# A JSON list becomes one cell, with ITEM between its items. A list within a list uses SUBITEM.
ITEM = "\x1f"
SUBITEM = "\x1e"

# Its number, as the file's own program shows it, and its cells.
Row = tuple[int, list[str]]
JsonRow = tuple[int, dict[str, Any]]


@dataclass
class Sheet:
    name: str
    columns: list[str]
    rows: Callable[[], Iterator[Row]]
    # What is written above the header, a line for each row.
    caption: str = ""

    @property
    def headings(self) -> tuple[str, str, str]:
        """What may say something of all its rows, the nearest to them first."""
        return self.caption.rpartition("\n")[2], self.caption, self.name


@dataclass
class Table:
    sheets: Callable[[], list[Sheet]]
    # A JSON file's rows as they are written. Other files have none.
    objects: Callable[[], Iterator[JsonRow]] = lambda: iter(())


def is_lone(cells: list[str]) -> bool:
    """Whether a row has one filled cell, as a heading or a footnote does."""
    return len(cells) - cells.count("") == 1


def cell_text(value: object) -> str:
    """A typed value as text that can be read in only one way."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        # With exactly three decimals, the point could pass for a thousands separator.
        text = repr(round(value, 10))
        return f"{text}0" if text[-4:-3] == "." else text
    return str(value)
