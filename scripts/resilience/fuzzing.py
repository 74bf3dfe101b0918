"""Sends malformed requests, and reports each that makes a server fail, hang or show its insides."""

import socket
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException, HTTPResponse
from itertools import islice

from matchai.protocol.server import UNEXPECTED
from scripts.resilience.cases import Case, Cases
from scripts.resilience.cluster import Result, cluster
from tests.support.odoo import running_odoo
from tests.support.odoo_tools import server_table
from tests.support.product import Running
from tests.support.services import Postgres, running
from tests.support.upstream import Staff

_CASES, _SEEDS = 100_000, 4
_HANG_SECONDS = 10


class Fuzzer:
    def __init__(self, server: Running, key: str, seed: int) -> None:
        self._port = server.port
        self._connection: socket.socket | None = None
        staff = Staff(server, key, session=True)
        tools = {name: tool["inputSchema"]["properties"] for name, tool in staff.tools().items()}
        broker = server.call("get_professional", place="Montréal")["structuredContent"]["professionals"][0]
        slugs = [one["url"].rpartition("/")[2] for one in (broker, *server.search(limit=3)["listings"])]
        self._cases = Cases(seed, tools, staff.headers, slugs)
        self.failures: list[str] = []
        # By kind, the cases that were served rather than refused.
        self.served: Counter[str] = Counter()

    def run(self, count: int) -> None:
        for case in islice(self._cases, count):
            try:
                status, body = self._exchange(case)
            except (OSError, HTTPException) as error:
                self._hang_up()
                self.failures.append(f"{error!r}: {case!r:.600}")
                continue
            if status >= 500 or b"Traceback" in body or UNEXPECTED.encode() in body:
                self.failures.append(f"{status} {body[:200]!r}: {case!r:.600}")
            self.served[case.kind] += status < 300 and b'"error":' not in body and b'"isError":' not in body
        self._hang_up()

    def _exchange(self, case: Case) -> tuple[int, bytes]:
        """On a bare socket, since HTTP clients refuse to send most of these."""
        headers = {"Host": "localhost"} | case.headers | {"Content-Length": len(case.body)}
        lines = [
            f"{case.method} {case.target} HTTP/1.1",
            *(f"{name}: {text}" for name, text in headers.items()),
        ]
        self._connection = self._connection or socket.create_connection(
            ("127.0.0.1", self._port), _HANG_SECONDS
        )
        self._connection.sendall("\r\n".join([*lines, "", ""]).encode(errors="surrogatepass") + case.body)
        with HTTPResponse(self._connection, method=case.method) as response:
            response.begin()
            is_stream = response.getheader("content-type") == "text/event-stream"
            body = response.read1() if is_stream else response.read()
        if is_stream or response.will_close or "Upgrade" in headers:
            self._hang_up()
        return response.status, body

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def fuzzing() -> Iterator[Result]:
    with running(Postgres) as postgres, running_odoo(postgres) as odoo:
        settings = "rate_limit = 0\n" + server_table("odoo", odoo.url, odoo.database)
        with cluster(settings, ODOO_KEY=odoo.keys["admin"]) as site:
            site.load_demo(3000)
            site.start()
            fuzzers = [Fuzzer(site.replicas[seed % 2].client, site.key, seed) for seed in range(_SEEDS)]
            with ThreadPoolExecutor(_SEEDS) as threads:
                list(threads.map(lambda fuzzer: fuzzer.run(_CASES // _SEEDS), fuzzers))
            errors = site.logged_errors()
    failures = [failure for fuzzer in fuzzers for failure in fuzzer.failures]
    served = sum((fuzzer.served for fuzzer in fuzzers), Counter())
    print(*failures[:20], *errors[:20], sep="\n")
    by_kind = ", ".join(f"{kind} {count:,}" for kind, count in served.items())
    measured = (
        f"{len(failures)} failed, {len(errors)} errors logged;"
        f" {served.total():,} were right enough to be served ({by_kind}), and the others refused"
    )
    yield Result(f"{_CASES:,} malformed requests", measured, not (failures or errors))
