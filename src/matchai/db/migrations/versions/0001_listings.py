"""Listings, professionals and their sources."""

from secrets import token_hex

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text, text

revision = "0001"
down_revision = None


def upgrade() -> None:
    version = op.create_table(
        "version",
        Column("revision", BigInteger, nullable=False),
        Column("stamp", Text, nullable=False),
        Column("professionals_revision", BigInteger, nullable=False),
    )
    op.bulk_insert(version, [{"revision": 0, "stamp": token_hex(8), "professionals_revision": 0}])
    op.create_table(
        "listings",
        Column("number", Integer, primary_key=True),
        Column("source", Text, nullable=False),
        Column("id", Text, nullable=False),
        Column("handle", Text, nullable=False, unique=True),
        Column("mls_handle", Text, index=True),
        Column("status", Text, nullable=False),
        Column("updated", BigInteger, nullable=False),
        Column("retracted", BigInteger, index=True),
        Column("record", LargeBinary, nullable=False),
    )
    op.create_index("listings_by_source", "listings", ["source", "id"], unique=True)
    op.create_index("listings_by_recency", "listings", [text("updated DESC"), "number"])
    op.create_table(
        "professionals",
        Column("number", Integer, primary_key=True),
        Column("source", Text, nullable=False),
        Column("id", Text, nullable=False),
        Column("handle", Text, nullable=False, unique=True),
        Column("record", LargeBinary, nullable=False),
    )
    op.create_index("professionals_by_source", "professionals", ["source", "id"], unique=True)
    op.create_table(
        "sources", Column("name", Text, primary_key=True), Column("record", LargeBinary, nullable=False)
    )
