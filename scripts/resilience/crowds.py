"""Many sessions and streams, and clients that are slow on purpose."""

import asyncio
import json
import resource
import socket
import time
from collections.abc import Iterator
from contextlib import suppress

import aiohttp

from scripts.resilience.cluster import Cluster, Replica, Result, cluster, processes_of
from tests.support.gateway_session import PATH, STREAMS, bearer, call
from tests.support.product import message
from tests.support.upstream import Staff

_SESSIONS, _STREAMS, _SLOW = 10_000, 2000, 50
_MOST_MEGABYTES = 200
_MOST_SECONDS = 60


def crowds() -> Iterator[Result]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with cluster("rate_limit = 0") as site:
        site.start()
        Staff(site.replicas[0].client, site.key).await_tool("lab_grow")
        yield asyncio.run(_sessions_and_streams(site))
        yield from _slow_clients(site.replicas[0])


async def _sessions_and_streams(site: Cluster) -> Result:
    urls = [replica.client.url + PATH for replica in site.replicas]
    hello = message("initialize", {"protocolVersion": "2025-03-26"})
    turns = asyncio.Semaphore(20)
    before = site.megabytes()
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0), headers=bearer(site.key)
    ) as client:

        async def open_session(number: int) -> dict[str, str]:
            async with turns, client.post(urls[number % 2], json=hello, raise_for_status=True) as reply:
                await reply.read()
                return {"Mcp-Session-Id": reply.headers["mcp-session-id"]}

        async def listen(number: int) -> aiohttp.ClientResponse:
            async with turns:
                return await client.get(urls[1 - number % 2], headers=sessions[number] | STREAMS)

        async def hears_of_tools(stream: aiohttp.ClientResponse) -> bool:
            with suppress(TimeoutError):
                await asyncio.wait_for(stream.content.readuntil(b"tools/list_changed"), 30)
                return not stream.content.at_eof()
            return False

        async def answers(number: int) -> bool:
            ping = client.post(urls[1 - number % 2], json=message("ping"), headers=sessions[number])
            async with turns, ping as reply:
                return "result" in await reply.json()

        sessions = await asyncio.gather(*map(open_session, range(_SESSIONS)))
        streams = await asyncio.gather(*map(listen, range(_STREAMS)))
        await client.post(urls[0], json=call("lab_grow", name="new"), headers=sessions[-1])
        heard = sum(await asyncio.gather(*map(hears_of_tools, streams)))
        alive = sum(await asyncio.gather(*map(answers, range(_SESSIONS))))
        after, in_redis = site.megabytes(), processes_of(site.redis)[0].memory_info().rss / 1e6
    measured = (
        f"{alive:,} sessions answered on the other replica, {heard:,} streams got an event; the four workers"
        f" went from {before:.0f} to {after:.0f} MB, and Redis took {in_redis:.0f} MB"
    )
    passed = (alive, heard) == (_SESSIONS, _STREAMS) and after - before < _MOST_MEGABYTES
    return Result(f"{_SESSIONS:,} sessions and {_STREAMS:,} open streams", measured, passed)


def _slow_clients(replica: Replica) -> Iterator[Result]:
    head = b"POST /mcp HTTP/1.1\r\nHost: localhost\r\n"
    listing = json.dumps(message("tools/list")).encode()
    whole = head + b"Content-Length: %d\r\n\r\n%b" % (len(listing), listing)
    # What each sends at first, then every second.
    kinds = {
        "send a byte of a header each second": (head + b"X-Slow: ", b"a"),
        "send a byte of a body each second": (head + b"Content-Length: 1000\r\n\r\n", b" "),
        "ask for megabytes and read nothing": (whole * 500, b""),
    }
    clients = {kind: [_connect(replica, first) for _ in range(_SLOW)] for kind, (first, _) in kinds.items()}
    started, cut_after = time.monotonic(), {}
    while len(cut_after) < len(kinds) and time.monotonic() < started + _MOST_SECONDS:
        time.sleep(1)
        replica.client.search()
        held = {
            one.raddr.port for worker in replica.workers() for one in worker.net_connections() if one.raddr
        }
        for kind in kinds.keys() - cut_after.keys():
            if not any(client.getsockname()[1] in held for client in clients[kind]):
                cut_after[kind] = time.monotonic() - started
            for client in clients[kind]:
                with suppress(OSError):
                    client.send(kinds[kind][1])
    for kind in kinds:
        for client in clients[kind]:
            client.close()
        measured = f"all cut off within {cut_after[kind]:.0f} s" if kind in cut_after else "still connected"
        yield Result(f"{_SLOW} clients {kind}", measured, kind in cut_after)


def _connect(replica: Replica, first: bytes) -> socket.socket:
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.connect(("127.0.0.1", replica.port))
    client.sendall(first)
    return client
