"""One response of server-sent events."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

from starlette.types import Scope, Send

from matchai.protocol.caller import Caller
from matchai.transports.http import Headers, header

KEEP_ALIVE: Final = b": keep-alive\n\n"
# A client that takes nothing for this long, with every buffer on the way full, is cut off.
SEND_SECONDS = 10

_HEADERS = ((b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no"))
_OUTBOX_SIZE = 256


def event(data: bytes, id: str | None = None) -> bytes:
    return b"%sevent: message\ndata: %s\n\n" % (f"id: {id}\n".encode() if id else b"", data)


class Stream:
    """Pushing to it never waits. A reader that falls behind loses the oldest of what was pushed."""

    def __init__(self, scope: Scope) -> None:
        self.caller: Caller = scope["caller"]
        self.authorization = header(scope, b"authorization")
        self.closed = False
        self._outbox: deque[bytes] = deque(maxlen=_OUTBOX_SIZE)
        self._stirred = asyncio.Event()
        self._has_news = False

    def push(self, frame: bytes) -> None:
        if not self.closed:
            self._outbox.append(frame)
            self._stirred.set()

    def wake(self) -> None:
        """Says that there may be something to fetch."""
        self._has_news = True
        self._stirred.set()

    def close(self) -> None:
        self.closed = True
        self._stirred.set()

    async def has_something_to_say(self) -> bool:
        """Waits until it is pushed to or closed."""
        await self._stirred.wait()
        return bool(self._outbox)

    async def run(
        self,
        send: Send,
        headers: Headers,
        *,
        fetch: Callable[[], Awaitable[None]] | None = None,
        farewell: Callable[[], bytes] = bytes,
    ) -> None:
        """Sends what is pushed until it is closed, then the farewell. When woken, it lets `fetch` push."""
        with suppress(TimeoutError):
            await _send(send, type="http.response.start", status=200, headers=[*headers, *_HEADERS])
            while not self.closed:
                await self._stirred.wait()
                self._stirred.clear()
                if fetch and self._has_news and not self.closed:
                    self._has_news = False
                    await fetch()
                if self._outbox:
                    await _send(send, type="http.response.body", body=self._take(), more_body=True)
            await _send(send, type="http.response.body", body=self._take() + farewell())

    def _take(self) -> bytes:
        frames = b"".join(self._outbox)
        self._outbox.clear()
        return frames


async def _send(send: Send, **message: object) -> None:
    async with asyncio.timeout(SEND_SECONDS):
        await send(message)
