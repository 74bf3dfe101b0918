"""Listings and brokers. A record is kept whole, as JSON, beside the columns that find it."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, MetaData, Table, Text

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
    # The revision at which it last stopped being public, or hid its address.
    Column("retracted", BigInteger, index=True),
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
