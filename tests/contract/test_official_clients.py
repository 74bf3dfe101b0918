"""The official Python client, the Inspector and the conformance suite, as independent judges."""

import json
import os
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from tests.support.needs import ROOT, missing, program
from tests.support.product import COMMAND, MODERN

GATEWAY = "/api/v1/mcp"
# Each scenario that needs none of the suite's own tools, with the fewest checks that must pass.
SCENARIOS = {
    "2025-06-18": {"server-initialize": 2, "ping": 2, "tools-list": 2, "resources-list": 2},
    "2025-11-25": {
        "server-initialize": 2,
        "ping": 2,
        "tools-list": 3,
        "resources-list": 2,
        "dns-rebinding-protection": 2,
    },
    MODERN: {
        "server-stateless": 21,
        "http-header-validation": 14,
        "caching": 7,
        "sep-2164-resource-not-found": 4,
        "tools-list": 3,
        "resources-list": 2,
        "dns-rebinding-protection": 2,
        "server-sse-multiple-streams": 1,
        "input-required-result-unsupported-methods": 2,
    },
}
CASES = [
    *(
        (path, version, *one)
        for path in ("/mcp", GATEWAY)
        for version in SCENARIOS
        for one in SCENARIOS[version].items()
    ),
    (GATEWAY, "2025-11-25", "server-session-lifecycle", 3),
    (GATEWAY, "2025-11-25", "server-sse-multiple-streams", 1),
]
# These call tools or prompts that only the suite's own server has.
NEED_FIXTURES = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    "sep-2575-server-sends-tools-list-changed-on-subscription",
    "sep-2549-prompts-list-caching-hints",
}


@pytest.fixture
def node_tool(tmp_path):
    advice = "install Node.js 26, then run `npm ci --ignore-scripts` in tests/node"
    version = subprocess.check_output([program("node", advice), "--version"], text=True)
    if int(version[1:].split(".")[0]) < 26 or not (ROOT / "tests/node/node_modules").exists():
        missing(advice)

    def run(name, *arguments):
        variables = os.environ | {"HOME": str(tmp_path), "MCP_INSPECTOR_SECRET_STORE": "memory"}
        command = [ROOT / "tests/node/node_modules/.bin" / name, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return run


@pytest.mark.anyio
@pytest.mark.parametrize(("mode", "version"), [("auto", MODERN), ("legacy", "2025-11-25")])
@pytest.mark.parametrize("door", ["/mcp", "/mcp/claude", GATEWAY, "stdio"])
async def test_the_python_client_searches_opens_and_finds_a_broker(demo, door, mode, version):
    target = demo.url + door
    if door == "stdio":
        target = StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "stdio", "--demo"], cwd=demo.log.parent
        )
    async with Client(target, mode=mode) as client:
        assert client.protocol_version == version
        tools = (await client.list_tools()).tools
        found = await client.call_tool("search_listings", {"query": "3 bedroom condo in Laval under 600k"})
        first = found.structured_content["listings"][0]
        opened = await client.call_tool("get_listing", {"url": first["url"]})
        brokers = await client.call_tool("get_professional", {"place": "Laval", "speaks": "français"})
        widget = await client.read_resource(tools[0].meta["ui"]["resourceUri"])
    assert opened.structured_content["listing"]["city"] == "Laval"
    assert "fr" in brokers.structured_content["professionals"][0]["languages"]
    assert widget.contents[0].mime_type == "text/html;profile=mcp-app"


@pytest.mark.parametrize("era", ["legacy", "modern"])
@pytest.mark.parametrize("path", ["/mcp", GATEWAY])
def test_the_inspector_finds_no_fault_in_strict_mode(demo, node_tool, path, era):
    def inspect(*arguments):
        options = f"--transport http --protocol-era {era} --format json --stored-auth-only".split()
        done = node_tool("mcp-inspector", "--cli", demo.url + path, *options, *arguments)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["result"]

    assert len(inspect("--method", "tools/list", "--strict")["tools"]) == 3
    call = (
        "--method",
        "tools/call",
        "--tool-name",
        "search_listings",
        "--tool-args-json",
        '{"query":"condo"}',
    )
    assert inspect(*call)["structuredContent"]["total"] > 0


@pytest.mark.parametrize(("path", "version", "scenario", "fewest"), CASES)
def test_conformance(demo, node_tool, tmp_path, path, version, scenario, fewest):
    options = ("--url", demo.url + path, "--scenario", scenario, "--spec-version", version, "-o", tmp_path)
    node_tool("conformance", "server", *options)
    (report,) = tmp_path.glob("*/checks.json")
    checks = json.loads(report.read_text())
    faults = [
        one for one in checks if one["status"] in ("FAILURE", "WARNING") and one["id"] not in NEED_FIXTURES
    ]
    assert faults == []
    assert sum(one["status"] == "SUCCESS" for one in checks) >= fewest
