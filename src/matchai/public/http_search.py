"""`GET /api/listings/search`: the `search_listings` tool over plain HTTP."""

from http import HTTPStatus

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from matchai.protocol.jsonrpc import Json, encode
from matchai.protocol.server import Outcome, Server

PATH = "/api/listings/search"

_HEADERS = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-store"}
_PREFLIGHT = _HEADERS | {
    "Access-Control-Allow-Methods": "GET, OPTIONS",
    "Access-Control-Allow-Headers": "*",
    "Access-Control-Max-Age": "86400",
}
# Free text, which may be blank.
_TEXTS = ("q", "query", "near", "professional", "cursor")
_RETRY = {"Retry-After": "60", "Access-Control-Expose-Headers": "Retry-After"}
_STATUSES: dict[Outcome, HTTPStatus] = {
    "error": HTTPStatus.BAD_REQUEST,
    "limited": HTTPStatus.TOO_MANY_REQUESTS,
    "failed": HTTPStatus.SERVICE_UNAVAILABLE,
}


def search_route(server: Server) -> Route:
    async def search(request: Request) -> Response:
        if request.method == "OPTIONS":
            return Response(status_code=204, headers=_PREFLIGHT)
        parameters = request.query_params
        if blank := [name for name, value in parameters.multi_items() if not value and name not in _TEXTS]:
            return _problem("error", f"`{blank[0][:100]}` has no value. Give it one, or leave it out.")
        caller = request.scope["caller"]
        outcome, result = await server.call_tool("search_listings", arguments_in(parameters), caller)
        if outcome != "ok":
            return _problem(outcome, result["content"][0]["text"])
        return Response(encode(result["structuredContent"]), headers=_HEADERS, media_type="application/json")

    return Route(PATH, search, methods=["GET", "OPTIONS"])


def arguments_in(parameters: QueryParams) -> Json:
    """A repeated parameter is a list, which the tool refuses where it takes one value."""
    values: dict[str, list[str]] = {}
    for name, value in parameters.multi_items():
        values.setdefault("query" if name == "q" else name, []).append(value)
    return {name: given[0] if len(given) == 1 else given for name, given in values.items()}


def _problem(outcome: Outcome, detail: str) -> Response:
    """RFC 9457."""
    status = _STATUSES[outcome]
    body = {"type": "about:blank", "title": status.phrase, "status": status.value, "detail": detail}
    headers = _HEADERS if outcome == "error" else _HEADERS | _RETRY
    return Response(encode(body), status, headers, "application/problem+json")
