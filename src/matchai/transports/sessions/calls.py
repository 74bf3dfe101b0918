"""The requests that this process is answering, and the ways to cancel one.

A request runs inside an `asyncio.timeout` with no deadline. Giving it one cancels the work, which is how a
cancellation reaches an upstream, and it costs no task of its own.
"""

import asyncio
from collections.abc import Awaitable, Callable, KeysView
from hashlib import blake2b
from typing import Final

from starlette.types import Receive

from matchai.protocol.jsonrpc import Id, Reply, RpcError, encode

# As in the Language Server Protocol. MCP has no code for it, yet the POST needs an answer.
CANCELLED: Final = -32800

_WATCH_AFTER_SECONDS = 0.05


class Hangup:
    """Calls back if the client closes its connection. Most requests end before watching is worth a task."""

    def __init__(self, receive: Receive, callback: Callable[[], None]) -> None:
        self._receive = receive
        self._callback = callback
        self._pending: asyncio.TimerHandle | asyncio.Task[None]

    def __enter__(self) -> None:
        self._pending = asyncio.get_running_loop().call_later(_WATCH_AFTER_SECONDS, self._start)

    def __exit__(self, *_: object) -> None:
        self._pending.cancel()

    def _start(self) -> None:
        self._pending = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        self._callback()


class Calls:
    """The running requests of each session. A lost connection does not cancel those."""

    def __init__(self) -> None:
        self._running: dict[str, dict[asyncio.Timeout, Id]] = {}

    @property
    def sessions(self) -> KeysView[str]:
        return self._running.keys()

    async def run(self, session: str, id: Id, work: Awaitable[Reply | None]) -> Reply | None:
        scope = asyncio.timeout(None)
        running = self._running.setdefault(session, {})
        running[scope] = id
        try:
            async with scope:
                return await work
        except TimeoutError:
            return cancelled(id)
        finally:
            del running[scope]
            if not running:
                del self._running[session]

    def cancel(self, session: str, request: str | None = None) -> bool:
        """Cancels the request with that `fingerprint`, or all the session's. False when none runs here."""
        running = self._running.get(session, {})
        scopes = [scope for scope, id in running.items() if request in (None, fingerprint(id))]
        for scope in scopes:
            _interrupt(scope)
        return bool(scopes)


async def while_connected(receive: Receive, id: Id | None, work: Awaitable[Reply | None]) -> Reply | None:
    """Runs a request that has no session, which its client cancels by closing the connection."""
    try:
        async with asyncio.timeout(None) as scope:
            with Hangup(receive, lambda: _interrupt(scope)):
                return await work
    except TimeoutError:
        return cancelled(id)


def fingerprint(id: Id) -> str:
    """Stands for a request id between processes, since the id itself may be as long as a message."""
    return blake2b(encode(id), digest_size=12).hexdigest()


def cancelled(id: Id | None) -> Reply:
    return RpcError(CANCELLED, "The request was cancelled.").reply(id)


def _interrupt(scope: asyncio.Timeout) -> None:
    if not scope.expired():
        scope.reschedule(0)
