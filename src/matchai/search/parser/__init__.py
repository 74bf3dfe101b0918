"""Reads a search, typed in French or English, into filters and keywords.

Text becomes tokens (`tokens`), then lexemes (`scanner`), then a draft (`rules`), then `filters`.
The words are data, in `search/data/vocabulary/`.
"""

from matchai.search.parser.filters import settle
from matchai.search.parser.rules import apply_rules
from matchai.search.parser.scanner import Scanner
from matchai.search.parser.tokens import Sentence
from matchai.search.places import Gazetteer
from matchai.search.query import Reading


class Parser:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._scanner = Scanner(gazetteer)

    def read(self, text: str) -> Reading:
        scan = self._scanner.scan(Sentence(text))
        draft = apply_rules(scan)
        return Reading(
            filters=settle(scan, draft, self._gazetteer),
            keywords=draft.keywords,
            notes=draft.notes,
            language="fr" if scan.frenchness > 0 else "en" if scan.frenchness < 0 else None,
            address=draft.address,
        )
