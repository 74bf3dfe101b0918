"""What the two ways to reach a server, an HTTP endpoint and a program, have in common."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, NamedTuple, Protocol

from mcp.shared.dispatcher import Dispatcher


class LinkError(Exception):
    """A server did not answer. The reason is in our own words, so it names no address and no secret."""


class Limits(NamedTuple):
    connections: int
    # How long `tools/list` waits for the first list, just after we start.
    first_list_seconds: float
    # How long opening a connection may take, when `timeout` is less.
    opening_seconds: float
    # Between lists while the server answers, and at most while it does not.
    relist_seconds: float
    retry_seconds: float


class Link(Protocol):
    limits: Limits

    def open(self, on_lost: Callable[[], None]) -> AbstractAsyncContextManager[Dispatcher[Any]]:
        """Starts one session or program. `on_lost` is told if the server ends it."""

    def remedy(self) -> str:
        """What the operator should check when it fails."""

    async def aclose(self) -> None: ...
