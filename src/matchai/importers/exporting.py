"""Writes everything stored, in the record format."""

from itertools import chain
from typing import BinaryIO

import msgspec
from sqlalchemy import Engine

from matchai.listings.editing import chunks
from matchai.listings.store import reading


def export(engine: Engine, output: BinaryIO) -> None:
    encoder = msgspec.json.Encoder()
    with reading(engine) as view:
        for chunk in chunks(chain(view.sources().values(), view.professionals(), view.listings())):
            output.write(encoder.encode_lines(chunk))
    output.flush()
