"""What takes minutes or thousands of connections for real, with the clock or the limit brought near."""

import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager
from types import SimpleNamespace

import httpx
import pytest
import uvicorn

from matchai.protocol.caller import Caller, Identity
from matchai.protocol.server import Server
from matchai.protocol.tools import FixedToolbox, Tool
from matchai.settings import Settings
from matchai.settings.gateway import Gateway
from matchai.state import open_state
from matchai.transports.front_door import FrontDoor
from matchai.transports.http import RefusalError
from matchai.transports.sessions import SessionEndpoint, SessionManager, sse, streams
from tests.support.gateway_session import PATH, STREAMS, call, each_state, initialize
from tests.support.product import message, modern

pytestmark = pytest.mark.anyio


class AnyKey:
    def __init__(self):
        self.released = asyncio.Queue()

    async def identify(self, authorization, caller):
        return authorization and Identity(authorization, "someone", ("*",), False)

    def needs_key(self, message, caller):
        return False

    def release(self, sessions):
        for session in sessions:
            self.released.put_nowait(session)


@pytest.fixture
async def state(tmp_path, state_variables):
    state = open_state(Settings(data=str(tmp_path), redis_url=state_variables.get("MATCHAI_REDIS_URL")))
    yield state
    await state.aclose()


@asynccontextmanager
async def serving(state, *tools, **gateway):
    settings, access = Settings(gateway=Gateway(**gateway)), AnyKey()
    server = Server(info={}, instructions="", toolbox=FixedToolbox(tools), dynamic=True)
    endpoint = SessionEndpoint(server, state, settings, access)
    door = FrontDoor(endpoint, settings, lambda host: False, shortcuts={})
    web = uvicorn.Server(uvicorn.Config(door, lifespan="off", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        task = asyncio.create_task(web.serve([listener]))
        try:
            async with (
                endpoint.sessions.running(),
                httpx.AsyncClient(base_url=url, trust_env=False) as client,
            ):
                yield SimpleNamespace(client=client, sessions=endpoint.sessions, released=access.released)
        finally:
            web.should_exit = True
            await task


async def new_session(client):
    return {"Mcp-Session-Id": (await initialize(client)).headers["mcp-session-id"]}


@each_state
async def test_a_session_lapses_after_thirty_idle_minutes_counted_from_its_last_request(state):
    now, caller = 0, Caller("192.0.2.1", "")
    manager = SessionManager(state, Gateway(), AnyKey(), lambda: now)
    session = await manager.open(caller)
    for idle in (1799, 5, 1799, 11, 1799):
        now += idle
        assert await manager.enter(session, caller) == session
    now += 1811
    with pytest.raises(RefusalError) as refusal:
        await manager.enter(session, caller)
    assert refusal.value.status == 404


@each_state
async def test_a_lapsed_session_is_freed_but_an_open_stream_is_not_idle(state):
    async with serving(state, session_ttl=1) as gateway:
        client = gateway.client
        listening = await new_session(client)
        async with client.stream("GET", PATH, headers=listening):
            idle = await new_session(client)
            assert await gateway.released.get() == idle["Mcp-Session-Id"]
            assert (await client.post(PATH, json=message("ping"), headers=listening)).status_code == 200
        assert await gateway.released.get() == listening["Mcp-Session-Id"]


@each_state
async def test_a_change_that_two_workers_notice_is_heard_once_between_keep_alives(state, monkeypatch):
    monkeypatch.setattr(streams, "KEEP_ALIVE_SECONDS", 0)
    async with serving(state) as one, serving(state) as two:
        session = await new_session(one.client)
        async with one.client.stream("GET", PATH, headers=session) as response:
            lines = (line async for line in response.aiter_lines() if line.startswith((":", "data")))
            assert await anext(lines) == ": keep-alive"
            one.sessions.tools_changed()
            two.sessions.tools_changed()
            while "list_changed" not in await anext(lines):
                pass
            assert [await anext(lines), await anext(lines)] == [": keep-alive"] * 2


async def test_streams_without_a_key_are_capped_apart(state, monkeypatch):
    monkeypatch.setattr(streams, "MAX_LISTENERS", 2)
    request = modern("subscriptions/listen", {"notifications": {}})
    async with serving(state) as gateway, AsyncExitStack() as stack:

        async def status(**extra):
            opening = gateway.client.stream(
                "POST", PATH, json=request["json"], headers=request["headers"] | extra
            )
            return (await stack.enter_async_context(opening)).status_code

        assert [await status() for _ in range(3)] == [200, 200, 503]
        assert await status(Authorization="key") == 200
        await stack.aclose()
        while await status() != 200:
            await asyncio.sleep(0.05)


async def test_a_reader_that_stalls_is_cut_off_and_its_call_cancelled(state, monkeypatch):
    monkeypatch.setattr(sse, "SEND_SECONDS", 0.2)
    stopped = asyncio.Event()

    async def chatter(arguments, caller):
        try:
            while True:
                await caller.progress({"progress": 1, "message": "x" * 8000})
                await asyncio.sleep(0)
        finally:
            stopped.set()

    async with serving(state, Tool({"name": "chatter"}, chatter, True)) as gateway:
        headers = await new_session(gateway.client) | STREAMS
        async with gateway.client.stream(
            "POST", PATH, json=call("chatter", token=1), headers=headers
        ) as response:
            await stopped.wait()
            with pytest.raises(httpx.RemoteProtocolError):
                await response.aread()
