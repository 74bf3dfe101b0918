"""The connection to Redis: short timeouts, and no waiting at all while it is known to be down."""

import asyncio
import logging
from typing import Any

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, RedisError

from matchai.errors import UsageError
from matchai.state.base import StateDownError

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.25
_CONNECTIONS = 32
_FAILURES = (RedisError, OSError)
_STEPS = 20


class _Patience:
    """A timeout that runs out step by step, so that a stall of our own event loop is not blamed on Redis."""

    def __init__(self, seconds: float) -> None:
        self._step_seconds = seconds / _STEPS
        self._timeout = asyncio.timeout(None)

    async def __aenter__(self) -> None:
        await self._timeout.__aenter__()
        self._step(_STEPS)

    async def __aexit__(self, *failure: Any) -> None:
        self._timer.cancel()
        await self._timeout.__aexit__(*failure)

    def _step(self, left: int) -> None:
        if left:
            self._timer = asyncio.get_running_loop().call_later(self._step_seconds, self._step, left - 1)
        else:
            self._timeout.reschedule(0)


class Link:
    def __init__(self, url: str, script: str) -> None:
        try:
            # No retries: a command that timed out may still have run.
            self._client = Redis.from_url(url, protocol=2, socket_timeout=None, retry=Retry(NoBackoff(), 0))
        except ValueError:
            raise UsageError("redis_url must look like redis://host:6379/0.") from None
        self._script = self._client.register_script(script)
        self._turns = asyncio.Semaphore(_CONNECTIONS)
        self._recovery: asyncio.Task[None] | None = None
        self._fault = ""

    async def run(self, operation: str, *arguments: object, seconds: float = 2) -> Any:
        """Runs one operation of the script."""
        return await self.send("EVALSHA", self._script.sha, 0, operation, *arguments, seconds=seconds)

    async def send(self, *command: object, seconds: float = 2) -> Any:
        # The wait for a turn is not timed: a queue of our own making is no outage.
        async with self._turns:
            if self._recovery:
                raise StateDownError(self._fault)
            try:
                return await self._execute(command, seconds)
            except _FAILURES as error:
                self._fault = str(error) or "Redis did not answer in time."
                self._recovery = self._recovery or asyncio.create_task(self._recover())
                raise StateDownError(self._fault) from None

    async def aclose(self) -> None:
        if self._recovery:
            self._recovery.cancel()
            await asyncio.wait([self._recovery])
        await self._client.aclose()

    async def _execute(self, command: tuple[object, ...], seconds: float) -> Any:
        client: Any = self._client
        async with _Patience(seconds):
            try:
                return await client.execute_command(*command)
            except NoScriptError:
                await client.script_load(self._script.script)
                return await client.execute_command(*command)

    async def _recover(self) -> None:
        log.warning(
            "Redis is unavailable, so sessions are refused and calls are counted locally: %s", self._fault
        )
        while True:
            try:
                # Idle connections may lead to a server that is gone.
                await self._client.connection_pool.disconnect(inuse_connections=False)
                # A write, because a full or read-only Redis still answers PING.
                await self._execute(("SETEX", "matchai:probe", 1, ""), 2)
                break
            except _FAILURES:
                await asyncio.sleep(RETRY_SECONDS)
        self._recovery = None
        log.info("Redis is back")
