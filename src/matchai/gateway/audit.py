"""The audit log: who called what, and how it ended. It never holds arguments or results.

A call only appends a line to a spool file. The files move to the database in the background, so no call
waits for the database, and no entry is lost when a worker is killed.
"""

import asyncio
import fcntl
import logging
from contextlib import suppress
from io import FileIO
from pathlib import Path
from secrets import token_hex
from time import monotonic
from typing import Literal

import msgspec
from msgspec import Struct, structs
from sqlalchemy import Engine, delete, insert, select

from matchai.db.engine import transaction
from matchai.db.tables import audit
from matchai.errors import UnavailableError
from matchai.gateway.keys import now
from matchai.protocol.caller import Caller
from matchai.settings import Settings

log = logging.getLogger(__name__)

Outcome = Literal["ok", "error", "denied", "cancelled", "failed"]

_MOVE_SECONDS = 1
_PRUNE_SECONDS = 300
_DAY_MILLISECONDS = 86_400_000


class Entry(Struct, gc=False):
    time: int
    # The name of the key or the person, and the id that tells namesakes apart. None without a key.
    caller: str | None
    identity: str | None
    address: str
    tool: str
    outcome: Outcome
    milliseconds: int


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Entry).decode


class AuditLog:
    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings = settings.gateway
        self._engine = engine
        self._folder = settings.folder / "audit-spool"
        self._spool: FileIO | None = None
        self._prune_at = 0.0

    def record(self, caller: Caller, tool: str, outcome: Outcome, seconds: float = 0) -> None:
        who = caller.identity
        name, id = (_printable(who.name), _printable(who.id)) if who else (None, None)
        entry = Entry(now(), name, id, caller.address, _printable(tool), outcome, round(seconds * 1000))
        try:
            self._spool = self._spool or self._new_spool()
            # The line break goes first, to end a line that a full disk cut short.
            self._spool.write(b"\n" + _encode(entry))
        except OSError as error:
            # The call has already run, so its caller must still learn the result.
            log.error("Cannot write the audit log (%s): %s", error.strerror, entry)

    def latest(self, limit: int, caller: str | None = None) -> list[Entry]:
        """The last entries, oldest first, with those that are still spooled on this machine."""
        spooled = {}
        for path in self._spools():
            with suppress(FileNotFoundError):
                spooled[path.stem] = _entries(path.read_bytes())
        query = select(*(audit.c[field] for field in Entry.__struct_fields__))
        query = query.where(audit.c.batch.not_in(spooled)).order_by(audit.c.time.desc(), audit.c.line.desc())
        if caller is not None:
            query = query.where(audit.c.caller == caller)
        with transaction(self._engine) as connection:
            entries = [Entry(*row) for row in connection.execute(query.limit(limit))][::-1]
        entries += (entry for batch in spooled.values() for entry in batch if caller in (None, entry.caller))
        return sorted(entries, key=lambda entry: entry.time)[-limit:]

    async def keep_moving(self) -> None:
        while True:
            await asyncio.sleep(_MOVE_SECONDS)
            await self.move()

    async def move(self) -> None:
        self._end_spool()
        try:
            await asyncio.to_thread(self._move)
        except UnavailableError:
            pass  # The database is locked or down. The files wait.
        except Exception:
            log.exception("Cannot move the audit log to the database")

    def _end_spool(self) -> None:
        """Ends the current spool file, which lets any worker move it."""
        if self._spool:
            self._spool.close()
            self._spool = None

    def _new_spool(self) -> FileIO:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        spool = FileIO(self._folder / f"{now():x}{token_hex(4)}.jsonl", "x")
        fcntl.flock(spool, fcntl.LOCK_EX)
        return spool

    def _spools(self) -> list[Path]:
        return sorted(self._folder.glob("*.jsonl"))

    def _move(self) -> None:
        """Never waits for a lock on the database, since a waiting thread would hold up a shutdown."""
        for path in self._spools():
            with suppress(FileNotFoundError, BlockingIOError), path.open("rb") as spool:
                fcntl.flock(spool, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # An empty file may be one that its writer is about to lock.
                if content := spool.read():
                    self._store(path.stem, _entries(content))
                    path.unlink()
        if monotonic() >= self._prune_at:
            self._prune()
            self._prune_at = monotonic() + _PRUNE_SECONDS

    def _store(self, batch: str, entries: list[Entry]) -> None:
        rows = [structs.asdict(entry) | {"batch": batch, "line": line} for line, entry in enumerate(entries)]
        with transaction(self._engine, waiting=False) as connection:
            # A worker may have died between storing this file and removing it.
            connection.execute(delete(audit).where(audit.c.batch == batch))
            if rows:
                connection.execute(insert(audit), rows)

    def _prune(self) -> None:
        # Counted apart, so that a stranger's flood cannot push out what staff did.
        for kind in (audit.c.identity.is_(None), audit.c.identity.is_not(None)):
            newest_first = select(audit.c.time).where(kind).order_by(audit.c.time.desc())
            with transaction(self._engine) as connection:
                last_kept = connection.scalar(newest_first.offset(self._settings.audit_entries - 1).limit(1))
            cutoff = max(last_kept or 0, now() - self._settings.audit_days * _DAY_MILLISECONDS)
            with transaction(self._engine, waiting=False) as connection:
                connection.execute(delete(audit).where(kind, audit.c.time < cutoff))


def _entries(content: bytes) -> list[Entry]:
    entries = []
    for line in content.splitlines():
        # A full disk or a power cut can spoil a line.
        with suppress(msgspec.DecodeError, UnicodeError):
            entries.append(_decode(line))
    return entries


def _printable(text: str) -> str:
    """A caller's own text, made safe for a terminal and for PostgreSQL."""
    text = text[:128]
    return text if text.isprintable() else ascii(text)[1:-1][:128]
