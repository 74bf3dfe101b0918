"""Revision 2026-07-28, on the same endpoints."""

from base64 import b64encode

import pytest

from tests.support.product import MODERN, modern

VERSION = "io.modelcontextprotocol/protocolVersion"
SEARCH = {"name": "search_listings", "arguments": {"query": "condo"}}


@pytest.fixture(params=["/mcp", "/mcp/claude", "/api/v1/mcp"])
def post(request, wire):
    return lambda sent: wire.post(request.param, **sent)


def outcome(response):
    return response.status_code, response.json()["error"]["code"]


def test_discovery_names_every_version(post):
    result = post(modern("server/discover")).json()["result"]
    assert result["supportedVersions"] == [MODERN, "2025-11-25", "2025-06-18", "2025-03-26"]
    assert "io.modelcontextprotocol/ui" in result["capabilities"]["extensions"]


@pytest.mark.parametrize(
    "method", ["server/discover", "tools/list", "resources/list", "resources/templates/list"]
)
def test_lists_say_how_long_they_keep(post, method):
    response = post(modern(method))
    result = response.json()["result"]
    assert result["resultType"] == "complete"
    assert result["ttlMs"] > 0
    assert result["cacheScope"] == ("private" if "api" in response.url.path else "public")
    assert "mcp-session-id" not in response.headers


def test_a_tool_result_keeps_the_widgets_data_beside_the_servers_name(post):
    result = post(modern("tools/call", SEARCH)).json()["result"]
    assert {"cards", "io.modelcontextprotocol/serverInfo"} <= result["_meta"].keys()
    assert "ttlMs" not in result
    failed = post(modern("tools/call", {"name": "get_listing"})).json()["result"]
    assert (failed["isError"], failed["resultType"]) == (True, "complete")


@pytest.mark.parametrize("method", ["initialize", "ping", "logging/setLevel", "prompts/list"])
def test_removed_and_unknown_methods_are_404(post, method):
    assert outcome(post(modern(method))) == (404, -32601)


def test_an_unknown_resource_is_invalid_params(post):
    response = post(modern("resources/read", {"uri": "ui://nothing"}))
    assert outcome(response) == (200, -32602)
    assert response.json()["error"]["data"] == {"uri": "ui://nothing"}


@pytest.mark.parametrize("header", ["MCP-Protocol-Version", "Mcp-Method", "Mcp-Name"])
def test_a_header_must_be_there_and_agree_with_the_body(post, header):
    sent = modern("tools/call", SEARCH)
    sent["headers"][header] = "2025-11-25"
    assert outcome(post(sent)) == (400, -32020)
    del sent["headers"][header]
    assert outcome(post(sent)) == (400, -32020)


def test_a_name_may_come_in_base64(post):
    sent = modern("tools/call", SEARCH)
    sent["headers"]["Mcp-Name"] = f"=?base64?{b64encode(b'search_listings').decode()}?="
    assert post(sent).json()["result"]["structuredContent"]["total"] > 0


@pytest.mark.parametrize("key", [VERSION, "io.modelcontextprotocol/clientCapabilities"])
def test_required_metadata_must_be_there(post, key):
    sent = modern("tools/list")
    del sent["json"]["params"]["_meta"][key]
    assert outcome(post(sent)) == (400, -32602)


def test_a_future_version_is_told_what_is_supported(post):
    sent = modern("tools/list", {"_meta": {VERSION: "2099-01-01"}})
    sent["headers"]["MCP-Protocol-Version"] = "2099-01-01"
    response = post(sent)
    assert outcome(response) == (400, -32022)
    assert MODERN in response.json()["error"]["data"]["supported"]
