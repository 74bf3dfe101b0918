"""A bare client of the gateway's transport, which shows every header and event."""

import json
from contextlib import contextmanager

import pytest

from tests.support.product import message

PATH = "/api/v1/mcp"
STREAMS = {"Accept": "application/json, text/event-stream"}

each_state = pytest.mark.parametrize("kind", ["embedded", "redis"])


def bearer(key):
    return {"Authorization": f"Bearer {key}"} if key else {}


def initialize(server, key=None, headers=None, version="2025-03-26"):
    params = {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    return server.post(PATH, json=message("initialize", params), headers=bearer(key) | (headers or {}))


def call(tool, id=1, token=None, **arguments):
    meta = {} if token is None else {"_meta": {"progressToken": token}}
    return message("tools/call", {"name": tool, "arguments": arguments} | meta, id)


def notice(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


class Events:
    """The messages of an SSE response, as they come."""

    def __init__(self, response):
        assert response.status_code == 200, response.read()
        assert response.headers["content-type"] == "text/event-stream"
        self.headers = response.headers
        self.last_id = None
        self._lines = response.iter_lines()

    def __iter__(self):
        return self

    def __next__(self):
        while True:
            field, _, value = next(self._lines).partition(": ")
            if field == "id":
                self.last_id = value
            elif field == "data":
                return json.loads(value)


@contextmanager
def events(server, method, **options):
    with server.stream(method, PATH, **options) as response:
        yield Events(response)


class Session:
    """Each method takes the server to ask, since any of them must know the session."""

    def __init__(self, server, key=None, headers=None):
        response = initialize(server, key, headers)
        assert response.status_code == 200, response.text
        self.id = response.headers["mcp-session-id"]
        self.headers = bearer(key) | {"Mcp-Session-Id": self.id} | (headers or {})

    def post(self, server, body, headers=None):
        return server.post(PATH, json=body, headers=self.headers | (headers or {}))

    def ping(self, server):
        return self.post(server, message("ping")).status_code

    def delete(self, server):
        return server.delete(PATH, headers=self.headers)

    def listen(self, server, after=None, headers=None):
        resuming = {"Last-Event-ID": after} if after else {}
        return events(server, "GET", headers=self.headers | STREAMS | resuming | (headers or {}))

    def follow(self, server, body):
        return events(server, "POST", json=body, headers=self.headers | STREAMS)
