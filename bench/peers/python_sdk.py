"""The official Python SDK at its fastest: the low-level server, no tracing, JSON replies, a frozen heap.

Its arguments are a port and a file: a SQLite database to search, or the JSON of a result to repeat.
"""

import gc
import json
import sys
from pathlib import Path

import uvicorn
from mcp import types
from mcp.server.lowlevel import Server

from bench.peers.sqlite import Listings


def serve(port: int, path: Path) -> None:
    tool = types.Tool(
        name="search_listings",
        input_schema={"type": "object"},
        annotations=types.ToolAnnotations(read_only_hint=True),
    )
    tools = types.ListToolsResult(tools=[tool])
    listings = None if path.suffix == ".json" else Listings(path)
    fixed = None if listings else types.CallToolResult.model_validate(json.loads(path.read_text()))

    async def list_tools(_context, _params) -> types.ListToolsResult:
        return tools

    async def call_tool(_context, params) -> types.CallToolResult:
        if fixed:
            return fixed
        text, data = listings.search(**params.arguments)
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=data)

    server = Server("peer", on_list_tools=list_tools, on_call_tool=call_tool)
    server.middleware.clear()
    app = server.streamable_http_app(json_response=True, stateless_http=True)
    gc.freeze()
    uvicorn.run(app, port=port, loop="uvloop", http="httptools", log_level="error", proxy_headers=False)


if __name__ == "__main__":
    serve(int(sys.argv[1]), Path(sys.argv[2]))
