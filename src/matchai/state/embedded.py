"""State shared by the workers of one machine, with no service: an SQLite file and a table of counters.

Reads run on the event loop, since in WAL mode they take microseconds and wait for no writer.
Writes may have to wait for another worker, so they run on a thread.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from matchai.errors import UsageError
from matchai.state.base import (
    EVENTS_KEPT,
    SIGNALS_KEPT,
    SWEEP_SIZE,
    Event,
    NoRoomError,
    Session,
    StateDownError,
)
from matchai.state.counters import CounterTable

_POLL_SECONDS = 0.05
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, owner TEXT, holder TEXT, expires REAL, broadcast INTEGER, events INTEGER DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS sessions_by_expiry ON sessions (expires);
CREATE INDEX IF NOT EXISTS sessions_by_holder ON sessions (holder, expires);
CREATE TABLE IF NOT EXISTS holders (name TEXT PRIMARY KEY, keyless INTEGER, sessions INTEGER) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS holders_by_size ON holders (keyless, sessions);
CREATE TABLE IF NOT EXISTS events (
    session TEXT, number INTEGER, stream TEXT, data BLOB, PRIMARY KEY (session, number)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS signals (number INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS broadcast AS SELECT 0 AS number, NULL AS data;

CREATE TRIGGER IF NOT EXISTS opened AFTER INSERT ON sessions BEGIN
    INSERT INTO holders VALUES (new.holder, new.owner = '', 1)
        ON CONFLICT (name) DO UPDATE SET sessions = sessions + 1;
END;
CREATE TRIGGER IF NOT EXISTS closed AFTER DELETE ON sessions BEGIN
    UPDATE holders SET sessions = sessions - 1 WHERE name = old.holder;
    DELETE FROM holders WHERE name = old.holder AND sessions = 0;
    DELETE FROM events WHERE session = old.id;
END;
CREATE TRIGGER IF NOT EXISTS appended AFTER INSERT ON events BEGIN
    UPDATE sessions SET events = new.number WHERE id = new.session;
    DELETE FROM events WHERE session = new.session AND number <= new.number - {EVENTS_KEPT};
END;
CREATE TRIGGER IF NOT EXISTS announced AFTER INSERT ON signals BEGIN
    DELETE FROM signals WHERE number <= new.number - {SIGNALS_KEPT};
END;
COMMIT;
"""
_APPEND = "INSERT INTO events SELECT id, events + 1, NULL, ? FROM sessions WHERE id = ?"
_CLOSE = "DELETE FROM sessions WHERE id = ?"


