"""An MCP server as people wrote them by hand in 2025: `upstream_minimal.py REVISION HABIT [PORT]`.

HABIT is what it does with a method that it does not know. With no SDK to load, it starts at once.
"""

import json
import os
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

revision, habit, *port = sys.argv[1:]
notes = ["nothing"]


def spawn():
    """Starts a process that takes no notice of its parent's end."""
    return subprocess.Popen(["sleep", "120"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).pid


TOOLS = {"pid": os.getpid, "spawn": spawn, "freeze": lambda: time.sleep(600)}
TOOLS |= {"remember": lambda note: notes.append(note), "recall": lambda: notes[-1]}
TOOLS |= dict.fromkeys(["echo", "old_echo", "listing"], lambda text: text)


def result_of(method, params):
    match method:
        case "initialize":
            about = {"name": "minimal", "version": "1"}
            return {"protocolVersion": revision, "capabilities": {"tools": {}}, "serverInfo": about}
        case "tools/list":
            return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]}
        case "tools/call":
            value = TOOLS[params["name"]](**params.get("arguments", {}))
            return {"content": [{"type": "text", "text": str(value)}]}
    return None


def answer(text):
    request = json.loads(text)
    if "id" not in request:
        return ""
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    if result := result_of(request["method"], request.get("params")):
        return json.dumps(reply | {"result": result}) + "\n"
    refusal = reply | {"error": {"code": -32601, "message": "Method not found"}}
    return {
        "refuses": json.dumps(refusal) + "\n",
        "forgets-id": json.dumps(refusal | {"id": None}) + "\n",
        "ignores": "",
    }[habit]  # With any other habit, it crashes.


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = answer(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


if port:
    ThreadingHTTPServer(("127.0.0.1", int(port[0])), Handler).serve_forever()
for line in sys.stdin:
    print(answer(line), end="", flush=True)
