"""Each professional notes when it last changed, so that servers read only those that their index lacks."""

from alembic import op
from sqlalchemy import BigInteger, Column

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("professionals", Column("changed", BigInteger))
    op.create_index("ix_professionals_changed", "professionals", ["changed"])
    op.drop_column("version", "professionals_revision")
