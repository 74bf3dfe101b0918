"""The two ways to wait for notifications: a session's GET stream, and `subscriptions/listen` without one."""

import asyncio
import re
from secrets import token_hex
from typing import NamedTuple

from matchai.errors import UnavailableError
from matchai.protocol.jsonrpc import INVALID_PARAMS, Id, Json, Reply, encode, notification
from matchai.protocol.revisions import SERVER_INFO_KEY
from matchai.state.base import State
from matchai.transports.http import RefusalError, header
from matchai.transports.sessions.calls import Hangup
from matchai.transports.sessions.exchange import Exchange
from matchai.transports.sessions.manager import TOOLS_CHANGED, SessionManager
from matchai.transports.sessions.sse import KEEP_ALIVE, Stream, event
from matchai.transports.sessions.streams import Streams

# An event's id names its stream, because a resumed stream must replay its own events and no other's.
_EVENT_ID = re.compile(r"([0-9a-f]{12})-([0-9]{1,12})")
# Clients of earlier revisions take an event without data for a broken message.
_PRIMED_VERSION = "2025-11-25"
_SUBSCRIPTION_KEY = "io.modelcontextprotocol/subscriptionId"
_MAX_SUBSCRIPTION_ID = 256
_RETRY_SECONDS = 1


async def stream_events(exchange: Exchange, session: str, manager: SessionManager, state: State) -> None:
    resumed = _EVENT_ID.fullmatch(header(exchange.scope, b"last-event-id") or "")
    name, after = (resumed[1], int(resumed[2])) if resumed else (token_hex(6), 0)
    stream = Stream(exchange.scope)

    async def fetch() -> None:
        nonlocal after
        try:
            events = await state.claim_events(session, name, after)
        except UnavailableError:
            asyncio.get_running_loop().call_later(_RETRY_SECONDS, stream.wake)
            return
        for number, data in events:
            stream.push(event(data, f"{name}-{number}"))
            after = number

    with manager.streams.listening(stream), manager.streams.attached(stream, session, name):
        if resumed:
            await manager.resumed(session, name)
        stream.push(KEEP_ALIVE)
        if header(exchange.scope, b"mcp-protocol-version") == _PRIMED_VERSION:
            stream.push(f"id: {name}-{after}\n\n".encode())
        stream.wake()
        with Hangup(exchange.receive, stream.close):
            await stream.run(exchange.send, exchange.headers, fetch=fetch)


class Subscription(NamedTuple):
    """All that is kept of a `subscriptions/listen` request, which may be large and stay open for days."""

    id: Id
    to_tools: bool


def read_subscription(id: Id, params: Json) -> Subscription:
    wanted = params.get("notifications")
    if not isinstance(wanted, dict):
        raise RefusalError(200, "params.notifications is required, as an object.", code=INVALID_PARAMS)
    if len(encode(id)) > _MAX_SUBSCRIPTION_ID:
        raise RefusalError(400, f"A subscription's id may take at most {_MAX_SUBSCRIPTION_ID} bytes.")
    return Subscription(id, wanted.get("toolsListChanged") is True)


async def subscribe(exchange: Exchange, subscription: Subscription, streams: Streams, info: Json) -> None:
    meta: Json = {_SUBSCRIPTION_KEY: subscription.id}
    result = Reply(subscription.id, {"resultType": "complete", "_meta": meta | {SERVER_INFO_KEY: info}})
    stream = Stream(exchange.scope)

    def tell(method: str, **params: object) -> None:
        stream.push(event(notification(method, params | {"_meta": meta})))

    async def fetch() -> None:
        tell(TOOLS_CHANGED)

    with streams.listening(stream), Hangup(exchange.receive, stream.close):
        honoured = {}
        if subscription.to_tools:
            streams.subscribed_to_tools.add(stream)
            honoured["toolsListChanged"] = True
        tell("notifications/subscriptions/acknowledged", notifications=honoured)
        await stream.run(exchange.send, exchange.headers, fetch=fetch, farewell=lambda: event(encode(result)))
