"""A lexeme: a run of tokens with one meaning."""

from typing import Any

from msgspec import Struct

from matchai.search.parser.vocabulary import Kind


class Lexeme(Struct, gc=False):
    kind: Kind
    # The name of the vocabulary table, a number, or the places that bear a name.
    value: Any
    start: int
    end: int


# Pads a sentence's lexemes, so that looking a few ahead, or before the first, needs no check.
EDGE = Lexeme("stop", None, -1, -1)
PADDING = [EDGE] * 6
