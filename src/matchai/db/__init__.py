"""The database: engine, tables and migrations, written once for SQLite and PostgreSQL."""
