"""What an import did, as JSON or as text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import msgspec

from matchai.importers.batch import Findings, Problem
from matchai.listings.editing import Tally
from matchai.listings.model import Language, Listing
from matchai.listings.publication import public_listing
from matchai.listings.wording import headline

_PROBLEMS_SHOWN = 20
# Terminal escapes, line breaks, reversals of the writing direction, and bytes that are no text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass
class Report:
    dry_run: bool = False
    files: list[tuple[str, Findings]] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    listings: Tally = field(default_factory=Tally)
    professionals: Tally = field(default_factory=Tally)
    withdrawn: int = 0
    # Published listings that the file no longer has, left as they are because it is no snapshot.
    missing: int = 0
    duplicates: int = 0
    # How many listings the sources now have on show.
    published: int = 0
    examples: list[Listing] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def skipped(self) -> int:
        return sum(findings.skipped for _, findings in self.files)

    def as_json(self) -> bytes:
        every = [findings for _, findings in self.files]
        problems = [
            msgspec.structs.asdict(problem) | ({"file": name} if len(every) > 1 else {})
            for name, findings in self.files
            for problem in findings.problems
        ]
        summary = {
            "withdrawn": self.withdrawn,
            "skipped": self.skipped,
            "duplicates": self.duplicates,
            "missing": self.missing,
            "published": self.published,
            "professionals": _outcomes(self.professionals),
            "sources": self.sources,
            "dryRun": self.dry_run,
            "mapping": {name: column for findings in every for name, column in findings.mapping.items()},
            "unusedColumns": [column for findings in every for column in findings.unused_columns],
            "assumptions": [assumption for findings in every for assumption in findings.assumptions],
            "notes": self.notes,
            "problemCount": sum(findings.problem_count for findings in every),
            "problems": problems,
        }
        return msgspec.json.encode(_outcomes(self.listings) | summary)

    def as_text(self, language: Language) -> str:
        return "\n".join(map(printable, self._lines(language)))

    def _lines(self, language: Language) -> Iterator[str]:
        for name, findings in self.files:
            if lines := list(_findings(findings)):
                yield from (name, *lines, "")
        if self.examples:
            yield "As they will appear:"
            yield from (f"  {_example(listing, language)}" for listing in self.examples)
            yield ""
        counts = _outcomes(self.listings) | {"withdrawn": self.withdrawn, "skipped": self.skipped}
        if self.duplicates:
            counts["duplicates merged"] = self.duplicates
        yield f"Listings: {_counted(counts)}."
        if self.professionals.total():
            yield f"Professionals: {_counted(_outcomes(self.professionals))}."
        yield f"Source {', '.join(self.sources)}: {self.published:,} published."
        yield from self.notes
        if self.dry_run:
            yield "This was a dry run: nothing was stored."


def printable(text: str) -> str:
    """A line of someone else's text that a terminal only shows."""
    return _UNPRINTABLE.sub(" ", text)


def located(problem: Problem) -> str:
    parts = (problem.row and f"row {problem.row}", problem.column and f"column {problem.column}")
    place = ", ".join(part for part in parts if part)
    return f"{place}: {problem.message}" if place else problem.message


def _outcomes(tally: Tally) -> dict[str, Any]:
    return {"added": tally["added"], "updated": tally["updated"], "unchanged": tally["unchanged"]}


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())


def _findings(findings: Findings) -> Iterator[str]:
    if findings.mapping:
        yield "  Fields, and the columns that they come from:"
        width = max(map(len, findings.mapping))
        yield from (f"    {name:{width}}  {column}" for name, column in findings.mapping.items())
    if findings.unused_columns:
        yield f"  Not recognised, so never published: {', '.join(findings.unused_columns)}"
    yield from (f"  Assumed: {assumption}" for assumption in findings.assumptions)
    if findings.problem_count:
        yield f"  Problems: {findings.problem_count:,}"
        # Each column takes its turn, so that one column's many problems do not hide another's.
        by_column = sorted(findings.problems, key=_column)
        turns = [pair for _, group in groupby(by_column, _column) for pair in enumerate(group)]
        shown = [problem for _, problem in sorted(turns, key=lambda pair: pair[0])[:_PROBLEMS_SHOWN]]
        yield from (f"    {located(problem)}" for problem in sorted(shown, key=lambda one: one.row or 0))
        if findings.problem_count > len(shown):
            yield f"    and {findings.problem_count - len(shown):,} more: see them with --dry-run --json"


def _column(problem: Problem) -> str:
    return problem.column or ""


def _example(listing: Listing, language: Language) -> str:
    shown = public_listing(listing) or listing
    return f"{listing.public_id}  {headline(shown, language)}"
