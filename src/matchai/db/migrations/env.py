"""Alembic runs this with the connection that `matchai.db.engine` hands it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
