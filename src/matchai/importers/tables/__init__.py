"""Any spreadsheet or JSON export, read by the names of its columns and checked against their values."""

from matchai.importers.tables.files import open_table
from matchai.importers.tables.options import fixed_values
from matchai.importers.tables.reader import read_table
from matchai.importers.tables.table import Table

__all__ = ["Table", "fixed_values", "open_table", "read_table"]
