"""`matchai check`: tries each thing that the server needs, and says how to mend what fails."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from matchai.app.gateway import tool_sources
from matchai.app.public import public_server
from matchai.db.engine import open_database
from matchai.errors import UnavailableError, UsageError
from matchai.gateway.toolbox import Namespace
from matchai.listings.store import reading
from matchai.protocol.caller import Caller
from matchai.search.index.folder import verified_size
from matchai.search.live import Live
from matchai.settings import Settings
from matchai.settings.loading import require_secrets
from matchai.state import open_state
lazy from matchai.importers.reso.sync import check_feed


class Finding(NamedTuple):
    subject: str
    passed: bool
    text: str


async def check_everything(settings: Settings) -> AsyncIterator[Finding]:
    # A warning would repeat a finding. What a program says, on the other hand, is often the cause.
    logging.basicConfig(level=logging.ERROR, format="      %(message)s")
    logging.getLogger("matchai.gateway.upstream.stdio").setLevel(logging.INFO)
    yield await _attempt("settings", partial(_check_settings, settings))
    advice = (
        "Check database_url and that PostgreSQL runs."
        if settings.database_url
        else "Check the data folder's rights and free space, or restore a backup."
    )
    yield await _attempt("store", partial(asyncio.to_thread, _check_store, settings), advice)
    yield await _attempt("state", partial(_check_state, settings), "Check redis_url and that Redis runs.")
    tools: list[tuple[str, str]] = []
    for name in settings.servers:
        yield await _attempt(f"servers.{name}", partial(_check_server, settings, name, tools))
    if tools:
        yield await _attempt("tool names", partial(_check_names, settings, tools), advice)
    for name, feed in settings.feeds.items():
        yield await _attempt(f"feeds.{name}", partial(asyncio.to_thread, check_feed, name, feed))


async def require_usable(settings: Settings) -> None:
    """Raises now what would stop each worker as it starts, only for it to be replaced without end."""
    require_secrets(settings)
    await open_state(settings).aclose()
    for source in tool_sources(settings, on_change=lambda: None).values():
        await source.aclose()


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
    indexed = verified_size(engine, settings.folder)
    return f"{engine.name}, {sum(counts.values()):,} listings, {published:,} published, {indexed:,} indexed"


async def _check_state(settings: Settings) -> str:
    async with aclosing(open_state(settings)) as state:
        await state.ping()
    return "Redis answers" if settings.redis_url else "embedded, shared by this machine's workers"


async def _check_server(settings: Settings, name: str, tools: list[tuple[str, str]]) -> str:
    """Adds a (server, tool) pair to `tools` for each of its tools."""
    alone = replace(settings, servers={name: settings.servers[name]})
    async with aclosing(tool_sources(alone, on_change=lambda: None)[name]) as source:
        report = await source.check()
        tools += ((name, tool.name) for tool in await source.tools())
    return report


async def _check_names(settings: Settings, tools: list[tuple[str, str]]) -> str:
    public = public_server(settings, Live(settings, open_database(settings))).toolbox
    names = Namespace((tool.name for tool in await public.offered(Caller("", ""))), settings.servers)
    if collisions := [collision for pair in tools if (collision := names.collision(*pair))]:
        raise UsageError(" ".join(collisions))
    return "no collision"
