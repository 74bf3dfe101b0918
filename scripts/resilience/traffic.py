"""Searches, gateway calls and imports whose right answers are known in advance."""

import json
import re
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from random import Random
from threading import Event

import httpx

from scripts.resilience.cluster import Cluster
from tests.support.gateway_session import PATH, bearer, call, initialize
from tests.support.product import eventually

HOMES = 5000
_BATCH = 50
_CALLERS = 200


def price_of(number: int) -> int:
    return 200_000 + 100 * number


def homes(city: str, numbers: range) -> list[dict]:
    common = {"kind": "listing", "city": city, "transaction": "sale"}
    return [common | {"id": f"{city}-{number}", "price": price_of(number)} for number in numbers]


class Traffic:
    """Laval's listings never change. Imports add to Gatineau's, a batch at a time."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._random = Random(0)
        self._session: dict[str, str] = {}
        self._batches = count()
        self.acknowledged: list[int] = []
        # How each request ended, as ("search" | "gateway" | "import", outcome).
        self.outcomes: Counter[tuple[str, str]] = Counter()
        self.wrong: list[str] = []
        self.slowest_search = 0.0
        cluster.office.load(homes("Laval", range(HOMES)))

    @contextmanager
    def flowing(self, import_pause: float) -> Iterator[None]:
        stop = Event()

        def repeat(kind: str, act: Callable[[], str], pause: float) -> None:
            while not stop.wait(pause):
                try:
                    outcome = act()
                except (AssertionError, KeyError, ValueError, httpx.HTTPError) as error:
                    outcome = "wrong"
                    self.wrong.append(f"{kind}: {error!r:.300}")
                self.outcomes[kind, outcome] += 1

        jobs = [("search", self._search, 0.02)] * 2
        jobs += [("gateway", self._call_gateway, 0.05), ("import", self._import, import_pause)]
        with ThreadPoolExecutor(len(jobs)) as threads:
            runs = [threads.submit(repeat, *job) for job in jobs]
            try:
                yield
            finally:
                stop.set()
            for run in runs:
                run.result()

    def lost_batches(self) -> list[int]:
        """The imports that were acknowledged, but that some replica does not show in full."""

        def is_shown(batch: int) -> bool:
            ids = [home["id"] for home in self._batch(batch)]
            headers = self._caller()
            replies = (
                replica.client.get("/api/listings/search", params={"listingIds": ids}, headers=headers)
                for replica in self._cluster.replicas
            )
            return all(reply.json()["total"] == _BATCH for reply in replies)

        eventually(lambda: all(is_shown(self.acknowledged[-1]) for _ in range(10)), seconds=120)
        return [batch for batch in self.acknowledged if not is_shown(batch)]

    def unaudited_calls(self) -> int:
        """How many more calls were answered than the audit log holds."""
        entries = json.loads(self._cluster.office.run("audit", "--json", "--limit", 10**6).stdout)
        logged = sum(entry["outcome"] == "ok" for entry in entries)
        return max(0, self.outcomes["gateway", "answered"] - logged)

    def _caller(self) -> dict[str, str]:
        return {"X-Forwarded-For": f"192.0.2.{self._random.randrange(_CALLERS)}"}

    def _balanced(self, request: Callable[[httpx.Client], httpx.Response]) -> httpx.Response:
        """Like a load balancer, it tries the other replica when a connection is refused or dropped."""
        first, second = self._random.sample(self._cluster.replicas, 2)
        try:
            return request(first.client)
        except httpx.NetworkError, httpx.RemoteProtocolError:
            return request(second.client)

    def _found(self, query: str, **arguments: object) -> dict:
        body, started = call("search_listings", query=query, **arguments), time.monotonic()
        reply = self._balanced(lambda client: client.post("/mcp", json=body, headers=self._caller()))
        self.slowest_search = max(self.slowest_search, time.monotonic() - started)
        assert "structuredContent" in reply.json()["result"], reply.text
        return reply.json()["result"]["structuredContent"]

    def _search(self) -> str:
        if self._random.random() < 0.2:
            total = self._found("Gatineau")["total"]
            assert total % _BATCH == 0, f"part of an import: {total}"
            return "answered"
        last = self._random.randrange(HOMES)
        found = self._found(f"Laval under ${price_of(last) + 50}", sort="price_desc", limit=5)
        expected = (last + 1, [price_of(number) for number in range(last, -1, -1)[:5]])
        assert (found["total"], [one["price"] for one in found["listings"]]) == expected, found
        return "answered"

    def _call_gateway(self) -> str:
        key, text = self._cluster.key, str(self._random.random())
        if not self._session:
            reply = self._balanced(lambda client: initialize(client, key))
            if reply.status_code != 200:
                return _refusal(reply)
            self._session = bearer(key) | {"Mcp-Session-Id": reply.headers["mcp-session-id"]}
        body, headers = call("lab_echo", text=text), self._session | self._caller()
        reply = self._balanced(lambda client: client.post(PATH, json=body, headers=headers))
        if reply.status_code != 200:
            return _refusal(reply)
        result = reply.json()["result"]
        if result.get("isError"):
            # A call that timed out may have run, so its caller is not told to repeat it.
            assert re.search("Try again|did not answer within", result["content"][0]["text"]), result
            return "refused"
        assert result["structuredContent"] == {"result": text}, result
        return "answered"

    def _batch(self, batch: int) -> list[dict]:
        return homes("Gatineau", range(batch * _BATCH, (batch + 1) * _BATCH))

    def _import(self) -> str:
        office, batch = self._cluster.office, next(self._batches)
        file = office.write(self._batch(batch), "arrivals.jsonl")
        process = office.start("import", file, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        complaint = process.communicate(timeout=120)[1]
        if process.returncode:
            assert complaint.startswith("Error: The database is unavailable."), complaint[-250:]
            return "refused"
        self.acknowledged.append(batch)
        return "answered"


def _refusal(reply: httpx.Response) -> str:
    assert reply.status_code == 503, reply.text
    assert reply.headers["retry-after"]
    assert "Try again" in reply.json()["error"]["message"], reply.text
    return "refused"
