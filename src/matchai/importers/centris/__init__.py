"""Centris Passerelle: the ZIP of headerless text files that Centris sends a Québec broker every day."""

from collections.abc import Iterator
from pathlib import Path

from matchai.importers.batch import Batch, Findings
from matchai.importers.centris.brokers import read_brokers
from matchai.importers.centris.drop import Drop
from matchai.importers.centris.listings import read_listings
from matchai.listings.model import Record


def read_drop(path: Path, codes: Path | None) -> Batch:
    findings = Findings()

    def records() -> Iterator[Record]:
        with Drop(path, codes, findings) as drop:
            yield from read_brokers(drop)
            yield from read_listings(drop, findings)

    return Batch(records(), findings, is_snapshot=True)
