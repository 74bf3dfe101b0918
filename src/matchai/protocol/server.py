"""Answers one MCP message. Every transport ends here, and here exceptions become replies."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Literal

from matchai.errors import ToolError, UnavailableError
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    METHOD_NOT_FOUND,
    UNAVAILABLE,
    Json,
    Message,
    Reply,
    RpcError,
)
from matchai.protocol.revisions import MODERN, SERVER_INFO_KEY, VERSIONS, Era, negotiate
from matchai.protocol.tools import Resource, Toolbox, error_result

log = logging.getLogger(__name__)

UNEXPECTED = "Something went wrong on our side. Try again shortly."
RATE_LIMITED = "Too many requests from this address. Try again in a minute."
CACHE_MILLISECONDS = 60_000

Outcome = Literal["ok", "error", "limited", "failed"]


@dataclass(frozen=True, kw_only=True)
class Server:
    info: Json
    instructions: str
    toolbox: Toolbox
    resources: Sequence[Resource] = ()
    # Whether the tools depend on the caller and can change while a client is connected.
    dynamic: bool = False
    # Counts a tool call against the rate limit and says whether it may run.
    admit: Callable[[Caller], Awaitable[bool]] | None = None
    # Told of each finished call: the tool's name (None when it was not looked up), outcome and seconds.
    observe: Callable[[str | None, Outcome, float], None] | None = None

    async def handle(self, message: Message, era: Era, caller: Caller) -> Reply | None:
        """The reply to a request, or None for a notification."""
        if message.id is None:
            return None
        try:
            if message.method not in era.methods:
                raise RpcError(METHOD_NOT_FOUND, f"Method not found: {message.method[:128]}")
            if not message.well_formed_params:
                raise RpcError(INVALID_PARAMS, "params and params._meta must be objects.")
            if message.method == "tools/call":
                _, result = await self.call_tool(
                    _text(message.params, "name"), _arguments(message.params), caller
                )
            else:
                result = await self._describe(message, era, caller)
        except RpcError as error:
            return error.reply(message.id)
        except UnavailableError as error:
            return RpcError(UNAVAILABLE, str(error)).reply(message.id)
        except Exception:
            log.exception("%s failed", message.method)
            return RpcError(INTERNAL_ERROR, UNEXPECTED).reply(message.id)
        if era is MODERN:
            self._modernise(result, message.method)
        return Reply(message.id, result)

    async def call_tool(self, name: str, arguments: Json, caller: Caller) -> tuple[Outcome, Json]:
        started = perf_counter()
        outcome: Outcome
        try:
            if self.admit and not await self.admit(caller):
                outcome, result = "limited", error_result(RATE_LIMITED)
            else:
                result = await self.toolbox.call(name, arguments, caller)
                outcome = "error" if result.get("isError") else "ok"
        except (ToolError, UnavailableError) as error:
            outcome, result = "error", error_result(str(error))
        except RpcError:
            raise
        except Exception:
            log.exception("The tool %.64s failed", name)
            outcome, result = "failed", error_result(UNEXPECTED)
        if self.observe:
            self.observe(None if outcome == "limited" else name, outcome, perf_counter() - started)
        return outcome, result

    async def _describe(self, message: Message, era: Era, caller: Caller) -> Json:
        """The methods that only tell about the server."""
        params = message.params
        if message.method.endswith("/list") and params.get("cursor") not in (None, ""):
            raise RpcError(INVALID_PARAMS, "Unknown cursor. This list has a single page.")
        match message.method:
            case "ping":
                return {}
            case "tools/list":
                return {"tools": [tool.encoded for tool in await self.toolbox.offered(caller)]}
            case "initialize":
                return {
                    "protocolVersion": negotiate(_text(params, "protocolVersion")),
                    "capabilities": self._capabilities(),
                    "serverInfo": self.info,
                    "instructions": self.instructions,
                }
            case "server/discover":
                return {
                    "supportedVersions": VERSIONS,
                    "capabilities": self._capabilities() | {"extensions": {"io.modelcontextprotocol/ui": {}}},
                    "instructions": self.instructions,
                }
            case "resources/list":
                return {"resources": [resource.describe(caller) for resource in self.resources]}
            case "resources/templates/list":
                return {"resourceTemplates": []}
            case _:
                return self._read_resource(_text(params, "uri"), era, caller)

    def _read_resource(self, uri: str, era: Era, caller: Caller) -> Json:
        for resource in self.resources:
            if content := resource.read(uri, caller):
                return {"contents": [content]}
        raise RpcError(era.unknown_resource, "Resource not found.", {"uri": uri})

    def _capabilities(self) -> Json:
        return {"tools": {"listChanged": True} if self.dynamic else {}, "resources": {}}

    def _modernise(self, result: Json, method: str) -> None:
        result["resultType"] = "complete"
        result["_meta"] = {**result.get("_meta", {}), SERVER_INFO_KEY: self.info}
        if method in MODERN.cacheable:
            result["ttlMs"] = CACHE_MILLISECONDS
            result["cacheScope"] = "private" if self.dynamic else "public"


def _text(params: Json, key: str) -> str:
    value = params.get(key)
    if not value or not isinstance(value, str):
        raise RpcError(INVALID_PARAMS, f"params.{key} is required, as a string.")
    return value


def _arguments(params: Json) -> Json:
    arguments = params.get("arguments")
    if arguments is not None and not isinstance(arguments, dict):
        raise RpcError(INVALID_PARAMS, "params.arguments must be an object.")
    return arguments or {}
