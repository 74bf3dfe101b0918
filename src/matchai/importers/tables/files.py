"""Opens a file by what it holds, whatever its name says."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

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

# The first that can decode the file is right: its text may look no tidier than it does when misread.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{])')
_NOT_A_TABLE = re.compile(r"\s*(<[?!a-zA-Z]|%PDF|```|//)|[^\n]*\0")
_FORMATS = "Save it as CSV, XLSX, XLS, ODS or JSON."


def open_table(path: Path) -> Table:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"The file is larger than {MAX_FILE_BYTES >> 30} GB. Split it.")
        with path.open("rb") as file:
            signature = file.read(4)
        if signature == _ZIP:
            _check_archive(path)
        return workbook_table(path) if signature in (_ZIP, _XLS) else _text_table(path)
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


def _text_table(path: Path) -> Table:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    # A head that stops within a character would not pass for UTF-8.
    head = head.rstrip(bytes(range(128, 256))) if len(head) == _HEAD_BYTES else head
    matches = charset_normalizer.from_bytes(head, cp_isolation=_ENCODINGS, threshold=100)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise UsageError(f"The file is not text in UTF-8, UTF-16 or Windows-1252. {_FORMATS}")
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding

    def lines() -> Iterator[str]:
        try:
            with path.open(encoding=encoding, newline="") as file:
                yield from file
        except UnicodeError as error:
            raise UsageError("The file mixes several encodings. Save it as UTF-8.") from error

    start = str(match)[:_START_CHARACTERS].lstrip("\ufeff")
    if not start.strip():
        raise UsageError("The file is empty.")
    if _JSON_START.match(start):
        return json_table(lines, start)
    if _NOT_A_TABLE.match(start):
        raise UsageError(f"The file is not a table. {_FORMATS}")
    return delimited_table(lines, start)
