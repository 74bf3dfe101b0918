"""Writes everything stored, in the record format."""

from itertools import batched, chain
from typing import BinaryIO

import msgspec
from sqlalchemy import Engine

from matchai.listings.store import reading


def export(engine: Engine, output: BinaryIO) -> None:
    encoder = msgspec.json.Encoder()
    with reading(engine) as view:
        for chunk in batched(chain(view.sources().values(), view.professionals(), view.listings()), 2000):
            output.write(encoder.encode_lines(chunk))
    output.flush()
