"""State shared by replicas through Redis or Valkey. `state.lua` holds the operations and lists the keys."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from matchai.protocol.jsonrpc import encode
from matchai.state.base import (
    EVENTS_KEPT,
    SIGNALS_KEPT,
    SWEEP_SIZE,
    Event,
    NoRoomError,
    Session,
    StateDownError,
)
from matchai.state.counters import CELL_SECONDS, CELLS, WINDOW_SECONDS, CounterTable
from matchai.state.redis.link import RETRY_SECONDS, Link

ADDRESSES_KEPT = 50_000

# A stream rather than pub/sub, so that a listener that reconnects misses nothing.
_SIGNALS = "matchai:signals"
# A search can do without Redis, so it waits less for it than a session does.
_COUNT_SECONDS = 0.5


def _script() -> str:
    constants = {
        "WINDOW_SECONDS": WINDOW_SECONDS,
        "CELL_SECONDS": CELL_SECONDS,
        "CELLS": CELLS,
        "ADDRESSES_KEPT": ADDRESSES_KEPT,
        "EVENTS_KEPT": EVENTS_KEPT,
        "SWEEP_SIZE": SWEEP_SIZE,
    }
    declared = "".join(f"local {name} = {value}; " for name, value in constants.items())
    return declared + Path(__file__).with_name("state.lua").read_text()


class RedisState:
    def __init__(self, url: str, folder: Path) -> None:
        self._link = Link(url, _script())
        self._local = CounterTable(folder)

    async def count_call(self, address: str, limit: int, now: float) -> bool:
        try:
            admitted = await self._link.run("count_call", address, limit, now, seconds=_COUNT_SECONDS)
        except StateDownError:
            return await self._local.count_call(address, limit, now)
        # Counted here too, so that neither an outage nor its end grants a fresh allowance.
        return bool(admitted) and await self._local.count_call(address, limit, now)

    async def open_session(self, id: str, session: Session, holder: str, cap: int, now: float) -> str | None:
        displaced = await self._link.run("open_session", id, *session, holder, cap, now)
        if displaced == 0:
            raise NoRoomError
        return displaced.decode() if displaced else None

    async def find_session(self, id: str) -> Session | None:
        owner, expires = await self._link.send("HMGET", f"matchai:session:{id}", "owner", "expires")
        return None if owner is None else Session(owner.decode(), float(expires))

    async def renew_sessions(self, ids: Sequence[str], expires: float) -> list[str]:
        return [id.decode() for id in await self._link.run("renew_sessions", expires, encode(ids))]

    async def close_session(self, id: str) -> None:
        await self._link.run("close_session", id)

    async def close_lapsed(self, now: float) -> list[str]:
        return [id.decode() for id in await self._link.run("close_lapsed", now)]

    async def append_event(self, id: str, data: bytes) -> None:
        await self._link.run("append_event", id, data)

    async def broadcast(self, data: bytes) -> None:
        await self._link.run("broadcast", data)

    async def claim_events(self, id: str, stream: str, after: int) -> list[Event]:
        return [Event(*event) for event in await self._link.run("claim_events", id, stream, after)]

    async def announce(self, signal: bytes) -> None:
        await self._link.send("XADD", _SIGNALS, "MAXLEN", "~", SIGNALS_KEPT, "*", "data", signal)

    async def listen(self) -> AsyncIterator[bytes]:
        heard = None
        while True:
            try:
                if heard is None:
                    latest = await self._link.send("XREVRANGE", _SIGNALS, "+", "-", "COUNT", 1)
                    heard = latest[0][0] if latest else b"0"
                found = await self._link.send("XREAD", "BLOCK", 1000, "STREAMS", _SIGNALS, heard, seconds=3)
            except StateDownError:
                await asyncio.sleep(RETRY_SECONDS)
                continue
            for number, fields in found[0][1] if found else ():
                heard = number
                yield fields[b"data"]

    async def ping(self) -> None:
        await self._link.run("ping")

    async def aclose(self) -> None:
        await self._link.aclose()
        self._local.close()
