"""Syncs a feed into the store, one process at a time."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime

from filelock import FileLock, Timeout
from sqlalchemy import Engine, func, select

from matchai.db.engine import transaction
from matchai.errors import UsageError
from matchai.importers.delivery import Progress, storing, too_many_lost
from matchai.importers.report import Report
from matchai.importers.reso.client import Client, FeedError
from matchai.importers.reso.pull import CREDIT, LATE_PHOTOS, Pull
from matchai.importers.reso.resources import Resources
from matchai.importers.reso.schedule import TRIED_AT, is_due
from matchai.importers.staging import staging
from matchai.listings.model import Status
from matchai.listings.store import Source, reading
from matchai.settings import Settings
from matchai.settings.feeds import Feed

# In a feed's memory: the optional resources that it has served.
_OFFERED = "offered"


def sync_feed(
    settings: Settings,
    engine: Engine,
    name: str,
    *,
    force: bool = False,
    if_due: bool = False,
    progress: Progress | None = None,
) -> Report | None:
    """Stores what it could fetch, even when it then raises UsageError. None when the feed was not due."""
    feed, report = settings.feeds[name], Report(sources=[name])
    with _turn(settings, engine, name) as is_ours, staging(settings) as stage:
        with reading(engine) as view:
            source = view.sources().get(name) or Source(name=name)
            if if_due and not (is_ours and is_due(feed, source, datetime.now(UTC))):
                return None
            if not is_ours:
                raise UsageError("Another process is syncing it now.")
            pull = Pull(source, feed, view, stage)
        offered = set(() if force else source.memory.get(_OFFERED, ()))
        failure = None
        try:
            with closing(Client(feed)) as client:
                for count in pull.run(Resources(client, feed, offered)):
                    if progress:
                        progress("Fetching", count, None)
        except UsageError as error:
            failure = str(error)
            if kept := len(stage.offsets[name]):
                failure += f" Listings kept, from which the next sync goes on: {kept:,}."
        report.files.append((name, pull.findings))
        with storing(settings, engine, report, progress) as edit:
            if not force and (doubts := _doubts(edit.statuses(name), pull.gone)):
                failure = (
                    f"{doubts[0]} None was withdrawn. If that is right, run: matchai sync {name} --force"
                )
                pull.gone = []
            pull.store(edit, report)
            source.newest_update = max(
                filter(None, (source.newest_update, stage.newest.get(name))), default=None
            )
            source.memory |= {TRIED_AT: datetime.now(UTC).timestamp(), _OFFERED: sorted(offered)}
            source.memory[LATE_PHOTOS] = pull.late_photos
            if not failure:
                source.imported_at, source.memory[CREDIT] = edit.now, feed.attribution
            edit.remember(source)
    if failure:
        raise UsageError(failure)
    return report


def check_feed(name: str, feed: Feed) -> str:
    """Tries the feed's address, credentials and filter. Raises UsageError with the remedy."""
    with closing(Client(feed, pauses=())) as client:
        try:
            found = client.page("Property", {"$top": "1"} | ({"$filter": feed.filter} if feed.filter else {}))
        except FeedError as error:
            remedy = f" Check url and filter in [feeds.{name}]." if error.is_unsupported else ""
            raise UsageError(f"{error}{remedy}") from None
    return "answers with listings" if found else "answers, but has no listing"


@contextmanager
def _turn(settings: Settings, engine: Engine, name: str) -> Iterator[bool]:
    """Whether no other process or replica is syncing this feed. A process that dies gives up its turn."""
    if engine.name == "postgresql":
        with transaction(engine) as connection:
            yield bool(
                connection.scalar(select(func.pg_try_advisory_xact_lock(func.hashtext(f"feed {name}"))))
            )
        return
    try:
        lock = FileLock(settings.folder / f"feed-{name}.lock").acquire(blocking=False)
    except Timeout:
        yield False
    else:
        with lock:
            yield True


def _doubts(statuses: dict[str, Status], gone: list[str]) -> list[str]:
    lost = sum(statuses[id] == "published" for id in gone)
    return too_many_lost(lost, sum(status == "published" for status in statuses.values()))
