"""One session with a server, in whichever era it speaks."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from importlib.metadata import version
from time import monotonic

import anyio
import mcp_types as types
from mcp import ClientSession
from mcp.client.subscriptions import SubscriptionLost, listen
from mcp.shared.dispatcher import ProgressFnT
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from pydantic import ValidationError

from matchai.gateway.upstream.http import HttpDispatcher
from matchai.gateway.upstream.link import Link, LinkError
from matchai.protocol.jsonrpc import Json

_CLIENT = types.Implementation(name="matchai", version=version("matchai"))
_MAX_PAGES = 100
# A server that announces changes without pause is listed no more often than this.
_RELIST_SECONDS = 0.2
_REFOLLOW_SECONDS = 5


class Connection:
    """The SDK must open and close a session in one task, so each connection has a task of its own."""

    def __init__(
        self,
        link: Link,
        slot: AbstractAsyncContextManager[object],
        timeout: float,
        on_listed: Callable[[Connection, list[types.Tool]], None],
    ) -> None:
        self.calls = 0
        self.used_at = monotonic()
        # It takes no more calls, and closes after its last.
        self.retired = False
        # Whether the server has no way to tell this connection's callers apart, or to remember them.
        self.stateless = False
        self.failure: LinkError | None = None
        self._opening_seconds = max(timeout, link.limits.opening_seconds)
        self._listing_seconds = timeout
        self._on_listed = on_listed
        self._session: ClientSession | None = None
        self._settled = asyncio.Event()
        self._stale = asyncio.Event()
        self._scope = anyio.CancelScope()
        self.task = asyncio.create_task(self._hold(link, slot))

    async def call(self, name: str, arguments: Json, progress: ProgressFnT | None) -> types.Result:
        """Raises MCPError for the server's own refusal, and LinkError when it gave no answer."""
        self.calls += 1
        try:
            await self._settled.wait()
            if self._session is None:
                raise self.failure or LinkError("the connection closed")
            return await self._session.call_tool(
                name, arguments, progress_callback=progress, allow_input_required=True
            )
        except (ConnectionClosedError, ValidationError) as error:
            raise _explained(error) from None
        finally:
            self.calls -= 1
            self.used_at = monotonic()
            if self.retired:
                self.retire()

    def relist(self) -> None:
        """Asks for the tools again. A server that fails to answer loses its connection."""
        self._stale.set()

    def retire(self) -> None:
        self.retired = True
        if not self.calls:
            self.close()

    def close(self) -> None:
        self.retired = True
        self._scope.cancel()

    async def _hold(self, link: Link, slot: AbstractAsyncContextManager[object]) -> None:
        try:
            with self._scope:
                async with slot, link.open(self._lose) as dispatcher:
                    session = ClientSession(
                        dispatcher=dispatcher,
                        client_info=_CLIENT,
                        message_handler=self._hear,
                        validate_tool_results=False,
                    )
                    async with session:
                        await self._serve(session, dispatcher)
        except Exception as error:
            self.failure = self.failure or _explained(error)
        finally:
            self.retired = True
            self._session = None
            self._settled.set()

    async def _serve(self, session: ClientSession, dispatcher: object) -> None:
        with anyio.fail_after(self._opening_seconds):
            await _greet(session, dispatcher)
        self.stateless = isinstance(dispatcher, HttpDispatcher) and dispatcher.session_id is None
        if self.stateless and session.discover_result:
            # The list tells the SDK which arguments must also travel as headers.
            self._stale.clear()
            self._on_listed(self, await self._list(session))
        self._session = session
        self._settled.set()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._follow, session, dispatcher)
            try:
                while True:
                    await self._stale.wait()
                    self._stale.clear()
                    self._on_listed(self, await self._list(session))
                    await anyio.sleep(_RELIST_SECONDS)
            except Exception as error:
                # Calls that are under way may yet be answered.
                self.failure = self.failure or _explained(error)
                self.retire()
                await anyio.sleep_forever()

    async def _list(self, session: ClientSession) -> list[types.Tool]:
        tools: list[types.Tool] = []
        page_wanted = None
        with anyio.fail_after(self._listing_seconds):
            for _ in range(_MAX_PAGES):
                page = await session.list_tools(params=page_wanted)
                tools += page.tools
                if not page.next_cursor:
                    return tools
                page_wanted = types.PaginatedRequestParams(cursor=page.next_cursor)
        raise LinkError(f"its list of tools has more than {_MAX_PAGES} pages")

    async def _follow(self, session: ClientSession, dispatcher: object) -> None:
        """Keeps open the stream on which the server announces changes, if it has one."""
        capabilities = session.server_capabilities
        announces = capabilities and capabilities.tools and capabilities.tools.list_changed
        follow: Callable[[], Awaitable[bool]]
        if session.discover_result and announces:
            follow = partial(self._listen, session)
        elif isinstance(dispatcher, HttpDispatcher) and dispatcher.session_id:
            follow = dispatcher.follow
        else:
            return
        while True:
            with suppress(LinkError, SubscriptionLost):
                if not await follow():
                    return
            # The server may have gone, or have changed while nobody listened.
            self.relist()
            await anyio.sleep(_REFOLLOW_SECONDS)

    async def _listen(self, session: ClientSession) -> bool:
        """Reads a modern subscription until it ends. False when the server refuses one."""
        try:
            async with listen(session, tools_list_changed=True) as changes:
                async for _ in changes:
                    self.relist()
        except MCPError:
            return False
        return True

    async def _hear(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self.relist()

    def _lose(self) -> None:
        self.failure = self.failure or LinkError("its program or session ended")
        self.retire()


async def _greet(session: ClientSession, dispatcher: object) -> None:
    """Over HTTP the modern revision goes first, since it spares a session for each caller.

    A program has nothing to gain from it, and an old one may ignore `server/discover` or crash on it.
    """
    modern, legacy = session.discover, session.initialize
    first, second = (modern, legacy) if isinstance(dispatcher, HttpDispatcher) else (legacy, modern)
    try:
        await first()
    except MCPError, LinkError, RuntimeError, ValidationError:
        await second()


def _explained(error: BaseException) -> LinkError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    match error:
        case LinkError():
            return error
        case TimeoutError():
            return LinkError("it did not answer in time")
        case ConnectionClosedError() | SessionNotFoundError():
            return LinkError("its program or session ended")
        case MCPError():
            return LinkError(f"it answered with the error {error.code}")
        case _:
            return LinkError(f"its answer is not valid MCP ({type(error).__name__})")
