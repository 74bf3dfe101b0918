"""Gateway keys: issue, revoke and recognise them. Only a key's hash is ever stored."""

import asyncio
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from hashlib import sha256
from secrets import token_urlsafe
from typing import Annotated

from msgspec import Meta, Struct, structs
from sqlalchemy import Connection, Engine, insert, select, update
from sqlalchemy.exc import IntegrityError

from matchai.db.engine import transaction
from matchai.db.tables import keys
from matchai.errors import UsageError
from matchai.gateway.recent import Recent
from matchai.protocol.caller import Identity

PREFIX = "mk_"

# Servers trust their copy of the keys this long, and a change waits this long before it is called done.
_TRUST_SECONDS = 0.25
_NAME = re.compile(r"\w[\w .@'’+-]{0,63}")
_PATTERN = re.compile(r"[A-Za-z0-9_*?!\[\]-]{1,128}")

Milliseconds = Annotated[int, Meta(ge=0, lt=10**14)]


class Key(Struct, frozen=True, forbid_unknown_fields=True):
    digest: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
    name: str
    allow: tuple[str, ...]
    write: bool
    created: Milliseconds
    revoked: Milliseconds | None = None

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise UsageError("A key's name is 1 to 64 letters, digits, spaces or any of . @ ' + - _")
        for pattern in self.allow:
            if not _PATTERN.fullmatch(pattern):
                raise UsageError(f"No tool's name can match {pattern!r}. Give patterns such as 'odoo_*'.")

    @property
    def id(self) -> str:
        return f"key:{self.digest[:16]}"


def create_key(engine: Engine, name: str, allow: Sequence[str], write: bool) -> str:
    """Stores a new key and returns its secret, which cannot be had again."""
    secret = PREFIX + token_urlsafe(32)
    key = Key(_digest(secret), name, tuple(allow) or ("*",), write, now())
    with _change(engine) as connection:
        _insert(connection, key)
    return secret


def revoke_key(engine: Engine, name: str) -> None:
    with _change(engine) as connection:
        named = update(keys).where(keys.c.name == name, keys.c.revoked.is_(None))
        if not connection.execute(named.values(revoked=now())).rowcount:
            raise UsageError(f"No key in force is named {name!r}. See: matchai keys list")


def import_keys(engine: Engine, arriving: Iterable[Key]) -> int:
    """Adds the keys that are new here and counts them. A key revoked on either side ends revoked."""
    known = {key.digest for key in stored_keys(engine)}
    added = 0
    with _change(engine) as connection:
        # The revoked go first, since a key in force may have taken over one's name.
        for key in sorted(arriving, key=lambda key: key.revoked is None):
            if key.digest not in known:
                _insert(connection, key)
                known.add(key.digest)
                added += 1
            elif key.revoked is not None:
                same = update(keys).where(keys.c.digest == key.digest, keys.c.revoked.is_(None))
                connection.execute(same.values(revoked=key.revoked))
    return added


def stored_keys(engine: Engine) -> list[Key]:
    with transaction(engine) as connection:
        rows = connection.execute(select(keys).order_by(keys.c.created, keys.c.digest))
        return [Key(digest, name, tuple(allow), *rest) for digest, name, allow, *rest in rows]


class Keyring:
    """A server's view of the keys in force. It holds them all, so a wrong key costs only its hash."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        # Its own thread: other work cannot delay a look-up, nor a stuck database tie up more than one.
        thread = ThreadPoolExecutor(1)
        self._holders = Recent("the gateway's keys", lambda: asyncio.wrap_future(thread.submit(self._read)))

    async def holder(self, secret: str) -> Identity | None:
        return (await self._holders.get(_TRUST_SECONDS)).get(_digest(secret))

    async def revoked(self, identities: set[str]) -> set[str]:
        """Those of these identities whose key is no longer in force."""
        in_force = {holder.id for holder in (await self._holders.get(_TRUST_SECONDS)).values()}
        return {id for id in identities - in_force if id.startswith("key:")}

    def _read(self) -> dict[str, Identity]:
        in_force = (key for key in stored_keys(self._engine) if key.revoked is None)
        return {key.digest: Identity(key.id, key.name, key.allow, key.write) for key in in_force}


def now() -> int:
    return time.time_ns() // 1_000_000


def _digest(secret: str) -> str:
    # A key is 256 random bits, so a slow or salted hash would add nothing.
    return sha256(secret.encode()).hexdigest()


@contextmanager
def _change(engine: Engine) -> Iterator[Connection]:
    """A transaction whose effect every worker and replica obeys by the time it is left."""
    with transaction(engine) as connection:
        yield connection
    time.sleep(_TRUST_SECONDS)


def _insert(connection: Connection, key: Key) -> None:
    try:
        connection.execute(insert(keys), structs.asdict(key))
    except IntegrityError:
        raise UsageError(f"A key is already named {key.name!r}. Revoke it, or use another name.") from None
