"""JSON-RPC 2.0: read a message, write a reply."""

from typing import Any, Final

import msgspec
from msgspec import UNSET, Struct, UnsetType

PARSE_ERROR: Final = -32700
INVALID_REQUEST: Final = -32600
METHOD_NOT_FOUND: Final = -32601
INVALID_PARAMS: Final = -32602
INTERNAL_ERROR: Final = -32603
RESOURCE_NOT_FOUND: Final = -32002
HEADER_MISMATCH: Final = -32020
UNSUPPORTED_VERSION: Final = -32022
# Ours, outside the ranges that JSON-RPC and MCP reserve.
UNAUTHORIZED: Final = -31401
UNAVAILABLE: Final = -31503

MAX_MESSAGE_BYTES: Final = 256 * 1024

Id = str | int
Json = dict[str, Any]

encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


class Failure(Struct, omit_defaults=True, gc=False):
    code: int
    message: str
    data: Json | None = None


class Reply(Struct, tag_field="jsonrpc", tag="2.0", gc=False):
    id: Id | None
    result: Json | UnsetType = UNSET
    error: Failure | UnsetType = UNSET


class RpcError(Exception):
    """The message itself is wrong, so it is answered with a JSON-RPC error."""

    def __init__(self, code: int, message: str, data: Json | None = None, *, id: Id | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data
        self.id = id

    def reply(self, id: Id | None = None) -> Reply:
        return Reply(self.id if id is None else id, error=Failure(self.code, str(self), self.data))


class Message(Struct, gc=False):
    """A request, or a notification when it has no id."""

    id: Id | None
    method: str
    params: Json
    meta: Json
    # Ill-formed params are answered like any other bad params, not as a bad message.
    well_formed_params: bool = True


def parse(body: bytes) -> object:
    """The JSON value of a body: one message, or a batch."""
    try:
        return _decode(body)
    except ValueError, msgspec.DecodeError, RecursionError:
        raise RpcError(PARSE_ERROR, "The body is not valid JSON.") from None


def is_response(value: object) -> bool:
    """Whether a client is answering a request, which a session accepts without replying."""
    return (
        isinstance(value, dict)
        and value.get("jsonrpc") == "2.0"
        and "method" not in value
        and ("result" in value or "error" in value)
    )


def read_message(value: object) -> Message:
    if isinstance(value, list):
        raise RpcError(INVALID_REQUEST, "Batches are not accepted here. Send one message per request.")
    if not isinstance(value, dict):
        raise RpcError(INVALID_REQUEST, "A JSON-RPC 2.0 message is an object.")
    id = value.get("id")
    if type(id) not in (int, str) and "id" in value:
        raise RpcError(INVALID_REQUEST, "The id must be a string or an integer.")
    if value.get("jsonrpc") != "2.0":
        raise RpcError(INVALID_REQUEST, 'The message must have "jsonrpc": "2.0".', id=id)
    method = value.get("method")
    if not method or not isinstance(method, str):
        raise RpcError(INVALID_REQUEST, "The message has no method.", id=id)
    params = value.get("params")
    if not isinstance(params, dict):
        return Message(id, method, {}, {}, params is None)
    meta = params.get("_meta", {})
    return Message(id, method, params, meta) if isinstance(meta, dict) else Message(id, method, {}, {}, False)


def notification(method: str, params: Json | None = None) -> bytes:
    return encode({"jsonrpc": "2.0", "method": method} | ({"params": params} if params else {}))
