"""uvicorn's HTTP connection, with limits on slow senders and large headers, and one packet per response."""

import asyncio
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

MAX_HEADER_BYTES = 64 * 1024
# A request must arrive whole within one to two of these.
PATIENCE_SECONDS = 10

_TOO_LARGE = b"HTTP/1.1 431 Request Header Fields Too Large\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"


class _Outbox:
    """Stands for a transport, and sends a response's head and body together when the loop's turn ends."""

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport, self._loop = transport, loop
        self._held: list[bytes] = []
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        self._held.append(data)
        if len(self._held) == 1:
            self._loop.call_soon(self._flush)
        elif len(self._held) > 2:
            # A stream must feel a slow reader, even if it never waits for anything else.
            self._flush()

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        if self._held and not self.is_closing():
            self._transport.writelines(self._held)
        self._held.clear()


class Connection(HttpToolsProtocol):
    """One timer watches the whole connection, which costs a request nothing."""

    _header_bytes = 0
    # `cycle` is the latest request, which may be waiting behind this one.
    _answering: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.transport = cast(asyncio.Transport, _Outbox(transport, self.loop))
        self._watch = self.loop.call_later(PATIENCE_SECONDS, self._check, self._progress())

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        # uvicorn tells only the latest request, and a stream that was not told would never end.
        if self._answering and not self._answering.response_complete:
            self._answering.disconnected = True
            self._answering.message_event.set()
        super().connection_lost(exc)

    def eof_received(self) -> None:
        # The loop would close the transport itself, without sending what the outbox holds.
        self.transport.close()

    def data_received(self, data: bytes | memoryview) -> None:
        before = self.cycle
        super().data_received(data)
        if self.cycle is not before or (before and before.scope is self.scope):
            self._header_bytes = 0
            return
        self._header_bytes += len(data)
        if self._header_bytes > MAX_HEADER_BYTES:
            self.transport.write(_TOO_LARGE)
            self.transport.close()

    def on_response_complete(self) -> None:
        # Otherwise uvicorn would only set a timer of its own, to cancel it at the next request.
        if self.pipeline or self.flow.read_paused:
            super().on_response_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def _progress(self) -> tuple[object, bool]:
        """The latest request, and whether it is our turn rather than the client's."""
        cycle = self.cycle
        return cycle, bool(cycle and not cycle.more_body and not cycle.response_complete)

    def _check(self, before: tuple[object, bool]) -> None:
        now = self._progress()
        if now == before and not now[1]:
            self.transport.close()
        else:
            self._watch = self.loop.call_later(PATIENCE_SECONDS, self._check, now)
