"""Stand-ins for Odoo on loopback, which replay exchanges recorded from a real one.

To record again, start that Odoo with `base` and its demo data, and run for example
`RECORD_ODOO="URL DATABASE ADMIN_KEY" pytest tests/odoo/test_recorded.py -k odoo14`.
"""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.support.needs import ROOT

FOLDER = ROOT / "tests" / "data" / "odoo"
# What the gateway is given, and so what recordings hold, in place of the real ones.
DATABASE = "recorded"
KEY = "0" * 40


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if reply := self.server.answer(self.path, body, self.headers):
            status, content, *headers = reply
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for header in headers:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in(answer):
    """Serves `answer(path, body, headers)`, which gives (status, body, *headers), or None to hang up."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer = answer
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Recording:
    """Answers only the very requests that were recorded. A repeated one gets its answers in turn."""

    def __init__(self, name):
        self._path = FOLDER / f"{name}.jsonl"
        self._exchanges = [json.loads(line) for line in self._path.read_text().splitlines()]
        self._live = None

    def start_over(self, url, database, key):
        """From now on, passes each request to a real Odoo and records the exchange."""
        self._live = url, database, key
        self._path.write_text("")

    def __call__(self, path, body, headers):
        if self._live:
            return self._record(path, body)
        found = [entry for entry in self._exchanges if (entry["path"], entry["request"]) == (path, body)]
        if not found:
            return 422, {"name": "odoo.exceptions.NotRecorded", "message": f"{path} {body}"}
        if len(found) > 1:
            self._exchanges.remove(found[0])
        return found[0]["status"], found[0]["response"]

    def _record(self, path, body):
        url, database, key = self._live
        reply = httpx.post(
            url + path,
            json=json.loads(json.dumps(body).replace(KEY, key).replace(f'"{DATABASE}"', f'"{database}"')),
            headers={"Authorization": f"bearer {key}", "X-Odoo-Database": database}
            if "/json/" in path
            else {},
            timeout=60,
            trust_env=False,
        )
        response = reply.json(object_hook=_without_frames)
        exchange = {"path": path, "request": body, "status": reply.status_code, "response": response}
        with self._path.open("a") as file:
            print(json.dumps(exchange, separators=(",", ":")), file=file)
        return reply.status_code, response


def _without_frames(value):
    return value | {"debug": "Traceback [frames removed]"} if "debug" in value else value
