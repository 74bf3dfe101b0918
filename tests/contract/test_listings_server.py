"""The public server's contract in the revisions that open with `initialize`, on both of its URLs."""

import json
import re
import socket
import subprocess

import pytest

from tests.support.needs import program, shared
from tests.support.product import message

LEGACY = ["2025-11-25", "2025-06-18", "2025-03-26"]
LIMIT = 256 * 1024


@pytest.fixture(params=["/mcp", "/mcp/claude"])
def path(request):
    return request.param


@pytest.fixture
def ask(wire, path):
    return lambda method, params=None, **options: wire.post(path, json=message(method, params), **options)


def outcome(response):
    return response.status_code, response.json()["error"]["code"]


def ping_of_size(size):
    body = json.dumps(message("ping")).encode()
    return body + b" " * (size - len(body))


@pytest.mark.parametrize(
    ("asked", "agreed"),
    [*((one, one) for one in LEGACY), ("2024-11-05", LEGACY[0]), ("2026-07-28", LEGACY[0])],
)
def test_initialize_echoes_a_version_that_it_speaks_or_else_the_latest(ask, asked, agreed):
    response = ask("initialize", {"protocolVersion": asked})
    result = response.json()["result"]
    assert result["protocolVersion"] == agreed
    assert result["capabilities"] == {"tools": {}, "resources": {}}
    assert result["serverInfo"]["name"] == "matchai-listings"
    assert re.fullmatch(r"\d+\.\d+\.\d+", result["serverInfo"]["version"])
    assert "search_listings" in result["instructions"]
    assert response.headers["content-type"] == "application/json"
    assert "mcp-session-id" not in response.headers
    assert "set-cookie" not in response.headers


@pytest.mark.parametrize("revision", LEGACY)
def test_each_method_answers_without_initialize_or_login(ask, revision):
    def result(method, params=None):
        headers = {
            "MCP-Protocol-Version": revision,
            "Authorization": "Bearer ignored",
            "Cookie": "session=ignored",
            "Mcp-Session-Id": "ignored",
        }
        return ask(method, params, headers=headers).json()["result"]

    assert result("ping") == {}
    assert result("resources/templates/list") == {"resourceTemplates": []}
    tools = result("tools/list")["tools"]
    assert [tool["name"] for tool in tools] == ["search_listings", "get_listing", "get_professional"]
    for tool in tools:
        assert {"title", "description", "inputSchema", "outputSchema"} <= tool.keys()
        assert tool["annotations"]["readOnlyHint"] is True
    (widget,) = result("resources/list")["resources"]
    assert (
        result("resources/read", {"uri": widget["uri"]})["contents"][0]["text"]
        .lower()
        .startswith("<!doctype html")
    )

    found = result(
        "tools/call", {"name": "search_listings", "arguments": {"query": "condo", "summary": True}}
    )
    assert found.keys() == {"content", "structuredContent", "_meta"}
    first = found["structuredContent"]["listings"][0]
    opened = result("tools/call", {"name": "get_listing", "arguments": {"url": first["url"]}})
    assert opened["structuredContent"]["listing"]["id"] == first["id"]
    brokers = result("tools/call", {"name": "get_professional", "arguments": {"place": "Montréal"}})
    assert brokers["structuredContent"]["professionals"]
    nothing = result(
        "tools/call", {"name": "search_listings", "arguments": {"query": "condo Laval", "priceMax": 30_000}}
    )
    assert nothing["structuredContent"]["suggestions"]


def test_both_urls_give_the_same_tools_and_data(wire):
    for request in (message("tools/list"), message("tools/call", {"name": "search_listings"})):
        assert wire.post("/mcp", json=request).json() == wire.post("/mcp/claude", json=request).json()


@pytest.mark.parametrize(
    "method", ["notifications/initialized", "notifications/cancelled", "notifications/other"]
)
def test_a_notification_gets_202_and_no_body(wire, path, method):
    response = wire.post(path, json={"jsonrpc": "2.0", "method": method})
    assert (response.status_code, response.content) == (202, b"")


