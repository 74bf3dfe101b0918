"""What both HTTP transports share: reading a body, the MCP headers, CORS and writing a reply."""

from collections.abc import Sequence

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from matchai.protocol.jsonrpc import (
    INVALID_REQUEST,
    MAX_MESSAGE_BYTES,
    METHOD_NOT_FOUND,
    Failure,
    Reply,
    RpcError,
    encode,
)
from matchai.protocol.revisions import MODERN, Envelope, Era

Headers = Sequence[tuple[bytes, bytes]]

NO_STORE = (b"cache-control", b"no-store")
PREFLIGHT: Headers = (
    (
        b"access-control-allow-headers",
        b"Content-Type, Accept, Authorization, MCP-Protocol-Version, Mcp-Method, Mcp-Name, "
        b"Mcp-Session-Id, Last-Event-ID",
    ),
    (b"access-control-max-age", b"86400"),
)
_JSON = (b"content-type", b"application/json")


class RefusalError(RpcError):
    """A request turned away with its own HTTP status."""

    def __init__(self, status: int, message: str, headers: Headers = (), code: int = INVALID_REQUEST) -> None:
        super().__init__(code, message)
        self.status = status
        self.headers = headers


def header(scope: Scope, name: bytes) -> str | None:
    """A request header by its lower-case name, from the table that the front door made."""
    value: bytes | None = scope["header_table"].get(name)
    return None if value is None else value.decode("latin-1").strip()


def envelope_of(scope: Scope) -> Envelope:
    return Envelope(
        header(scope, b"mcp-protocol-version"), header(scope, b"mcp-method"), header(scope, b"mcp-name")
    )


async def read_body(scope: Scope, receive: Receive) -> bytes:
    """The whole body. The bytes are counted as they come, since a declared length may be absent."""
    declared = int(scope["header_table"].get(b"content-length", 0))
    body = bytearray()
    while max(declared, len(body)) <= MAX_MESSAGE_BYTES:
        event = await receive()
        if event["type"] == "http.disconnect":
            raise ClientDisconnect
        body += event["body"]
        if not event["more_body"] and len(body) <= MAX_MESSAGE_BYTES:
            return bytes(body)
    raise RefusalError(413, f"The body is larger than {MAX_MESSAGE_BYTES // 1024} KB.")


def status_of(reply: Reply, era: Era) -> int:
    """The status of a message that reached the server."""
    unknown_method = isinstance(reply.error, Failure) and reply.error.code == METHOD_NOT_FOUND
    return 404 if unknown_method and era is MODERN else 200


async def respond(send: Send, status: int, headers: Headers, payload: object = None) -> None:
    """Sends a whole response, with the payload as JSON if there is one."""
    body = b"" if payload is None else encode(payload)
    length = [] if status == 204 else [(b"content-length", b"%d" % len(body))]
    described = [*headers, *length, _JSON] if body else [*headers, *length]
    await send({"type": "http.response.start", "status": status, "headers": described})
    await send({"type": "http.response.body", "body": body})


async def refuse(send: Send, error: RpcError, headers: Headers) -> None:
    """Answers a message that never reached the server."""
    if isinstance(error, RefusalError):
        await respond(send, error.status, [*headers, *error.headers], error.reply())
    else:
        await respond(send, 400, headers, error.reply())
