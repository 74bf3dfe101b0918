"""What a worker last read of the store, saved for one that starts while the store is down.

It lasts only as long as the server: one that was stopped may have missed a withdrawal.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from matchai.listings.model import Professional
from matchai.listings.store import Version, View
from matchai.search.index.folder import snapshot_path
from matchai.search.index.snapshot import Snapshot
from matchai.search.inventory import Inventory


class _Note(Struct):
    index: str
    version: Version
    retracted: list[int]
    professionals: list[Professional]


class _NotedView(View):
    """The part of the store that an inventory reads."""

    def __init__(self, note: _Note) -> None:
        self._note = note

    def version(self) -> Version:
        return self._note.version

    def retracted_since(self, revision: int) -> list[int]:
        return self._note.retracted

    def professionals_changed_since(self, revision: int) -> list[Professional]:
        return self._note.professionals


def hand_over(index: Snapshot, store: View, folder: Path) -> None:
    built = index.manifest.revision
    retracted, changed = store.retracted_since(built), store.professionals_changed_since(built)
    note = _Note(index.name, store.version(), retracted, changed)
    draft, path = (folder / f"{os.getpid()}.{suffix}" for suffix in ("noting", "note"))
    with suppress(OSError):  # A full disk must not stop the server.
        path.unlink(missing_ok=True)
        draft.write_bytes(msgspec.json.encode(note))
        draft.replace(path)


def take_over(data: Path, folder: Path) -> Inventory | None:
    def freshness(note: _Note) -> tuple[int, int, bool]:
        return note.version.revision, len(note.version.takedowns), snapshot_path(data, note.index).exists()

    notes = [msgspec.json.decode(path.read_bytes(), type=_Note) for path in folder.glob("*.note")]
    if not notes:
        return None
    latest = max(notes, key=freshness)
    return Inventory.open(Snapshot(snapshot_path(data, latest.index)), _NotedView(latest))
