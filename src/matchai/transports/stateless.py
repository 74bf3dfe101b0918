"""Streamable HTTP without sessions: one POST, one message, one answer."""

from starlette.types import Receive, Scope, Send

from matchai.protocol.jsonrpc import RpcError, parse, read_message
from matchai.protocol.revisions import era_of
from matchai.protocol.server import Server
from matchai.transports import http

_METHODS = b"POST, OPTIONS"
_HEADERS = (http.NO_STORE, (b"access-control-allow-origin", b"*"))
_PREFLIGHT = (*_HEADERS, *http.PREFLIGHT, (b"access-control-allow-methods", _METHODS), (b"allow", _METHODS))


class StatelessEndpoint:
    def __init__(self, server: Server) -> None:
        self._server = server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] == "OPTIONS":
            return await http.respond(send, 204, _PREFLIGHT)
        try:
            if scope["method"] != "POST":
                problem = "This server has no event stream and no sessions. POST one JSON-RPC message."
                raise http.RefusalError(405, problem, [(b"allow", _METHODS)])
            message = read_message(parse(await http.read_body(scope, receive)))
            era = era_of(message, http.envelope_of(scope))
        except RpcError as error:
            return await http.refuse(send, error, _HEADERS)
        reply = await self._server.handle(message, era, scope["caller"])
        return await http.respond(send, http.status_of(reply, era) if reply else 202, _HEADERS, reply)
