"""Keeps what describes an Odoo (its version, models and fields) for a while. Records are never kept."""

import asyncio
from collections.abc import Callable, Coroutine
from time import monotonic
from typing import Any

LIFETIME_SECONDS = 600


class Cache[Value]:
    """Concurrent callers share one fetch, and a failed fetch is forgotten."""

    def __init__(self, fetch: Callable[..., Coroutine[Any, Any, Value]]) -> None:
        self._fetch = fetch
        self._entries: dict[tuple[str, ...], tuple[float, asyncio.Task[Value]]] = {}

    async def get(self, *key: str) -> Value:
        entry = self._entries.get(key)
        if entry is None or entry[0] < monotonic():
            task = asyncio.create_task(self._fetch(*key))
            task.add_done_callback(lambda _: self._forget_failure(key, task))
            entry = self._entries[key] = (monotonic() + LIFETIME_SECONDS, task)
        # One caller's cancellation must not fail the others.
        return entry[1].result() if entry[1].done() else await asyncio.shield(entry[1])

    def clear(self) -> None:
        self._entries.clear()

    def _forget_failure(self, key: tuple[str, ...], task: asyncio.Task[Value]) -> None:
        if task.cancelled() or task.exception():
            self._entries.pop(key, None)
