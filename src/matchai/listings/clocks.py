"""The time at a property's door. Feeds give open houses in UTC, which no visitor wants to read."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

EASTERN = "America/Toronto"
# The provinces and territories that are not on Eastern time.
ZONES = {
    "BC": "America/Vancouver",
    "AB": "America/Edmonton",
    "SK": "America/Regina",
    "MB": "America/Winnipeg",
    "NB": "America/Halifax",
    "NS": "America/Halifax",
    "PE": "America/Halifax",
    "NL": "America/St_Johns",
    "YT": "America/Whitehorse",
    "NT": "America/Edmonton",
}
_PROVINCES_BY_LETTER = {
    "A": "NL", "B": "NS", "C": "PE", "E": "NB", "R": "MB",
    "S": "SK", "T": "AB", "V": "BC", "X": "NT", "Y": "YT",
}  # fmt: skip


def zone_of(province: str | None, postal_code: str | None = None) -> ZoneInfo:
    """A postal code's first letter stands in for a province that is missing or spelt out."""
    by_code = _PROVINCES_BY_LETTER.get((postal_code or "")[:1].upper(), "")
    return ZoneInfo(ZONES.get(province or "") or ZONES.get(by_code, EASTERN))


def local_time(moment: datetime, province: str | None) -> datetime:
    """A time that the source wrote with a local offset, or with none, is already local."""
    return moment.astimezone(zone_of(province)) if moment.utcoffset() == timedelta(0) else moment
