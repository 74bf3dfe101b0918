"""Prices and charges as they are typed: `549 000 $`, `$1.2M`, `1 800 $/mois`, `14,50 $/pi²/an`."""

import re
from functools import lru_cache
from typing import NamedTuple

from matchai.importers.tables.cells import NUMBER, Column, Facts, Parser, UnreadableError, amount, to_number
from matchai.importers.tables.terms import status_in
from matchai.importers.tables.vocabulary import Terms, plain, word_set
from matchai.listings.text import fold

_AMOUNT = re.compile(rf"(\D*?)({NUMBER}) ?(k\b|m\b(?! ?2)|millions?\b)?(.*)", re.DOTALL)
_MULTIPLES = {"k": 1e3, "m": 1e6}
_MOST_THOUSANDS = 50_000
_IN_THOUSANDS = re.compile(r"\b(?:k|000s?|milliers|thousands)\b")
_TAXES_EXTRA = re.compile(r"(?:\+|plus) ?(?:tps|tvq|gst|qst|hst|tax|tx)|taxes? (?:en sus|extra)")
_OTHER_CURRENCY = re.compile(r"[€£¥₹]|\b(?:eur|euros?|gbp|chf|aud|mxn|inr|aed)\b")
_NO_PRICE = word_set("noPrice")

_PERIODS = Terms({
    "day": "day, daily, jour, night, nightly, nuit, nuitee",
    "week": "week, weekly, wk, semaine, sem, hebdomadaire",
    "month": "month, monthly, mo, mth, mois, mensuel, mensuels, mensuelle, mensuelles, mens, pm, pcm, m",
    "quarter": "quarter, quarterly, trimestre, trimestriel",
    "half": "semi annually, semi annual, semestre",
    "year": "year, yearly, yr, annual, annually, annum, an, annee, annuel, annuels, annuelle, annuelles",
    "other": "bi weekly, biweekly, bi monthly, semi monthly, one time, season, seasonal, saison, hour, heure",
})  # fmt: skip
_PER_YEAR = {"day": 365, "week": 52, "month": 12, "quarter": 4, "half": 2, "year": 1}
_AREAS = Terms({
    "sqft": "sqft, sq ft, sf, psf, ft2, pi2, pi 2, pc, p c, pi ca, pied carre, square foot, square feet",
    "sqm": "sqm, sq m, m2, mc, metre carre, square meter, square meters, square metre, square metres",
    "other": "acre, acres, hectare, arpent",
})  # fmt: skip
_CURRENCIES = Terms({"USD": "usd, us", "CAD": "cad, can, ca, c, cdn"})


class Wording(NamedTuple):
    """What is written around an amount."""

    period: str | None = None
    per_area: str | None = None
    currency: str | None = None
    taxes_extra: bool = False
    has_sign: bool = False
    # As in "1 100 $ (loué)".
    status: str | None = None


class Price(NamedTuple):
    amount: int | float
    wording: Wording
    # "sale" or "rent", when the cell or its header tells.
    transaction: str | None
    column: str


def prices(column: Column, transaction: str | None, scale: float) -> Parser:
    key = "rent" if transaction == "rent" else "asked"
    multiple = 1000 if _IN_THOUSANDS.search(column.label) else min(1, scale) if key == "rent" else scale

    def parse(text: str) -> Facts:
        if not any(map(str.isdigit, text)):
            return _without_price(text)
        value, wording = _read(text, column.label, multiple)
        if wording.per_area == "other" or wording.period in ("quarter", "half", "other"):
            raise UnreadableError("a rate in a unit that cannot be stored")
        said = "rent" if wording.period else transaction
        facts: Facts = {key: Price(value, wording, said, column.name)} if value else {}
        return facts | {"status": wording.status} if wording.status else facts

    return Parser(parse)


def charges(column: Column, key: str, period: str) -> Parser:
    """A recurring amount, by the `period` that it is stored in and that is assumed if none is written."""

    def parse(text: str) -> Facts:
        value, wording = _read(text, column.label)
        if wording.per_area or wording.period == "other":
            raise UnreadableError("not an amount per month or per year")
        value = amount((value or 0) * _PER_YEAR[wording.period or period] / _PER_YEAR[period])
        return {key: value} if value else {}

    return Parser(parse)


def currency(text: str) -> Facts:
    if found := _CURRENCIES.only(plain(text)):
        return {"currency": found}
    return {} if text == "$" else {"other_currency": text}


def is_rate(column: Column) -> bool:
    return bool(_AREAS.within(column.label))


def names_period_or_area(text: str) -> bool:
    return bool(_PERIODS.within(plain(text)) or _AREAS.within(plain(text)))


def _without_price(text: str) -> Facts:
    """ "Prix sur demande", or "Vendu" typed over the price."""
    if status := _off_market(plain(text)):
        return {"status": status}
    if any(word in fold(text) for word in _NO_PRICE):
        return {}
    raise UnreadableError("not a price")


def _off_market(said: str) -> str | None:
    status = status_in(said)
    return None if status == "published" else status


def _read(text: str, header: str, multiple: float = 1) -> tuple[int | float | None, Wording]:
    found = _AMOUNT.fullmatch(text if text.isdecimal() else fold(text))
    if not found or found[1].rstrip("$ ").endswith(("-", "−")):
        raise UnreadableError("not an amount")
    before, digits, suffix, after = found.groups()
    wording = _wording(f"{before} {after}", header)
    if digits.isdecimal():
        value = float(digits)
    else:
        value = to_number(digits, "." if wording.per_area or suffix else "")
        if suffix and suffix[0] == "m" and digits.count(",") == 1:
            value = to_number(digits, ",")
    # Among prices in thousands, a rent, a rate and a price written in full are still what they say.
    if multiple > 1 and (value >= _MOST_THOUSANDS or wording.period or wording.per_area):
        multiple = 1
    return amount(value * (_MULTIPLES[suffix[0]] if suffix else multiple)), wording


@lru_cache(1024)
def _wording(text: str, header: str) -> Wording:
    said = plain(text)
    if _OTHER_CURRENCY.search(f"{text} {header}"):
        raise UnreadableError("not in Canadian or US dollars")
    if "%" in text or re.search(r"(?<!pi)(?<!pi )(?<!ft)(?<!m)\d|[013-9]", said):
        raise UnreadableError("not a single amount")
    per_area = _AREAS.only(said) or _AREAS.only(header)
    periods = _PERIODS.within(said.replace("sq m", "")) or _PERIODS.within(header.replace("sq m", ""))
    named_currency = _CURRENCIES.only(re.sub(r"\b(?:p c|pi ca)\b", "", f"{said} {header}"))
    period, taxes_extra = periods[0] if periods else None, bool(_TAXES_EXTRA.search(text))
    return Wording(period, per_area, named_currency, taxes_extra, "$" in text, _off_market(said))
