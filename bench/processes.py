"""Starts programs on a chosen core, and reads what they use from /proc."""

import os
import resource
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

import psutil

_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = _CORES[-1], _CORES[0]
# A first start builds the index.
_LONGEST_START = 1800


class BenchError(Exception):
    """A measurement cannot be trusted, or cannot be made."""


def pinned(command: Sequence[object], core: int) -> list[str]:
    return ["taskset", "--cpu-list", str(core), *map(str, command)]


def family(pid: int) -> list[psutil.Process]:
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def cpu_seconds(pid: int) -> float:
    """Of all its threads and children, living or ended."""
    return sum(sum(process.cpu_times()[:4]) for process in family(pid))


def private_megabytes(pid: int) -> float:
    """Resident memory, less the mapped files that other processes can share."""
    return sum(one.rss - one.shared for one in map(psutil.Process.memory_info, family(pid))) / 1e6


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@contextmanager
def serving(
    command: Sequence[object], *, core: int = SERVER_CORE, variables: Mapping[str, str] = {}, **options
) -> Iterator[Server]:
    """Runs a server until the block ends. `{port}` in the command stands for a free port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [str(part).replace("{port}", str(port)) for part in command]
    with TemporaryFile("w+") as log:
        process = subprocess.Popen(
            pinned(command, core), env={**os.environ, **variables}, stdout=log, stderr=log, **options
        )
        try:
            deadline = time.monotonic() + _LONGEST_START
            while not _is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise BenchError(f"{' '.join(command)} did not start:\n{log.read()[-3000:]}")
                time.sleep(0.01)
            yield Server(process.pid, port)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(15)
            process.kill()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def run(*command: object, **options) -> str:
    """What a command prints. It must succeed."""
    parts = list(map(str, command))
    done = subprocess.run(parts, capture_output=True, text=True, **options)
    if done.returncode:
        raise BenchError(f"{' '.join(parts)} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def cost_of(*command: object) -> Cost:
    """Runs a command to its end, on any core, and discards its output."""
    parts = list(map(str, command))
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    process = subprocess.Popen(parts, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    with ThreadPoolExecutor() as threads:
        peak = threads.submit(_peak_megabytes, process)
        complaint = process.communicate()[1]
        seconds = time.perf_counter() - start
    if process.returncode:
        raise BenchError(f"{' '.join(parts)} failed:\n{complaint[-3000:]}")
    return Cost(seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, peak.result())


def _peak_megabytes(process: subprocess.Popen) -> float:
    # Sampled, because the kernel's own peak for a child starts from its parent's.
    peak = 0.0
    while process.returncode is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, private_megabytes(process.pid))
        time.sleep(0.05)
    return peak
