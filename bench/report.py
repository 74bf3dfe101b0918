"""A run's findings as Markdown, for the terminal and for docs/performance.md."""

import os
import platform
import re
import sqlite3
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import psutil

from bench.chart import chart
from bench.figures import Figure, Finding, Gap, Limit, Race, rounded
from bench.load import Plan

_DOCS = Path(__file__).parents[1] / "docs"
_START, _END = "<!-- figures: written by `make bench` -->", "<!-- end of figures -->"


def markdown(findings: Sequence[Finding], plan: Plan) -> str:
    races, figures, limits, gaps = (
        [one for one in findings if isinstance(one, kind)] for kind in (Race, Figure, Limit, Gap)
    )
    parts = [_conditions(plan)]
    if races:
        parts.append(f"## Beside peers, at {plan.size:,} listings\n\nEach pair is ours / theirs.")
        parts.append(_races([race for race in races if race.target]))
    if details := [race for race in races if not race.target]:
        parts += ["### Kind by kind", _races(details)]
    if limits:
        rows = (
            [one.work, f"{rounded(one.value)}{one.unit}", f"at most {one.most:g}{one.unit}: {_verdict(one)}"]
            for one in limits
        )
        parts += ["## Limits", _table(["What", "Measured", "Target"], rows)]
    for title in dict.fromkeys(figure.table for figure in figures):
        parts += [f"## {title}", _by_size([figure for figure in figures if figure.table == title])]
    if gaps:
        parts += ["## Not measured", "\n".join(f"- `{gap.work}`: {gap.reason}" for gap in gaps)]
    return "\n\n".join(parts)


def write_docs(findings: Sequence[Finding], plan: Plan) -> None:
    page = _DOCS / "performance.md"
    before, _, rest = page.read_text(encoding="utf-8").partition(_START)
    after = rest.partition(_END)[2]
    page.write_text(f"{before}{_START}\n\n{markdown(findings, plan)}\n\n{_END}{after}", encoding="utf-8")
    races = [one for one in findings if isinstance(one, Race) and one.target]
    (_DOCS / "images").mkdir(exist_ok=True)
    (_DOCS / "images/performance.svg").write_text(chart(races), encoding="utf-8")


def _conditions(plan: Plan) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"Measured on {datetime.now(UTC):%Y-%m-%d}: {model[1] if model else platform.machine()},"
        f" {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB,"
        f" Python {platform.python_version()}, `mcp` {version('mcp')}, SQLite {sqlite3.sqlite_version}."
        f" Medians of {plan.rounds} rounds of {plan.seconds} s."
    )


def _verdict(finding: Race | Limit) -> str:
    return "met" if finding.is_met else "**missed**"


def _races(races: Sequence[Race]) -> str:
    def row(race: Race) -> list[str]:
        cpu, *others = (" / ".join(map(rounded, pair)) for pair in zip(race.ours, race.theirs, strict=True))
        target = f" (target {race.target:g}×: {_verdict(race)})" if race.target else ""
        return [race.work, race.peer, cpu, f"{rounded(race.ratio)}×{target}", *others]

    return _table(["Work", "Peer", "CPU µs per call", "Ratio", "p99 ms", "Calls/s", "MB"], map(row, races))


def _by_size(figures: Sequence[Figure]) -> str:
    sizes = sorted({figure.size for figure in figures})
    cells = {(figure.work, figure.size): figure.text for figure in figures}
    works = dict.fromkeys(figure.work for figure in figures)
    rows = ([work, *(cells.get((work, size), "") for size in sizes)] for work in works)
    return _table(["Listings", *(f"{size:,}" for size in sizes)], rows)


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
