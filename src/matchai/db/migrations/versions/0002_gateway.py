"""The gateway's keys and audit log."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, Text, text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "gateway_keys",
        Column("digest", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("allow", JSON, nullable=False),
        Column("write", Boolean, nullable=False),
        Column("created", BigInteger, nullable=False),
        Column("revoked", BigInteger),
    )
    in_force = text("revoked IS NULL")
    op.create_index(
        "gateway_keys_by_name",
        "gateway_keys",
        ["name"],
        unique=True,
        sqlite_where=in_force,
        postgresql_where=in_force,
    )
    op.create_table(
        "gateway_audit",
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
