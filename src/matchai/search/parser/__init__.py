"""Reads a search, typed in French or English, into filters and keywords.

Text becomes tokens (`tokens`), then lexemes (`scanner`). Those that are not part of the searcher's own
story (`stories`) fill a draft (`rules`), which gives the `filters`.
The words are data, in `search/data/vocabulary/`.
"""

from matchai.search.parser import notes
from matchai.search.parser.filters import settle
from matchai.search.parser.rules import apply_rules
from matchai.search.parser.scanner import Scanner
from matchai.search.parser.stories import set_story_aside
from matchai.search.parser.tokens import Sentence
from matchai.search.places import Gazetteer
from matchai.search.query import Reading


class Parser:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._scanner = Scanner(gazetteer)

    def read(self, text: str) -> Reading:
        scan = self._scanner.scan(Sentence(text))
        story = set_story_aside(scan)
        draft = apply_rules(scan)
        for lexeme in story:
            if lexeme.kind in ("place", "type"):
                draft.notes.append(notes.background(scan.sentence.quote(lexeme.start, lexeme.end)))
        return Reading(
            filters=settle(scan, draft, self._gazetteer),
            keywords=draft.keywords,
            notes=draft.notes,
            language="fr" if scan.frenchness > 0 else "en" if scan.frenchness < 0 else None,
            address=draft.address,
        )
