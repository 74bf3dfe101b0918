"""Opens the database and brings its tables up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, Engine, MetaData, create_engine, event, inspect, make_url, text
from sqlalchemy.engine import URL
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
lazy from alembic import command
lazy from alembic.config import Config

from matchai.db.tables import URGENT
from matchai.errors import UnavailableError, UsageError
from matchai.settings import Settings
lazy from matchai.db.impatient import ImpatientConnection

_SQLITE_FILE = "matchai.sqlite3"
_URGENT_FILE = "urgent.sqlite3"
_MIGRATIONS = Path(__file__).parent / "migrations"
_MIGRATION_LOCK = 0x6D61_7463
# A writer waits this long for its turn: another one may be importing a million rows.
_WAIT_SECONDS = 900
_IMPATIENT_MILLISECONDS = 200
# A record is a kilobyte or two, which would leave much of a default page empty.
_SQLITE_TUNING = "PRAGMA page_size = 16384; PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 64000000"
# The probes notice a machine that vanished while we waited for its answer.
_POSTGRESQL_OPTIONS = {
    "connect_timeout": 3,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "client_encoding": "utf8",
}


class DatabaseDownError(UnavailableError):
    """The database cannot be reached, read or written. The driver's own words are for the operator alone."""

    def __init__(self, cause: object) -> None:
        super().__init__("The database is unavailable. Try again shortly.")
        self.add_note(str(cause).strip())


def open_database(settings: Settings) -> Engine:
    engine = _engine(settings)
    _migrate(engine, settings.folder)
    if engine.name == "sqlite":
        _set_urgent_tables_apart(engine, settings.folder)
    return engine


def open_single_file(path: Path) -> Engine:
    """A SQLite database that keeps every table in one file, as a backup does."""
    engine = _sqlite(path)
    _migrate(engine, path.parent)
    return engine


def reopen_database(settings: Settings) -> Engine:
    """For a server's worker, which must start even while the database is down, and never hang on it."""
    engine = _engine(settings)
    if engine.name == "postgresql":
        event.listen(engine, "do_connect", lambda _d, _r, _a, options: ImpatientConnection.connect(**options))
    return engine


def _engine(settings: Settings) -> Engine:
    try:
        settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot use the data folder {settings.folder}: {error.strerror}.") from None
    if settings.database_url and not settings.demo:
        return _postgresql(settings.database_url)
    engine, urgent = _sqlite(settings.folder / _SQLITE_FILE), str(settings.folder / _URGENT_FILE)
    # SQLite finds a table by its bare name in either file.
    event.listen(engine, "connect", lambda connection, _: connection.execute("ATTACH ? AS urgent", [urgent]))
    return engine


@contextmanager
def transaction(engine: Engine, *, reading: bool = False, waiting: bool = True) -> Iterator[Connection]:
    """Commits on leaving. One that is `reading` sees a single moment's data throughout.

    One that is not `waiting` raises DatabaseDownError rather than queue behind a long writer.
    """
    try:
        with engine.connect() as connection:
            if reading and engine.name == "postgresql":
                connection.execution_options(isolation_level="REPEATABLE READ")
            with connection.begin():
                if not waiting:
                    _refuse_to_wait(connection)
                yield connection
    except IntegrityError:
        raise
    except DBAPIError as error:
        raise DatabaseDownError(error.orig) from None


def _refuse_to_wait(connection: Connection) -> None:
    if connection.engine.name == "postgresql":
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = {_IMPATIENT_MILLISECONDS}")
    else:
        # The setting outlasts the transaction, so this connection must not go back to the pool.
        connection.detach()
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_IMPATIENT_MILLISECONDS}")


def _sqlite(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.executescript(_SQLITE_TUNING)

    # The driver would not open a transaction for reads or for schema changes.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def _postgresql(address: str) -> Engine:
    try:
        url = make_url(address)
    except ArgumentError, ValueError:
        url = None
    if url is None or not url.drivername.startswith("postgres"):
        raise UsageError("database_url must look like postgresql://user@host/database.")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args=_POSTGRESQL_OPTIONS,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise UsageError(
            'PostgreSQL needs its driver. In the checkout, run: pip install ".[postgres]"'
        ) from None


def _migrate(engine: Engine, folder: Path) -> None:
    known = sorted(path.name.partition("_")[0] for path in _MIGRATIONS.glob("versions/[0-9]*.py"))
    with transaction(engine) as connection:
        found = _stored_revision(connection)
    if found == known[-1]:
        return
    if found is not None and found not in known:
        raise UsageError("This data was written by a newer release of matchai. Upgrade matchai to open it.")

    with _changing_schema(engine, folder), transaction(engine) as connection:
        if engine.name == "postgresql":
            connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _MIGRATION_LOCK})
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def _set_urgent_tables_apart(engine: Engine, folder: Path) -> None:
    """Moves them out of the main file, where migrations make them. A run that is cut short loses nothing."""
    names = {table.name for table in URGENT}
    if not names & _table_names(engine, "main") and names <= _table_names(engine, "urgent"):
        return
    with _changing_schema(engine, folder):
        to_move = names & _table_names(engine, "main")
        with transaction(engine) as connection:
            for table in URGENT:
                table.to_metadata(MetaData(), schema="urgent").create(connection, checkfirst=True)
            for name in to_move:
                connection.exec_driver_sql(f"INSERT OR IGNORE INTO urgent.{name} SELECT * FROM main.{name}")
        # Only now, because a commit to two files is not atomic.
        with transaction(engine) as connection:
            for name in to_move:
                connection.exec_driver_sql(f"DROP TABLE main.{name}")


def _table_names(engine: Engine, schema: str) -> set[str]:
    with transaction(engine) as connection:
        return set(inspect(connection).get_table_names(schema))


@contextmanager
def _changing_schema(engine: Engine, folder: Path) -> Iterator[None]:
    with FileLock(folder / "migration.lock"):
        if engine.name == "sqlite":
            with engine.connect() as connection:
                connection.connection.cursor().execute("PRAGMA journal_mode = WAL").close()
        yield


def _stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()
