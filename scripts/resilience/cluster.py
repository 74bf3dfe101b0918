"""Two replicas with their own data folders, on a real PostgreSQL and a real Redis."""

import json
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

import httpx
import msgspec
import psutil

from matchai.demo import generate
from tests.support.product import Running, Site, eventually, free_port
from tests.support.services import Postgres, Redis, is_listening, running
from tests.support.upstream import new_key, running_upstream, server_table

WORKERS = 2
# The variables that open /metrics, which tells how many workers run.
METRICS = {"MATCHAI_METRICS_TOKEN_ENV": "METRICS_TOKEN", "METRICS_TOKEN": "resilience"}


class Result(NamedTuple):
    trial: str
    measured: str
    passed: bool


class Replica:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.port = free_port()
        self.log = site.folder / "serve.log"
        self.client = Running(self.port, None, self.log)
        # Each request is a new connection, so that every worker gets some.
        self.client.headers["Connection"] = "close"

    @contextmanager
    def serving(self) -> Iterator[Self]:
        try:
            self.start()
            yield self
        finally:
            self.process.terminate()
            self.process.wait(60)

    def start(self) -> None:
        with self.log.open("a") as log:
            arguments = ("serve", "--port", self.port, "--workers", WORKERS)
            self.process = self.client.process = self.site.start(*arguments, stdout=log, stderr=log)
        eventually(self.client.is_ready, seconds=180)
        self.await_workers()

    def await_workers(self) -> None:
        def running_workers() -> str | None:
            with suppress(httpx.TransportError):
                metrics = self.client.get("/metrics", headers={"Authorization": "Bearer resilience"})
                return metrics.text.partition("\nmatchai_workers ")[2].split()[0]
            return None

        eventually(lambda: running_workers() == f"{WORKERS}.0", seconds=90)

    def workers(self) -> list[psutil.Process]:
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "--multiprocessing-fork" in child.cmdline()]

    def megabytes(self) -> float:
        """The workers' resident memory, less the mapped files that they share."""
        return sum(one.rss - one.shared for one in map(psutil.Process.memory_info, self.workers())) / 1e6

    def replace_workers(self) -> None:
        """Kills them all, and waits for a successor to answer."""
        workers = self.workers()
        for worker in workers:
            worker.kill()
        psutil.wait_procs(workers, timeout=30)
        eventually(self.client.is_ready, seconds=90)

    def kill(self) -> None:
        """Only the parent, whose workers must then free the port by themselves."""
        self.process.kill()
        self.process.wait()
        eventually(lambda: not is_listening(self.port), seconds=30)


class Cluster:
    def __init__(self, folder: Path, stack: ExitStack, settings: str, variables: dict[str, str]) -> None:
        self.postgres = stack.enter_context(running(Postgres))
        self.redis = stack.enter_context(running(Redis))
        self.upstream = stack.enter_context(running_upstream("legacy"))
        settings += "\n" + server_table("lab", url=self.upstream.url, timeout=2)
        variables |= METRICS | {
            "MATCHAI_DATABASE_URL": self.postgres.new_database(),
            "MATCHAI_REDIS_URL": self.redis.new_database(),
        }
        # Commands run on a third machine, so that each replica has to build its own index.
        self.office, *sites = (Site(folder / name, settings, **variables) for name in ("office", "a", "b"))
        self.replicas = [Replica(site) for site in sites]
        self.key = new_key(self.office, "staff")
        self._stack = stack

    def load_demo(self, listings: int) -> None:
        market = self.office.folder / "market.jsonl"
        market.write_bytes(msgspec.json.Encoder().encode_lines(generate(listings)))
        self.office.run("import", market)

    def start(self) -> None:
        for replica in self.replicas:
            self._stack.enter_context(replica.serving())

    def megabytes(self) -> float:
        return sum(replica.megabytes() for replica in self.replicas)

    def logged_errors(self) -> list[str]:
        return [error for replica in self.replicas for error in errors_in(replica.log)]


@contextmanager
def cluster(settings: str = "", **variables: str) -> Iterator[Cluster]:
    """Not yet started, so that data can be imported first."""
    with TemporaryDirectory(prefix="resilience-") as folder, ExitStack() as stack:
        yield Cluster(Path(folder), stack, settings, variables)


def errors_in(log: Path) -> list[str]:
    return [
        line
        for line in log.read_text().splitlines()
        if "Traceback" in line
        or (line.startswith("{") and json.loads(line)["level"] in ("error", "critical"))
    ]


def processes_of(service: Postgres | Redis) -> list[psutil.Process]:
    if isinstance(service, Redis):
        return [psutil.Process(service._process.pid)]
    server = psutil.Process(int((service._folder / "data" / "postmaster.pid").read_text().split()[0]))
    return [server, *server.children()]


@contextmanager
def frozen(*processes: psutil.Process) -> Iterator[None]:
    """Their sockets stay open and say nothing, as on a machine that is stuck."""

    def send(number: signal.Signals) -> None:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    send(signal.SIGSTOP)
    try:
        yield
    finally:
        send(signal.SIGCONT)
