"""Backups. One is a SQLite file, whichever database it came from and whichever it goes back to."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Engine, Table, delete, func, insert, select

from matchai.db import tables
from matchai.db.engine import open_single_file, transaction
from matchai.errors import UsageError

# These only relate a site's indexes to its data.
_NOT_COPIED = {tables.version, tables.retractions, tables.removed_professionals}
# Takedowns come first, for the reason that `listings.store.reading` gives.
_DATA_TABLES = sorted(
    set(tables.metadata.sorted_tables) - _NOT_COPIED, key=lambda one: one is not tables.takedowns
)


def back_up(engine: Engine, target: Path) -> None:
    """Copies one moment's data while servers and imports go on."""
    if target.exists():
        raise UsageError(f"{target} already exists. Choose another name.")
    try:
        with TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "backup")
            copy = open_single_file(draft)
            with transaction(engine, reading=True) as source, transaction(copy) as destination:
                _copy(source, destination)
            copy.dispose()
            # It holds unpublished listings and the hashes of keys.
            draft.chmod(0o600)
            draft.rename(target)
    except OSError as error:
        raise UsageError(f"Cannot write {target}: {error.strerror}.") from None


@contextmanager
def opened_backup(path: Path, scratch_in: Path) -> Iterator[Connection]:
    """A copy of the backup, migrated to this release."""
    with TemporaryDirectory(dir=scratch_in) as scratch:
        try:
            copy = shutil.copyfile(path, Path(scratch, "backup"))
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
        if not _is_whole_backup(copy):
            raise UsageError(f"{path} is not a whole matchai backup. Nothing was changed.")
        with transaction(open_single_file(copy)) as connection:
            yield connection


def _is_whole_backup(path: Path) -> bool:
    # Any other database, or an empty file, would be given empty tables and restored as nothing.
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as database:
        database.execute("SELECT stamp FROM version").fetchall()
        return database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    return False


def replace_data(source: Connection, destination: Connection, *, force: bool) -> None:
    if not force and any(destination.execute(select(table).limit(1)).first() for table in _DATA_TABLES):
        raise UsageError("This site already has data. To replace all of it with the backup, add --force.")
    keys = tables.keys
    old_keys = destination.execute(delete(keys).returning(keys)).all()
    for table in _DATA_TABLES:
        destination.execute(delete(table))
    _copy(source, destination)
    # A key that has leaked since the backup must not work again.
    for key in old_keys:
        if key.revoked is not None:
            destination.execute(delete(keys).where(keys.c.digest == key.digest))
            destination.execute(insert(keys), key._asdict())


def _copy(source: Connection, destination: Connection) -> None:
    for table in _DATA_TABLES:
        for rows in source.execute(select(table).execution_options(yield_per=2000)).mappings().partitions():
            destination.execute(insert(table), [dict(row) for row in rows])
        _resume_numbering(destination, table)


def _resume_numbering(connection: Connection, table: Table) -> None:
    column = table.autoincrement_column
    if column is not None and connection.engine.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.coalesce(func.max(column), 0) + 1, False)))
