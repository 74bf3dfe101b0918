"""One worker's web application: every route, and what runs beside them."""

import asyncio
import gc
import multiprocessing
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import ASGIApp

from matchai import demo
from matchai.app.gateway import Gateway
from matchai.app.health import health_routes
from matchai.app.metrics import Metrics
from matchai.app.public import public_server
from matchai.db.engine import reopen_database
from matchai.public.discovery import discovery_routes
from matchai.public.http_search import search_route
from matchai.public.pages import page_routes
from matchai.search.live import Live
from matchai.settings import Settings
from matchai.state import open_state
from matchai.state.rate import RateLimit
from matchai.transports.front_door import FrontDoor
from matchai.transports.stateless import StatelessEndpoint
lazy from matchai.importers.reso.schedule import keep_synced


def create_app(settings: Settings, command: list[str], scratch: Path) -> ASGIApp:
    """`command` runs matchai with the same settings. `scratch` is a folder that this run's workers share."""
    engine, state = reopen_database(settings), open_state(settings)
    live = Live(settings, engine, scratch)
    metrics = Metrics(scratch)
    admit = RateLimit(state, settings.rate_limit).admit
    server = replace(
        public_server(settings, live, metrics.count_empty_search), admit=admit, observe=metrics.observe
    )
    staff = settings.without_demo
    gateway = Gateway(staff, reopen_database(staff) if settings.demo else engine, state, server)

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        jobs = [metrics.keep_saving(gateway.sources)]
        if settings.feeds and not settings.demo:
            jobs.append(keep_synced(settings, engine, command))
        tasks = [asyncio.create_task(job) for job in jobs]
        _before_stopping(gateway.close_streams)
        _stop_with_parent()
        # What exists now lives as long as the worker, so the collector need never walk it again.
        gc.freeze()
        with live.following():
            async with gateway.running():
                yield
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await state.aclose()

    public = StatelessEndpoint(server)
    mcp_routes = [
        *(Route(path, public) for path in ("/mcp", "/mcp/", "/mcp/claude", "/mcp/claude/")),
        *gateway.routes,
    ]
    app = Starlette(
        routes=[
            *mcp_routes,
            search_route(server),
            *discovery_routes(server, live),
            *health_routes(settings, engine, state, live, metrics),
            *demo.routes,
            *page_routes(settings, live, admit),
        ],
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False
    return FrontDoor(
        app,
        settings,
        is_broker_domain=lambda host: live.current.directory.on_domain(host) is not None,
        shortcuts={route.path: route.app for route in mcp_routes if route.methods is None},
    )


def _stop_with_parent() -> None:
    """Workers left behind by `kill -9` would keep the port from the next server."""
    if parent := multiprocessing.parent_process():
        loop = asyncio.get_running_loop()

        def stop() -> None:
            loop.remove_reader(parent.sentinel)
            signal.raise_signal(signal.SIGTERM)

        loop.add_reader(parent.sentinel, stop)


def _before_stopping(action: Callable[[], None]) -> None:
    """uvicorn waits for open responses before it ends the lifespan, so streams must be told sooner."""
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(stop := signal.getsignal(number)):
            signal.signal(number, lambda *how, stop=stop: (loop.call_soon_threadsafe(action), stop(*how)))
