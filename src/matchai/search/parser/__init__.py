"""Reads a search, typed in French or English, into filters and keywords.

Text becomes tokens (`tokens`), then lexemes (`scanner`), then a draft (`grammar`), which `bounds`,
`locations` and `reading` settle into filters. The words are data, in `search/data/vocabulary/`.
"""

from matchai.search.parser.reading import Parser

__all__ = ["Parser"]
