"""Streamable HTTP under the SDK's session, on aiohttp.

With the SDK's own transport, on httpx, a proxied call takes three times the CPU.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any, cast

import aiohttp
import anyio
import anyio.abc
from mcp.shared.dispatcher import CallOptions, OnNotify, OnNotifyIntercept, OnRequest, run_notify_intercept
from mcp.shared.exceptions import MCPError, SessionNotFoundError
from mcp.shared.inbound import MCP_PROTOCOL_VERSION_HEADER

from matchai.gateway.upstream.link import Limits, LinkError
from matchai.gateway.upstream.responses import MAX_BYTES, Messages, link_errors
from matchai.protocol.jsonrpc import INTERNAL_ERROR, METHOD_NOT_FOUND, Json, encode, is_response
from matchai.protocol.revisions import VERSION_KEY

_HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
_SESSION = "Mcp-Session-Id"
_FAREWELL = aiohttp.ClientTimeout(total=2)
# Shorter than servers' own, or a call could be written to a socket that is closing.
_KEEP_ALIVE_SECONDS = 1.5


class Endpoint:
    """A server's address. Its connections share sockets, and nothing else."""

    limits = Limits(
        connections=256, first_list_seconds=2, opening_seconds=2, relist_seconds=30, retry_seconds=4
    )

    def __init__(self, url: str, headers: dict[str, str]) -> None:
        self._url = url
        self._headers = _HEADERS | headers
        self._client: aiohttp.ClientSession | None = None

    @asynccontextmanager
    async def open(self, on_lost: Callable[[], None]) -> AsyncIterator[HttpDispatcher]:
        self._client = self._client or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers=self._headers,
            timeout=aiohttp.ClientTimeout(),
            read_bufsize=MAX_BYTES // 2,
        )
        dispatcher = HttpDispatcher(self._client, self._url, on_lost)
        try:
            yield dispatcher
        finally:
            with anyio.CancelScope(shield=True):
                await dispatcher.end()

    def remedy(self) -> str:
        return "Check that it runs, that url is its Streamable HTTP endpoint, and its token_env."

    async def aclose(self) -> None:
        if self._client:
            await self._client.close()


