"""Checks replies against the JSON Schemas of MCP and of the tools themselves."""

import json
from functools import cache

from jsonschema.validators import validator_for

from tests.support.needs import ROOT, shared

RESULT_TYPES = {
    "initialize": "InitializeResult",
    "ping": "EmptyResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "resources/list": "ListResourcesResult",
    "resources/templates/list": "ListResourceTemplatesResult",
    "resources/read": "ReadResourceResult",
}


def validate(value, schema):
    validator_for(schema)(schema).validate(value)


@cache
def published_schema(name):
    return json.loads(shared(f"facts/schemas/{name}.schema.json").read_text())


def validate_as(value, name, *definitions):
    """Against the first of these definitions that the schema has."""
    schema = published_schema(name)
    section = "$defs" if "$defs" in schema else "definitions"
    definition = next(one for one in definitions if one in schema[section])
    validate(value, schema | {"$ref": f"#/{section}/{definition}"})


def validate_reply(reply, method, revision):
    """Does nothing without the schemas: the test that needs nothing else says that they are absent."""
    if not (ROOT.parent / "shared/facts/schemas").exists() or reply.get("id") is None:
        return
    if "error" in reply:
        validate_as(reply, f"mcp-{revision}", "JSONRPCErrorResponse", "JSONRPCError")
    else:
        validate_as(reply, f"mcp-{revision}", "JSONRPCResultResponse", "JSONRPCResponse")
        validate_as(reply["result"], f"mcp-{revision}", RESULT_TYPES[method])
