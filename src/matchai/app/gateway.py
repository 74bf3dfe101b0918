"""Puts the staff gateway together: its servers, who may call them, and its routes."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from sqlalchemy import Engine
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from matchai.gateway.access import ENDPOINT, ENDPOINTS, METADATA, Gatekeeper
from matchai.gateway.audit import AuditLog
from matchai.gateway.catalogue import catalogue, resource_metadata
from matchai.gateway.keys import Keyring
from matchai.gateway.toolbox import GatewayToolbox
from matchai.protocol.jsonrpc import Json
from matchai.protocol.server import Server
from matchai.protocol.tools import ToolSource
from matchai.settings import Settings
from matchai.settings.odoo import OdooServer
from matchai.state import State
from matchai.transports.sessions import SessionEndpoint, SessionManager
lazy from matchai.gateway.upstream.source import McpSource
lazy from matchai.odoo.source import OdooSource

_INSTRUCTIONS = (
    "With a key or a login, this gateway adds the brokerage's own systems. "
    "Each of their tools starts with the name of its server."
)
_READABLE_ANYWHERE = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "*",
    "Cache-Control": "no-cache",
}


def tool_sources(settings: Settings, on_change: Callable[[], None]) -> dict[str, ToolSource]:
    """The configured servers. None is contacted until its tools are asked for."""
    sources: dict[str, ToolSource] = {}
    # Each kind is slow to load, so it is imported only when configured.
    for name, server in settings.servers.items():
        if isinstance(server, OdooServer):
            sources[name] = OdooSource(name, server)
        else:
            sources[name] = McpSource(name, server, settings.gateway.session_ttl, on_change)
    return sources


class Gateway:
    def __init__(self, settings: Settings, engine: Engine, state: State, public: Server) -> None:
        self.sources = tool_sources(settings, lambda: self._sessions.tools_changed())
        self._audit = AuditLog(settings, engine)
        self._toolbox = GatewayToolbox(public.toolbox, self.sources, self._audit)
        server = replace(
            public,
            toolbox=self._toolbox,
            dynamic=True,
            info=public.info | {"name": "matchai-gateway"},
            instructions=f"{public.instructions}\n\n{_INSTRUCTIONS}",
        )
        self._gatekeeper = Gatekeeper(settings, Keyring(engine), self._toolbox)
        endpoint = SessionEndpoint(server, state, settings, self._gatekeeper)
        self._sessions: SessionManager = endpoint.sessions
        # Ends the streams that would otherwise hold up a graceful stop. Running calls go on.
        self.close_streams = self._sessions.streams.stop
        self.routes = [Route(path + slash, endpoint) for path in ENDPOINTS for slash in ("", "/")]
        self.routes += _document_routes(settings)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self._toolbox.reserve_public_names()
        jobs = (self._audit.keep_moving(), self._toolbox.warm_up(), self._gatekeeper.keep_releasing_revoked())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            async with self._sessions.running():
                yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*(source.aclose() for source in self.sources.values()))
            await self._audit.move()


def _document_routes(settings: Settings) -> Iterator[Route]:
    yield from _document(f"{ENDPOINT}/catalog", partial(catalogue, settings))
    if oauth := settings.gateway.oauth:
        # Never at the bare well-known address, where clients of /mcp would take it for a demand to log in.
        for endpoint in ENDPOINTS:
            metadata = partial(resource_metadata, oauth, settings.site.title, endpoint)
            yield from _document(METADATA + endpoint, metadata)


def _document(path: str, content: Callable[[str], Json]) -> list[Route]:
    """The routes of a public JSON document, which is made from the site's origin."""

    async def answer(request: Request) -> Response:
        if request.method == "OPTIONS":
            return Response(status_code=204, headers=_READABLE_ANYWHERE)
        return JSONResponse(content(request.scope["caller"].origin), headers=_READABLE_ANYWHERE)

    return [Route(path + slash, answer, methods=["GET", "OPTIONS"]) for slash in ("", "/")]
