"""Chooses the reader of a file."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from matchai.errors import UsageError
from matchai.importers.batch import Batch
from matchai.importers.centris import read_drop
from matchai.importers.centris.drop import is_drop
from matchai.importers.options import Reading
from matchai.importers.records import are_records, read_records
from matchai.importers.reso.files import are_reso, read_reso
from matchai.importers.tables.files import open_table
from matchai.importers.tables.options import read_fixed
from matchai.importers.tables.reader import read_table
from matchai.listings.model import Listing, Record


def read_file(path: Path, how: Reading) -> Batch:
    if not path.exists():
        raise UsageError(f"There is no such file in {path.resolve().parent}.")
    fixed = {name: value for name, value in how.fixed.items() if name != "professionals"}
    if is_drop(path):
        _refuse_mapping(how, "A Centris drop")
        batch = read_drop(path, Path(how.codes) if how.codes else None)
    elif are_reso((table := open_table(path)).objects()):
        _refuse_mapping(how, "A RESO file")
        batch = read_reso(table.objects())
    elif are_records(table.objects()):
        batch = read_records(table.objects(), how.mapping)
    else:
        return read_table(table, mapping=how.mapping, fixed=fixed, name=path.name)
    if fixed:
        batch.records = _filled(batch.records, read_fixed(fixed).values)
    if idle := [name for name, value in fixed.items() if value and not read_fixed({name: value}).values]:
        batch.findings.note(None, None, f"--set {', '.join(idle)} applies only to tables, and was not used.")
    return batch


def _refuse_mapping(how: Reading, format: str) -> None:
    if how.mapping:
        raise UsageError(
            f"{format} names its own fields, and takes no --map. To drop a remembered one, add --forget."
        )


def _filled(records: Iterable[Record], values: Mapping[str, Any]) -> Iterator[Record]:
    blank = Listing()
    for record in records:
        if isinstance(record, Listing):
            for name, value in values.items():
                if getattr(record, name) == getattr(blank, name):
                    setattr(record, name, value)
        yield record
