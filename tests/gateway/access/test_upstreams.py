"""What holds for another MCP server over each transport and in each era."""

import asyncio
import re
from types import SimpleNamespace

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.product import Site, eventually
from tests.support.upstream import (
    GATEWAY,
    SCRIPT,
    Staff,
    minimal_command,
    new_key,
    server_table,
    stdio_command,
)

SECRET = "upstream-secret-0123"
SERVERS = ["web", "web_old", "get", "program"]
each_server = pytest.mark.parametrize("name", SERVERS)


@pytest.fixture(scope="module")
def gateway(tmp_path_factory, modern_upstream, legacy_upstream):
    environment = {"env": {"COLOUR": "blue"}, "secrets_env": {"API_KEY": "THEIR_KEY"}}
    settings = (
        server_table("web", url=modern_upstream.url, token_env="THEIR_KEY")
        # The slash makes the server redirect.
        + server_table("web_old", url=f"{legacy_upstream.url}/", token_env="THEIR_KEY")
        + server_table("get", command=stdio_command("legacy"), **environment)
        + server_table("program", command=stdio_command("modern"), **environment)
        + server_table("small", command=minimal_command())
    )
    site = Site(tmp_path_factory.mktemp("upstreams"), settings, THEIR_KEY=SECRET, OURS="private")
    key = new_key(site, "ana", write=True)
    with site.serve() as server:
        ana = Staff(server, key)
        for name in (*SERVERS, "small"):
            ana.await_tool(f"{name}_echo")
        yield SimpleNamespace(site=site, server=server, key=key, ana=ana)


def official_client(gateway, **options):
    http = httpx2.AsyncClient(headers=gateway.ana.headers, timeout=60, trust_env=False)
    return Client(streamable_http_client(gateway.server.url + GATEWAY, http_client=http), **options)


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_official_client_gets_results_and_progress_and_can_cancel(gateway, mode, tmp_path):
    async def use(name):
        steps, mark = [], tmp_path / name

        async def on_progress(progress, total, message):
            steps.append((progress, total, message))

        result = await client.call_tool(f"{name}_count", {"to": 2}, progress_callback=on_progress)
        assert result.structured_content == {"result": "done"}
        await asyncio.to_thread(eventually, lambda: steps == [(1, 2, "step 1"), (2, 2, "step 2")])

        lingering = asyncio.create_task(client.call_tool(f"{name}_linger", {"mark": str(mark)}))
        await asyncio.to_thread(eventually, mark.exists)
        lingering.cancel()
        await asyncio.to_thread(eventually, lambda: mark.read_text() == "cancelled")

    async with official_client(gateway, mode=mode) as client:
        await asyncio.gather(*map(use, SERVERS))


@each_server
def test_text_of_any_size_and_arguments_that_travel_as_headers_arrive(gateway, name):
    text = "é\n\u2028data: " * 15_000
    assert gateway.ana.value(f"{name}_echo", text=text) == text
    assert gateway.ana.value(f"{name}_locate", region="Québec") == "Québec"
    assert "text" in gateway.ana.complaint(f"{name}_echo")


def test_an_answer_is_fetched_from_a_resumed_stream(gateway):
    assert gateway.ana.value("web_old_hang_up") == "resumed"


@pytest.mark.parametrize("name", ["web", "web_old"])
def test_an_oversized_answer_is_refused(gateway, name):
    assert "larger than 16 MB" in gateway.ana.complaint(f"{name}_flood", megabytes=9)
    assert gateway.ana.value(f"{name}_flood", megabytes=1) == "x" * 2**20


def test_names_are_prefixed_portable_and_distinct(gateway):
    tools = gateway.ana.tools()
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in tools)
    altered = [name for name in tools if name.startswith(("web_odd", "web_long"))]
    assert altered == [f"web_{'long' * 13}l_5aa1dc", "web_odd_name_919b02", "web_odd_name"]
    assert [gateway.ana.value(name, text="x") for name in altered] == ["x"] * 3


def test_a_collision_is_reported_and_takes_no_name_from_its_owner(gateway):
    tools = gateway.ana.post("tools/list").json()["result"]["tools"]
    assert len({tool["name"] for tool in tools}) == len(tools)
    assert "url" in gateway.ana.tools()["get_listing"]["inputSchema"]["properties"]
    log = gateway.server.log.read_text()
    assert log.count("get_listing of servers.get is left out for a public tool") == 1
    assert log.count("web_old_echo of servers.web is left out for servers.web_old") == 1


@pytest.mark.parametrize("name", ["web_old", "small"])
def test_one_caller_s_state_never_reaches_another(gateway, name):
    first, second = (Staff(gateway.server, gateway.key, session=True) for _ in range(2))
    first.value(f"{name}_remember", note="first's")
    gateway.ana.value(f"{name}_remember", note="ana's")
    other_key = Staff(gateway.server, new_key(gateway.site, f"other {name}", write=True))
    recalled = [caller.value(f"{name}_recall") for caller in (first, gateway.ana, second, other_key)]
    assert recalled == ["first's", "ana's", "nothing", "nothing"]


@pytest.mark.parametrize("name", ["web", "web_old"])
def test_a_server_gets_its_own_token_and_no_cookie(gateway, name):
    seen = gateway.ana.value(f"{name}_surroundings")
    assert seen["token_reversed"][::-1] == f"Bearer {SECRET}"
    assert seen["headers"]["authorization"] == "[hidden]"
    assert "cookie" not in seen["headers"]
    assert gateway.key not in str(seen)


def test_a_program_gets_only_its_own_environment_and_logs_no_secret(gateway):
    seen = gateway.ana.value("program_surroundings")
    seen["env"].pop("LC_CTYPE", None)  # Python sets it for itself.
    assert seen["env"] == {"PATH": gateway.site.variables["PATH"], "COLOUR": "blue", "API_KEY": "[hidden]"}
    assert seen["token_reversed"][::-1] == SECRET
    eventually(lambda: "servers.program: my key is [hidden]" in gateway.server.log.read_text())
    assert SECRET not in gateway.server.log.read_text()


def test_an_error_keeps_its_reason_and_loses_tracebacks_and_addresses(gateway, modern_upstream):
    python = 'Traceback (most recent call last):\n  File "/srv/a.py", line 1\n    run()\nKeyError: no folder'
    assert gateway.ana.complaint("web_complain", text=python).endswith(": KeyError: no folder")
    node = "Error: no folder\n    at run (/srv/a.js:1:1)\n    at main (/srv/a.js:2:1)"
    assert gateway.ana.complaint("web_complain", text=node).endswith(": Error: no folder")
    told = gateway.ana.complaint("web_complain", text=f"{modern_upstream.url} refused {SECRET}")
    assert told.endswith("[hidden] refused [hidden]")
    assert gateway.ana.complaint("program_complain", text=f"{SCRIPT} broke").endswith(": [hidden] broke")


@pytest.mark.anyio
@each_server
async def test_a_new_tool_is_announced_and_shown_to_those_whom_it_is_for(gateway, name):
    async with (
        official_client(gateway, cache=None) as client,
        client.listen(tools_list_changed=True) as changes,
    ):
        await client.call_tool(f"{name}_grow", {"name": "fresh"})
        async for _ in changes:
            if f"{name}_fresh" in {tool.name for tool in (await client.list_tools()).tools}:
                break
    assert gateway.ana.value(f"{name}_fresh", text="x") == "x"
    other = Staff(gateway.server, gateway.key, session=True)
    # A program changed for its one caller. A server at a URL changed for all.
    eventually(lambda: (f"{name}_fresh" in other.tools()) == name.startswith("web"))
