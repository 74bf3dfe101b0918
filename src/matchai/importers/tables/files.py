"""Opens a file by what it holds, whatever its name says."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import chardet

from matchai.errors import UsageError
from matchai.importers.tables.documents import json_table
from matchai.importers.tables.grids import delimited_table, workbook_table
from matchai.importers.tables.table import Table

MAX_FILE_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 2 * 1024**3
# Real workbooks unpack to about ten times their size, and very repetitive ones to fifty.
MAX_PACKING_RATIO = 200
_ANY_RATIO_BYTES = 20 * 1024**2

_HEAD_BYTES, _START_CHARACTERS = 32 * 1024**2, 256 * 1024

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{])')
_OTHER_START = re.compile(r"\s*(<[?!a-zA-Z]|%PDF|```|//)|[^\n]*\0")
_NO_TABLE = "The file is not a table. Save it as CSV, XLSX, XLS, ODS or JSON."


def open_table(path: Path) -> Table:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"The file is larger than {MAX_FILE_BYTES >> 30} GB. Split it.")
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if head.startswith(_ZIP):
            _check_archive(path)
        if head.startswith((_ZIP, _XLS)):
            return workbook_table(path)
        encoding = chardet.detect(head, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise UsageError(_NO_TABLE)
        return _text_table(path, encoding)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror or error}.") from error


def _check_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile as error:
        raise UsageError("The file is damaged or cut off. Export it again.") from error
    if unpacked > min(MAX_UNPACKED_BYTES, max(_ANY_RATIO_BYTES, MAX_PACKING_RATIO * path.stat().st_size)):
        raise UsageError(f"The workbook unpacks to {unpacked >> 20} MB, which is too much. Save it as CSV.")


def _text_table(path: Path, encoding: str) -> Table:
    def lines() -> Iterator[str]:
        try:
            with path.open(encoding=encoding, newline="") as file:
                yield from file
        except UnicodeError as error:
            raise UsageError(
                "The file is not all in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
            ) from error

    with path.open(encoding=encoding, errors="replace", newline="") as file:
        start = file.read(_START_CHARACTERS)
    if not start.strip():
        raise UsageError("The file is empty.")
    if _JSON_START.match(start):
        return json_table(lines, start)
    if _OTHER_START.match(start):
        raise UsageError(_NO_TABLE)
    return delimited_table(lines, start)
