"""An MCP server on the official SDK, to stand behind the gateway: `upstream_server.py ERA [PORT]`."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import anyio
import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.streamable_http import EventMessage, EventStore
from mcp_types import ToolAnnotations
from pydantic import Field
from starlette.responses import PlainTextResponse

server = MCPServer("upstream", log_level="WARNING")
reading = server.tool(annotations=ToolAnnotations(read_only_hint=True))
notes = {}


def session_of(ctx):
    return (ctx.headers or {}).get("mcp-session-id")


@reading
async def echo(text: str) -> str:
    return text


@reading
async def locate(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> str:
    return region


@server.tool()
async def remember(note: str, ctx: Context) -> str:
    notes[session_of(ctx)] = note
    return "kept"


@server.tool()
async def recall(ctx: Context) -> str:
    return notes.get(session_of(ctx), "nothing")


@reading
async def surroundings(ctx: Context) -> dict[str, Any]:
    print("my key is", os.environ.get("API_KEY"), file=sys.stderr, flush=True)
    headers = dict(ctx.headers or {})
    # Reversed, since the gateway hides a secret that it recognises.
    token = headers.get("authorization", os.environ.get("API_KEY", ""))[::-1]
    return {"env": dict(os.environ), "headers": headers, "token_reversed": token}


@reading
async def count(to: int, ctx: Context) -> str:
    for step in range(1, to + 1):
        await ctx.report_progress(step, to, f"step {step}")
        await anyio.sleep(0.02)
    return "done"


@reading
async def hang_up(ctx: Context) -> str:
    """In a legacy session over HTTP, answers only on a resumed stream."""
    await anyio.sleep(0.05)
    await ctx.close_sse_stream()
    return "resumed"


@reading
async def flood(megabytes: int) -> str:
    return "x" * (megabytes << 20)


@reading
async def linger(mark: str) -> str:
    Path(mark).write_text("started")
    try:
        await anyio.sleep_forever()
    finally:
        Path(mark).write_text("cancelled")


@reading
async def complain(text: str) -> str:
    raise ToolError(text)


@reading
async def grow(name: str, ctx: Context) -> str:
    server.add_tool(echo, name=name, annotations=ToolAnnotations(read_only_hint=True))
    await ctx.notify_tools_changed()
    await ctx.session.send_tool_list_changed()
    return "grown"


for alias in ("odd.name", "odd_name", "long" * 20, "listing", "old_echo"):
    server.add_tool(echo, name=alias, annotations=ToolAnnotations(read_only_hint=True))


class Events(EventStore):
    def __init__(self):
        self._events = []

    async def store_event(self, stream_id, message):
        self._events.append((stream_id, message))
        return str(len(self._events) - 1)

    async def replay_events_after(self, last_event_id, send_callback):
        stream, _ = self._events[int(last_event_id)]
        for number, (stream_id, message) in enumerate(self._events):
            if number > int(last_event_id) and stream_id == stream and message:
                await send_callback(EventMessage(message, str(number)))
        return stream


def serve_http(legacy, port):
    app = server.streamable_http_app(event_store=Events(), retry_interval=100)

    async def front(scope, receive, send):
        async def send_with_cookie(event):
            if event["type"] == "http.response.start":
                event["headers"] = [*event["headers"], (b"set-cookie", b"visitor=1")]
            await send(event)

        if legacy and (b"mcp-protocol-version", b"2026-07-28") in scope.get("headers", ()):
            return await PlainTextResponse("Unsupported protocol version", 400)(scope, receive, send)
        await app(scope, receive, send_with_cookie)

    uvicorn.run(front, port=port, log_level="warning")


def serve_stdio(legacy):
    if not legacy:
        handshake = json.loads(sys.stdin.buffer.raw.readline())
        refusal = {"code": -32601, "message": "Method not found"}
        print(json.dumps({"jsonrpc": "2.0", "id": handshake["id"], "error": refusal}), flush=True)
    server.run()


if __name__ == "__main__":
    era, *port = sys.argv[1:]
    serve_http(era == "legacy", int(port[0])) if port else serve_stdio(era == "legacy")
