"""Keeps a server's inventory in step with the store, without ever making a request wait."""

import logging
import multiprocessing
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from filelock import Timeout
from sqlalchemy import Engine

from matchai.db.engine import open_database
from matchai.errors import UnavailableError
from matchai.listings.store import reading
from matchai.search.index.folder import build_lock, ensure_snapshot, snapshot_path
from matchai.search.index.snapshot import Snapshot
from matchai.search.inventory import Inventory
from matchai.settings import Settings

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_RETRY_BUILD_SECONDS = 30


class Live:
    """`current` is replaced whole, so a request that reads it once sees one moment's data."""

    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings, self._engine = settings, engine
        self._builder: BaseProcess | None = None
        self._build_started = 0.0
        index = Snapshot(ensure_snapshot(engine, settings.folder))
        with reading(engine) as store:
            self.current = Inventory.open(index, store)
        self.store_is_up = True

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
        while not stop.wait(_POLL_SECONDS if self.store_is_up else 0.5):
            try:
                self._refresh()
            except Exception as error:
                if self.store_is_up:
                    expected = isinstance(error, UnavailableError)
                    log.warning("Cannot follow the store. Serving what was last read.", exc_info=not expected)
                self.store_is_up = False
            else:
                self.store_is_up = True

    def _refresh(self) -> None:
        with reading(self._engine) as store:
            version = store.version()
            path = snapshot_path(self._settings.folder, version.stamp)
            is_behind = path.name != self.current.index.name
            if is_behind and path.exists():
                self.current = Inventory.open(Snapshot(path), store)
                return
            # Withdrawals and unpublished details cannot wait for a new index.
            if version != self.current.version:
                self.current = self.current.updated(store)
        if is_behind:
            self._start_build()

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
    ensure_snapshot(open_database(settings), settings.folder)
