"""The requests that are sent, one at a time to check them or by wrk to time them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPResponse
from typing import Any

from bench.processes import BenchError, Server

MODERN, CLASSIC = "2026-07-28", "2025-11-25"
GATEWAY = "/api/v1/mcp"
JSON = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


@dataclass(frozen=True)
class Call:
    path: str
    body: Any = None
    headers: Mapping[str, str] = field(default_factory=dict)
    # Text that only a successful response holds.
    proof: str = '"result"'
    method: str = "POST"

    @property
    def content(self) -> bytes:
        return b"" if self.body is None else json.dumps(self.body, ensure_ascii=False).encode()

    def on_the_wire(self, server: Server) -> bytes:
        headers = {"Host": f"127.0.0.1:{server.port}", "Content-Length": len(self.content), **self.headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"{self.method} {self.path} HTTP/1.1\r\n{lines}\r\n".encode() + self.content


def get(path: str, proof: str) -> Call:
    return Call(path, proof=proof, method="GET")


def message(method: str, params: dict, id: int = 1) -> dict:
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def rpc(method: str, params: dict, revision: str = MODERN) -> Call:
    """A request to a stateless MCP endpoint."""
    headers = JSON | {"MCP-Protocol-Version": revision}
    if revision == MODERN:
        headers |= {"Mcp-Method": method} | ({"Mcp-Name": params["name"]} if "name" in params else {})
        meta = {"protocolVersion": MODERN, "clientCapabilities": {}}
        params = params | {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}
    return Call("/mcp", message(method, params), headers)


def tool(name: str, arguments: dict, revision: str = MODERN) -> Call:
    return rpc("tools/call", {"name": name, "arguments": arguments}, revision)


def search(revision: str = MODERN, **arguments: object) -> Call:
    return tool("search_listings", arguments, revision)


def exchange(server: Server, call: Call) -> tuple[HTTPResponse, str]:
    connection = HTTPConnection("127.0.0.1", server.port, timeout=120)
    connection.request(call.method, call.path, call.content or None, dict(call.headers))
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    if response.status >= 300 or call.proof not in text or '"isError":true' in text:
        raise BenchError(f"{call.path} {call.body or ''} was answered {response.status}: {text[:500]}")
    return response, text


def ask(server: Server, call: Call) -> Any:
    """The JSON of the response, whether it comes bare or as the last event of a stream."""
    response, text = exchange(server, call)
    is_stream = response.headers.get_content_type() == "text/event-stream"
    return json.loads(text.rpartition("\ndata: ")[2] if is_stream else text)


def data_of(server: Server, call: Call) -> Any:
    return ask(server, call)["result"]["structuredContent"]


class Session:
    """A client that has shaken hands with an endpoint."""

    def __init__(self, server: Server, path: str, key: str = "", revision: str = CLASSIC) -> None:
        self._path = path
        self._headers = JSON | ({"Authorization": f"Bearer {key}"} if key else {})
        client = {"name": "bench", "version": "1"}
        hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": client}
        response, _ = exchange(server, self.post(message("initialize", hello)))
        self._headers["MCP-Protocol-Version"] = revision
        if session := response.headers["Mcp-Session-Id"]:
            self._headers["Mcp-Session-Id"] = session
        exchange(server, self.post({"jsonrpc": "2.0", "method": "notifications/initialized"}, proof=""))

    def post(self, body: object, proof: str = '"result"') -> Call:
        return Call(self._path, body, self._headers, proof)

    def tool(self, name: str, arguments: dict, id: int, proof: str) -> Call:
        """Calls that may be under way together need different ids."""
        return self.post(message("tools/call", {"name": name, "arguments": arguments}, id), proof)
