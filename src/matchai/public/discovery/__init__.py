"""The JSON documents through which directories and agents discover this server."""

from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from matchai.protocol.jsonrpc import Json, encode
from matchai.protocol.server import Server
from matchai.public.discovery import catalogues
from matchai.public.discovery.catalogues import Subject
from matchai.public.discovery.openapi import openapi
from matchai.public.discovery.swagger import swagger_routes
from matchai.public.documents import revalidated
from matchai.search.live import Live

_JSON = "application/json"
_LINKSET = 'application/linkset+json; profile="https://www.rfc-editor.org/info/rfc9727"'
_DOCUMENTS: tuple[tuple[str, Callable[[Subject], Json], str], ...] = (
    ("/mcp/server-card", catalogues.server_card, catalogues.SERVER_CARD_TYPE),
    ("/.well-known/mcp/server-card.json", catalogues.server_card, _JSON),
    ("/.well-known/mcp.json", catalogues.mcp_description, _JSON),
    ("/.well-known/ai-catalog.json", catalogues.ai_catalog, "application/ai-catalog+json"),
    ("/.well-known/api-catalog", catalogues.api_catalog, _LINKSET),
    ("/openapi.json", openapi, _JSON),
)


def discovery_routes(server: Server, live: Live) -> list[Route]:
    """Each document at the root, where brokers' own domains also find it, and under each broker's page."""

    async def subject_of(request: Request) -> Subject:
        caller, directory = request.scope["caller"], live.current.directory
        base = caller.origin
        if "slug" in request.path_params:
            broker = directory.profile_at(request.path_params["slug"])
            if not broker:
                raise HTTPException(404)
            base += f"/brokers/{broker.slug}"
        elif broker := directory.on_domain(request.scope["host"]):
            base = f"https://{broker.domain}"
        return Subject(
            info=server.info,
            tools=[tool.definition for tool in await server.toolbox.offered(caller)],
            resources=[resource.describe(caller) for resource in server.resources],
            documents={path: media_type for path, _, media_type in _DOCUMENTS},
            origin=caller.origin,
            base=base,
            owner=broker.name if broker else server.info["title"],
        )

    def route(path: str, write: Callable[[Subject], Json], media_type: str) -> Route:
        async def answer(request: Request) -> Response:
            subject = await subject_of(request)
            link = f'<{subject.base}/.well-known/api-catalog>; rel="api-catalog"'
            return revalidated(request, encode(write(subject)), media_type, {"Link": link})

        return Route(path, answer, methods=["GET", "OPTIONS"])

    copies = [
        (prefix + path, write, kind) for prefix in ("", "/brokers/{slug}") for path, write, kind in _DOCUMENTS
    ]
    return [route(*copy) for copy in copies] + swagger_routes()
