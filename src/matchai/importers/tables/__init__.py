"""Any spreadsheet or JSON export, read by the names of its columns and checked against their values."""
