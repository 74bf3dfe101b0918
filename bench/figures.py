"""What a run finds, and whether it meets its targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple


class Sample(NamedTuple):
    cpu_us: float
    p99_ms: float
    per_second: float
    megabytes: float


def median_of(samples: Sequence[Sample]) -> Sample:
    return Sample(*map(median, zip(*samples, strict=True)))


@dataclass(frozen=True)
class Race:
    """The same work, done by us and by a peer."""

    work: str
    peer: str
    ours: Sample
    theirs: Sample
    # The least ratio that we aim for.
    target: float | None = None

    @property
    def ratio(self) -> float:
        return self.theirs.cpu_us / self.ours.cpu_us

    @property
    def is_met(self) -> bool:
        return self.target is None or self.ratio >= self.target


@dataclass(frozen=True)
class Figure:
    """One cell of a table that has a column for each number of listings."""

    table: str
    work: str
    size: int
    text: str


@dataclass(frozen=True)
class Limit:
    work: str
    value: float
    most: float
    unit: str

    @property
    def is_met(self) -> bool:
        return self.value <= self.most


@dataclass(frozen=True)
class Gap:
    """A comparison that could not be made."""

    work: str
    reason: str


Finding = Race | Figure | Limit | Gap


def rounded(value: float) -> str:
    """Three significant digits, or every digit before the point."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"
