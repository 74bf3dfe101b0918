"""The state of a left-to-right reading, which the rules share."""

from matchai.search.parser import notes
from matchai.search.parser.draft import Draft
from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.scanner import Scan
from matchai.search.parser.scope import Scope, Stance


class Reader:
    __slots__ = ("bound", "draft", "index", "is_english", "lexemes", "near", "scope", "sentence", "subject")

    def __init__(self, scan: Scan) -> None:
        self.sentence, self.lexemes = scan.sentence, scan.lexemes
        self.is_english = scan.frenchness < 0
        self.draft = Draft()
        self.scope = Scope(scan.sentence, scan.lexemes)
        # The lexeme being read. A rule that takes more than one moves it on.
        self.index = 0
        # What waits for the next number: "au moins", "frais de condo".
        self.bound: str | None = None
        self.subject: str | None = None
        # Whether "près de" waits for the next place.
        self.near = False

    def peek(self, offset: int) -> Lexeme:
        return self.lexemes[self.index + offset]

    def stance(self) -> Stance:
        """Whether the current item is wanted. Asking uses up a negation."""
        return self.scope.stance(self.index)

    def forget(self) -> None:
        """Drops what was waiting, because something else came."""
        self.bound = self.subject = None
        self.near = False

    def keep_words(self, lexeme: Lexeme) -> None:
        typed = self.sentence.typed[lexeme.start : lexeme.end]
        self.draft.keywords += [word for word in typed if len(word) > 2]

    def note_not_applied(self, start: int, end: int) -> None:
        self.draft.notes.append(notes.not_applied(self.sentence.quote(start, end)))
