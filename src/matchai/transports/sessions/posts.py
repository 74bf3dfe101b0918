"""Answers a POST: one message or a batch, as JSON, or as a stream once there is progress to report."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress

from msgspec.structs import replace

from matchai.errors import UnavailableError
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import (
    UNAUTHORIZED,
    UNAVAILABLE,
    Failure,
    Id,
    Message,
    Reply,
    RpcError,
    encode,
    is_response,
    notification,
    read_message,
)
from matchai.protocol.revisions import LEGACY, MODERN, Era, era_of
from matchai.protocol.server import Server
from matchai.transports import http
from matchai.transports.sessions.access import Access
from matchai.transports.sessions.batches import read_batch
from matchai.transports.sessions.calls import cancelled, while_connected
from matchai.transports.sessions.exchange import Exchange, enter_session
from matchai.transports.sessions.listening import Subscription, read_subscription
from matchai.transports.sessions.manager import SessionManager
from matchai.transports.sessions.sse import Stream, event

_NEEDS_KEY = "This tool needs a key. Send it as Authorization: Bearer KEY."
# Progress waits in memory or in the shared state for its reader, so an outsized report is dropped.
_MAX_PROGRESS_BYTES = 8 * 1024

Answer = Reply | list[Reply] | None


class Posts:
    def __init__(self, server: Server, manager: SessionManager, access: Access) -> None:
        self._server = server
        self._manager = manager
        self._access = access

    async def answer(self, exchange: Exchange, value: object) -> Subscription | None:
        """Responds, unless the request is a subscription, which it hands back."""
        if isinstance(value, list):
            await self._answer_batch(exchange, value)
        elif is_response(value):
            await enter_session(exchange, self._manager)
            await _respond(exchange, None, LEGACY)
        else:
            message = read_message(value)
            era = era_of(message, http.envelope_of(exchange.scope))
            if era is MODERN and message.method == "subscriptions/listen" and message.id is not None:
                return read_subscription(message.id, message.params)
            await self._answer_message(exchange, message, era)
        return None

    async def _answer_message(self, exchange: Exchange, message: Message, era: Era) -> None:
        self._check_key(message, exchange.caller)
        if era is LEGACY:
            if message.method == "initialize" and message.id is not None:
                return await self._initialize(exchange, message)
            await enter_session(exchange, self._manager)
        stream = _stream_for(exchange, [message])
        work = self._handle(message, era, exchange, stream)
        if stream:
            return await self._respond_with_progress(exchange, work, era, stream, [message])
        await _respond(exchange, await work, era)

    async def _initialize(self, exchange: Exchange, message: Message) -> None:
        reply = await self._server.handle(message, LEGACY, exchange.caller)
        if reply and reply.result:
            session = await self._manager.open(exchange.caller)
            exchange.headers = [*exchange.headers, (b"mcp-session-id", session.encode())]
        await _respond(exchange, reply, LEGACY)

    async def _answer_batch(self, exchange: Exchange, values: list[object]) -> None:
        elements = read_batch(values, http.header(exchange.scope, b"mcp-protocol-version"))
        await enter_session(exchange, self._manager)
        messages = [element for element in elements if isinstance(element, Message)]
        stream = _stream_for(exchange, messages)

        async def answer(element: Message | Reply) -> Reply | None:
            if isinstance(element, Reply):
                return element
            try:
                self._check_key(element, exchange.caller)
            except RpcError as error:
                return error.reply(element.id)
            with suppress(UnavailableError):  # Only a cancellation can meet it, and that has no reply.
                return await self._handle(element, LEGACY, exchange, stream)
            return None

        async def answer_all() -> Answer:
            return [reply for reply in await asyncio.gather(*map(answer, elements)) if reply]

        if stream:
            return await self._respond_with_progress(exchange, answer_all(), LEGACY, stream, messages)
        await _respond(exchange, await answer_all(), LEGACY)

    def _check_key(self, message: Message, caller: Caller) -> None:
        if message.id is not None and self._access.needs_key(message, caller):
            raise RpcError(UNAUTHORIZED, _NEEDS_KEY)

    async def _handle(
        self, message: Message, era: Era, exchange: Exchange, stream: Stream | None
    ) -> Reply | None:
        caller, session = exchange.caller, exchange.caller.session
        if message.id is None:
            request = _as_id(message.params.get("requestId"))
            if message.method == "notifications/cancelled" and session and request is not None:
                await self._manager.cancel(session, request)
            return None
        if (token := _progress_token(message)) is not None and (stream or session):
            caller = self._reporting(caller, token, stream)
        work = self._server.handle(message, era, caller)
        if session:
            return await self._manager.calls.run(session, message.id, work)
        return await while_connected(exchange.receive, message.id, work)

    def _reporting(self, caller: Caller, token: Id, stream: Stream | None) -> Caller:
        """A caller whose progress goes on the response's own stream, or else on the session's."""

        async def progress(params: dict[str, object]) -> None:
            report = notification("notifications/progress", params | {"progressToken": token})
            if len(report) > _MAX_PROGRESS_BYTES:
                return
            if stream:
                stream.push(event(report))
            elif caller.session:
                with suppress(UnavailableError):
                    await self._manager.post(caller.session, report)

        return replace(caller, progress=progress)

    async def _respond_with_progress(
        self,
        exchange: Exchange,
        work: Coroutine[None, None, Answer],
        era: Era,
        stream: Stream,
        messages: list[Message],
    ) -> None:
        task = asyncio.create_task(work)
        task.add_done_callback(lambda _: stream.close())

        def last_words() -> bytes:
            answer = task.result() if task.done() else [cancelled(m.id) for m in messages if m.id is not None]
            replies = answer if isinstance(answer, list) else [answer]
            return b"".join(event(encode(reply)) for reply in replies)

        try:
            if not await stream.has_something_to_say():
                return await _respond(exchange, task.result(), era)
            with self._manager.streams.guarded(stream):
                await stream.run(exchange.send, exchange.headers, farewell=last_words)
        finally:
            # Still running only if the key was revoked or the reader cut off.
            task.cancel()


async def _respond(exchange: Exchange, answer: Answer, era: Era) -> None:
    status = 200 if answer else 202
    if isinstance(answer, Reply) and isinstance(failure := answer.error, Failure):
        if failure.code in (UNAUTHORIZED, UNAVAILABLE):
            # The endpoint gives these two a status and headers of their own.
            raise RpcError(failure.code, failure.message, failure.data, id=answer.id)
        status = http.status_of(answer, era)
    await http.respond(exchange.send, status, exchange.headers, answer or None)


def _stream_for(exchange: Exchange, messages: list[Message]) -> Stream | None:
    """A stream to answer on, if progress was asked for and the client says that it can read one."""
    if all(_progress_token(message) is None for message in messages):
        return None
    accepted = (http.header(exchange.scope, b"accept") or "").lower()
    return Stream(exchange.scope) if "text/event-stream" in accepted else None


def _progress_token(message: Message) -> Id | None:
    return _as_id(message.meta.get("progressToken"))


def _as_id(value: object) -> Id | None:
    return value if isinstance(value, int | str) and not isinstance(value, bool) else None
