"""Rules for the small words that open and close a scope."""

from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.reader import Reader


def read_opener(reader: Reader, lexeme: Lexeme) -> None:
    reader.near = False
    if lexeme.kind == "negation" and reader.bound == "over" and reader.peek(-1).kind == "bound":
        # French negates after the verb: "ne dépasse pas".
        reader.bound = "max"
    else:
        reader.scope.open(lexeme)


def read_want(reader: Reader, lexeme: Lexeme) -> None:
    reader.scope.end_aside()
    reader.forget()


def read_with(reader: Reader, lexeme: Lexeme) -> None:
    if not reader.scope.is_waiting:
        reader.scope.close()
    reader.forget()


def read_comma(reader: Reader, lexeme: Lexeme) -> None:
    reader.scope.pause()
    reader.forget()


def read_stop(reader: Reader, lexeme: Lexeme) -> None:
    # A bracket does not part a number from its subject: "budget (max 500k)".
    if reader.sentence.words[lexeme.start] != "(":
        reader.scope.close()
        reader.forget()
