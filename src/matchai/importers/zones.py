"""The local time of a listing, for open houses that are written without a zone."""

from zoneinfo import ZoneInfo

# By the first letter of the postal code.
_CITIES = {
    "A": "St_Johns",
    **dict.fromkeys("BCE", "Halifax"),
    "R": "Winnipeg",
    "S": "Regina",
    **dict.fromkeys("TX", "Edmonton"),
    "V": "Vancouver",
    "Y": "Whitehorse",
}


def zone_of(postal_code: str | None) -> ZoneInfo:
    return ZoneInfo(f"America/{_CITIES.get((postal_code or '')[:1].upper(), 'Toronto')}")
