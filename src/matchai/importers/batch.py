"""What every reader hands to `load.py`: records, and what it noticed while reading them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import Struct

from matchai.listings.model import Record
from matchai.listings.store import Source

# The report keeps this many problems and counts the rest.
MAX_PROBLEMS = 10_000
_MAX_UNUSED = 500


class Problem(Struct):
    # As the file's own program numbers it, from 1.
    row: int | None
    column: str | None
    message: str


@dataclass
class Findings:
    """Complete once the batch's records have all been read."""

    # The column that each field was read from.
    mapping: dict[str, str] = field(default_factory=dict)
    unused_columns: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    problem_count: int = 0
    # Rows that gave no record.
    skipped: int = 0
    # Why the file looks cut off or shifted. A snapshot that has any is refused unless forced.
    damage: list[str] = field(default_factory=list)
    # The row of the record last yielded, so that a repeated id can be located.
    row: int | None = None
    # For a table, a hash of that row. Rows that differ only in a column that is not read are no duplicates.
    row_key: int | None = None

    def assume(self, *assumptions: str) -> None:
        self.assumptions += [text for text in assumptions if text not in self.assumptions]

    def note(self, row: int | None, column: str | None, message: str) -> None:
        self.problem_count += 1
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(Problem(row, column, message))

    def skip(self, row: int | None, column: str | None, message: str) -> None:
        self.skipped += 1
        self.note(row, column, message)

    def ignore(self, column: str) -> None:
        if len(self.unused_columns) < _MAX_UNUSED and column not in self.unused_columns:
            self.unused_columns.append(column)


@dataclass
class Batch:
    # Read once, lazily. A reader raises UsageError, here or earlier, to stop the whole import.
    records: Iterable[Record]
    findings: Findings
    # Whether the format itself always holds the whole source, as a Centris drop does.
    is_snapshot: bool = False
    # About how many records to expect, for the progress bar.
    size: int | None = None
    # What an export remembers of its sources. Complete once the records have all been read.
    sources: list[Source] = field(default_factory=list)
