"""Runs matchai as its users do: the command line, and a real server on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx

COMMAND = [sys.executable, "-m", "matchai"]
MODERN = "2026-07-28"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=10):
    """Waits for `check()` to be true and returns its value."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        time.sleep(0.05)
    return value


def message(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method} | ({} if params is None else {"params": params})


def modern(method, params=None, id=1):
    """The `json` and `headers` of a request in revision 2026-07-28."""
    params = dict(params or {})
    params["_meta"] = {
        "io.modelcontextprotocol/protocolVersion": MODERN,
        "io.modelcontextprotocol/clientCapabilities": {},
    } | params.get("_meta", {})
    headers = {"MCP-Protocol-Version": MODERN, "Mcp-Method": method}
    if name := params.get("name") or params.get("uri"):
        headers["Mcp-Name"] = name
    return {"json": message(method, params, id), "headers": headers}


class Site:
    """A folder with its own settings and data."""

    def __init__(self, folder, settings="", **variables):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "matchai-data"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("MATCHAI_")}
        self.variables = inherited | variables
        self.configure(settings)

    def configure(self, settings):
        (self.folder / "matchai.toml").write_text(settings)

    def run(self, *arguments, fails=False, **options):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            cwd=self.folder,
            env=self.variables,
            capture_output=True,
            text=True,
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stdout + done.stderr
        return done

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [*COMMAND, *map(str, arguments)], cwd=self.folder, env=self.variables, **options
        )

    def write(self, records, name="records.jsonl"):
        path = self.folder / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    def load(self, records, *options, name="records.jsonl"):
        """Imports records and returns the report."""
        return json.loads(self.run("import", self.write(records, name), "--json", *options).stdout)

    def export(self, kind="listing"):
        records = map(json.loads, self.run("export").stdout.splitlines())
        return [record for record in records if record["kind"] == kind]

    @contextmanager
    def serve(self, *arguments, port=None):
        port = port or free_port()
        log = self.folder / f"serve-{port}.log"
        with log.open("a") as output:
            process = self.start("serve", "--port", port, *arguments, stdout=output, stderr=output)
        try:
            with Running(port, process, log) as server:
                eventually(server.is_ready, seconds=120)
                yield server
        finally:
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
                raise


class Running(httpx.Client):
    """An HTTP client for a server that is running."""

    def __init__(self, port, process, log):
        self.url = f"http://127.0.0.1:{port}"
        super().__init__(base_url=self.url, timeout=30, trust_env=False)
        self.port, self.process, self.log = port, process, log

    def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return self.get("/healthz").is_success

    def rpc(self, method, params=None, path="/mcp", **options):
        return self.post(path, json=message(method, params), **options).json()

    def call(self, tool, /, **arguments):
        """The result of a public tool."""
        return self.rpc("tools/call", {"name": tool, "arguments": arguments})["result"]

    def search(self, query=None, **arguments):
        result = self.call("search_listings", **({"query": query} if query else {}), **arguments)
        assert not result.get("isError"), result
        return result["structuredContent"]
