"""Another MCP server as a source of tools: keeps its list fresh, and relays calls to it."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial
from time import monotonic
from weakref import WeakKeyDictionary

import mcp_types as types
from mcp.shared.exceptions import MCPError, SessionNotFoundError

from matchai.errors import ToolError, UnavailableError, UsageError
from matchai.gateway.upstream.connection import Connection
from matchai.gateway.upstream.health import Health
from matchai.gateway.upstream.http import Endpoint
from matchai.gateway.upstream.link import Link, LinkError
from matchai.gateway.upstream.pool import Owner, Pool
from matchai.gateway.upstream.stdio import Program
from matchai.gateway.upstream.translation import Translator, secret_pieces
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Tool
from matchai.settings.section import secret
from matchai.settings.upstream import McpServer

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.5


class McpSource:
    def __init__(
        self, name: str, settings: McpServer, idle_seconds: float, on_change: Callable[[], None]
    ) -> None:
        # The SDK logs what it fails to parse, which may hold anything.
        for logger in ("mcp", "client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        self._name = name
        self._settings = settings
        self._idle_seconds = idle_seconds
        self._on_change = on_change
        self._link, secrets = _link_to(name, settings)
        self._health = Health(name, self._link)
        self._translator = Translator(name, settings, secrets)
        size = settings.max_connections or self._link.limits.connections
        self._pool = Pool(partial(self._connect, asyncio.Semaphore(size), self._adopt_own), size)
        self._open: set[Connection] = set()
        # Lists the tools for everyone. It serves calls too when the server keeps no state.
        self._common: Connection | None = None
        self._tools: list[Tool] = []
        # A server may change its tools for one caller alone.
        self._own_tools: WeakKeyDictionary[Connection, list[Tool]] = WeakKeyDictionary()
        self._collisions: set[str] = set()
        self._watcher: asyncio.Task[None] | None = None
        self._patient_until = 0.0

    @property
    def healthy(self) -> bool:
        return self._health.known.is_set() and self._health.fault is None

    async def tools(self) -> Sequence[Tool]:
        if self._watcher is None:
            self._watcher = asyncio.create_task(self._watch())
            self._patient_until = monotonic() + self._link.limits.first_list_seconds
        if not self._health.known.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._health.known.wait(), self._patient_until - monotonic())
        return self._tools

    async def tools_for(self, caller: Caller) -> Sequence[Tool]:
        connection = self._pool.held.get(Owner.of(caller))
        if connection and not connection.retired and connection in self._own_tools:
            return self._own_tools[connection]
        return await self.tools()

    async def check(self) -> str:
        await self.tools()
        await self._health.known.wait()
        if self._health.fault:
            raise UsageError(f"No list of tools: {self._health.fault}. {self._link.remedy()}")
        if self._collisions:
            raise UsageError(" ".join(sorted(self._collisions)))
        return f"{len(self._tools)} tools, {sum(tool.read_only for tool in self._tools)} of them read-only"

    def connected(self) -> set[str]:
        return {owner.identity for owner in self._pool.held}

    def release(self, holders: set[str]) -> None:
        self._pool.release(holders)

    async def aclose(self) -> None:
        if self._watcher:
            self._watcher.cancel()
        for connection in self._open:
            connection.close()
        await asyncio.gather(*(connection.task for connection in self._open))
        await self._link.aclose()

    async def _call(self, tool: str, read_only: bool, arguments: Json, caller: Caller) -> Json:
        async def report(progress: float, total: float | None, message: str | None) -> None:
            if caller.progress:
                await caller.progress(self._translator.progress(progress, total, message))

        caution = "" if read_only else " If the call reached it, it may have run: check before you repeat it."
        relay = report if caller.progress else None
        connection = self._connection_of(caller)
        try:
            async with asyncio.timeout(self._settings.timeout):
                try:
                    answer = await connection.call(tool, arguments, relay)
                except SessionNotFoundError:
                    # The server turned the call away unread, so even one that writes can be sent again.
                    connection = self._connection_of(caller)
                    answer = await connection.call(tool, arguments, relay)
        except TimeoutError:
            # Is the tool slow, or the whole server stuck?
            connection.relist()
            problem = f"The server {self._name} did not answer within {self._settings.timeout:g} seconds."
            raise UnavailableError(problem + caution) from None
        except LinkError as error:
            self._health.failed(error)
            raise UnavailableError(f"The server {self._name} is unavailable: {error}.{caution}") from None
        except MCPError as error:
            raise ToolError(self._translator.complaint(error.message) or "The tool failed.") from None
        return self._translator.result(answer)

    def _connection_of(self, caller: Caller) -> Connection:
        common = self._common
        if self._settings.shared:
            return self._common_connection()
        if common and common.stateless and not common.retired:
            return common
        return self._pool.connection_of(Owner.of(caller))

    def _common_connection(self) -> Connection:
        if self._common is None or self._common.retired:
            common = self._common = self._connect(nullcontext(), self._adopt_common)
            common.task.add_done_callback(
                lambda _: self._health.failed(common.failure) if common.failure else None
            )
            common.relist()
        return self._common

    def _connect(
        self,
        slot: AbstractAsyncContextManager[object],
        on_listed: Callable[[Connection, list[types.Tool]], None],
    ) -> Connection:
        connection = Connection(self._link, slot, self._settings.timeout, on_listed)
        self._open.add(connection)
        connection.task.add_done_callback(lambda _: self._open.discard(connection))
        return connection

    async def _watch(self) -> None:
        asked = None
        while True:
            if asked is None or self._health.is_due(asked):
                self._common_connection().relist()
                asked = monotonic()
            await asyncio.sleep(_TICK_SECONDS)
            self._pool.expire(self._idle_seconds)

    def _adopt_common(self, connection: Connection, listed: list[types.Tool]) -> None:
        tools = self._translate(listed)
        # Until then, callers were kept waiting and never shown an empty list.
        shown = self._health.known.is_set() or monotonic() > self._patient_until
        changed = _differ(tools, self._tools)
        self._tools = tools
        self._health.answered()
        if changed and shown:
            self._on_change()
            for own in self._own_tools:
                own.relist()
        if self._settings.command and not self._settings.shared:
            connection.retire()

    def _adopt_own(self, connection: Connection, listed: list[types.Tool]) -> None:
        tools = self._translate(listed)
        if _differ(tools, self._own_tools.get(connection, self._tools)):
            self._own_tools[connection] = tools
            self._on_change()
            if self._settings.url:
                # The change may be for everyone, and announced to this caller only.
                self._common_connection().relist()

    def _translate(self, listed: list[types.Tool]) -> list[Tool]:
        tools: dict[str, Tool] = {}
        for original in sorted(listed, key=lambda tool: tool.name):
            definition, read_only = self._translator.definition(original)
            name = definition["name"]
            if name in tools:
                self._report(f"Name collision: servers.{self._name} has two tools that become {name}.")
            else:
                tools[name] = Tool(definition, partial(self._call, original.name, read_only), read_only)
        return list(tools.values())

    def _report(self, collision: str) -> None:
        if collision not in self._collisions:
            self._collisions.add(collision)
            log.warning("%s", collision)


def _link_to(name: str, settings: McpServer) -> tuple[Link, list[str]]:
    """How to reach a server, and the secrets that it is given."""
    given = {key: secret(variable) for key, variable in (settings.headers_env | settings.secrets_env).items()}
    if settings.token_env:
        given["Authorization"] = f"Bearer {secret(settings.token_env)}"
    secrets = secret_pieces(given.values())
    if settings.url:
        return Endpoint(settings.url, {header: value.strip() for header, value in given.items()}), secrets
    return Program(name, settings.command, settings.env | given, secrets), secrets


def _differ(new: list[Tool], old: list[Tool]) -> bool:
    return [tool.definition for tool in new] != [tool.definition for tool in old]
