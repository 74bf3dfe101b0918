"""The streams open in this process: how many there may be, and how long each may stay."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator, KeysView
from contextlib import contextmanager
from time import monotonic

from matchai.errors import UnavailableError
from matchai.protocol.caller import Identity
from matchai.protocol.jsonrpc import RpcError
from matchai.transports.sessions.access import Access
from matchai.transports.sessions.sse import KEEP_ALIVE, Stream

log = logging.getLogger(__name__)

KEEP_ALIVE_SECONDS = 10
# Counted apart for callers with and without a key, so that the latter cannot crowd out the former.
MAX_LISTENERS = 5000
MAX_STREAMS_PER_SESSION = 8
_RECHECK_SECONDS = 0.5


class Streams:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._open: set[Stream] = set()
        # Listeners are the streams that have no end of their own: GETs and subscriptions.
        self._listeners: set[Stream] = set()
        self._listeners_by_keyed: Counter[bool] = Counter()
        self._by_session: dict[str, dict[str, Stream]] = {}
        self._stopping = False
        self.subscribed_to_tools: set[Stream] = set()

    @property
    def sessions(self) -> KeysView[str]:
        return self._by_session.keys()

    def of_session(self, session: str) -> dict[str, Stream]:
        """Its GET streams by name, oldest first."""
        return self._by_session.get(session, {})

    @contextmanager
    def guarded(self, stream: Stream) -> Iterator[None]:
        """Keeps a stream alive, and closes it when its credentials stop being good."""
        self._open.add(stream)
        try:
            yield
        finally:
            self._open.remove(stream)

    @contextmanager
    def listening(self, stream: Stream) -> Iterator[None]:
        keyed = stream.caller.identity is not None
        if self._stopping:
            raise UnavailableError("The server is stopping. Try again shortly.")
        if self._listeners_by_keyed[keyed] >= MAX_LISTENERS:
            raise UnavailableError("Too many event streams are open. Try again later.")
        self._listeners.add(stream)
        self._listeners_by_keyed[keyed] += 1
        try:
            with self.guarded(stream):
                yield
        finally:
            self._listeners.remove(stream)
            self._listeners_by_keyed[keyed] -= 1
            self.subscribed_to_tools.discard(stream)

    @contextmanager
    def attached(self, stream: Stream, session: str, name: str) -> Iterator[None]:
        """Gives a session a stream. It replaces the one that it resumes, or the oldest of too many."""
        named = self._by_session.setdefault(session, {})
        if name in named:
            named.pop(name).close()
        elif len(named) >= MAX_STREAMS_PER_SESSION:
            named.pop(next(iter(named))).close()
        named[name] = stream
        try:
            yield
        finally:
            if named.get(name) is stream:
                del named[name]
                if not named:
                    del self._by_session[session]

    def stop(self) -> None:
        """Ends the listeners. A stream that answers a running call ends with that call."""
        self._stopping = True
        for stream in self._listeners:
            stream.close()

    async def watch(self) -> None:
        kept_alive = monotonic()
        while True:
            await asyncio.sleep(_RECHECK_SECONDS)
            await self._close_unauthorized()
            if monotonic() - kept_alive >= KEEP_ALIVE_SECONDS:
                kept_alive = monotonic()
                for stream in self._open:
                    stream.push(KEEP_ALIVE)

    async def _close_unauthorized(self) -> None:
        by_credentials: dict[str, list[Stream]] = {}
        for stream in self._open:
            if stream.caller.identity and stream.authorization:
                by_credentials.setdefault(stream.authorization, []).append(stream)
        for streams in by_credentials.values():
            identity = await self._identify(streams[0])
            for stream in streams:
                if stream.caller.identity != identity:
                    stream.close()

    async def _identify(self, stream: Stream) -> Identity | None:
        """None when the credentials are bad, and also when there is no way to tell."""
        try:
            return await self._access.identify(stream.authorization, stream.caller)
        except RpcError, UnavailableError:
            return None
        except Exception:
            log.exception("Could not check the credentials of an open stream")
            return None
