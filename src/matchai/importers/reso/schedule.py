"""Keeps the feeds fresh while the server runs. Each sync is a child process, so it never slows a request."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime

from filelock import FileLock, Timeout
from sqlalchemy import Engine

from matchai.errors import UnavailableError
from matchai.listings.store import Source, reading
from matchai.settings import Settings
from matchai.settings.feeds import Feed

# In a feed's memory: when a sync last ended, well or not.
TRIED_AT = "triedAt"

_RETRY_SECONDS = 300
_LOOK_SECONDS = 30

log = logging.getLogger(__name__)


def is_due(feed: Feed, source: Source | None, now: datetime) -> bool:
    if source is None:
        return True
    interval = feed.interval_minutes * 60
    is_stale = not source.imported_at or (now - source.imported_at).total_seconds() >= interval
    return is_stale and bool(
        now.timestamp() - source.memory.get(TRIED_AT, 0) >= min(interval, _RETRY_SECONDS)
    )


async def keep_synced(settings: Settings, engine: Engine, command: list[str]) -> None:
    """Every worker runs this. `command` starts matchai with the same settings."""
    scheduled = [name for name, feed in settings.feeds.items() if feed.interval_minutes and not settings.demo]
    async with asyncio.TaskGroup() as tasks:
        for name in scheduled:
            tasks.create_task(_keep(settings, engine, name, [*command, "sync", name, "--if-due"]))


async def _keep(settings: Settings, engine: Engine, name: str, command: list[str]) -> None:
    feed = settings.feeds[name]
    interval = feed.interval_minutes * 60

    def source() -> Source | None:
        with reading(engine) as view:
            return view.sources().get(name)

    while True:
        pause = min(interval / 4, _LOOK_SECONDS)
        try:
            if is_due(feed, await asyncio.to_thread(source), datetime.now(UTC)):
                # The child takes the feed's turn. This lock only spares each worker starting one.
                with suppress(Timeout), FileLock(settings.folder / f"schedule-{name}.lock", blocking=False):
                    if not await _run(name, command):
                        pause = min(interval, _RETRY_SECONDS)
        except (UnavailableError, OSError) as error:
            log.warning("The feed %s could not be synced: %s", name, error)
        await asyncio.sleep(pause)


async def _run(name: str, command: list[str]) -> bool:
    pipe, nothing = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    child = await asyncio.create_subprocess_exec(*command, stdin=nothing, stdout=nothing, stderr=pipe)
    try:
        _, complaint = await child.communicate()
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode:
        log.warning("The sync of %s failed. %s", name, complaint.decode(errors="replace").strip())
    return not child.returncode
