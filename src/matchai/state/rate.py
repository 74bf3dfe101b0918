"""The limit on tool calls per address."""

import time
from collections.abc import Callable

from matchai.protocol.caller import Caller
from matchai.state.base import State


class RateLimit:
    """Lets at most `limit` calls of an address through in any minute. 0 turns it off."""

    def __init__(self, state: State, limit: int, clock: Callable[[], float] = time.time) -> None:
        self._state = state
        self._limit = limit
        self._clock = clock

    async def admit(self, caller: Caller) -> bool:
        return not self._limit or await self._state.count_call(caller.address, self._limit, self._clock())
