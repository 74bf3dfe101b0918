"""Text to comparable words, the same way for listings, place names and searches."""

import re
import unicodedata

_MARKS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_SHORT_FORMS = {"st": "saint", "ste": "sainte", "sts": "saints", "mt": "mont"}


def fold(text: str) -> str:
    """Lower case, without accents or ligatures. `½` becomes `1⁄2`, so read sizes before folding."""
    if text.isascii():
        return text.lower()
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", text)).lower()
    return plain.replace("œ", "oe").replace("æ", "ae")


def words(text: str) -> list[str]:
    """The folded words of a text. Hyphens, apostrophes and slashes all separate words."""
    return _WORD.findall(fold(text))


def name_key(name: str) -> str:
    """A name as it is compared: `St-Jérôme` and `saint jerome` have the same key."""
    return " ".join(_SHORT_FORMS.get(word, word) for word in words(name))
