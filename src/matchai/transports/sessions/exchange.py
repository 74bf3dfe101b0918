"""One HTTP request to the gateway, and the session that it names."""

from msgspec import Struct
from starlette.types import Receive, Scope, Send

from matchai.protocol.caller import Caller
from matchai.protocol.revisions import VERSIONS
from matchai.transports.http import Headers, RefusalError, header
from matchai.transports.sessions.manager import SessionManager


class Exchange(Struct):
    scope: Scope
    receive: Receive
    send: Send
    caller: Caller
    # What its response carries, whatever the outcome.
    headers: Headers


async def enter_session(exchange: Exchange, manager: SessionManager) -> str:
    version = header(exchange.scope, b"mcp-protocol-version")
    if version is not None and version not in VERSIONS:
        raise RefusalError(400, f"Unsupported protocol version. Use {', '.join(VERSIONS)}.")
    return await manager.enter(header(exchange.scope, b"mcp-session-id"), exchange.caller)
