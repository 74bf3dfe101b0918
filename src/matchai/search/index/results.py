"""Each row's search result, encoded when the index is built, so that a search only joins ten of them."""

import struct
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from matchai.listings import views
from matchai.listings.model import Language, Listing, Professional
from matchai.listings.views import Card, Row
from matchai.search.index.files import Blobs, BlobWriter

# Stands for the origin of links, which is known only at each request. Published text has no such character.
_ORIGIN = b"\0"
_to_json = msgspec.json.Encoder().encode
_ESCAPED_ORIGIN = _to_json(_ORIGIN.decode())[1:-1]
# A result is three blobs: its row, its card and its line of text.
_BOUNDS = struct.Struct("4q")
_STRIDE = struct.calcsize("3q")


class Results(Struct, gc=False):
    """Some rows as a tool returns them, in JSON."""

    rows: Raw
    cards: Raw
    # The inside of a string.
    lines: bytes

    @property
    def text(self) -> str:
        return msgspec.json.decode(b'"%b"' % self.lines, type=str)

    def text_between(self, before: str, after: str) -> Raw:
        """`before + text + after`, in JSON, without decoding the text."""
        return Raw(b"".join((_to_json(before)[:-1], self.lines, _to_json(after)[1:])))

    def decoded_rows(self) -> list[Row]:
        return msgspec.json.decode(self.rows, type=list[Row])


class ResultWriter(BlobWriter):
    def __init__(self, folder: Path, language: Language) -> None:
        super().__init__(folder / f"results-{language}")
        self._language = language

    def add(self, listing: Listing, broker: Professional | None) -> None:
        row = views.row_of(listing, broker, self._language, _ORIGIN.decode())
        card = views.card_of(listing, self._language, _ORIGIN.decode())
        self.append(_encoded(row))
        self.append(_encoded(card))
        self.append(_encoded(views.line_of(listing, row, card, self._language))[1:-1])


class StoredResults(Blobs):
    def __init__(self, folder: Path, language: Language) -> None:
        super().__init__(folder / f"results-{language}")

    def of(self, rows: list[int], origin: str) -> Results:
        data, ends, link = self.data, self._ends.data, _to_json(origin)[1:-1]
        listings, cards, lines = [], [], []
        for row in rows:
            start, card, line, end = _BOUNDS.unpack_from(ends, row * _STRIDE)
            listings.append(data[start:card])
            cards.append(data[card:line])
            lines.append(data[line:end])
        return Results(
            Raw(b"[%b]" % b",".join(listings).replace(_ORIGIN, link)),
            Raw(b"[%b]" % b",".join(cards).replace(_ORIGIN, link)),
            rb"\n".join(lines).replace(_ORIGIN, link),
        )


def _encoded(view: Row | Card | str) -> bytes:
    # Only at the start of a link: elsewhere, these letters may follow a backslash that a seller typed.
    encoded = _to_json(view)
    lead = b" " if isinstance(view, str) else b'"'
    return encoded.replace(lead + _ESCAPED_ORIGIN, lead + _ORIGIN)
