"""Takedowns that wait for an import, and notes of what an older index may no longer show."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "takedowns",
        Column("number", Integer, primary_key=True),
        Column("record", LargeBinary, nullable=False),
    )
    op.create_table(
        "removed_professionals",
        Column("revision", BigInteger, nullable=False),
        Column("record", LargeBinary, nullable=False),
    )
    op.create_table(
        "retractions",
        Column("revision", BigInteger, nullable=False, index=True),
        Column("number", Integer, nullable=False),
    )
    op.execute("INSERT INTO retractions SELECT retracted, number FROM listings WHERE retracted IS NOT NULL")
    op.drop_index("ix_listings_retracted")
    op.drop_column("listings", "retracted")
