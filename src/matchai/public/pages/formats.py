"""How templates write dates, links and other people's text."""

import re
import time
from datetime import date, datetime
from urllib.parse import quote

from markupsafe import Markup

from matchai.listings.clocks import local_time
from matchai.listings.model import Language, OpenHouse
from matchai.listings.views import Card, Row, ends_at
from matchai.listings.wording import Pair, say
from matchai.public.look import NEW_DAYS, REDUCED_DAYS
from matchai.public.look.labels import LABELS
from matchai.search.languages import LANGUAGE_NAMES

_MONTHS: Pair = (
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "January February March April May June July August September October November December",
)
_WEEKDAYS: Pair = (
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
)
# Inline syntax anywhere, entities, and what would start a list or underline a heading.
_MARKDOWN = re.compile(r"[\\`*_~\[\]<>|#]|&(?=\w+;)|^[-+=]")
_ORDERED_ITEM = re.compile(r"^(\d+)([.)])(?= |$)")
_SPACE_IN_AMOUNT = re.compile(r"(?<=\d) (?=\d{3}|\$)|(?<=[≤≥]) ")
_PHONE_NUMBER = re.compile(r"\+?\d[\d\s().-]*")


def day_text(day: date, language: Language) -> str:
    month = say(_MONTHS, language).split()[day.month - 1]
    return f"{'1er' if day.day == 1 else day.day} {month}" if language == "fr" else f"{month} {day.day}"


def date_text(day: date, language: Language) -> str:
    return f"{day_text(day, language)}{'' if language == 'fr' else ','} {day.year}"


def visit_text(visit: OpenHouse, province: str | None, language: Language) -> str:
    start, *end = (local_time(moment, province) for moment in (visit.start, visit.end) if moment)
    weekday = say(_WEEKDAYS, language).split()[start.weekday()]
    hours = " – ".join(_hour_text(moment, language) for moment in (start, *end))
    text = f"{weekday}{'' if language == 'fr' else ','} {day_text(start, language)} · {hours}"
    return f"{text} · {say(LABELS['virtual'], language)}" if visit.virtual else text


def badges_of(row: Row, card: Card, language: Language) -> dict[str, str]:
    """Each badge's style, and its text."""
    now, badges = time.time(), {}
    for name, since, days in (("new", card.listed_at, NEW_DAYS), ("reduced", card.reduced_at, REDUCED_DAYS)):
        if since and now - since.timestamp() < days * 86_400:
            badges[name] = say(LABELS[name], language)
    if visit := next((visit for visit in card.open_houses if ends_at(visit) >= now), None):
        day = day_text(local_time(visit.start, row.province), language)
        badges["visit"] = f"{say(LABELS['open_house'], language)} · {day}"
    return badges


def place_text(row: Row) -> str:
    return ", ".join(filter(None, (row.neighbourhood, row.city))) or row.province or ""


def captions_of(row: Row, card: Card) -> list[str]:
    """The kind and the place, unless the title says them, as it does for a listing with none of its own."""
    return [
        line
        for line in (card.kind, place_text(row))
        if any(part not in row.title for part in line.split(", "))
    ]


def languages_text(codes: tuple[str, ...], language: Language) -> str:
    return ", ".join(say(LANGUAGE_NAMES.get(code, (code, code)), language) for code in codes)


def whole_amounts(text: str) -> str:
    """So that no line ends in the middle of `≤ 400 000 $`."""
    return _SPACE_IN_AMOUNT.sub("\u00a0", text)


def initials(name: str) -> str:
    return "".join(word[0] for word in name.split()[:2])


def dialled(phone: str) -> str:
    """The digits of the number, without an extension that follows it."""
    number = _PHONE_NUMBER.search(phone)
    return re.sub(r"[^+\d]", "", number[0]) if number else ""


def markdown_text(value: object) -> str:
    """Any value, on one line, such that Markdown shows it as it is."""
    if isinstance(value, Markup):
        return value
    escaped = _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).split()))
    return _ORDERED_ITEM.sub(r"\1\\\2", escaped)


def markdown_url(url: str) -> Markup:
    return Markup(quote(url, safe="%/:?=&#@+,;!$~"))


def _hour_text(moment: datetime, language: Language) -> str:
    if language == "fr":
        return f"{moment.hour}\u00a0h\u00a0{moment:%M}"
    return f"{moment.hour % 12 or 12}:{moment:%M}\u00a0{'a.m.' if moment.hour < 12 else 'p.m.'}"
