"""The gateway's tools: the public ones, and those of each configured server that a caller may use."""

import asyncio
import logging
from collections.abc import Iterable, Mapping, Sequence
from time import perf_counter
from typing import Protocol, runtime_checkable

from matchai.errors import ToolError, UnavailableError
from matchai.gateway.audit import AuditLog, Outcome
from matchai.gateway.grants import matches, may_call
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json, RpcError
from matchai.protocol.tools import Tool, Toolbox, ToolSource, unknown_tool

log = logging.getLogger(__name__)


@runtime_checkable
class StatefulSource(Protocol):
    """A source that keeps something for each caller."""

    async def tools_for(self, caller: Caller) -> Sequence[Tool]: ...

    def connected(self) -> set[str]:
        """The identities that it keeps something for."""

    def release(self, holders: set[str]) -> None:
        """Frees what it keeps for these sessions or identities."""


class Namespace:
    """Says which server a tool's name belongs to. The settings alone decide, so a name never moves."""

    def __init__(self, public: Iterable[str], servers: Iterable[str]) -> None:
        self._public = frozenset(public)
        self._longest_first = sorted(servers, key=len, reverse=True)

    def server_of(self, tool: str) -> str | None:
        if tool in self._public:
            return None
        return next((server for server in self._longest_first if tool.startswith(f"{server}_")), None)

    def collision(self, server: str, tool: str) -> str | None:
        """Why this server cannot offer a tool of this name, if it cannot."""
        owner = self.server_of(tool)
        if owner == server:
            return None
        holder = f"servers.{owner}" if owner else "a public tool"
        return f"Name collision: {tool} of servers.{server} is left out for {holder}. Rename a server."


class ReadOnlyError(ToolError):
    """A tool that writes was called by someone who may only read."""


class GatewayToolbox:
    def __init__(self, public: Toolbox, sources: Mapping[str, ToolSource], audit: AuditLog) -> None:
        self._public = public
        self._sources = sources
        self._audit = audit
        self._stateful = {name: item for name, item in sources.items() if isinstance(item, StatefulSource)}
        self._names = Namespace((), sources)
        self._reported: set[str] = set()

    async def reserve_public_names(self) -> None:
        public = await self._public.offered(Caller("", ""))
        self._names = Namespace((tool.name for tool in public), self._sources)

    async def warm_up(self) -> None:
        """Contacts every server ahead of the first caller, and reports collisions."""
        await self._private_tools(Caller("", ""))

    async def offered(self, caller: Caller) -> Sequence[Tool]:
        tools = list(await self._public.offered(caller))
        if identity := caller.identity:
            tools += (tool for tool in await self._private_tools(caller) if may_call(identity, tool))
        return tools

    async def call(self, name: str, arguments: Json, caller: Caller) -> Json:
        started = perf_counter()
        outcome: Outcome = "failed"
        try:
            if server := self._names.server_of(name):
                result = await (await self._permitted(server, name, caller)).run(arguments, caller)
            else:
                result = await self._public.call(name, arguments, caller)
            outcome = "error" if result.get("isError") else "ok"
            return result
        except RpcError, ReadOnlyError:
            outcome = "denied"
            raise
        except ToolError, UnavailableError:
            outcome = "error"
            raise
        except asyncio.CancelledError:
            outcome = "cancelled"
            raise
        finally:
            self._audit.record(caller, name, outcome, perf_counter() - started)

    def turns_away(self, name: str, caller: Caller) -> bool:
        """Whether a call without a key is refused, which is audited. The prefix decides, so no name leaks."""
        private = self._names.server_of(name) is not None
        if private:
            self._audit.record(caller, name, "denied")
        return private

    def connected(self) -> set[str]:
        return {identity for source in self._stateful.values() for identity in source.connected()}

    def release(self, holders: set[str]) -> None:
        for source in self._stateful.values():
            source.release(holders)

    async def _permitted(self, server: str, name: str, caller: Caller) -> Tool:
        # A tool beyond the caller's patterns looks like one that does not exist.
        if caller.identity is None or not matches(name, caller.identity.allow):
            raise unknown_tool(name)
        tool = next((tool for tool in await self._tools_of(server, caller) if tool.name == name), None)
        if tool is None:
            if self._sources[server].healthy:
                raise unknown_tool(name)
            raise UnavailableError(f"The server {server} is unavailable. Try again shortly.")
        if not may_call(caller.identity, tool):
            raise ReadOnlyError(f"{name} can change data, and this key or login is read-only.")
        return tool

    async def _private_tools(self, caller: Caller) -> list[Tool]:
        lists = await asyncio.gather(*(self._tools_of(server, caller) for server in self._sources))
        named = zip(self._sources, lists, strict=True)
        return [tool for server, tools in named for tool in tools if self._fits(server, tool)]

    async def _tools_of(self, server: str, caller: Caller) -> Sequence[Tool]:
        stateful = self._stateful.get(server)
        return await (stateful.tools_for(caller) if stateful else self._sources[server].tools())

    def _fits(self, server: str, tool: Tool) -> bool:
        collision = self._names.collision(server, tool.name)
        if collision and collision not in self._reported:
            self._reported.add(collision)
            log.warning("%s", collision)
        return collision is None
