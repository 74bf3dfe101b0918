"""Calls per address in the last minute, in a table of fixed size that this machine's workers share.

An address has a ring of cells, one per two seconds, each holding a count and the time of its last call.
A cell stops counting a minute after that call. So no minute ever holds more than the limit, and a burst
is forgiven exactly a minute after it ends.
"""

import asyncio
import mmap
import os
from fcntl import LOCK_EX, LOCK_NB, LOCK_UN, flock
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Final

WINDOW_SECONDS: Final = 60
CELL_SECONDS: Final = 2
CELLS: Final = 32

# A slot is a row of floats: the address's fingerprint, its cells' total, its last call, then the cells.
_TOTAL, _LATEST, _RING = 1, 2, 3
_SLOT = _RING + 2 * CELLS
# An address may take any slot of one set.
_SET = 8 * _SLOT
_SETS = 2048
_BLANK = memoryview(bytes(8 * _SLOT)).cast("d")
_LOCK_TRIES = 100


class CounterTable:
    def __init__(self, folder: Path) -> None:
        self._file = os.open(folder / "rate-counts", os.O_RDWR | os.O_CREAT, 0o600)
        size = 8 * _SET * _SETS
        os.ftruncate(self._file, size)
        self._map = mmap.mmap(self._file, size)
        self._table = memoryview(self._map).cast("d")

    async def count_call(self, address: str, limit: int, now: float) -> bool:
        try:
            flock(self._file, LOCK_EX | LOCK_NB)
        except BlockingIOError:
            await self._wait_for_lock()
        try:
            table = self._table
            fingerprint, slot = _place(address)
            if table[slot] != fingerprint:
                slot = self._find_slot(fingerprint, slot, now)
            if table[slot + _TOTAL] >= limit and self._recount(slot, now) >= limit:
                return False
            cell = slot + _RING + 2 * (int(now / CELL_SECONDS) % CELLS)
            if abs(now - table[cell + 1]) >= WINDOW_SECONDS:
                table[slot + _TOTAL] -= table[cell]
                table[cell] = 0
            table[cell] += 1
            table[slot + _TOTAL] += 1
            table[cell + 1] = table[slot + _LATEST] = now
            return True
        finally:
            flock(self._file, LOCK_UN)

    def close(self) -> None:
        self._table.release()
        self._map.close()
        os.close(self._file)

    async def _wait_for_lock(self) -> None:
        """Gives up at last: a frozen worker may cost a miscount, but must not stop the others."""
        for attempt in range(_LOCK_TRIES):
            await asyncio.sleep(0.001 if attempt > 2 else 0)
            try:
                return flock(self._file, LOCK_EX | LOCK_NB)
            except BlockingIOError:
                continue

    def _find_slot(self, fingerprint: float, first: int, now: float) -> int:
        """A newcomer replaces the quietest of its set, so a flood neither locks out nor frees anyone."""
        table = self._table
        slots = range(first, first + _SET, _SLOT)
        for slot in slots:
            if table[slot] == fingerprint:
                return slot
        slot = min(slots, key=lambda s: table[s + _TOTAL] if now - table[s + _LATEST] < WINDOW_SECONDS else 0)
        table[slot : slot + _SLOT] = _BLANK
        table[slot] = fingerprint
        return slot

    def _recount(self, slot: int, now: float) -> float:
        """Empties the cells that have aged out. Until the limit is near, nothing needs to."""
        table = self._table
        total = 0.0
        for cell in range(slot + _RING, slot + _SLOT, 2):
            # abs: a clock that was set back must not hold a refusal for hours.
            if abs(now - table[cell + 1]) < WINDOW_SECONDS:
                total += table[cell]
            else:
                table[cell] = 0
        table[slot + _TOTAL] = total
        return total


@lru_cache(4096)
def _place(address: str) -> tuple[float, int]:
    """A fingerprint that a float holds exactly, and the first slot of the address's set."""
    fingerprint, chosen = divmod(int.from_bytes(blake2b(address.encode(), digest_size=8).digest()), _SETS)
    return float(fingerprint), chosen * _SET
