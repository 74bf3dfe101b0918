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


def zone_of(province: str | None) -> ZoneInfo:
    return ZoneInfo(ZONES.get(province or "", EASTERN))


def local_time(moment: datetime, province: str | None) -> datetime:
    """A time that the source wrote with a local offset, or with none, is already local."""
    return moment.astimezone(zone_of(province)) if moment.utcoffset() == timedelta(0) else moment
