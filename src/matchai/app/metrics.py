"""Counts calls. Each worker keeps plain numbers and saves them every second; a scrape sums all workers."""

import asyncio
import os
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import msgspec
from msgspec import Struct, field
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

from matchai.protocol.server import Outcome
from matchai.protocol.tools import ToolSource

_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.01, 0.05, 0.25, 1, 5, 30)
_SAVE_SECONDS = 1
_MAX_SERIES = 5000


class _Tally(Struct):
    # Calls by tool, outcome and latency bucket.
    calls: dict[tuple[str, str, int], int] = field(default_factory=lambda: defaultdict(int))
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    empty_searches: int = 0
    upstreams: dict[str, bool] = field(default_factory=dict)
    saved_at: float = 0


class Metrics:
    def __init__(self, folder: Path) -> None:
        self._path = folder / f"{os.getpid()}.metrics"
        self._tally = _Tally()
        self._sources: Mapping[str, ToolSource] = {}

    def observe(self, tool: str | None, outcome: Outcome, seconds: float) -> None:
        tally = self._tally
        # Callers choose the names that they ask for, so the number of series is capped.
        name = tool if tool and (tool in tally.seconds or len(tally.calls) < _MAX_SERIES) else ""
        tally.calls[name, outcome, bisect_left(_BUCKETS, seconds)] += 1
        tally.seconds[name] += seconds

    def count_empty_search(self) -> None:
        self._tally.empty_searches += 1

    async def keep_saving(self, sources: Mapping[str, ToolSource]) -> None:
        self._sources = sources
        while True:
            self._save()
            await asyncio.sleep(_SAVE_SECONDS)

    def families(self) -> Iterator[Metric]:
        self._save()
        tallies = [
            msgspec.msgpack.decode(path.read_bytes(), type=_Tally)
            for path in self._path.parent.glob("*.metrics")
        ]
        yield from _call_families(tallies)
        empty = sum(tally.empty_searches for tally in tallies)
        yield CounterMetricFamily("matchai_empty_searches", "Searches that found nothing.", value=empty)
        living = [tally for tally in tallies if tally.saved_at > time.time() - 5 * _SAVE_SECONDS]
        yield GaugeMetricFamily("matchai_workers", "Workers that are running.", value=len(living))
        up = GaugeMetricFamily(
            "matchai_upstream_up", "1 when every worker reaches the server.", labels=["server"]
        )
        for name in self._sources:
            up.add_metric([name], all(tally.upstreams.get(name, True) for tally in living))
        yield up

    def _save(self) -> None:
        self._tally.upstreams = {name: source.healthy for name, source in self._sources.items()}
        self._tally.saved_at = time.time()
        draft = self._path.with_suffix(".draft")
        with suppress(OSError):  # A full disk must not stop the server.
            draft.write_bytes(msgspec.msgpack.encode(self._tally))
            draft.replace(self._path)


def _call_families(tallies: list[_Tally]) -> Iterator[Metric]:
    by_outcome: Counter[tuple[str, str]] = Counter()
    by_bucket: dict[str, list[int]] = defaultdict(lambda: [0] * (len(_BUCKETS) + 1))
    for tally in tallies:
        for (tool, outcome, bucket), count in tally.calls.items():
            by_outcome[tool, outcome] += count
            by_bucket[tool][bucket] += count
    calls = CounterMetricFamily("matchai_tool_calls", "Tool calls.", labels=["tool", "outcome"])
    for labels, count in sorted(by_outcome.items()):
        calls.add_metric(labels, count)
    latency = HistogramMetricFamily("matchai_tool_seconds", "How long tool calls take.", labels=["tool"])
    for tool, counts in sorted(by_bucket.items()):
        buckets = list(zip([*map(str, _BUCKETS), "+Inf"], accumulate(counts), strict=True))
        latency.add_metric([tool], buckets, sum(tally.seconds.get(tool, 0) for tally in tallies))
    yield from (calls, latency)
