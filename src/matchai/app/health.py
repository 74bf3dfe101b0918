"""For operators: `/healthz`, `/readyz` and `/metrics`."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from secrets import compare_digest

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import Engine
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from matchai.app.metrics import Metrics
from matchai.errors import UnavailableError
from matchai.listings.store import reading
from matchai.search.live import Live
from matchai.settings import Settings
from matchai.settings.section import secret
from matchai.state import State

_NO_STORE = {"Cache-Control": "no-store"}


@dataclass(eq=False)
class _Scrape(Collector):
    families: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.families


def health_routes(
    settings: Settings, engine: Engine, state: State, live: Live, metrics: Metrics
) -> list[Route]:
    token = settings.metrics_token_env and secret(settings.metrics_token_env)

    async def services() -> dict[str, bool]:
        try:
            await state.ping()
        except UnavailableError:
            return {"database": live.store_is_up, "state": False}
        return {"database": live.store_is_up, "state": True}

    async def healthz(_request: Request) -> Response:
        return JSONResponse({"status": "ok"}, headers=_NO_STORE)

    async def readyz(_request: Request) -> Response:
        # Still 200 when a service is down: every replica shares it, and public search goes on without it.
        up = await services()
        status = "ok" if all(up.values()) else "degraded"
        return JSONResponse({"status": status, **up, "listings": live.current.size}, headers=_NO_STORE)

    async def scrape(request: Request) -> Response:
        given = request.headers.get("authorization", "")
        if not token or not compare_digest(given.encode(), f"Bearer {token}".encode()):
            advice = "Metrics need the bearer token that the metrics_token_env setting names."
            return PlainTextResponse(advice, 401, {"WWW-Authenticate": 'Bearer realm="metrics"'} | _NO_STORE)
        families = [*metrics.families(), *_gauges(live, await services())]
        if settings.feeds and live.store_is_up:
            families.append(await asyncio.to_thread(_feed_ages, settings, engine))
        return Response(
            generate_latest(_Scrape(families)), headers={"Content-Type": CONTENT_TYPE_LATEST} | _NO_STORE
        )

    return [Route("/healthz", healthz), Route("/readyz", readyz), Route("/metrics", scrape)]


def _gauges(live: Live, services: dict[str, bool]) -> Iterator[Metric]:
    inventory = live.current
    age = time.time() - inventory.index.manifest.built_at
    yield GaugeMetricFamily("matchai_listings", "Published listings.", value=inventory.size)
    yield GaugeMetricFamily("matchai_index_age_seconds", "Time since the index was built.", value=age)
    up = GaugeMetricFamily("matchai_service_up", "1 when the service answers.", labels=["service"])
    for name, is_up in services.items():
        up.add_metric([name], is_up)
    yield up


def _feed_ages(settings: Settings, engine: Engine) -> Metric:
    ages = GaugeMetricFamily("matchai_feed_age_seconds", "Time since the feed last synced.", labels=["feed"])
    with suppress(UnavailableError), reading(engine) as store:
        for name, source in store.sources().items():
            if name in settings.feeds and source.imported_at:
                ages.add_metric([name], time.time() - source.imported_at.timestamp())
    return ages
