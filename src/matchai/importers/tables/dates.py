"""Dates as they are typed, or as a spreadsheet counts them. The file's own dates tell day from month."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from matchai.importers.sources import MONTHS
from matchai.importers.tables.cells import Column, Facts, Parser, UnreadableError, quoted
from matchai.importers.tables.table import ITEM
from matchai.listings.text import fold

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_NUMERIC = re.compile(r"(\d{1,4})([-/. ])(\d\d?)\2(\d{4}|\d\d?)(?![\d:])(.*)")
_DAY_FIRST = re.compile(
    r"(?:[a-z]+\.?,? )?(?P<day>\d\d?)(?:er|st|nd|rd|th)?[ -](?P<month>[a-z]{3,9})\.?,?[ -]"
)
_MONTH_FIRST = re.compile(
    r"(?:[a-z]+\.?,? )?(?P<month>[a-z]{3,9})\.?[ -](?P<day>\d\d?)(?:st|nd|rd|th)?(?:,? |[/-])"
)
_YEAR = re.compile(r"(\d{4}|\d\d)(?![\d:])(.*)")
_TIME = re.compile(r"(\d\d?)(?: ?[:h] ?(\d\d)?(?::(\d\d))?|(?= ?[ap]\.?m))(?:\.\d+)? ?(?:([ap])\.?m)?")
_NOW = re.compile(r"imm[ée]d|maintenant|now|asap", re.IGNORECASE)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_YEARS = range(1990, 2100)


def moment(text: str, order: str | None) -> datetime:
    """With a time zone only if the text has one."""
    try:
        found = _moment(text, order)
    except UnreadableError:
        raise
    except ValueError, OverflowError:
        found = None
    if found is None or found.year not in _YEARS:
        raise UnreadableError("not a date")
    return found


def dates(column: Column, key: str, order: str | None) -> Parser:
    def parse(text: str) -> Facts:
        if key == "available_date":
            return {} if _NOW.search(text) else {key: moment(text, order).date()}
        found = moment(text, order)
        return {key: found if found.tzinfo else found.replace(tzinfo=UTC)}

    return _with_order(Parser(parse), column, order)


def moments(column: Column, key: str, order: str | None) -> Parser:
    """A list of moments, in local time unless they say otherwise."""

    def parse(text: str) -> Facts:
        return {key: [moment(item, order) if item else None for item in text.split(ITEM)]}

    return _with_order(Parser(parse, longest=5000), column, order)


def _with_order(parser: Parser, column: Column, order: str | None) -> Parser:
    """Says which order was taken for a column's dates, or asks for it."""
    open_dates = (value for value in _each(column.values) if len(set(_readings(value).values())) > 1)
    if example := next(open_dates, None):
        if order:
            parser.assumption = f"Dates in figures are read {ORDERS[order]} (--set dateOrder)."
        else:
            parser.question = (
                f"Nothing tells the day from the month in “{column.name}”, as in {quoted(example)}. "
                "Add --set dateOrder=dmy or --set dateOrder=mdy."
            )
    return parser


def evident_order(values: Iterable[str], past_values: Iterable[str] = ()) -> str | None:
    """The only order in which all these dates exist, and in which the past ones are not in the future."""
    possible = set(ORDERS)
    for readings in map(_readings, _each(values)):
        if readings and "iso" not in readings:
            possible &= readings.keys()
    if len(possible) > 1:
        tomorrow = datetime.now(UTC).date() + timedelta(days=1)
        for readings in map(_readings, _each(past_values)):
            possible -= {order for order, day in readings.items() if day > tomorrow}
    return possible.pop() if len(possible) == 1 else None


def _each(values: Iterable[str]) -> Iterable[str]:
    return (item for value in dict.fromkeys(values) for item in value.split(ITEM))


def _readings(text: str) -> dict[str, date]:
    """The day that a date in figures means, under each order in which it exists."""
    found = _NUMERIC.match(text)
    if not found:
        return {}
    first, separator, second, third, _ = found.groups()
    if len(first) == 4:
        orders = {"iso": (first, second, third)}
    else:
        orders = {"dmy": (third, second, first), "mdy": (third, first, second)} if len(third) > 1 else {}
        if separator == "-" and len(first) == len(third) == 2:
            orders["ymd"] = (first, second, third)
    readings = {}
    for order, (year, month, day) in orders.items():
        with suppress(ValueError):
            readings[order] = date(_full_year(year), int(month), int(day))
    return readings


def _moment(text: str, order: str | None) -> datetime | None:
    if text[4:5] == "-" or (len(text) == 8 and text.isdecimal()):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if re.fullmatch(r"\d{10}(?:\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    said = fold(text)
    if numeric := _NUMERIC.match(said):
        readings = _readings(said)
        days = {readings[order]} if order and order in readings else set(readings.values())
        if len(days) > 1:
            raise UnreadableError("a date whose day and month cannot be told apart")
        return _at(days.pop(), numeric[5]) if days else None
    named = _DAY_FIRST.match(said) or _MONTH_FIRST.match(said)
    year = named and _YEAR.match(said, named.end())
    if not named or not year:
        return None
    month = MONTHS.get(named["month"], 0)
    return _at(date(_full_year(year[1]), month, int(named["day"])), year[2])


def _full_year(year: str) -> int:
    return int(year) if len(year) > 2 else int(year) + (1900 if int(year) >= 90 else 2000)


def _at(day: date, rest: str) -> datetime:
    hour, minute, second, half = found.groups() if (found := _TIME.search(rest)) else ("0", "", "", "")
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return datetime(day.year, day.month, day.day, hours, int(minute or 0), int(second or 0))  # noqa: DTZ001
