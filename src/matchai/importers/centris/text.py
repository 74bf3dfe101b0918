"""Centris's texts, which come in two languages and mark line breaks as HTML does."""

import re

from matchai.listings.model import Bilingual

_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)


def plain(text: str) -> str:
    return _BREAK.sub("\n", text).strip()


def bilingual(french: str, english: str) -> Bilingual | None:
    return Bilingual(fr=french or None, en=english or None) if french or english else None
