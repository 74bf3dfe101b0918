"""Real MCP servers to put behind the gateway, and a caller to reach them through it."""

import json
import subprocess
import sys
from pathlib import Path

from matchai.db.engine import open_database
from matchai.gateway.keys import create_key
from matchai.settings.loading import load_settings
from tests.support.product import eventually, free_port, message, modern
from tests.support.services import is_listening

GATEWAY = "/api/v1/mcp"
PUBLIC_TOOLS = {"search_listings", "get_listing", "get_professional"}
SCRIPT = Path(__file__).with_name("upstream_server.py")
MINIMAL_SCRIPT = Path(__file__).with_name("upstream_minimal.py")


def server_table(name, **settings):
    """A `[servers.NAME]` table."""

    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + "}"
        return json.dumps(value)

    lines = (f"{key} = {toml(value)}\n" for key, value in ({"kind": "mcp"} | settings).items())
    return f"[servers.{name}]\n{''.join(lines)}"


def stdio_command(era):
    return [sys.executable, str(SCRIPT), era]


def minimal_command(revision="2025-03-26", habit="refuses"):
    return [sys.executable, "-S", str(MINIMAL_SCRIPT), revision, habit]


class Upstream:
    """A server over Streamable HTTP. It can be killed and started again on the same port."""

    def __init__(self, command):
        self._command = command
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/mcp"

    def start(self):
        self.process = subprocess.Popen([*self._command, str(self.port)])
        eventually(lambda: is_listening(self.port), seconds=60)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()


def running_upstream(era):
    return Upstream(stdio_command(era))


def new_key(site, name, write=False):
    """A key for every tool, without the cost of a process. The tests of keys use the command."""
    database = site.variables.get("MATCHAI_DATABASE_URL")
    engine = open_database(
        load_settings(site.folder / "matchai.toml", data=str(site.data), database_url=database).without_demo
    )
    try:
        return create_key(engine, name, (), write)
    finally:
        engine.dispose()


class Staff:
    """Calls the gateway with a key: in a session of its own, or else in revision 2026-07-28."""

    def __init__(self, server, key=None, *, session=False, path=GATEWAY):
        self._server, self._path, self._session = server, path, session
        self.headers = {"Authorization": f"Bearer {key}"} if key else {}
        if session:
            hello = {"protocolVersion": "2025-03-26", "capabilities": {}}
            self.headers["Mcp-Session-Id"] = self.post("initialize", hello).headers["Mcp-Session-Id"]

    def post(self, method, params=None):
        request = (
            {"json": message(method, params), "headers": {}} if self._session else modern(method, params)
        )
        return self._server.post(self._path, json=request["json"], headers=request["headers"] | self.headers)

    def tools(self):
        return {tool["name"]: tool for tool in self.post("tools/list").json()["result"]["tools"]}

    def ask(self, tool, /, **arguments):
        """The HTTP response to a call."""
        return self.post("tools/call", {"name": tool, "arguments": arguments})

    def call(self, tool, /, **arguments):
        return self.ask(tool, **arguments).json()["result"]

    def value(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert not result.get("isError"), result
        data = result.get("structuredContent")
        return data.get("result", data) if data else result["content"][0]["text"]

    def complaint(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result.get("isError"), result
        return result["content"][0]["text"]

    def await_tool(self, name):
        eventually(lambda: name in self.tools(), seconds=60)
        return self

    def leave(self):
        assert self._server.delete(self._path, headers=self.headers).status_code == 200
