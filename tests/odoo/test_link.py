"""What is sent to Odoo, and what callers are told when it misbehaves. A stand-in plays the faults."""

import threading
import time
from collections import Counter

import pytest

from tests.support.odoo_recordings import KEY, stand_in
from tests.support.odoo_tools import Tools, gateway_of, server_table
from tests.support.product import Site, free_port

NAME = {"type": "char", "string": "Name", "store": True, "searchable": True}
RECORDS = [{"id": 1, "name": "One", "photo": {"content": "A" * 999, "size": 750}}]
USUAL = {
    "version_info": {"jsonrpc": "2.0", "result": {"server_version_info": ["saas~19", 2, 0, "final", 0, "e"]}},
    "context_get": {"lang": "fr_CA", "tz": "America/Toronto", "uid": 2},
    "fields_get": {"name": NAME, "photo": {"type": "binary"}},
    "search_read": RECORDS,
    "web_search_read": {"records": RECORDS, "length": 7},
    "search_count": 7,
}


class Script:
    """Answers as Odoo would, except for the methods in `faults`, and notes what it was sent."""

    def __init__(self):
        self.faults, self.seen = {}, []

    def __call__(self, path, body, headers):
        method = path.rpartition("/")[2]
        self.seen.append((method, body, headers, time.monotonic()))
        if method in self.faults:
            return self.faults[method]()
        return 200, USUAL[method], ("Set-Cookie", "session_id=abc")

    def count(self, method):
        return Counter(entry[0] for entry in self.seen)[method]


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    script = Script()
    with stand_in(script) as url:
        tables = [
            server_table("odoo", url, writable_models=["thing"]),
            server_table("hasty", url, writable_models=["thing"], timeout=1),
            server_table("narrow", url, concurrency=2),
            server_table("paced", url, calls_per_second=20),
            server_table("fresh", url),
            server_table("older", url, protocol="json2"),
            server_table("absent", f"http://127.0.0.1:{free_port()}"),
        ]
        with gateway_of(Site(tmp_path_factory.mktemp("link"), "".join(tables), ODOO_KEY=KEY)) as server:
            yield server, script


@pytest.fixture
def script(scripted):
    scripted[1].faults.clear()
    scripted[1].seen.clear()
    return scripted[1]


@pytest.fixture
def tools(scripted):
    server, _ = scripted
    return lambda name="odoo": Tools(server, server.key, name)


def count_at_once(odoo, calls):
    batch = [odoo.request("search_count", id, model="thing") for id in range(calls)]
    replies = odoo.session.post(odoo.server, batch).json()
    assert [reply["result"]["structuredContent"] for reply in replies] == [{"total": 7}] * calls


def test_schemas_are_fetched_once_and_records_every_time(tools, script):
    count_at_once(tools("fresh"), 10)
    assert [script.count(method) for method in ("version_info", "fields_get", "search_count")] == [1, 1, 10]


def test_the_total_costs_a_second_request_only_for_a_full_page_of_an_older_odoo(tools, script):
    assert tools().search_read("thing", limit=1)["total"] == 7
    script.faults["version_info"] = lambda: (
        200,
        {"jsonrpc": "2.0", "result": {"server_version_info": [18, 0]}},
    )
    assert tools("older").search_read("thing", limit=2)["total"] == 1
    assert script.count("search_count") == 0
    assert tools("older").search_read("thing", limit=1)["total"] == 7


def test_a_request_carries_the_users_context_and_no_cookie(tools, script):
    assert tools().search_read("thing", fields=["photo"])["records"] == [{"id": 1, "photo": {"size": 750}}]
    _, body, headers, _ = script.seen[-1]
    assert body["context"] == {"lang": "fr_CA", "tz": "America/Toronto", "bin_size": True}
    assert (headers["Authorization"], headers["Cookie"]) == (f"bearer {KEY}", None)


def test_calls_are_capped_in_number(tools, script):
    lock, running, peak = threading.Lock(), [], []

    def slowly():
        with lock:
            running.append(1)
            peak.append(len(running))
        time.sleep(0.05)
        running.pop()
        return 200, 7

    script.faults["search_count"] = slowly
    count_at_once(tools("narrow"), 8)
    assert max(peak) <= 2


def test_calls_are_paced(tools, script):
    started = time.monotonic()
    count_at_once(tools("paced"), 6)
    arrivals = [entry[3] for entry in script.seen]
    assert all(arrival - started >= turn / 20 - 0.01 for turn, arrival in enumerate(arrivals))


@pytest.mark.parametrize(
    "fault",
    [lambda: None, lambda: time.sleep(1.5), lambda: (504, b"<h1>Gateway Timeout</h1>")],
    ids=["hang-up", "silence", "proxy"],
)
def test_a_write_of_unknown_fate_is_reported_and_never_resent(tools, script, fault):
    script.faults["create"] = fault
    assert "may or may not have been saved" in tools("hasty").error(
        "create", model="thing", values={"name": "a"}
    )
    assert script.count("create") == 1


def odoo_error(name, message):
    return 500, {"name": name, "message": message, "debug": "Traceback: /srv/odoo/private.py"}


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ((307, b"", ("Location", "/elsewhere/search_read")), "redirects are not followed"),
        ((429, b"", ("Retry-After", "0")), "limiting calls"),
        ((200, b"<html>private login page</html>"), "not as Odoo's API does"),
        ((200, b" " * 17_000_000), "too large"),
        (
            odoo_error("psycopg2.errors.SyntaxError", "SELECT private"),
            "could not run this call (SyntaxError)",
        ),
        (odoo_error("builtins.ValueError", "Bad value\nprivate code"), "Bad value"),
        (odoo_error("odoo.exceptions.UserError", "Failed. Traceback: private"), "Failed."),
    ],
    ids=["redirect", "limit", "page", "huge", "sql", "code", "traceback"],
)
def test_a_bad_answer_is_explained_without_its_details_and_the_next_call_works(tools, script, reply, advice):
    script.faults["search_count"] = lambda: reply
    text = tools().error("search_count", model="thing")
    assert advice in text
    assert "private" not in text
    assert (script.count("search_count"), script.count("search_read")) == (1, 0)
    script.faults.clear()
    assert tools().search_count("thing") == {"total": 7}


def test_an_absent_odoo_costs_only_its_own_calls_and_keeps_its_address_private(tools):
    assert (
        tools("absent").error("search_count", model="thing") == "Odoo cannot be reached. Try again shortly."
    )
    assert tools().search_count("thing") == {"total": 7}
