"""An upstream, on the official SDK, whose tools take their time. Run it with a port and a folder."""

import asyncio
import sys
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver import Context

port, folder = int(sys.argv[1]), Path(sys.argv[2])
server = MCPServer("lab", log_level="WARNING")
barriers = {}


@server.tool()
async def count(to: int, context: Context) -> str:
    for step in range(1, to + 1):
        await context.report_progress(step, to)
        await asyncio.sleep(0.02)
    return "counted"


@server.tool()
async def hold(name: str, context: Context) -> str:
    """Runs until its file is deleted, and says in the file if it is cancelled first."""
    path = folder / name
    path.write_text("running")
    try:
        await context.report_progress(0)
        while path.exists():
            await asyncio.sleep(0.02)
    except asyncio.CancelledError:
        path.write_text("cancelled")
        raise
    return "released"


@server.tool()
async def meet(name: str, party: int) -> str:
    """Answers only once that many calls are running together."""
    await barriers.setdefault(name, asyncio.Barrier(party)).wait()
    return "met"


@server.tool()
async def grow(name: str, context: Context) -> str:
    server.add_tool(lambda: "new", name=name)
    await context.notify_tools_changed()
    return "grown"


server.run("streamable-http", host="127.0.0.1", port=port)
