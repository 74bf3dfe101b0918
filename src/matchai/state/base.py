"""What each back end of the shared state provides."""

from collections.abc import AsyncIterator, Sequence
from typing import Final, NamedTuple, Protocol

from matchai.errors import UnavailableError

# How many of a session's latest events are kept, for a stream to deliver or replay.
EVENTS_KEPT: Final = 100
# How many of the latest signals are kept, for a worker that is behind.
SIGNALS_KEPT: Final = 10_000
# Most sessions that one call of `close_lapsed` closes.
SWEEP_SIZE: Final = 1000


class StateDownError(UnavailableError):
    """The state cannot be reached. The driver's own words are for the operator alone."""

    def __init__(self, cause: object) -> None:
        super().__init__("The session store is unavailable. Try again shortly.")
        self.add_note(str(cause))


class NoRoomError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("Too many sessions are open. Try again later, or use a key.")


class Session(NamedTuple):
    # The id of the identity that opened it, or "" when it was opened without a key.
    owner: str
    expires: float


class Event(NamedTuple):
    number: int
    data: bytes


class State(Protocol):
    """Times are seconds since the epoch. Every method but `count_call` may raise UnavailableError."""

    async def count_call(self, address: str, limit: int, now: float) -> bool:
        """Counts a call, unless the address has made `limit` of them in the last minute."""

    async def open_session(self, id: str, session: Session, holder: str, cap: int, now: float) -> str | None:
        """Stores a session, and returns the one that was closed to make room, if any.

        That is a lapsed one, or else the idlest of the holder (a key or an address) that has the most.
        Holders without a key go first, and never displace one with a key: they get NoRoomError.
        """

    async def find_session(self, id: str) -> Session | None:
        """The session, even if it has lapsed and awaits `close_lapsed`."""

    async def renew_sessions(self, ids: Sequence[str], expires: float) -> list[str]:
        """Puts off their expiry, and returns those that no longer exist."""

    async def close_session(self, id: str) -> None: ...

    async def close_lapsed(self, now: float) -> list[str]: ...

    async def append_event(self, id: str, data: bytes) -> None: ...

    async def broadcast(self, data: bytes) -> None:
        """Gives every open session an event at its next claim, unless a later broadcast replaces it."""

    async def claim_events(self, id: str, stream: str, after: int) -> list[Event]:
        """The session's events past a number that no other stream has claimed. They become this stream's."""

    async def announce(self, signal: bytes) -> None:
        """Tells every listener, in every process."""

    def listen(self) -> AsyncIterator[bytes]:
        """The signals announced from now on, without end. It waits out an outage."""

    async def ping(self) -> None: ...

    async def aclose(self) -> None: ...
