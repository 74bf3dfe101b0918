"""`GET /api/listings/search`: the `search_listings` tool over plain HTTP."""

from http import HTTPStatus

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from matchai.protocol.jsonrpc import Json, encode
from matchai.protocol.server import RATE_LIMITED, UNEXPECTED, Server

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


def search_route(server: Server) -> Route:
    async def search(request: Request) -> Response:
        if request.method == "OPTIONS":
            return Response(status_code=204, headers=_PREFLIGHT)
        if blank := [
            name for name, value in request.query_params.multi_items() if not value and name not in _TEXTS
        ]:
            return _problem(f"`{blank[0][:100]}` has no value. Give it one, or leave it out.")
        result = await server.call_tool(
            "search_listings", _arguments(request.query_params), request.scope["caller"]
        )
        if not result.get("isError"):
            return Response(
                encode(result["structuredContent"]), headers=_HEADERS, media_type="application/json"
            )
        return _problem(result["content"][0]["text"])

    return Route(PATH, search, methods=["GET", "OPTIONS"])


def _arguments(parameters: QueryParams) -> Json:
    """A repeated parameter is a list, which the tool refuses where it takes one value."""
    values: dict[str, list[str]] = {}
    for name, value in parameters.multi_items():
        values.setdefault("query" if name == "q" else name, []).append(value)
    return {name: given[0] if len(given) == 1 else given for name, given in values.items()}


def _problem(detail: str) -> Response:
    """RFC 9457."""
    status = HTTPStatus({RATE_LIMITED: 429, UNEXPECTED: 503}.get(detail, 400))
    body = {"type": "about:blank", "title": status.phrase, "status": status.value, "detail": detail}
    headers = _HEADERS if status == HTTPStatus.BAD_REQUEST else _HEADERS | _RETRY
    return Response(encode(body), status, headers, "application/problem+json")
