"""FastMCP's proxy at its fastest: one upstream session for all calls, JSON replies, a frozen heap.

Its arguments are a port and the upstream's URL.
"""

import gc
import sys

import uvloop
from fastmcp import Client
from fastmcp.server import create_proxy


async def serve(port: int, upstream: str) -> None:
    # A client that is already connected is reused. By default, each call would open a session.
    async with Client(upstream) as client:
        proxy = create_proxy(client)
        gc.freeze()
        await proxy.run_http_async(port=port, json_response=True, show_banner=False, log_level="error")


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1]), sys.argv[2]))
