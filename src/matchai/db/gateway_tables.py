"""The gateway's keys and audit log. Times are milliseconds since 1970."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, Table, Text

from matchai.db.tables import metadata

keys = Table(
    "gateway_keys",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("allow", JSON, nullable=False),
    Column("write", Boolean, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("revoked", BigInteger),
)
# A revoked key frees its name.
_in_force = keys.c.revoked.is_(None)
Index("gateway_keys_by_name", keys.c.name, unique=True, sqlite_where=_in_force, postgresql_where=_in_force)

audit = Table(
    "gateway_audit",
    metadata,
    # The spool file that it came from, and its line there.
    Column("batch", Text, primary_key=True),
    Column("line", Integer, primary_key=True, autoincrement=False),
    Column("time", BigInteger, nullable=False, index=True),
    Column("caller", Text),
    Column("identity", Text),
    Column("address", Text, nullable=False),
    Column("tool", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("milliseconds", Integer, nullable=False),
)
