"""A session's life, from `initialize` until it is deleted or lapses, whichever processes serve it."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from secrets import token_hex
from typing import Final
from uuid import uuid4

from msgspec import DecodeError

from matchai.errors import UnavailableError
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Id, encode, notification
from matchai.settings.gateway import Gateway
from matchai.state.base import Session, State
from matchai.transports.http import RefusalError
from matchai.transports.sessions import signals
from matchai.transports.sessions.access import Access
from matchai.transports.sessions.calls import Calls, fingerprint
from matchai.transports.sessions.streams import Streams

TOOLS_CHANGED: Final = "notifications/tools/list_changed"

_UUID = re.compile(r"[0-9a-f-]{36}")
_MISSING = "The Mcp-Session-Id header is missing. Send initialize first, then the id that it returns."
_UNKNOWN = "This session is unknown or has ended. Send initialize to open a new one."
# Each worker notices a change of tools by itself. Those within this time count as one.
_SETTLE_SECONDS = 0.5
_RETRY_SECONDS = 1


class SessionManager:
    def __init__(
        self, state: State, settings: Gateway, access: Access, clock: Callable[[], float] = time.time
    ) -> None:
        self._state = state
        self._access = access
        self._clock = clock
        self._cap = settings.max_sessions
        self._ttl = settings.session_ttl
        # A renewal grants this much more than the TTL, so that most requests have nothing to write.
        self._grace = min(self._ttl / 10, 10)
        self._name = token_hex(8)
        self._tools_changed = asyncio.Event()
        self._tools_heard = asyncio.Event()
        self.calls = Calls()
        self.streams = Streams(access)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Runs the background tasks, without which sessions neither lapse nor hear from other workers."""
        jobs = (self._listen, self._keep_house, self._report_tools, self._relay_tools, self.streams.watch)
        tasks = [asyncio.create_task(job()) for job in jobs]
        try:
            yield
        finally:
            self.streams.stop()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def open(self, caller: Caller) -> str:
        id, owner, now = str(uuid4()), _owner(caller), self._clock()
        holder = f"key {owner}" if owner else f"address {caller.address}"
        session = Session(owner, now + self._ttl + self._grace)
        if displaced := await self._state.open_session(id, session, holder, self._cap, now):
            await self._ended([displaced])
        return id

    async def enter(self, id: str | None, caller: Caller) -> str:
        """Checks that the session is open and the caller's own, and counts this as activity."""
        if not id:
            raise RefusalError(400, _MISSING)
        session = await self._state.find_session(id) if _UUID.fullmatch(id) else None
        now = self._clock()
        if session is None or session.expires <= now or session.owner != _owner(caller):
            raise RefusalError(404, _UNKNOWN)
        if session.expires < now + self._ttl:
            await self._state.renew_sessions([id], now + self._ttl + self._grace)
        caller.session = id
        return id

    async def close(self, id: str) -> None:
        await self._state.close_session(id)
        await self._ended([id])

    async def cancel(self, session: str, request: Id) -> None:
        if not self.calls.cancel(session, mark := fingerprint(request)):
            await self._announce(signals.Cancelled(self._name, session, mark))

    async def post(self, session: str, message: bytes) -> None:
        """Sends a message on one of the session's streams, now or when it opens one."""
        await self._state.append_event(session, message)
        self._wake(session)
        await self._announce(signals.Posted(self._name, session))

    async def resumed(self, session: str, stream: str) -> None:
        await self._announce(signals.Resumed(self._name, session, stream))

    def tools_changed(self) -> None:
        """Tells every session and subscription, in every process."""
        self._tools_changed.set()

    async def _announce(self, signal: signals.Signal) -> None:
        await self._state.announce(encode(signal))

    async def _listen(self) -> None:
        async for data in self._state.listen():
            # During an upgrade, a newer replica may say things that this one does not know.
            with suppress(DecodeError):
                signal = signals.decode_signal(data)
                if signal.sender != self._name:
                    self._obey(signal)

    def _obey(self, signal: signals.Signal) -> None:
        match signal:
            case signals.Ended():
                self._free(signal.sessions)
            case signals.Cancelled():
                self.calls.cancel(signal.session, signal.request)
            case signals.Posted():
                self._wake(signal.session)
            case signals.Resumed():
                if stream := self.streams.of_session(signal.session).get(signal.stream):
                    stream.close()
            case signals.ToolsChanged():
                self._tools_heard.set()

    def _wake(self, session: str) -> None:
        # The newest claims first: an older one is likelier to be a connection that its client gave up.
        for stream in reversed(self.streams.of_session(session).values()):
            stream.wake()

    async def _ended(self, sessions: list[str]) -> None:
        self._free(sessions)
        await self._announce(signals.Ended(self._name, sessions))

    def _free(self, sessions: list[str]) -> None:
        """Ends the sessions' calls, streams and upstream connections in this process."""
        for session in sessions:
            self.calls.cancel(session)
            for stream in self.streams.of_session(session).values():
                stream.close()
        self._access.release(set(sessions))

    async def _keep_house(self) -> None:
        """Renews the sessions that have a call or a stream here, and closes those that have lapsed."""
        while True:
            await asyncio.sleep(self._grace)
            with suppress(UnavailableError):
                busy = list(self.calls.sessions | self.streams.sessions)
                expires = self._clock() + self._ttl + self._grace
                if busy and (gone := await self._state.renew_sessions(busy, expires)):
                    self._free(gone)
                while lapsed := await self._state.close_lapsed(self._clock()):
                    await self._ended(lapsed)

    async def _report_tools(self) -> None:
        while await self._tools_changed.wait():
            self._tools_changed.clear()
            try:
                await self._state.broadcast(notification(TOOLS_CHANGED))
                await self._announce(signals.ToolsChanged(self._name))
                self._tools_heard.set()
            except UnavailableError:
                await asyncio.sleep(_RETRY_SECONDS)
                self._tools_changed.set()

    async def _relay_tools(self) -> None:
        while await self._tools_heard.wait():
            await asyncio.sleep(_SETTLE_SECONDS)
            self._tools_heard.clear()
            for session in self.streams.sessions:
                self._wake(session)
            for stream in self.streams.subscribed_to_tools:
                stream.wake()


def _owner(caller: Caller) -> str:
    return caller.identity.id if caller.identity else ""
