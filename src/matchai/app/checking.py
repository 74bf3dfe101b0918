"""`matchai check`: tries each thing that the server needs, and says how to mend what fails."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from matchai.app.gateway import tool_sources
from matchai.db.engine import open_database
from matchai.errors import UnavailableError, UsageError
from matchai.listings.store import reading
from matchai.search.index.folder import ensure_snapshot
from matchai.search.index.snapshot import read_manifest
from matchai.settings import Settings
from matchai.settings.loading import require_secrets
from matchai.state import open_state


class Finding(NamedTuple):
    subject: str
    passed: bool
    text: str


async def check_everything(settings: Settings) -> AsyncIterator[Finding]:
    yield await _attempt("settings", partial(_check_settings, settings))
    advice = (
        "Check database_url and that PostgreSQL runs."
        if settings.database_url
        else "Check the data folder's rights and free space, or restore a backup."
    )
    yield await _attempt("store", partial(asyncio.to_thread, _check_store, settings), advice)
    yield await _attempt("state", partial(_check_state, settings), "Check redis_url and that Redis runs.")
    for name in settings.servers:
        yield await _attempt(f"servers.{name}", partial(_check_server, settings, name))
    for name, feed in settings.feeds.items():
        from matchai.importers.reso.sync import check_feed  # Slow to load.

        yield await _attempt(f"feeds.{name}", partial(asyncio.to_thread, check_feed, name, feed))


async def _attempt(subject: str, check: Callable[[], Awaitable[str]], when_down: str = "") -> Finding:
    try:
        return Finding(subject, True, await check())
    except UsageError as error:
        return Finding(subject, False, str(error))
    except (UnavailableError, OSError) as error:
        return Finding(subject, False, " ".join((*getattr(error, "__notes__", [str(error)]), when_down)))


async def _check_settings(settings: Settings) -> str:
    require_secrets(settings)
    if settings.origin.startswith("https:"):
        return f"links start with {settings.origin}"
    return f"links start with {settings.origin}; hosted assistants need an HTTPS public_url"


def _check_store(settings: Settings) -> str:
    engine = open_database(settings)
    with reading(engine) as store:
        counts = store.counts()
    published = sum(count for (_, status), count in counts.items() if status == "published")
    indexed = read_manifest(ensure_snapshot(engine, settings.folder, verify=True)).size
    return f"{engine.name}, {sum(counts.values()):,} listings, {published:,} published, {indexed:,} indexed"


async def _check_state(settings: Settings) -> str:
    async with aclosing(open_state(settings)) as state:
        await state.ping()
    return "Redis answers" if settings.redis_url else "embedded, shared by this machine's workers"


async def _check_server(settings: Settings, name: str) -> str:
    alone = replace(settings, servers={name: settings.servers[name]})
    async with aclosing(tool_sources(alone, on_change=lambda: None)[name]) as source:
        return await source.check()
