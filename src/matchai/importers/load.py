"""Imports files, all or nothing: reads each, completes its records, then stores and indexes them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from math import inf
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Engine

from matchai.errors import UsageError
from matchai.importers.batch import Batch, Findings
from matchai.importers.delivery import Delivery, Progress, deliver, storing
from matchai.importers.formats import read_file
from matchai.importers.options import ImportOptions, Reading
from matchai.importers.report import Report, located, printable
from matchai.importers.sources import LONGEST_SOURCE, is_source_name, name_and_date
from matchai.importers.staging import staging
from matchai.listings.editing import OPERATOR
from matchai.listings.model import Record
from matchai.listings.store import Source, reading
from matchai.settings import Settings


def import_paths(
    settings: Settings,
    engine: Engine,
    paths: Sequence[Path],
    options: ImportOptions,
    progress: Progress | None = None,
) -> Report:
    """Files of one source and date are parts of one delivery. Dated ones are stored oldest first."""
    report = Report(dry_run=options.dry_run)
    with reading(engine) as view:
        known = view.sources()
    deliveries: dict[tuple[str, datetime | None], Delivery] = {}
    with ExitStack() as stages:
        for path in paths:
            name, taken_at = key = _source_of(path, options, settings)
            how = options.reading_of(known.get(name))
            if key not in deliveries:
                source = how.remembered_by(known.get(name) or Source(name=name))
                stage = stages.enter_context(staging(settings))
                deliveries[key] = Delivery(replace(source, taken_at=taken_at), stage, options.snapshot)
            report.files.append(
                (printable(path.name), _stage_file(deliveries[key], path, how, options, progress))
            )
        with storing(settings, engine, report, progress) as edit:
            for key in _in_order(deliveries, known):
                # Each is let go once stored, since the index needs the memory.
                deliver(edit, deliveries.pop(key), report, force=options.force, progress=progress)
            stages.close()
    return report


def store_records(
    settings: Settings,
    engine: Engine,
    source: str,
    records: Iterable[Record],
    snapshot: bool = True,
    progress: Progress | None = None,
) -> Report:
    """Stores records that the program itself made, which no guard second-guesses."""
    report = Report()
    with staging(settings) as stage:
        delivery = Delivery(Source(name=source), stage, snapshot)
        delivery.take(Batch(records, Findings()), Reading(), progress)
        with storing(settings, engine, report, progress) as edit:
            deliver(edit, delivery, report, force=True, progress=progress)
    return report


def _source_of(path: Path, options: ImportOptions, settings: Settings) -> tuple[str, datetime | None]:
    name, taken_at = name_and_date(path.resolve().name if path.is_dir() else path.stem)
    if name in settings.feeds or name == OPERATOR:
        name += "-file"
    if options.source and not is_source_name(options.source):
        raise UsageError(f"--source takes a name of at most {LONGEST_SOURCE} printable characters.")
    # A date in the future would make every later file look older.
    is_past = taken_at and taken_at < datetime.now(UTC) + timedelta(days=1)
    return options.source or name, taken_at if is_past else None


def _stage_file(
    delivery: Delivery, path: Path, how: Reading, options: ImportOptions, progress: Progress | None
) -> Findings:
    remembered = how.remembered_beyond(options)
    reminder = [f"The source remembers {remembered} (--forget drops that)."] if remembered else []
    may_be_empty = options.force and options.snapshot
    if may_be_empty and path.is_file() and not path.stat().st_size:
        return Findings()
    try:
        batch = read_file(path, how)
        if not delivery.take(batch, how, progress) and not may_be_empty:
            reasons = " ".join(map(located, batch.findings.problems[:3])) or "It is empty."
            raise UsageError(f"No listing was found, so nothing was changed. {reasons}")
    except UsageError as error:
        lines = [*f"{path.name}: {error}".split("\n"), *reminder]
        raise UsageError("\n".join(map(printable, lines))) from None
    batch.findings.assume(*reminder)
    return batch.findings


def _in_order(
    deliveries: Mapping[tuple[str, datetime | None], Delivery], known: Mapping[str, Source]
) -> list[tuple[str, datetime | None]]:
    """Oldest first, without an old snapshot that is given once more along with a later one."""
    keys = sorted(deliveries, key=lambda key: key[1].timestamp() if key[1] else inf)
    last = dict(keys)

    def is_superseded(name: str, date: datetime | None) -> bool:
        stored = known[name].taken_at if name in known else None
        return bool(
            date and stored and date < stored and date != last[name] and deliveries[name, date].snapshot
        )

    return [key for key in keys if not is_superseded(*key)]
