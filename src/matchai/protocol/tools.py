"""Tools and resources: what a server offers, as plain records."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

from msgspec import Raw, Struct

from matchai.protocol.arguments import ArgumentReader
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import INVALID_PARAMS, Json, RpcError, encode
from matchai.protocol.schemas import schema_of


def text_result(text: str | Raw, data: object = None, meta: Json | None = None) -> Json:
    """A tool's answer. `text` and `data` are each complete alone; `meta` is hidden from the model."""
    result: Json = {"content": [{"type": "text", "text": text}]}
    if data is not None:
        result["structuredContent"] = data
    if meta:
        result["_meta"] = meta
    return result


def error_result(text: str) -> Json:
    # No structuredContent: some clients would validate it against the output schema.
    return text_result(text) | {"isError": True}


@dataclass(frozen=True)
class Tool:
    # The tool as `tools/list` shows it.
    definition: Json
    # Takes the raw arguments and returns a `tools/call` result, or raises ToolError.
    run: Callable[[Json, Caller], Awaitable[Json]]
    read_only: bool

    @classmethod
    def typed[Model](
        cls,
        run: Callable[[Model, Caller], Awaitable[Json]],
        *,
        name: str,
        title: str,
        description: str,
        arguments: type[Model],
        output: type | None = None,
        read_only: bool,
        destructive: bool = False,
        meta: Json | None = None,
    ) -> Self:
        """A tool whose schemas and argument checks come from msgspec models."""
        reader = ArgumentReader(arguments)
        definition = {
            "name": name,
            "title": title,
            "description": description,
            "inputSchema": reader.schema,
            "outputSchema": schema_of(output) if output else None,
            "annotations": {
                "title": title,
                "readOnlyHint": read_only,
                "destructiveHint": destructive,
                "idempotentHint": read_only,
                "openWorldHint": False,
            },
            "_meta": meta,
        }
        return cls(
            {key: value for key, value in definition.items() if value},
            lambda given, caller: run(reader.read(given), caller),
            read_only,
        )

    @property
    def name(self) -> str:
        return str(self.definition["name"])

    @cached_property
    def encoded(self) -> Raw:
        return Raw(encode(self.definition))


class Toolbox(Protocol):
    """The tools of a server. They may depend on who is calling."""

    async def offered(self, caller: Caller) -> Sequence[Tool]: ...

    async def call(self, name: str, arguments: Json, caller: Caller) -> Json:
        """Runs a tool. Raises `unknown_tool` when there is none of that name."""


class FixedToolbox:
    """The same tools for everyone."""

    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools = {tool.name: tool for tool in tools}

    async def offered(self, caller: Caller) -> Sequence[Tool]:
        return list(self._tools.values())

    async def call(self, name: str, arguments: Json, caller: Caller) -> Json:
        if name not in self._tools:
            raise unknown_tool(name)
        return await self._tools[name].run(arguments, caller)


class ToolSource(Protocol):
    """Another server behind the gateway. Its tools' names start with its own name."""

    async def tools(self) -> Sequence[Tool]:
        """Its tools now. Answers quickly and never raises, even while the server is down."""

    async def check(self) -> str:
        """Tries the server: a line about it, or UsageError with the remedy."""

    @property
    def healthy(self) -> bool:
        """False while the last attempt to reach it failed."""

    async def aclose(self) -> None: ...


def unknown_tool(name: str) -> RpcError:
    return RpcError(INVALID_PARAMS, f"Unknown tool: {name[:128]}. Call tools/list to see the tools.")


class Resource(Struct, frozen=True):
    # The resource as `resources/list` shows it to a caller.
    describe: Callable[[Caller], Json]
    # The content item for a URI, or None when the URI is not this resource's.
    read: Callable[[str, Caller], Json | None]
