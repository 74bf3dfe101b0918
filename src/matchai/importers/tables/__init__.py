"""Spreadsheets, CSV and JSON whose columns are the broker's own.

A file becomes sheets (`files.py`). A sample of each (`survey.py`) shows which column holds which field
(`layout.py`) and how its cells are read (`fields.py`). Then each row (`rows.py`) becomes facts (`facts.py`),
and its facts become a listing (`pricing.py`, `assembly.py`).
"""
