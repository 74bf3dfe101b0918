"""Gives each caller a connection of its own, so that what a server remembers of one never reaches another."""

from collections.abc import Callable
from time import monotonic
from typing import NamedTuple, Self

from matchai.gateway.upstream.connection import Connection
from matchai.protocol.caller import Caller


class Owner(NamedTuple):
    identity: str
    # None in a revision without sessions, where all of an identity's calls share a connection.
    session: str | None

    @classmethod
    def of(cls, caller: Caller) -> Self:
        return cls(caller.identity.id if caller.identity else "", caller.session)


class Pool:
    def __init__(self, connect: Callable[[], Connection], size: int) -> None:
        self.held: dict[Owner, Connection] = {}
        self._connect = connect
        self._size = size

    def connection_of(self, owner: Owner) -> Connection:
        connection = self.held.get(owner)
        if connection is None or connection.retired:
            self._make_room(owner)
            connection = self.held[owner] = self._connect()
        return connection

    def release(self, holders: set[str]) -> None:
        """Ends the connections of these sessions or identities."""
        self._drop(lambda owner, _: not holders.isdisjoint(owner))

    def expire(self, idle_seconds: float) -> None:
        cutoff = monotonic() - idle_seconds
        self._drop(lambda _, held: held.retired or (held.used_at < cutoff and not held.calls))

    def _make_room(self, newcomer: Owner) -> None:
        """Many clients never end their sessions, so a newcomer's own old ones go before anyone else's."""
        self._drop(lambda _, held: held.retired)
        if len(self.held) >= self._size:

            def worth(owner: Owner) -> tuple[bool, bool, float]:
                held = self.held[owner]
                return held.calls > 0, owner.identity != newcomer.identity, held.used_at

            self.held.pop(min(self.held, key=worth)).retire()

    def _drop(self, unwanted: Callable[[Owner, Connection], bool]) -> None:
        for owner in [owner for owner, held in self.held.items() if unwanted(owner, held)]:
            self.held.pop(owner).retire()
