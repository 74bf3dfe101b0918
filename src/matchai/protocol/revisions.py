"""The MCP revisions that we speak, how they differ, and which one a message belongs to.

A *legacy* revision opens with `initialize`. A *modern* one names itself in every request.
"""

from base64 import b64decode
from typing import Final, NamedTuple

from msgspec import Struct

from matchai.protocol.jsonrpc import (
    HEADER_MISMATCH,
    INVALID_PARAMS,
    INVALID_REQUEST,
    RESOURCE_NOT_FOUND,
    UNSUPPORTED_VERSION,
    Message,
    RpcError,
)

MODERN_VERSIONS: Final = ("2026-07-28",)
LEGACY_VERSIONS: Final = ("2025-11-25", "2025-06-18", "2025-03-26")
VERSIONS: Final = MODERN_VERSIONS + LEGACY_VERSIONS

VERSION_KEY: Final = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES_KEY: Final = "io.modelcontextprotocol/clientCapabilities"
SERVER_INFO_KEY: Final = "io.modelcontextprotocol/serverInfo"

_LISTS = frozenset({"tools/list", "resources/list", "resources/templates/list"})
_SHARED = _LISTS | {"tools/call", "resources/read"}
_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}


class Era(NamedTuple):
    methods: frozenset[str]
    # The methods whose results say how long they may be kept.
    cacheable: frozenset[str]
    unknown_resource: int


LEGACY: Final = Era(_SHARED | {"initialize", "ping"}, frozenset(), RESOURCE_NOT_FOUND)
MODERN: Final = Era(
    _SHARED | {"server/discover"}, _LISTS | {"server/discover", "resources/read"}, INVALID_PARAMS
)


class Envelope(Struct, gc=False):
    """What a transport says about a message outside its body."""

    version: str | None
    method: str | None
    name: str | None


def negotiate(requested: str) -> str:
    return requested if requested in LEGACY_VERSIONS else LEGACY_VERSIONS[0]


def era_of(message: Message, envelope: Envelope | None = None) -> Era:
    """The era in which to answer. Raises when the message contradicts itself or names a version we lack."""
    announced = envelope.version if envelope else None
    if VERSION_KEY not in message.meta:
        if announced is None or announced in LEGACY_VERSIONS or message.method == "initialize":
            return LEGACY
        if announced not in MODERN_VERSIONS:
            supported = ", ".join(VERSIONS)
            raise RpcError(INVALID_REQUEST, f"Unsupported protocol version. Use {supported}.", id=message.id)
    if message.id is None:
        return MODERN

    version = message.meta.get(VERSION_KEY)
    if not isinstance(version, str) or not isinstance(message.meta.get(CAPABILITIES_KEY), dict):
        problem = f"params._meta must hold {VERSION_KEY} and {CAPABILITIES_KEY}."
        raise RpcError(INVALID_PARAMS, problem, id=message.id)
    if envelope and (header := _mismatched_header(message, version, envelope)):
        raise RpcError(HEADER_MISMATCH, f"{header} is missing or differs from the body.", id=message.id)
    if version not in MODERN_VERSIONS:
        data = {"supported": VERSIONS, "requested": version}
        raise RpcError(UNSUPPORTED_VERSION, "Unsupported protocol version.", data, id=message.id)
    return MODERN


def _mismatched_header(message: Message, version: str, envelope: Envelope) -> str | None:
    if envelope.version != version:
        return "MCP-Protocol-Version"
    if envelope.method != message.method:
        return "Mcp-Method"
    key = _NAMED_BY.get(message.method)
    if key and _decoded(envelope.name) != message.params.get(key):
        return "Mcp-Name"
    return None


def _decoded(name: str | None) -> str | None:
    if name and name.startswith("=?base64?") and name.endswith("?="):
        try:
            return b64decode(name[9:-2], validate=True).decode()
        except ValueError:
            return None
    return name