class EmbeddedState:
    def __init__(self, folder: Path) -> None:
        path = folder / "sessions.sqlite3"
        try:
            # Turning WAL on fails at once, rather than waiting, when two workers try together.
            with FileLock(folder / "sessions.lock"):
                self._writer = sqlite3.connect(path, timeout=5, isolation_level=None, check_same_thread=False)
                self._writer.executescript(_SCHEMA)
            self._reader = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise UsageError(
                f"Cannot use {path}: {error}. It holds only sessions and may be deleted."
            ) from None
        self._thread = ThreadPoolExecutor(1, "state")
        self._counters = CounterTable(folder)
        self.count_call = self._counters.count_call

    async def open_session(self, id: str, session: Session, holder: str, cap: int, now: float) -> str | None:
        def store(db: sqlite3.Connection) -> str | None:
            displaced = None
            if db.execute("SELECT count(*) FROM sessions").fetchone()[0] >= cap:
                displaced = _least_needed(db, now, keyed=bool(session.owner))
                db.execute(_CLOSE, (displaced,))
            db.execute(
                "INSERT INTO sessions (id, owner, expires, holder, broadcast)"
                " SELECT ?, ?, ?, ?, number FROM broadcast",
                (id, *session, holder),
            )
            return displaced

        return await self._write(store)

    async def find_session(self, id: str) -> Session | None:
        rows = await self._read("SELECT owner, expires FROM sessions WHERE id = ?", id)
        return Session(*rows[0]) if rows else None

    async def renew_sessions(self, ids: Sequence[str], expires: float) -> list[str]:
        renew = "UPDATE sessions SET expires = max(expires, ?) WHERE id = ?"
        return await self._write(
            lambda db: [id for id in ids if not db.execute(renew, (expires, id)).rowcount]
        )

    async def close_session(self, id: str) -> None:
        await self._execute(_CLOSE, id)

    async def close_lapsed(self, now: float) -> list[str]:
        lapsed = f"SELECT id FROM sessions WHERE expires <= ? LIMIT {SWEEP_SIZE}"
        rows = await self._execute(f"DELETE FROM sessions WHERE id IN ({lapsed}) RETURNING id", now)
        return [id for (id,) in rows]

    async def append_event(self, id: str, data: bytes) -> None:
        await self._execute(_APPEND, data, id)

    async def broadcast(self, data: bytes) -> None:
        await self._execute("UPDATE broadcast SET number = number + 1, data = ?", data)

    async def claim_events(self, id: str, stream: str, after: int) -> list[Event]:
        def claim(db: sqlite3.Connection) -> list[Event]:
            number, data = db.execute("SELECT number, data FROM broadcast").fetchone()
            catch_up = "UPDATE sessions SET broadcast = ? WHERE id = ? AND broadcast != ?"
            if db.execute(catch_up, (number, id, number)).rowcount:
                db.execute(_APPEND, (data, id))
            db.execute("UPDATE events SET stream = ? WHERE session = ? AND stream IS NULL", (stream, id))
            own = "SELECT number, data FROM events WHERE session = ? AND stream = ? AND number > ? ORDER BY 1"
            return [Event(*row) for row in db.execute(own, (id, stream, after))]

        return await self._write(claim)

    async def announce(self, signal: bytes) -> None:
        await self._execute("INSERT INTO signals (data) VALUES (?)", signal)

    async def listen(self) -> AsyncIterator[bytes]:
        heard = None
        while True:
            with suppress(StateDownError):
                if heard is None:
                    [(heard,)] = await self._read("SELECT coalesce(max(number), 0) FROM signals")
                for number, signal in await self._read("SELECT * FROM signals WHERE number > ?", heard):
                    heard = number
                    yield signal
            await asyncio.sleep(_POLL_SECONDS)

    async def ping(self) -> None:
        await self._read("SELECT number FROM broadcast")

    async def aclose(self) -> None:
        await asyncio.to_thread(self._thread.shutdown)
        self._reader.close()
        self._writer.close()
        self._counters.close()

    async def _read(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._reader.execute(sql, values).fetchall()
        except sqlite3.Error:
            # Readers are locked out while the log of a killed worker is recovered. The thread can wait.
            return await self._execute(sql, *values)

    async def _execute(self, sql: str, *values: object) -> list[Any]:
        return await self._write(lambda db: db.execute(sql, values).fetchall())

    async def _write[T](self, work: Callable[[sqlite3.Connection], T]) -> T:
        def transact() -> T:
            with self._writer as db:
                db.execute("BEGIN IMMEDIATE")
                return work(db)

        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, transact)
        except sqlite3.Error as error:
            raise StateDownError(error) from None


def _least_needed(db: sqlite3.Connection, now: float, *, keyed: bool) -> str:
    if lapsed := db.execute("SELECT id FROM sessions WHERE expires <= ? LIMIT 1", (now,)).fetchone():
        return str(lapsed[0])
    largest = "SELECT name, keyless FROM holders ORDER BY keyless DESC, sessions DESC LIMIT 1"
    holder, keyless = db.execute(largest).fetchone()
    if not (keyless or keyed):
        raise NoRoomError
    idlest = "SELECT id FROM sessions WHERE holder = ? ORDER BY expires LIMIT 1"
    return str(db.execute(idlest, (holder,)).fetchone()[0])
