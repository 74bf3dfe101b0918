"""Rules for the small words that open and close a scope."""

from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.reader import Reader

_PERSONAL = frozenset(("i", "we", "my", "our", "je", "j", "on", "nous", "mon", "ma", "mes", "notre", "nos"))
_ADDING = frozenset(("also", "too", "aussi", "egalement", "sinon", "otherwise", "love", "aime", "adore"))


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
    draft = reader.draft
    if (draft.types or draft.mentions) and not draft.transactions and _tells_a_story(reader, lexeme):
        draft.background_types, draft.background_places = len(draft.types), len(draft.mentions)


def _tells_a_story(reader: Reader, want: Lexeme) -> bool:
    """Whether the wish comes after news of the searcher: "We have a condo in Laval and want a house"."""
    words = reader.sentence.words
    is_first_wish = all(lexeme.kind != "want" for lexeme in reversed(reader.lexemes[: reader.index]))
    return is_first_wish and not _PERSONAL.isdisjoint(words[:2]) and _ADDING.isdisjoint(words)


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