@pytest.mark.parametrize("id", [0, "", "probe-1", 2**53])
def test_any_id_is_echoed(wire, id):
    assert wire.post("/mcp", json=message("ping", id=id)).json()["id"] == id


@pytest.mark.parametrize(
    "body", [b"", b"{", b'{"jsonrpc": "2.0",}', b"\xff\xfe", b'"\\ud800"', b"[" * 100_000]
)
def test_invalid_json_is_a_parse_error(wire, path, body):
    assert outcome(wire.post(path, content=body)) == (400, -32700)


@pytest.mark.parametrize(
    "body",
    [
        [message("ping")],
        [],
        "ping",
        {"id": 1, "method": "ping"},
        {"jsonrpc": "1.0", "id": 1, "method": "ping"},
        {"jsonrpc": "2.0", "id": 1},
        {"jsonrpc": "2.0", "id": 1, "result": {}},
        {"jsonrpc": "2.0", "id": 1, "method": 5},
        *(message("ping", id=id) for id in (None, True, 1.5, {})),
    ],
)
def test_what_is_not_one_message_is_an_invalid_request(wire, path, body):
    assert outcome(wire.post(path, json=body)) == (400, -32600)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_may_reach_256_kb_and_no_more(wire, path, chunked):
    def send(size):
        body = ping_of_size(size)
        return wire.post(path, content=iter([body[:1000], body[1000:]]) if chunked else body)

    assert outcome(send(LIMIT + 1)) == (413, -32600)
    assert send(LIMIT).json()["result"] == {}


def test_a_huge_declared_length_is_refused_before_the_body_comes(demo):
    with socket.create_connection(("127.0.0.1", demo.port), timeout=5) as connection:
        connection.sendall(b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n{}")
        assert connection.recv(1000).startswith(b"HTTP/1.1 413")


def test_a_length_that_understates_the_body_gets_it_no_further(demo):
    with socket.create_connection(("127.0.0.1", demo.port), timeout=5) as connection:
        connection.sendall(
            b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n" + ping_of_size(5000)
        )
        assert connection.recv(1000).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize("version", ["2024-11-05", "2099-01-01", "latest"])
def test_an_unsupported_version_header_is_refused(ask, version):
    assert outcome(ask("ping", headers={"MCP-Protocol-Version": version})) == (400, -32600)


@pytest.mark.parametrize(
    "method",
    ["prompts/list", "logging/setLevel", "completion/complete", "resources/subscribe", "server/discover"],
)
def test_any_other_method_is_not_found(ask, method):
    assert outcome(ask(method)) == (200, -32601)


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("initialize", None),
        ("initialize", {"protocolVersion": 5}),
        ("tools/call", {}),
        ("tools/call", ["search_listings"]),
        ("tools/call", {"name": "book_a_visit"}),
        ("tools/call", {"name": "search_listings", "arguments": []}),
        ("tools/list", {"cursor": "nonsense"}),
        ("resources/read", {}),
    ],
)
def test_bad_params_or_an_unknown_tool_are_invalid_params(ask, method, params):
    assert outcome(ask(method, params)) == (200, -32602)


def test_an_unknown_resource_has_its_own_code(ask):
    assert outcome(ask("resources/read", {"uri": "ui://other/thing.html"})) == (200, -32002)


@pytest.mark.parametrize("method", ["GET", "DELETE", "PUT"])
def test_only_post_and_options_are_allowed(wire, path, method):
    response = wire.request(method, path)
    assert (response.status_code, response.headers["allow"]) == (405, "POST, OPTIONS")
    assert response.headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search_listings", {"limit": 51}),
        ("get_listing", {"url": "https://example.com/listings/nothing-1"}),
        ("get_professional", {"name": "Personne Dutout"}),
    ],
)
def test_what_a_model_can_fix_is_a_tool_error(ask, tool, arguments):
    response = ask("tools/call", {"name": tool, "arguments": arguments})
    assert response.status_code == 200
    assert response.json()["result"].keys() == {"content", "isError"}
    assert response.json()["result"]["isError"] is True


