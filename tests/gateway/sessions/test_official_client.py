import asyncio
from contextlib import asynccontextmanager
from secrets import token_hex

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.client.subscriptions import ToolsListChanged

from tests.support.gateway_session import PATH, bearer

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def connected(cluster, **options):
    async with (
        httpx2.AsyncClient(headers=bearer(cluster.key), timeout=30, trust_env=False) as http,
        Client(streamable_http_client(cluster.a.url + PATH, http_client=http), **options) as client,
    ):
        yield client


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
async def test_it_lists_calls_follows_progress_and_cancels(cluster, hold, mode, version):
    steps = []

    async def note(progress, total, message):
        steps.append((progress, total))

    async with connected(cluster, mode=mode) as client:
        assert client.protocol_version == version
        assert {"search_listings", "lab_count"} <= {tool.name for tool in (await client.list_tools()).tools}
        result = await client.call_tool("lab_count", {"to": 2}, progress_callback=note)
        assert (result.content[0].text, steps) == ("counted", [(1, 2), (2, 2)])

        held = asyncio.create_task(client.call_tool("lab_hold", {"name": hold.name}))
        await asyncio.to_thread(hold.becomes, "running")
        held.cancel()
        await asyncio.to_thread(hold.becomes, "cancelled")


async def test_in_a_session_it_hears_that_tools_changed(cluster):
    heard = asyncio.Queue()
    async with connected(cluster, mode="legacy", message_handler=heard.put) as client:
        await client.call_tool("lab_grow", {"name": f"new_{token_hex(4)}"})
        assert (await heard.get()).method == "notifications/tools/list_changed"


async def test_without_a_session_it_subscribes_to_that(cluster):
    async with connected(cluster) as client, client.listen(tools_list_changed=True) as subscription:
        await client.call_tool("lab_grow", {"name": f"new_{token_hex(4)}"})
        assert isinstance(await anext(subscription), ToolsListChanged)
