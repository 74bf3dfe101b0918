"""Values as Centris writes them: texts in two languages with HTML's line breaks, amounts and times."""

import re
from collections.abc import Iterable
from datetime import datetime

from matchai.importers.plausible import number, scaled
from matchai.listings.clocks import zone_of
from matchai.listings.model import Bilingual

_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
# Timestamps state no zone.
_EASTERN = zone_of("QC")


def plain(text: str) -> str:
    return _BREAK.sub("\n", text).strip()


def bilingual(french: str, english: str) -> Bilingual | None:
    return Bilingual(fr=french or None, en=english or None) if french or english else None


def total(amounts: Iterable[str]) -> float | None:
    return scaled(sum(number(amount) or 0 for amount in amounts), 1, 2)


def moment(text: str) -> datetime | None:
    try:
        found = datetime.fromisoformat(text.strip().replace("/", "-"))
    except ValueError:
        return None
    return found.replace(tzinfo=_EASTERN) if 1900 < found.year < 2200 else None