def test_a_preflight_is_open_to_any_origin_for_a_day(wire, path):
    response = wire.options(
        path, headers={"Origin": "https://any.example", "Access-Control-Request-Method": "POST"}
    )
    assert response.status_code == 204
    assert response.headers["access-control-allow-origin"] == "*"
    assert response.headers["access-control-max-age"] == "86400"
    assert "MCP-Protocol-Version" in response.headers["access-control-allow-headers"]
    assert "access-control-allow-credentials" not in response.headers


def test_every_answer_is_readable_anywhere_and_never_cached(wire, path):
    origin = {"Origin": "https://any.example"}
    for body in (
        b'{"jsonrpc":"2.0","id":1,"method":"ping"}',
        b'{"jsonrpc":"2.0","method":"n"}',
        b"{",
        b" " * 2 * LIMIT,
    ):
        headers = wire.post(path, content=body, headers=origin).headers
        assert (headers["cache-control"], headers["access-control-allow-origin"]) == ("no-store", "*")


def test_a_trailing_slash_is_served_without_a_redirect(wire, path):
    assert wire.post(f"{path}/", json=message("ping")).json()["result"] == {}


@pytest.mark.parametrize(
    "address",
    [
        "/.well-known/oauth-protected-resource",
        "/.well-known/oauth-protected-resource/mcp",
        "/.well-known/oauth-authorization-server",
        "/.well-known/openid-configuration",
        "/register",
    ],
)
def test_oauth_paths_are_plainly_absent(demo, address):
    for response in (demo.get(address), demo.post(address)):
        assert response.status_code == 404
        assert response.headers["content-type"].startswith("text/plain")


def test_the_printed_curl_examples_work(demo):
    program("curl", "apt-get install curl")
    examples = re.findall(r"```bash\n(curl .*?)```", shared("spec/listings-server.fr.md").read_text(), re.S)
    initialize, initialized, listed, called = (
        subprocess.check_output(example.replace("https://matchai.co", demo.url), shell=True, text=True)
        for example in examples
    )
    assert json.loads(initialize)["result"]["serverInfo"]["title"] == "Matchai"
    assert initialized.startswith("HTTP/1.1 202")
    assert len(json.loads(listed)["result"]["tools"]) == 3
    assert len(json.loads(called)["result"]["structuredContent"]["listings"]) == 3


def test_the_printed_javascript_example_works(demo):
    (example,) = re.findall(r"```js\n(.*?)```", shared("spec/listings-server.fr.md").read_text(), re.S)
    command = [program("node", "install Node.js 26"), "--input-type=module"]
    printed = subprocess.check_output(
        command, input=example.replace("https://matchai.co", demo.url), text=True
    )
    expected = demo.search("3 bedroom condo in Laval under 600k", limit=3)["listings"]
    assert printed.splitlines() == [f"{one['title']} - {one['priceText']} - {one['url']}" for one in expected]


@pytest.mark.parametrize(
    ("query", "price"),
    [
        ("3 bedroom condo in Laval under 600k", r"\$\d{3},\d{3}"),
        ("Trouvez un condo de 3 chambres à vendre à Laval à moins de 600 000 $", r"\d{3}\s\d{3}\s\$"),
    ],
)
def test_the_demo_answers_the_example_searches(demo, query, price):
    found = demo.search(query)
    assert len(found["listings"]) == 10
    assert found["interpreted"]["keywords"] == []
    for listing in found["listings"]:
        assert (listing["city"], listing["propertyType"], listing["transaction"]) == (
            "Laval",
            "condo",
            "sale",
        )
        assert listing["bedrooms"] >= 3
        assert listing["price"] <= 600_000
        assert re.match(price, listing["priceText"])
        assert listing["fictional"]
        assert demo.get(listing["url"]).status_code == 200
