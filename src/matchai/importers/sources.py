"""A source's name and date, read from the name of its file."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from matchai.listings.text import fold, words

LONGEST_SOURCE = 200

_MONTH_NAMES = (
    "janvier january janv jan",
    "fevrier february fevr fev feb",
    "mars march mar",
    "avril april avr apr",
    "mai may",
    "juin june jun",
    "juillet july juill juil jul",
    "aout august aug",
    "septembre september sept sep",
    "octobre october oct",
    "novembre november nov",
    "decembre december dec",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_YEAR, _MONTH, _DAY = r"(?P<year>20\d\d)", r"(?P<month>0[1-9]|1[0-2])", r"(?P<day>[0-3]\d)"
_NAMED = rf"(?<![a-z])(?P<month>{'|'.join(MONTHS)})(?![a-z])"
_TIME = r"(?:(?:[ _t-]| at | a )?(?P<hour>[0-2]\d)[ _.:h-]?(?P<minute>[0-5]\d)(?:[ _.:-]?\d\d)?z?)?"
_GAP = r"[ _.,-]{0,2}"
# The first that matches is the date. Those without a year and a month do not say when the file was made.
_DATES = [
    re.compile(rf"(?<!\d)(?:{pattern})(?!\d)")
    for pattern in (
        f"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}{_TIME}",
        rf"\d\d?[ _.-]\d\d?[ _.-](?:20)?\d\d{_TIME}",
        r"[0-3]\d[0-3]\d20\d\d",
        rf"(?P<day>\d\d?)(?:er)?{_GAP}{_NAMED}{_GAP}{_YEAR}",
        rf"{_NAMED}{_GAP}(?:(?P<day>\d\d?){_GAP})?{_YEAR}",
        f"{_YEAR}{_GAP}{_NAMED}",
        f"{_YEAR}{_GAP}{_MONTH}",
        f"{_MONTH}[ _.-]{_YEAR}",
        rf"(?<=[ _.-]){_NAMED}$",
        r"20[2-9]\d|1\d{9}(?:\d{3})?",
    )
]
_COPY = re.compile(r"\(\d+\)|^cop(?:y of|ie de) |[ _-]cop(?:y|ie)(?: ?\d+)?(?![a-z])")


def name_and_date(stem: str) -> tuple[str, datetime | None]:
    """`Inscriptions 2026-12-01 (2)` is the source `inscriptions`, as it was on 1 December."""
    name, date = _COPY.sub(" ", fold(stem)).strip(), None
    if found := next(filter(None, (pattern.search(name) for pattern in _DATES)), None):
        name = f"{name[: found.start()]} {name[found.end() :]}"
        parts = {part: MONTHS.get(text) or int(text) for part, text in found.groupdict().items() if text}
        with suppress(TypeError, ValueError):
            date = datetime(**{"day": 1} | parts, tzinfo=UTC)
    return "-".join(words(name)) or "listings", date


def is_source_name(source: str) -> bool:
    return source.isprintable() and len(source) <= LONGEST_SOURCE
