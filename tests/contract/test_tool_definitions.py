"""The tools' shape is a promise: it cannot change unless `serverInfo.version` does."""

import json
from pathlib import Path

import pytest

SNAPSHOTS = Path(__file__).parents[1] / "snapshots"


@pytest.fixture(scope="module")
def tools(demo):
    return demo.rpc("tools/list")["result"]["tools"]


def nodes(schema):
    yield schema
    for part in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from nodes(part)


def test_the_definitions_are_those_of_this_version(demo, tools):
    version = demo.rpc("initialize", {"protocolVersion": "2025-11-25"})["result"]["serverInfo"]["version"]
    # `_meta` names the widget, whose URI has a version of its own.
    live = [{key: value for key, value in tool.items() if key != "_meta"} for tool in tools]
    snapshot = SNAPSHOTS / f"tools-{version}.json"
    if not snapshot.exists():
        snapshot.write_text(json.dumps(live, indent=1, ensure_ascii=False) + "\n")
        pytest.fail(f"Wrote {snapshot.name}. Read it, commit it and delete the earlier one.")
    assert live == json.loads(snapshot.read_text()), "The tools changed: raise VERSION in public/tools."


def test_schemas_are_portable(tools):
    for tool in tools:
        for node in (*nodes(tool["inputSchema"]), *nodes(tool["outputSchema"])):
            assert isinstance(node["type"], str)
            assert not {"$ref", "anyOf", "oneOf", "allOf"} & node.keys()
            assert node["type"] != "array" or "items" in node
        for argument in tool["inputSchema"]["properties"].values():
            assert argument["description"]
            assert argument["type"] != "object"
