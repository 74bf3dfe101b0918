"""The OpenAPI 3.1 document. The search's parameters and answer are the tool's own schemas."""

from matchai.protocol.jsonrpc import MAX_MESSAGE_BYTES, Json
from matchai.protocol.revisions import LEGACY_VERSIONS
from matchai.public.discovery.catalogues import MCP_PATHS, Subject
from matchai.public.http_search import PATH as SEARCH_PATH

_JSON = "application/json"
_GATEWAY = "/api/v1/mcp"
_OBJECT = {"type": "object"}
_TEXT = {"type": "string"}
_MESSAGE = {"$ref": "#/components/schemas/Message"}
_REPLY = {"$ref": "#/components/schemas/Reply"}
_SCHEMAS = {
    "Message": {
        "type": "object",
        "description": "A JSON-RPC 2.0 request, or a notification when it has no id.",
        "required": ["jsonrpc", "method"],
        "properties": {
            "jsonrpc": {"const": "2.0"},
            "id": {"type": ["string", "integer"]},
            "method": {"type": "string", "minLength": 1},
            "params": {"description": "An object. Anything else is answered with the error -32602."},
        },
    },
    "Reply": {
        "type": "object",
        "required": ["jsonrpc"],
        "properties": {
            "jsonrpc": {"const": "2.0"},
            "id": {"type": ["string", "integer", "null"]},
            "result": _OBJECT,
            "error": _OBJECT | {"properties": {"code": {"type": "integer"}, "message": _TEXT}},
        },
    },
    "Problem": {
        "type": "object",
        "required": ["title", "status", "detail"],
        "properties": {"type": _TEXT, "title": _TEXT, "status": {"type": "integer"}, "detail": _TEXT},
    },
}
_CLIENT = {"capabilities": {}, "clientInfo": {"name": "my-client", "version": "1.0.0"}}
_EXAMPLES = {
    "initialize": {"protocolVersion": LEGACY_VERSIONS[0], **_CLIENT},
    "tools/list": {},
    "tools/call": {"name": "search_listings", "arguments": {"query": "3 bedroom condo in Laval under 600k"}},
}
_REFUSALS = {
    "400": "Not a valid message, or an unsupported protocol version.",
    "404": "In revision 2026-07-28, an unknown method.",
    "413": f"The body is larger than {MAX_MESSAGE_BYTES // 1024} KB.",
}
_GATEWAY_REFUSALS = {
    "400": "Not a valid message, a batch of more than 50, or no session id.",
    "401": "A bad key, or a private tool called without one.",
    "403": "A web origin that is not allowed.",
    "404": "The session is unknown, expired or deleted.",
    "503": "Too many sessions, or a service is down. Try again shortly.",
}


def openapi(subject: Subject) -> Json:
    search = next(tool for tool in subject.tools if tool["name"] == "search_listings")
    tools = "\n".join(f"- `{tool['name']}`: {tool['description']}" for tool in subject.tools)
    return {
        "openapi": "3.1.0",
        "info": {key: subject.info[key] for key in ("title", "version", "description")},
        "servers": [{"url": subject.origin}],
        "tags": [
            {"name": "Public", "description": "The published listings. No login."},
            {"name": "Gateway", "description": "The listings and the brokerage's own systems, for staff."},
            {"name": "Discovery"},
        ],
        "paths": {
            SEARCH_PATH: {"get": _search(search)},
            **{path: {"post": _stateless(about, tools)} for path, about in MCP_PATHS.items()},
            _GATEWAY: _gateway([{}, {"key": []}]),
            f"{_GATEWAY}/staff": _gateway([{"key": []}]),
            f"{_GATEWAY}/catalog": {
                "get": _operation("Gateway", "The servers behind the gateway", _ok(_OBJECT))
            },
            **{path: {"get": _document(media_type)} for path, media_type in subject.documents.items()},
        },
        "components": {"schemas": _SCHEMAS, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def _search(tool: Json) -> Json:
    problem = {"$ref": "#/components/schemas/Problem"}
    problems = {
        "400": "A parameter cannot be read.",
        "429": "Too many requests. See Retry-After.",
        "503": "Try again.",
    }
    return _operation(
        "Public",
        tool["title"],
        _ok(tool["outputSchema"])
        | _responses(problems, problem, "application/problem+json")
        | {"431": {"description": "The URL and headers are larger than 64 KB."}},
        operationId="searchListings",
        description=f"The `search_listings` tool, with `q` for `query`. {tool['description']}",
        parameters=[
            {
                "name": "q" if name == "query" else name,
                "in": "query",
                "description": schema["description"],
                "schema": schema,
            }
            for name, schema in sorted(
                tool["inputSchema"]["properties"].items(), key=lambda one: one[0] != "query"
            )
        ],
    )


def _stateless(about: str, tools: str) -> Json:
    return _operation(
        "Public",
        f"MCP over Streamable HTTP. {about}",
        _ok(_REPLY)
        | {"202": {"description": "A notification was accepted."}}
        | _responses(_REFUSALS, _REPLY),
        description=f"One JSON-RPC message per request, with no session. The tools:\n\n{tools}",
        requestBody=_request(_MESSAGE),
    )


def _gateway(security: list[Json]) -> Json:
    def session(required: bool) -> Json:
        about = "Returned by `initialize`, and needed after it. It lapses when idle."
        header = {
            "name": "Mcp-Session-Id",
            "in": "header",
            "required": required,
            "description": about,
            "schema": _TEXT,
        }
        return {"security": security, "parameters": [header]}

    refusals = _responses(_REFUSALS | _GATEWAY_REFUSALS, _REPLY)
    answered = _ok({"anyOf": [_REPLY, {"type": "array", "items": _REPLY}]})
    answered["200"]["headers"] = {"Mcp-Session-Id": {"description": "After `initialize`.", "schema": _TEXT}}
    answered["200"]["content"]["text/event-stream"] = {"schema": _TEXT}
    return {
        "post": _operation(
            "Gateway",
            "One JSON-RPC message, or a batch of up to 50",
            answered | {"202": {"description": "There was nothing to answer."}} | refusals,
            requestBody=_request(
                {"anyOf": [_MESSAGE, {"type": "array", "minItems": 1, "maxItems": 50, "items": {}}]}
            ),
            **session(required=False),
        ),
        "get": _operation(
            "Gateway",
            "The session's notifications",
            _ok(_TEXT, "text/event-stream") | refusals,
            **session(required=True),
        ),
        "delete": _operation(
            "Gateway",
            "End the session",
            {"200": {"description": "It has ended."}} | refusals,
            **session(required=True),
        ),
    }


def _document(media_type: str) -> Json:
    responses = _ok(_OBJECT, media_type.partition(";")[0]) | {
        "304": {"description": "The ETag still matches."}
    }
    return _operation("Discovery", "A description of this server", responses)


def _operation(tag: str, summary: str, responses: Json, **more: object) -> Json:
    return {"tags": [tag], "summary": summary, **more, "responses": responses}


def _request(schema: Json) -> Json:
    examples = {
        method: {"value": {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}}
        for method, params in _EXAMPLES.items()
    }
    return {"required": True, "content": {_JSON: {"schema": schema, "examples": examples}}}


def _ok(schema: Json, media_type: str = _JSON) -> Json:
    return _responses({"200": "The answer."}, schema, media_type)


def _responses(meanings: dict[str, str], schema: Json, media_type: str = _JSON) -> Json:
    return {
        status: {"description": about, "content": {media_type: {"schema": schema}}}
        for status, about in meanings.items()
    }
