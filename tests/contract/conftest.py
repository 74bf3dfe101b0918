import json
from contextlib import suppress

import httpx
import pytest

from tests.support.product import MODERN
from tests.support.schemas import validate, validate_reply


@pytest.fixture(scope="session")
def output_schemas(demo):
    return {tool["name"]: tool["outputSchema"] for tool in demo.rpc("tools/list")["result"]["tools"]}


@pytest.fixture(scope="session")
def wire(demo, output_schemas):
    """A client of the demo that checks each reply against its revision's schema and its tool's."""

    def check(response):
        sent = {}
        with suppress(ValueError, httpx.RequestNotRead, RecursionError):
            sent = json.loads(response.request.content)
        if not response.read() or not sent or not isinstance(sent, dict):
            return
        reply = response.json()
        revision = response.request.headers.get("mcp-protocol-version", "2025-03-26")
        revision = reply.get("result", {}).get("protocolVersion", revision)
        if revision in (MODERN, "2025-11-25", "2025-06-18", "2025-03-26"):
            validate_reply(reply, sent.get("method"), revision)
        if "structuredContent" in reply.get("result", {}):
            validate(reply["result"]["structuredContent"], output_schemas[sent["params"]["name"]])

    with httpx.Client(base_url=demo.url, event_hooks={"response": [check]}, trust_env=False) as client:
        yield client
