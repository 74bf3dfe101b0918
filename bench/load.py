"""Puts servers under load with wrk, in interleaved rounds."""

import signal
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from bench.calls import Call
from bench.figures import Sample, median_of
from bench.processes import LOAD_CORE, BenchError, Server, cpu_seconds, pinned, private_megabytes

CONNECTIONS = 8
HEADLINE_SIZE = 100_000
_SCRIPT = Path(__file__).with_name("load.lua")


@dataclass(frozen=True)
class Load:
    server: Server
    calls: Sequence[Call]
    connections: int = CONNECTIONS
    pause_ms: int = 0


@dataclass(frozen=True)
class Plan:
    sizes: Sequence[int]
    seconds: int
    rounds: int

    @property
    def size(self) -> int:
        """The size at which peers are compared."""
        return min(self.sizes, key=lambda size: abs(size - HEADLINE_SIZE))

    def measure(self, *loads: Load) -> list[Sample]:
        """Each load's medians. They take turns, so that a change in the machine's speed touches them all."""
        for load in loads:
            sample(load, self.seconds)  # Warms it up.
        rounds = [
            [sample(load, self.seconds, start=number / self.rounds) for load in loads]
            for number in range(self.rounds)
        ]
        return [median_of(samples) for samples in zip(*rounds, strict=True)]


def sample(load: Load, seconds: int, start: float = 0, during: Callable[[], object] | None = None) -> Sample:
    """One run of wrk, cut short when `during` returns. `start` is how far into the calls it begins."""
    server = load.server
    with NamedTemporaryFile() as requests:
        requests.write(b"\0".join(call.on_the_wire(server) for call in load.calls))
        requests.flush()
        options = f"--threads 1 --connections {load.connections} --duration {seconds} --timeout 30".split()
        arguments = [requests.name, load.calls[0].proof, start, load.pause_ms]
        command = pinned(["wrk", *options, "--script", _SCRIPT, server.url, "--", *arguments], LOAD_CORE)
        before = cpu_seconds(server.pid)
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as wrk:
            if during:
                try:
                    during()
                finally:
                    wrk.send_signal(signal.SIGINT)
            output = wrk.communicate()[0]
        spent = cpu_seconds(server.pid) - before
    if "FIGURES" not in output:
        raise BenchError(f"wrk failed: {output}")
    *numbers, example = output.partition("FIGURES\t")[2].split("\t", 4)
    count, microseconds, p99, failures = map(int, numbers)
    if failures or not count:
        raise BenchError(f"{failures} of {count} calls to {load.calls[0].path} failed. {example}")
    return Sample(
        cpu_us=spent / count * 1e6,
        p99_ms=p99 / 1000,
        per_second=count / microseconds * 1e6,
        megabytes=private_megabytes(server.pid),
    )
