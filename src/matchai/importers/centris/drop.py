"""Opens a drop, as a ZIP or a folder, and reads its files and the operator's code tables as rows."""

import csv
import io
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo, is_zipfile

from matchai.errors import UsageError
from matchai.importers.batch import Findings

Row = list[str]

LISTINGS = "INSCRIPTIONS"
# How many columns each file has at least. Centris appends more over time.
_WIDTHS = {
    LISTINGS: 159,
    "REMARQUES": 7,
    "ADDENDA": 7,
    "PHOTOS": 9,
    "MEMBRES": 24,
    "BUREAUX": 18,
    "FIRMES": 7,
    "CARACTERISTIQUES": 7,
    "DEPENSES": 9,
    "VISITES_LIBRES": 10,
}
_CODE_TABLES = {"MUNICIPALITES": 2, "QUARTIERS": 3, "VALEURS_FIXES": 6}
_ESSENTIAL = ("REMARQUES", "PHOTOS", "MEMBRES", "BUREAUX", "FIRMES")
_MAX_BYTES = 512 * 2**20
_MAX_ARCHIVE_FILES = 1000
# Real drops shrink about tenfold.
_MAX_RATIO = 200


def is_drop(path: Path) -> bool:
    """Any folder or `.zip` is taken for one, so that a damaged drop is refused as such."""
    if path.is_dir() or path.suffix.lower() == ".zip":
        return True
    if not is_zipfile(path):
        return False
    try:
        with ZipFile(path) as archive:
            return any(_table_name(name) == LISTINGS for name in archive.namelist())
    except BadZipFile:
        return False


def _table_name(file: str) -> str | None:
    name = PurePosixPath(file.upper())
    return name.stem if name.suffix in (".TXT", ".CSV") else None


class Drop(ExitStack):
    def __init__(self, path: Path, codes: Path | None, findings: Findings) -> None:
        super().__init__()
        self._findings = findings
        files = self._in_folder(path) if path.is_dir() else self._in_archive(path)
        if LISTINGS not in files:
            raise UsageError(
                f"It is not a Centris drop: it has no {LISTINGS}.TXT."
                " To import the files that it holds, name them one by one."
            )
        tables = self._in_folder(codes) if codes else {}
        if codes and not tables.keys() & _CODE_TABLES:
            raise UsageError(f"{codes} holds none of Centris's code tables: {', '.join(_CODE_TABLES)}.")
        self._files = {name: file for name, file in tables.items() if name in _CODE_TABLES} | files
        if absent := [f"{name}.TXT" for name in _ESSENTIAL if name not in files]:
            self.damaged(None, ", ".join(absent), "This part of the drop is missing.")

    def numbered(self, name: str) -> Iterator[tuple[int, Row]]:
        """A file's rows. One that is too short has been cut off, and is left out."""
        if name not in self._files:
            return
        width = _WIDTHS.get(name) or _CODE_TABLES[name]
        try:
            with self._open(self._files[name]) as text:
                for number, row in enumerate(csv.reader(text), 1):
                    if len(row) >= width:
                        yield number, [cell.strip() for cell in row]
                    elif "".join(row).strip("\x1a \t"):
                        self._findings.skipped += name == LISTINGS
                        self.damaged(number, f"{name}.TXT", f"It has {len(row)} of its {width} columns.")
        except (BadZipFile, csv.Error, zlib.error, EOFError, RuntimeError) as error:
            raise UsageError(f"{name}.TXT cannot be read: {error}") from None

    def rows(self, name: str) -> Iterator[Row]:
        return (row for _, row in self.numbered(name))

    def by_listing(self, name: str, *columns: int) -> dict[str, list[tuple[str, ...]]]:
        """Some columns of a detail file, by Centris number."""
        grouped = defaultdict(list)
        for row in self.rows(name):
            grouped[row[0]].append(tuple(row[column] for column in columns))
        return grouped

    def damaged(self, row: int | None, file: str, message: str) -> None:
        self._findings.note(row, file, message)
        if not self._findings.damage:
            place = f"{file}, row {row}" if row else file
            self._findings.damage.append(f"It looks cut off or shifted ({place}). {message}")

    def _open(self, file: Path | ZipInfo) -> IO[str]:
        name = file.name if isinstance(file, Path) else file.filename
        data = file.open("rb") if isinstance(file, Path) else self._archive.open(file)
        # Centris writes `.TXT`. A `.csv` is a code table that the operator exported.
        encoding = "cp1252" if name.upper().endswith(".TXT") else "utf-8-sig"
        return io.TextIOWrapper(data, encoding, errors="replace", newline="")

    def _in_folder(self, folder: Path) -> dict[str, Path | ZipInfo]:
        return {name: file for file in sorted(folder.iterdir()) if (name := _table_name(file.name))}

    def _in_archive(self, path: Path) -> dict[str, Path | ZipInfo]:
        try:
            self._archive = self.enter_context(ZipFile(path))
        except BadZipFile:
            raise UsageError("It is cut off, or is no ZIP file. Download it again.") from None
        entries = self._archive.infolist()
        size = sum(entry.file_size for entry in entries)
        largest = min(_MAX_BYTES, max(_MAX_RATIO * path.stat().st_size, 2**24))
        if size > largest or len(entries) > _MAX_ARCHIVE_FILES:
            raise UsageError(
                f"It is too large for a drop: {len(entries):,} files, {size >> 20:,} MB unpacked."
            )
        if sum(_table_name(entry.filename) == LISTINGS for entry in entries) > 1:
            raise UsageError("It holds several drops. Unpack it and import each.")
        return {name: entry for entry in entries if (name := _table_name(entry.filename))}