class HttpDispatcher:
    """The SDK's `Dispatcher` for one session. A request runs in its caller's task, with no queue between."""

    def __init__(self, client: aiohttp.ClientSession, url: str, on_lost: Callable[[], None]) -> None:
        self.session_id: str | None = None
        self._client = client
        self._url = url
        self._on_lost = on_lost
        self._headers: dict[str, str] = {}
        self._ids = count(1)
        self._waiting: dict[object, CallOptions] = {}
        self._errands: set[asyncio.Task[None]] = set()

    async def run(
        self,
        on_request: OnRequest,
        on_notify: OnNotify,
        on_notify_intercept: OnNotifyIntercept | None = None,
        *,
        task_status: anyio.abc.TaskStatus[None] = anyio.TASK_STATUS_IGNORED,
    ) -> None:
        self._on_notify, self._intercept = on_notify, on_notify_intercept
        task_status.started()
        await anyio.sleep_forever()

    async def send_raw_request(
        self, method: str, params: Mapping[str, Any] | None, opts: CallOptions | None = None
    ) -> Json:
        opts, params = opts or {}, dict(params or {})
        id = opts.get("request_id") or next(self._ids)
        meta = params.get("_meta", {})
        if "on_progress" in opts:
            params["_meta"] = meta | {"progressToken": id}
        self._waiting[id] = opts
        try:
            with link_errors():
                reply = await self._exchange({"id": id, "method": method, "params": params}, opts)
        except asyncio.CancelledError:
            # In a modern revision, closing the response is the cancellation.
            if VERSION_KEY not in meta and opts.get("cancel_on_abandon", True):
                self._errand(self.notify("notifications/cancelled", {"requestId": id}))
            raise
        finally:
            del self._waiting[id]
        if isinstance(error := reply.get("error"), dict):
            raise MCPError(error.get("code", INTERNAL_ERROR), str(error.get("message")), error.get("data"))
        if not isinstance(reply.get("result"), dict):
            raise LinkError("it sent a reply with no result")
        return cast(Json, reply["result"])

    async def notify(
        self, method: str, params: Mapping[str, Any] | None, opts: CallOptions | None = None
    ) -> None:
        with link_errors():
            await self._tell({"method": method, "params": params or {}})

    async def follow(self) -> bool:
        """Reads a legacy session's own stream until it ends. False when the server offers none."""
        with link_errors():
            async with await self._send("GET") as response:
                stream = Messages(response)
                if response.status != 200 or not stream.is_events:
                    return False
                await self._read(stream, None)
        return True

    async def end(self) -> None:
        await asyncio.gather(*self._errands)
        if self.session_id:
            with suppress(aiohttp.ClientError, OSError):
                (await self._send("DELETE", timeout=_FAREWELL)).release()

    async def _exchange(self, request: Json, opts: CallOptions) -> Json:
        response = await self._post(request, opts.get("headers"))
        try:
            stream = Messages(response)
            if response.status != 200:
                return await self._refusal(response, stream, request)
            reply = await self._read(stream, request["id"])
            # A legacy server may close the stream and finish the answer on another.
            while reply is None and stream.last_id and self.session_id:
                response.release()
                await asyncio.sleep(stream.retry_seconds)
                response = await self._send("GET", {"Last-Event-ID": stream.last_id})
                if response.status != 200:
                    break
                reply = await self._read(stream.resumed(response), request["id"])
            if reply is None:
                raise LinkError("it closed the connection without answering")
            if request["method"] == "initialize" and isinstance(reply.get("result"), dict):
                self._begin_session(response, reply["result"])
            if not response.content.is_eof():
                # The socket can be used again only once the stream has ended, which is about to happen.
                with suppress(TimeoutError):
                    async with asyncio.timeout(0.02):
                        await response.content.wait_eof()
            return reply
        finally:
            response.release()

    async def _refusal(self, response: aiohttp.ClientResponse, stream: Messages, request: Json) -> Json:
        """The JSON-RPC error that came with a bad status, if it is about this request."""
        status, reply = response.status, None
        if status in (400, 404):
            with suppress(ValueError):
                reply = await self._read(stream, request["id"])
        # The specification says 404 for a lost session, but many servers say 400.
        if _SESSION in self._headers and (status == 404 or (status == 400 and reply is None)):
            self.session_id = None
            self._on_lost()
            raise SessionNotFoundError(INTERNAL_ERROR, "Session not found")
        if reply is None:
            raise LinkError(f"it answered HTTP {status}")
        return reply

    def _begin_session(self, response: aiohttp.ClientResponse, result: Json) -> None:
        self._headers[MCP_PROTOCOL_VERSION_HEADER] = str(result.get("protocolVersion"))
        if session_id := response.headers.get(_SESSION):
            self.session_id = self._headers[_SESSION] = session_id

    async def _read(self, stream: Messages, id: object) -> Json | None:
        """Acts on what the server says until it answers this request."""
        while (message := await stream.next()) is not None:
            if not is_response(message):
                await self._hear(message)
            elif id is not None and message.get("id") == id:
                return message
        return None

    async def _hear(self, message: Json) -> None:
        method, params = message.get("method"), message.get("params") or {}
        if not isinstance(method, str) or not isinstance(params, dict):
            return
        if "id" in message:
            # We declare no capability, so a ping is all that a server may ask of us.
            refusal = {"error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}}
            await self._tell({"id": message["id"]} | ({"result": {}} if method == "ping" else refusal))
        elif method == "notifications/progress":
            token = params.get("progressToken")
            if isinstance(token, int) and (report := self._waiting.get(token, {}).get("on_progress")):
                await report(params.get("progress", 0), params.get("total"), params.get("message"))
        elif not run_notify_intercept(self._intercept, method, params):
            # A client's session makes no use of the context.
            await self._on_notify(cast(Any, None), method, params)

    def _errand(self, job: Coroutine[None, None, None]) -> None:
        async def run() -> None:
            with suppress(LinkError, TimeoutError):
                await asyncio.wait_for(job, _FAREWELL.total)

        task = asyncio.create_task(run())
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)

    async def _tell(self, message: Json) -> None:
        (await self._post(message)).release()

    async def _post(self, message: Json, headers: dict[str, str] | None = None) -> aiohttp.ClientResponse:
        return await self._send("POST", headers, data=encode({"jsonrpc": "2.0"} | message))

    async def _send(
        self, verb: str, headers: dict[str, str] | None = None, **options: Any
    ) -> aiohttp.ClientResponse:
        options |= {"headers": self._headers | (headers or {}), "allow_redirects": False}
        response = await self._client.request(verb, self._url, **options)
        # Frameworks redirect /mcp to /mcp/ or back. Any other redirect could carry our secrets elsewhere.
        if response.status in (307, 308):
            here = response.url
            there = here.with_path(here.path[:-1] if here.path.endswith("/") else f"{here.path}/")
            if response.headers.get("Location", "").partition("?")[0].endswith(there.raw_path):
                response.release()
                self._url = str(there.with_query(here.query))
                response = await self._client.request(verb, self._url, **options)
        return response
