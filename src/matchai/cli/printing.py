"""Prints stored records for a person or a program."""

import sys
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

import msgspec


def print_records[Item](
    records: Iterable[Item], columns: Callable[[Item], Iterable[object]], *, as_json: bool
) -> None:
    """One record per line, as it comes: a JSON array, or columns parted by tabs."""
    if not as_json:
        sys.stdout.writelines("\t".join(map(_cell, columns(record))) + "\n" for record in records)
        return
    sys.stdout.write("[")
    for at, record in enumerate(records):
        sys.stdout.write(f"{',' if at else ''}\n{msgspec.json.encode(record).decode()}")
    sys.stdout.write("\n]\n")


def print_table(rows: list[dict[str, object]], when_empty: str, *, as_json: bool) -> None:
    """As `print_records`, under a header made of the rows' keys."""
    if not as_json:
        print("\t".join(rows[0]).upper() if rows else when_empty)
    print_records(rows, lambda row: map(_worded, row.values()), as_json=as_json)


def iso_time(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(milliseconds / 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _worded(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ",".join(value)
    return "-" if value is None else value


def _cell(value: object) -> str:
    # A file's text must not reach the terminal as escape codes.
    text = "" if value is None else str(value)
    return text if text.isprintable() else "".join(one if one.isprintable() else " " for one in text)
