"""Imports files, all or nothing: reads each, completes its records, then stores and indexes them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryFile

from sqlalchemy import Engine

from matchai.errors import UsageError
from matchai.importers.batch import Batch, Findings
from matchai.importers.delivery import Delivery, Progress, counting, deliver
from matchai.importers.formats import read_file
from matchai.importers.options import PUBLICATIONS, ImportOptions, Reading
from matchai.importers.report import Report, located, printable
from matchai.importers.sources import name_and_date
from matchai.importers.staging import Stage
from matchai.listings.editing import Edit
from matchai.listings.model import Listing, Record
from matchai.listings.store import Source, reading
from matchai.search.index.folder import changing
from matchai.settings import Settings

__all__ = ["ImportOptions", "import_file", "import_paths", "store_records"]


def import_file(
    settings: Settings, engine: Engine, path: Path, options: ImportOptions, progress: Progress | None = None
) -> Report:
    return import_paths(settings, engine, [path], options, progress)


def import_paths(
    settings: Settings,
    engine: Engine,
    paths: Sequence[Path],
    options: ImportOptions,
    progress: Progress | None = None,
) -> Report:
    """Files of one source and date are parts of one delivery. Dated ones are stored oldest first."""
    report, now = Report(dry_run=options.dry_run), datetime.now(UTC)
    with reading(engine) as view:
        known = view.sources()
    deliveries: dict[tuple[str, datetime | None], Delivery] = {}
    with ExitStack() as stages:
        for path in paths:
            name, dated = name_and_date(path.resolve().name if path.is_dir() else path.stem)
            name = options.source or name
            how = options.reading_of(known.get(name))
            is_emptied = options.force and options.snapshot and path.is_file() and not path.stat().st_size
            batch = Batch((), Findings()) if is_emptied else read_file(path, how)
            taken_at = batch.taken_at or dated
            if taken_at and taken_at > now + timedelta(days=1):
                taken_at = None
            if (name, taken_at) not in deliveries:
                memory = (known[name].memory if name in known else {}) | how.as_memory()
                source = Source(name=name, taken_at=taken_at, memory=memory)
                deliveries[name, taken_at] = Delivery(source, stages.enter_context(staging(settings)))
            delivery = deliveries[name, taken_at]
            delivery.snapshot |= options.snapshot or batch.is_snapshot
            if not stage_batch(delivery, batch, how, progress) and not (options.force and delivery.snapshot):
                raise _nothing_in(path, batch.findings)
            if remembered := how.remembered_beyond(options):
                batch.findings.assumptions.append(
                    f"The options remembered for this source apply: {remembered}"
                )
            report.files.append((path.name, batch.findings))
        ordered = sorted(deliveries.values(), key=lambda delivery: delivery.source.taken_at or now)
        pending = [delivery for delivery in ordered if not _superseded(delivery, ordered, known)]
        with storing(settings, engine, report, progress) as edit:
            for delivery in pending:
                deliver(edit, delivery, report, force=options.force, progress=progress)
                _check_brokers(edit, delivery)
            stages.close()
            del deliveries, ordered, pending, delivery  # The index needs their memory.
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
        stage_batch(delivery, Batch(records, Findings()), Reading(), progress)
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


def stage_batch(delivery: Delivery, batch: Batch, how: Reading, progress: Progress | None) -> bool:
    """Reads a batch to its end. Returns whether it held anything."""
    stage, found = delivery.stage, False
    for record in counting(batch.records, "Reading", batch.size, progress):
        found = True
        source = (record.source or "").strip()
        source = source if source and source.isprintable() and len(source) <= 200 else delivery.source.name
        if isinstance(record, Listing):
            record.professionals = record.professionals or how.brokers
            stage.add_listing(source, record, batch.findings)
        else:
            record.published = tuple(dict.fromkeys(record.published + PUBLICATIONS[how.publish]))
            stage.add_professional(source, record)
    delivery.damage += batch.findings.damage
    delivery.exported |= {source.name: source for source in batch.sources}
    return found or bool(batch.sources)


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


def _nothing_in(path: Path, findings: Findings) -> UsageError:
    reasons = " ".join(map(located, findings.problems[:3])) or "It is empty."
    return UsageError(printable(f"No listing was found in {path.name}, so nothing was changed. {reasons}"))


def _superseded(delivery: Delivery, every: Sequence[Delivery], known: Mapping[str, Source]) -> bool:
    """Whether it is an old snapshot, given once more along with a later one."""
    source = delivery.source
    stored = known[source.name].taken_at if source.name in known else None
    last = next(other for other in reversed(every) if other.source.name == source.name)
    return bool(
        last is not delivery and last.snapshot and stored and source.taken_at and source.taken_at < stored
    )


def _check_brokers(edit: Edit, delivery: Delivery) -> None:
    ids = {id for one in edit.professionals() for id in (one.id, one.public_id)}
    for id in Reading.of(delivery.source).brokers:
        if id not in ids:
            raise UsageError(printable(f"No professional has the id {id}. See: matchai professionals list"))
