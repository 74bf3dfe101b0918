"""Every table. A record is kept whole, as JSON, beside the columns that find it."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

# One row. Updating it is how a writer takes its turn.
version = Table(
    "version",
    metadata,
    Column("revision", BigInteger, nullable=False),
    Column("stamp", Text, nullable=False),
)

listings = Table(
    "listings",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("source", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("handle", Text, nullable=False, unique=True),
    Column("mls_handle", Text, index=True),
    Column("status", Text, nullable=False),
    Column("updated", BigInteger, nullable=False),
    Column("record", LargeBinary, nullable=False),
    Index("listings_by_source", "source", "id", unique=True),
)
Index("listings_by_recency", listings.c.updated.desc(), listings.c.number)

professionals = Table(
    "professionals",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("source", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("handle", Text, nullable=False, unique=True),
    # The revision at which it was last updated.
    Column("changed", BigInteger, index=True),
    Column("record", LargeBinary, nullable=False),
    Index("professionals_by_source", "source", "id", unique=True),
)

sources = Table(
    "sources",
    metadata,
    Column("name", Text, primary_key=True),
    Column("record", LargeBinary, nullable=False),
)

# For an index built before their revision: the listings that it may no longer show, and the brokers whom
# a restored backup lacks.
retractions = Table(
    "retractions",
    metadata,
    Column("revision", BigInteger, nullable=False, index=True),
    Column("number", Integer, nullable=False),
)
removed_professionals = Table(
    "removed_professionals",
    metadata,
    Column("revision", BigInteger, nullable=False),
    Column("record", LargeBinary, nullable=False),
)

takedowns = Table(
    "takedowns",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("record", LargeBinary, nullable=False),
)

# The gateway's times are milliseconds since 1970.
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

# These are written while an import runs. SQLite has one writer per file, so there they have their own.
URGENT = (takedowns, keys, audit)
