"""HTTP as raw bytes: what ordinary clients never send, and what happens when either side leaves."""

import json
import socket
import sqlite3
from contextlib import closing, contextmanager
from http.client import parse_headers
from typing import NamedTuple

import pytest

from tests.support.gateway_session import PATH, Session
from tests.support.product import eventually, message
from tests.support.services import is_listening


class Response(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def id(self):
        return json.loads(self.body)["id"]


class Wire:
    def __init__(self, connection, incoming):
        self.socket, self.send, self._incoming = connection, connection.sendall, incoming
        self.rest = incoming.read

    def response(self, *, has_body=True):
        version, status, _ = self._incoming.readline().split(b" ", 2)
        assert version == b"HTTP/1.1"
        headers = dict(parse_headers(self._incoming))
        length = int(headers.get("content-length", 0)) if has_body else 0
        return Response(int(status), headers, self._incoming.read(length))


@contextmanager
def connected(server):
    # Shorter than the server's patience, so that it must close for the reason under test.
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=8)
    with connection, connection.makefile("rb") as incoming:
        yield Wire(connection, incoming)


@pytest.fixture
def wire(demo):
    with connected(demo) as wire:
        yield wire


def head(start, *headers, version="1.1"):
    return "\r\n".join([f"{start} HTTP/{version}", "Host: localhost", *headers, "", ""]).encode()


def ping(id=1, *headers, padding=0, version="1.1"):
    """Its head and its body."""
    body = json.dumps(message("ping", id=id)).encode() + b" " * padding
    return head("POST /mcp", f"Content-Length: {len(body)}", *headers, version=version), body


def whole_ping(*arguments, **options):
    return b"".join(ping(*arguments, **options))


def test_pipelined_requests_are_answered_in_order_and_the_connection_goes_on(wire):
    wire.send(whole_ping(1) + head("GET /") + whole_ping(2, padding=100_000) + whole_ping(3))
    first, page, second, third = (wire.response() for _ in range(4))
    assert (first.id, second.id, third.id) == (1, 2, 3)
    assert page.body.rstrip().endswith(b"</html>")
    wire.send(whole_ping(4))
    assert wire.response().id == 4


def test_the_limit_on_headers_is_for_each_pipelined_request(wire):
    # Nearly all of each request is its head, so that the server's reads end inside one.
    wire.send(b"".join(whole_ping(id, f"X-Filler: {'a' * 8000}") for id in range(100)))
    assert [wire.response().id for _ in range(100)] == list(range(100))


def test_head_has_the_length_of_get_and_no_body(wire):
    wire.send(head("HEAD /robots.txt"))
    bare = wire.response(has_body=False)
    wire.send(head("GET /robots.txt"))
    assert (bare.status, int(bare.headers["content-length"])) == (200, len(wire.response().body))


@pytest.mark.parametrize(
    "sent", [whole_ping(7, "Connection: close"), whole_ping(7, version="1.0")], ids=["close", "HTTP/1.0"]
)
def test_a_last_request_is_answered_whole_before_the_connection_closes(wire, sent):
    wire.send(sent + whole_ping(8))
    response = wire.response()
    assert (response.id, response.headers["connection"], wire.rest()) == (7, "close", b"")


def test_a_client_that_expects_100_is_asked_for_its_body(wire):
    start, body = ping(7, "Expect: 100-continue")
    wire.send(start)
    assert wire.response().status == 100
    wire.send(body)
    assert wire.response().id == 7


def test_a_body_that_is_too_large_is_not_asked_for(wire):
    wire.send(ping(7, "Expect: 100-continue", padding=300_000)[0])
    assert wire.response().status == 413


def test_a_malformed_request_gets_400_and_the_connection_closes(wire):
    wire.send(b"not http\r\n\r\n")
    assert (wire.response().status, wire.rest()) == (400, b"")


def test_a_client_that_half_closes_after_sending_gets_its_answer(demo):
    # Several times, since the end may reach the server with the request or after the answer.
    for id in range(20):
        with connected(demo) as wire:
            wire.send(whole_ping(id))
            wire.socket.shutdown(socket.SHUT_WR)
            assert (wire.response().id, wire.rest()) == (id, b"")


@pytest.mark.parametrize("behind", [b"", head("GET /healthz")], ids=["alone", "with a request behind it"])
def test_a_stream_ends_when_its_client_leaves(site, behind):
    site.configure("[gateway]\nsession_ttl = 2")
    with site.serve() as server:
        session = Session(server)
        with connected(server) as wire:
            wire.send(
                head(f"GET {PATH}", "Accept: text/event-stream", f"Mcp-Session-Id: {session.id}") + behind
            )
            assert wire.response().status == 200
        # An open stream keeps its session alive. So would asking the server about it.
        with closing(sqlite3.connect(site.data / "sessions.sqlite3")) as state:
            eventually(lambda: not state.execute("SELECT id FROM sessions").fetchall(), seconds=20)


def test_a_graceful_stop_closes_an_idle_connection_and_finishes_a_request(site):
    with site.serve() as server, connected(server) as idle, connected(server) as busy:
        idle.send(whole_ping(1))
        assert idle.response().id == 1
        start, body = ping(2, "Expect: 100-continue")
        busy.send(start)
        assert busy.response().status == 100

        server.process.terminate()
        assert idle.rest() == b""
        assert not is_listening(server.port)
        busy.send(body)
        response = busy.response()
        assert (response.id, response.headers["connection"], busy.rest()) == (2, "close", b"")
        assert server.process.wait(20) == 0
