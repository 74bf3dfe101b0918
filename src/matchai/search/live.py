"""Keeps a server's inventory in step with the store, without ever making a request wait."""

import gc
import logging
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

from filelock import Timeout
from sqlalchemy import Engine

from matchai.db.engine import open_database
from matchai.errors import UnavailableError, UsageError
from matchai.listings.store import Version, View, reading
from matchai.search.handover import hand_over, take_over
from matchai.search.index.folder import build_lock, ensure_snapshot, snapshot_path
from matchai.search.index.snapshot import Snapshot, read_manifest
from matchai.search.inventory import Inventory
from matchai.settings import Settings

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_SILENCE_SECONDS = 5
_RETRY_BUILD_SECONDS = 30
# Holds the name of the index that a server last built.
_LAST_BUILT = "last-index"


class Live:
    """`current` is replaced whole, so a request that reads it once sees one moment's data."""

    def __init__(self, settings: Settings, engine: Engine, scratch: Path | None = None) -> None:
        """`scratch` is a folder that one server's workers share."""
        self._settings, self._engine, self._scratch = settings, engine, scratch
        self._builder: BaseProcess | None = None
        self._build_started = 0.0
        self._read_at: float | None = None
        try:
            index = Snapshot(ensure_snapshot(engine, settings.folder))
            with reading(engine) as store:
                self._show(Inventory.open(index, store), store)
            self._read_at = time.monotonic()
        except UnavailableError:
            if not (inherited := scratch and take_over(settings.folder, scratch)):
                raise
            self.current = inherited

    @property
    def store_is_up(self) -> bool:
        return self._read_at is not None and time.monotonic() < self._read_at + _SILENCE_SECONDS

    @contextmanager
    def following(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._follow, args=(stop,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(1)
            if self._builder:
                self._builder.kill()

    def _follow(self, stop: threading.Event) -> None:
        while not stop.wait(_POLL_SECONDS if self._read_at else 0.5):
            try:
                self._refresh()
            except Exception as error:
                if self._read_at:
                    expected = isinstance(error, UnavailableError)
                    log.warning("Cannot follow the store. Serving what was last read.", exc_info=not expected)
                self._read_at = None
            else:
                if not self._read_at:
                    log.info("The store is back")
                self._read_at = time.monotonic()

    def _refresh(self) -> None:
        with reading(self._engine) as store:
            version = store.version()
            wanted = snapshot_path(self._settings.folder, version.stamp)
            if index := self._newer_index(wanted, version):
                self._show(Inventory.open(index, store), store)
                # The old one's caches form cycles, which would hold its memory.
                gc.collect()
            elif version != self.current.version:
                # Withdrawals and unpublished details cannot wait for a new index.
                self._show(Inventory.open(self.current.index, store, self.current), store)
        if self.current.index.name != wanted.name:
            self._start_build()

    def _newer_index(self, wanted: Path, version: Version) -> Snapshot | None:
        """The one wanted, or else the last one built: imports may come faster than builds end."""
        shown, data = self.current.index, self._settings.folder
        if shown.name == wanted.name:
            return None
        # The next build may remove either one at any moment.
        with suppress(FileNotFoundError):
            if wanted.exists():
                return Snapshot(wanted)
            built = snapshot_path(data, (data / _LAST_BUILT).read_text())
            if built.name != shown.name and (
                shown.manifest.revision < read_manifest(built).revision <= version.revision
            ):
                return Snapshot(built)
        return None

    def _show(self, inventory: Inventory, store: View) -> None:
        self.current = inventory
        if self._scratch:
            hand_over(inventory.index, store, self._scratch)

    def _start_build(self) -> None:
        """In a process of its own, so that it never holds this one's interpreter."""
        if self._builder:
            failed_lately = (
                self._builder.exitcode and time.monotonic() < self._build_started + _RETRY_BUILD_SECONDS
            )
            if failed_lately or self._builder.is_alive():
                return
        try:
            build_lock(self._settings.folder).acquire(blocking=False).lock.release()
        except Timeout:
            return
        self._builder = multiprocessing.get_context("spawn").Process(target=_build, args=(self._settings,))
        self._build_started = time.monotonic()
        self._builder.start()


def _build(settings: Settings) -> None:
    os.nice(10)
    # The worker reports an outage, and starts another build when it is over.
    with suppress(UnavailableError):
        try:
            built = ensure_snapshot(open_database(settings), settings.folder)
        except UsageError as error:
            sys.exit(str(error))
        (settings.folder / _LAST_BUILT).write_text(built.name)
