"""The public MCP server, the same over HTTP and stdio."""

from collections.abc import Callable
from datetime import UTC, datetime

from sqlalchemy import Engine

from matchai.db.engine import open_database
from matchai.listings.store import reading
from matchai.protocol.server import Server
from matchai.public.tools import INSTRUCTIONS, VERSION, PublicTools
from matchai.public.widget import card_widget
from matchai.search.live import Live
from matchai.settings import Settings
lazy from matchai.demo import generate
lazy from matchai.importers.load import store_records

_DEMO_SOURCE = "demo"


def open_store(settings: Settings) -> Engine:
    """The database. The demo's is filled anew each day, so that its open houses are still to come."""
    engine = open_database(settings)
    if settings.demo:
        open_database(settings.without_demo).dispose()
        today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
        with reading(engine) as store:
            source = store.sources().get(_DEMO_SOURCE)
        if not (source and source.imported_at and source.imported_at >= today):
            store_records(settings, engine, _DEMO_SOURCE, generate(now=today))
    return engine


def public_server(
    settings: Settings, live: Live, on_empty_search: Callable[[], None] = lambda: None
) -> Server:
    site = settings.site
    info = {
        "name": site.name,
        "title": site.title,
        "version": VERSION,
        "description": site.description,
        "websiteUrl": site.website_url or settings.origin,
        "icons": site.icon_url and [{"src": site.icon_url}],
    }
    return Server(
        info={key: value for key, value in info.items() if value},
        instructions=INSTRUCTIONS,
        toolbox=PublicTools(live, site.language, on_empty_search),
        resources=[card_widget(settings, live)],
    )
