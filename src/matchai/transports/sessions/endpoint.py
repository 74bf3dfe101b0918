"""The gateway's URL: who may call it, what each HTTP method does, and the status of each refusal."""

from starlette.types import Receive, Scope, Send

from matchai.errors import UnavailableError
from matchai.protocol.jsonrpc import UNAUTHORIZED, UNAVAILABLE, Id, RpcError, encode, parse, read_message
from matchai.protocol.server import Server
from matchai.settings import Settings
from matchai.state.base import State
from matchai.transports import http
from matchai.transports.sessions.access import Access
from matchai.transports.sessions.exchange import Exchange, enter_session
from matchai.transports.sessions.listening import stream_events, subscribe
from matchai.transports.sessions.manager import SessionManager
from matchai.transports.sessions.origins import PLAIN, Origins
from matchai.transports.sessions.posts import Posts

_METHODS = b"GET, POST, DELETE, OPTIONS"
_ALLOW = (b"allow", _METHODS)
_PREFLIGHT = (*http.PREFLIGHT, (b"access-control-allow-methods", _METHODS), _ALLOW)
_RETRY_AFTER = (b"retry-after", b"2")


class SessionEndpoint:
    def __init__(self, server: Server, state: State, settings: Settings, access: Access) -> None:
        self._info = server.info
        self._state = state
        self._access = access
        self._origins = Origins(settings)
        self.sessions = SessionManager(state, settings.gateway, access)
        self._posts = Posts(server, self.sessions, access)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        method, caller = scope["method"], scope["caller"]
        exchange = Exchange(scope, receive, send, caller, PLAIN)
        body = b""
        try:
            exchange.headers = self._origins.headers_for(http.header(scope, b"origin"), caller)
            if method == "OPTIONS":
                return await http.respond(send, 204, [*exchange.headers, *_PREFLIGHT])
            if method == "POST":
                body = await http.read_body(scope, receive)
            caller.identity = await self._access.identify(http.header(scope, b"authorization"), caller)
            match method:
                case "POST":
                    if subscription := await self._posts.answer(exchange, parse(body)):
                        # The stream must not pin a large body in memory. A refusal needs only the id.
                        body = encode({"id": subscription.id})
                        await subscribe(exchange, subscription, self.sessions.streams, self._info)
                case "GET":
                    session = await enter_session(exchange, self.sessions)
                    await stream_events(exchange, session, self.sessions, self._state)
                case "DELETE":
                    await self.sessions.close(await enter_session(exchange, self.sessions))
                    await http.respond(send, 200, exchange.headers)
                case _:
                    raise http.RefusalError(405, "Use POST, GET or DELETE.", [_ALLOW])
        except UnavailableError as error:
            await self._refuse(exchange, RpcError(UNAVAILABLE, str(error)), body)
        except RpcError as error:
            await self._refuse(exchange, error, body)

    async def _refuse(self, exchange: Exchange, error: RpcError, body: bytes) -> None:
        if error.id is None:
            error.id = _id_in(body)
        if error.code == UNAUTHORIZED:
            invalid = bool(http.header(exchange.scope, b"authorization"))
            challenge = (b"www-authenticate", self._access.challenge(exchange.caller, invalid).encode())
            await http.respond(exchange.send, 401, [*exchange.headers, challenge], error.reply())
        elif error.code == UNAVAILABLE:
            await http.respond(exchange.send, 503, [*exchange.headers, _RETRY_AFTER], error.reply())
        else:
            await http.refuse(exchange.send, error, exchange.headers)


def _id_in(body: bytes) -> Id | None:
    """The id to echo, even when the request was turned away before it was read."""
    try:
        return read_message(parse(body)).id
    except RpcError as error:
        return error.id
