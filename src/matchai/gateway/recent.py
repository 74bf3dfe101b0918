"""A value that is slow to read and must never be older than its user allows."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from math import inf
from time import monotonic

from matchai.errors import UnavailableError

log = logging.getLogger(__name__)


_READ_SECONDS = 5
_RETRY_SECONDS = 0.25


class Recent[Value]:
    """However many ask, one read runs at a time, so a flood of requests is no flood of reads."""

    def __init__(self, what: str, read: Callable[[], Awaitable[Value]]) -> None:
        self._what = what
        self._read = read
        self._value: Value
        self._read_at = self._failed_at = -inf
        self._reading: asyncio.Task[None] | None = None

    async def get(self, max_age: float) -> Value:
        """The value as it was at most `max_age` seconds ago, or UnavailableError."""
        now = monotonic()
        while self._read_at < now - max_age:
            if self._failed_at > now - _RETRY_SECONDS:
                raise UnavailableError(f"Cannot read {self._what} just now. Try again shortly.")
            self._reading = self._reading or asyncio.create_task(self._refresh())
            await asyncio.shield(self._reading)
        return self._value

    async def _refresh(self) -> None:
        started = monotonic()
        try:
            async with asyncio.timeout(_READ_SECONDS):
                self._value = await self._read()
            self._read_at = started
        except Exception as error:
            if self._failed_at <= self._read_at:
                cause = " ".join(getattr(error, "__notes__", ())) or str(error) or "no answer"
                log.warning("Cannot read %s: %s", self._what, cause)
            self._failed_at = monotonic()
        finally:
            self._reading = None
