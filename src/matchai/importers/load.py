"""Imports files, all or nothing: reads each, completes its records, then stores and indexes them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from math import inf
from pathlib import Path
from tempfile import TemporaryFile

from msgspec.structs import replace
from sqlalchemy import Engine

from matchai.errors import UsageError
from matchai.importers.batch import Batch, Findings
from matchai.importers.delivery import Delivery, Progress, counting, deliver
from matchai.importers.formats import read_file
from matchai.importers.options import PUBLICATIONS, ImportOptions, Reading
from matchai.importers.report import Report, located, printable
from matchai.importers.sources import name_and_date
from matchai.importers.staging import Stage
from matchai.listings.editing import OPERATOR, Edit
from matchai.listings.model import Listing, Record
from matchai.listings.store import Source, reading
from matchai.search.index.folder import changing
from matchai.settings import Settings

__all__ = ["ImportOptions", "import_paths", "staging", "store_records", "storing"]

_LONGEST_SOURCE = 200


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
        _stage(delivery, Batch(records, Findings()), Reading(), progress)
        with storing(settings, engine, report, progress) as edit:
            deliver(edit, delivery, report, force=True, progress=progress)
    return report


@contextmanager
def staging(settings: Settings) -> Iterator[Stage]:
    try:
        with TemporaryFile(dir=settings.folder) as spool:
            yield Stage(spool, datetime.now(UTC))
    except OSError as error:
        raise UsageError(f"The import failed, and nothing was changed: {error}") from None


@contextmanager
def storing(settings: Settings, engine: Engine, report: Report, progress: Progress | None) -> Iterator[Edit]:
    """The edit in which deliveries are stored. It completes their report."""
    total = 0
    indexed = (lambda done: progress("Indexing", done, total)) if progress else None
    with changing(engine, settings.folder, progress=indexed) as edit:
        yield edit
        published = {name: count for (name, status), count in edit.counts().items() if status == "published"}
        total = sum(published.values())
        report.published = sum(published.get(name, 0) for name in report.sources)
        if report.missing:
            report.notes.append(
                f"Still published, though no longer in the file: {report.missing:,}."
                " To withdraw them, import it with --snapshot."
            )
        people = [one for one in edit.professionals() if one.source in report.sources]
        if report.professionals and people and not any(one.published for one in people):
            report.notes.append(
                "No professional has a public profile. To give them one, add --publish pages,"
                " or --publish cards to show their phone and e-mail too."
            )
        if report.dry_run:
            edit.discard()


def _source_of(path: Path, options: ImportOptions, settings: Settings) -> tuple[str, datetime | None]:
    name, taken_at = name_and_date(path.resolve().name if path.is_dir() else path.stem)
    if name in settings.feeds or name == OPERATOR:
        name += "-file"
    if options.source and not _is_name(options.source):
        raise UsageError(f"--source takes a name of at most {_LONGEST_SOURCE} printable characters.")
    # A date in the future would make every later file look older.
    is_past = taken_at and taken_at < datetime.now(UTC) + timedelta(days=1)
    return options.source or name, taken_at if is_past else None


def _is_name(source: str) -> bool:
    return source.isprintable() and len(source) <= _LONGEST_SOURCE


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
        if not _stage(delivery, batch, how, progress) and not may_be_empty:
            reasons = " ".join(map(located, batch.findings.problems[:3])) or "It is empty."
            raise UsageError(f"No listing was found, so nothing was changed. {reasons}")
    except UsageError as error:
        lines = [*f"{path.name}: {error}".split("\n"), *reminder]
        raise UsageError("\n".join(map(printable, lines))) from None
    batch.findings.assumptions += reminder
    return batch.findings


def _stage(delivery: Delivery, batch: Batch, how: Reading, progress: Progress | None) -> bool:
    """Reads a batch to its end. Returns whether it held anything."""
    stage, brokers, found, untold = delivery.stage, how.brokers(), False, 0
    for record in counting(batch.records, "Reading", batch.size, progress):
        found = True
        source = record.source if record.source and _is_name(record.source) else delivery.source.name
        if isinstance(record, Listing):
            record.professionals = record.professionals or brokers
            untold += bool(record.price) and not record.transaction
            stage.add_listing(source, record, batch.findings)
        else:
            record.published = tuple(dict.fromkeys(record.published + PUBLICATIONS[how.publish]))
            stage.add_professional(source, record)
    if untold:
        batch.findings.assumptions.append(
            f"Neither sale nor rent, for the prices that do not say ({untold:,})."
            " To choose, add --set transaction=sale or --set transaction=rent."
        )
    delivery.snapshot |= batch.is_snapshot
    delivery.damage += batch.findings.damage
    delivery.exported |= {source.name: source for source in batch.sources if _is_name(source.name)}
    return found or bool(batch.sources)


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
