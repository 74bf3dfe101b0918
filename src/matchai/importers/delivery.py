"""Stores one delivery from a source, and refuses one that would lose good data."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby, islice

from msgspec.structs import replace
from sqlalchemy import Engine

from matchai.errors import UsageError
from matchai.importers.batch import Batch
from matchai.importers.options import PUBLICATIONS, Reading
from matchai.importers.report import Report, printable
from matchai.importers.sources import is_source_name
from matchai.importers.staging import Stage
from matchai.listings.editing import OPERATOR, Edit, Tally
from matchai.listings.model import Listing
from matchai.listings.store import Source
from matchai.search.index.folder import changing
from matchai.settings import Settings

# Told of the step under way, how many records it has done, and of how many if that is known.
Progress = Callable[[str, int, int | None], None]

_EXAMPLES = 3
# Fewer changes than this prove nothing about a file.
_FEW = 3


@dataclass
class Delivery:
    # The source of the records that name none, as it is to be remembered.
    source: Source
    stage: Stage
    snapshot: bool = False
    # Why the data looks cut off or shifted.
    damage: list[str] = field(default_factory=list)
    # What an export remembers of its sources.
    exported: dict[str, Source] = field(default_factory=dict)

    def take(self, batch: Batch, how: Reading, progress: Progress | None) -> bool:
        """Stages a whole batch. Returns whether it held anything."""
        brokers, found, untold = how.brokers(), False, 0
        for record in _counting(batch.records, "Reading", batch.size, progress):
            found = True
            source = record.source if record.source and is_source_name(record.source) else self.source.name
            if isinstance(record, Listing):
                record.professionals = record.professionals or brokers
                untold += bool(record.price) and not record.transaction
                self.stage.add_listing(source, record, batch.findings)
            else:
                record.published = tuple(dict.fromkeys(record.published + PUBLICATIONS[how.publish]))
                self.stage.add_professional(source, record)
        if untold:
            batch.findings.assume(
                f"Neither sale nor rent, for the prices that do not say ({untold:,})."
                " To choose, add --set transaction=sale or --set transaction=rent."
            )
        self.snapshot |= batch.is_snapshot
        self.damage += batch.findings.damage
        self.exported |= {source.name: source for source in batch.sources if is_source_name(source.name)}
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


def deliver(
    edit: Edit, delivery: Delivery, report: Report, *, force: bool, progress: Progress | None = None
) -> None:
    stage, known = delivery.stage, edit.sources()
    names = list(dict.fromkeys([*stage.offsets, *(name for name, _ in stage.professionals)]))
    before = {name: edit.statuses(name) for name in names or [delivery.source.name]}
    for name, statuses in before.items():
        stage.name_twins(edit, name, statuses)
    tallies = _save(edit, stage, report, progress)
    _check_brokers(edit, delivery.source)

    for name, statuses in before.items():
        present, tally = stage.offsets[name], tallies[name]
        gone = [
            id for id, status in statuses.items() if id not in present and status in ("published", "draft")
        ]
        published = sum(status == "published" for status in statuses.values())
        lost = sum(statuses[id] == "published" for id in gone)
        source = delivery.exported.get(name) or _remembered(delivery, name, known.get(name), edit.now)
        doubts = _doubts(delivery, tally, lost, published) if delivery.snapshot else []
        overwrites = tally["updated"] or (delivery.snapshot and (gone or tally["added"]))
        if name in known and overwrites and _is_older(source, known[name], tally, name in delivery.exported):
            doubts.insert(0, "It is older than the data already imported.")
        if doubts and not force:
            raise _refusal(name, doubts)
        if delivery.snapshot:
            report.withdrawn += edit.withdraw(name, gone)
            _retire_brokers(edit, name, stage.broker_ids[name], report)
        else:
            report.missing += lost
        edit.remember(source if force or name not in known else _never_back(source, known[name]))
        report.listings += tally
        shown = (one for one in edit.stored_listings(name, islice(present, 200)) if one.status == "published")
        report.examples = [*report.examples, *islice(shown, _EXAMPLES)][-_EXAMPLES:]

    for name in delivery.exported.keys() - before.keys():
        edit.remember(delivery.exported[name])
    report.sources += [name for name in before if name not in report.sources]
    report.duplicates += stage.duplicates


def _refusal(source: str, doubts: Collection[str]) -> UsageError:
    return UsageError(
        printable(
            f"The new data for the source {source} was refused, and nothing was changed. {' '.join(doubts)}"
            " If it is right as it is, add --force."
        )
    )


def too_many_lost(lost: int, published: int) -> list[str]:
    most = lost * 2 > published
    return [f"It would withdraw {lost:,} of the {published:,} published listings."] if most else []


def _save(edit: Edit, stage: Stage, report: Report, progress: Progress | None) -> dict[str, Tally]:
    for name, entries in groupby(stage.professionals.items(), lambda entry: entry[0][0]):
        report.professionals += edit.save_professionals(name, (professional for _, professional in entries))
    tallies = defaultdict[str, Tally](Tally)
    listings = _counting(stage.listings(), "Storing", sum(map(len, stage.offsets.values())), progress)
    for name, run in groupby(listings, lambda listing: str(listing.source)):
        tallies[name] += edit.save_listings(name, run)
    return tallies


def _check_brokers(edit: Edit, source: Source) -> None:
    if unknown := set(Reading.of(source).brokers()):
        for one in edit.professionals():
            unknown -= {one.public_id, one.id if one.source == source.name else None}
    if unknown:
        raise UsageError(
            printable(f"No professional has the id {min(unknown)}. See: matchai professionals list")
        )


def _doubts(delivery: Delivery, tally: Tally, lost: int, published: int) -> list[str]:
    """Why a snapshot should not replace what a source has published."""
    doubts = (delivery.damage if published else []) + too_many_lost(lost, published)
    if tally["unlike"] >= _FEW and tally["unlike"] * 2 > tally["updated"] + tally["unchanged"]:
        doubts.append(
            f"{tally['unlike']:,} listings would get another address or a very different price,"
            " as if columns or ids had shifted."
        )
    return doubts


def _remembered(delivery: Delivery, name: str, known: Source | None, now: datetime) -> Source:
    source = delivery.source
    if name != source.name:
        source = Source(name=name, taken_at=source.taken_at, memory=known.memory if known else {})
    return replace(source, imported_at=now, newest_update=delivery.stage.newest.get(name))


def _is_older(source: Source, known: Source, tally: Tally, is_exported: bool) -> bool:
    if is_exported:
        return bool(source.imported_at and known.imported_at and source.imported_at < known.imported_at)
    if source.taken_at and known.taken_at and source.taken_at != known.taken_at:
        return source.taken_at < known.taken_at
    # The newest listing may simply have been sold, so some row must also have gone back in time.
    ours, theirs = source.newest_update, known.newest_update
    return bool(ours and theirs and ours < theirs and tally["older"])


def _never_back(source: Source, known: Source) -> Source:
    """A partial or undated delivery does not make the source's data any older."""
    dates = {
        name: max(filter(None, (getattr(source, name), getattr(known, name))), default=None)
        for name in ("taken_at", "newest_update")
    }
    return replace(source, **dates)


def _retire_brokers(edit: Edit, source: str, present: Collection[str], report: Report) -> None:
    """A broker whom a snapshot no longer mentions keeps a record, but no profile."""
    gone = [
        replace(one, published=())
        for one in edit.professionals()
        if one.source == source != OPERATOR and one.id not in present and one.published
    ]
    if count := edit.save_professionals(source, gone)["updated"]:
        report.notes.append(
            f"Professionals no longer in the source, whose profile was unpublished: {count:,}."
        )


def _counting[Item](
    items: Iterable[Item], step: str, total: int | None, progress: Progress | None
) -> Iterator[Item]:
    for done, item in enumerate(items):
        if progress and not done % 1000:
            progress(step, done, total)
        yield item
