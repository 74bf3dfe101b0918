"""One fault after another, under traffic."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from scripts.resilience.cluster import Cluster, Result, cluster, frozen, processes_of
from scripts.resilience.traffic import Traffic
from tests.support.product import eventually

_FAULT_SECONDS = 15


@contextmanager
def killed_worker(site: Cluster) -> Iterator[None]:
    site.replicas[0].workers()[0].kill()
    yield


@contextmanager
def killed_replica(site: Cluster) -> Iterator[None]:
    site.replicas[0].kill()
    yield
    site.replicas[0].start()


@contextmanager
def stopped_postgresql(site: Cluster) -> Iterator[None]:
    site.postgres.stop()
    # Their successors must start without it.
    site.replicas[1].replace_workers()
    yield
    site.postgres.start()


@contextmanager
def frozen_postgresql(site: Cluster) -> Iterator[None]:
    with frozen(*processes_of(site.postgres)):
        yield


@contextmanager
def stopped_redis(site: Cluster) -> Iterator[None]:
    site.redis.stop()
    yield
    site.redis.start()


@contextmanager
def frozen_redis(site: Cluster) -> Iterator[None]:
    with frozen(*processes_of(site.redis)):
        yield


@contextmanager
def frozen_upstream(site: Cluster) -> Iterator[None]:
    with frozen(psutil.Process(site.upstream.process.pid)):
        yield


# Each with whether the gateway must then refuse.
_FAULTS = {
    "A worker is killed": (killed_worker, False),
    "A replica is killed, then started": (killed_replica, False),
    "PostgreSQL crashes, and so do both workers of a replica": (stopped_postgresql, True),
    "PostgreSQL freezes": (frozen_postgresql, True),
    "Redis stops": (stopped_redis, True),
    "Redis freezes": (frozen_redis, True),
    "An upstream server freezes": (frozen_upstream, True),
}


def faults() -> Iterator[Result]:
    with cluster() as site:
        traffic = Traffic(site)
        site.start()
        with traffic.flowing(import_pause=1):
            _await_recovery(site, traffic)
            for name, (fault, closes_gateway) in _FAULTS.items():
                before, traffic.slowest_search = traffic.outcomes.copy(), 0
                with fault(site):
                    time.sleep(1)
                    answered = traffic.outcomes["gateway", "answered"]
                    time.sleep(_FAULT_SECONDS - 1)
                    is_closed = traffic.outcomes["gateway", "answered"] == answered
                recovery = _await_recovery(site, traffic)
                since = traffic.outcomes - before
                wrong = sum(count for (_, outcome), count in since.items() if outcome == "wrong")
                measured = (
                    f"{since['search', 'answered']:,} searches right, the slowest in"
                    f" {traffic.slowest_search:.1f} s; {since['gateway', 'refused']} gateway calls"
                    f" refused clearly; {wrong} wrong or failed; all well {recovery:.1f} s after"
                )
                yield Result(name, measured, not wrong and is_closed == closes_gateway)
        lost, unaudited, errors = traffic.lost_batches(), traffic.unaudited_calls(), site.logged_errors()
        measured = (
            f"{len(lost)} of {len(traffic.acknowledged)} acknowledged imports lost; {unaudited} of"
            f" {traffic.outcomes['gateway', 'answered']:,} answered calls missing from the audit log;"
            f" {len(errors)} errors logged"
        )
        print(*traffic.wrong[:10], *errors[:10], sep="\n")
        yield Result("Over all those faults", measured, not (lost or unaudited or errors or traffic.wrong))


def _await_recovery(site: Cluster, traffic: Traffic) -> float:
    """Seconds until both replicas say that they are well and the gateway answers. Imports must go on too."""
    started, before = time.monotonic(), traffic.outcomes.copy()
    for replica in site.replicas:
        eventually(lambda one=replica: one.client.get("/readyz").json()["status"] == "ok", seconds=60)
    eventually(lambda: (traffic.outcomes - before)["gateway", "answered"], seconds=60)
    seconds = time.monotonic() - started
    eventually(lambda: (traffic.outcomes - before)["import", "answered"], seconds=120)
    for replica in site.replicas:
        replica.await_workers()
    return seconds
