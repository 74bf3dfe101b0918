"""The folder of snapshots: build one beside the live one, then swap it in whole."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock
from sqlalchemy import Engine

from matchai.errors import UsageError
from matchai.listings.editing import Edit, editing
from matchai.listings.store import View, reading
from matchai.search.index.build import Progress, build_snapshot, checksums
from matchai.search.index.snapshot import Snapshot, read_manifest


def snapshot_path(data: Path, stamp: str) -> Path:
    return data / "index" / stamp


def build_lock(data: Path) -> FileLock:
    return FileLock(data / "index.lock")


@contextmanager
def changing(engine: Engine, data: Path, progress: Progress | None = None) -> Iterator[Edit]:
    """An edit whose index is built before it commits, so that servers get both or neither."""
    built = None
    with ExitStack() as until_committed:
        with editing(engine) as edit:
            yield edit
            if edit.needs_index:
                until_committed.enter_context(build_lock(data))
                built = _build(edit, data, progress)
        if built:
            _remove_others(built)


def ensure_snapshot(engine: Engine, data: Path, *, verify: bool = False) -> Path:
    """The snapshot of the data as it stands, built now if it is missing or, when verified, unsound."""
    with reading(engine) as store:
        path = snapshot_path(data, store.version().stamp)
    if _is_usable(path, verify):
        return path
    with build_lock(data), reading(engine) as store:
        # Another process may have built it while we waited.
        path = snapshot_path(data, store.version().stamp)
        if not _is_usable(path, verify):
            _remove_others(_build(store, data))
    return path


def verified_size(engine: Engine, data: Path) -> int:
    """Checks the index, rebuilds it if need be, and counts the listings that it shows."""
    index = Snapshot(ensure_snapshot(engine, data, verify=True))
    with reading(engine) as store:
        retracted = store.retracted_since(index.manifest.revision)
    return index.size - int(np.isin(index.numbers, retracted).sum())


def _is_usable(path: Path, verify: bool) -> bool:
    with suppress(OSError, ValueError):
        return read_manifest(path).checksums == checksums(path) if verify else path.exists()
    return False


def _build(store: View, data: Path, progress: Progress | None = None) -> Path:
    path = snapshot_path(data, store.version().stamp)
    draft = path.with_name("draft")
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        build_snapshot(store, draft, progress)
        shutil.rmtree(path, ignore_errors=True)
        return draft.rename(path)
    except OSError as error:
        shutil.rmtree(draft, ignore_errors=True)
        raise UsageError(f"Cannot write the search index in {data}: {error.strerror or error}.") from None


def _remove_others(kept: Path) -> None:
    # A server that still has one open keeps its pages until it lets go.
    for path in kept.parent.iterdir():
        if path != kept:
            shutil.rmtree(path, ignore_errors=True)
