"""Decides what each quantity of a sentence measures, and bounds that: price, area, year or rooms."""

from datetime import UTC, datetime

from matchai.search.parser import notes
from matchai.search.parser.amount import Quantity
from matchai.search.parser.draft import Draft
from matchai.search.parser.filters.bedrooms import set_bedrooms
from matchai.search.parser.filters.intervals import (
    LOWER,
    UNBOUNDED,
    UPPER,
    Interval,
    contradicts,
    interval_of,
    merged,
)
from matchai.search.parser.filters.properties import is_building, is_purchase
from matchai.search.parser.tokens import Sentence
from matchai.search.query import Filters

_AROUND_YEARS = 5
_SQFT_PER_SQM = 10.7639
_UNITS_WITHOUT_FILTER = ("lot", "dwellings", "storeys", "rate", "short_stay")
_SUBJECTS_WITHOUT_FILTER = ("charges", "income", "assessment")
# Far enough below the limits of `Filters` to leave room for "around".
_MAX_PRICE, _MAX_AREA, _MAX_ROOMS = 1e11, 1e8, 100
_FIRST_YEAR, _LAST_YEAR = 1600, 2100
# From here up, a sum is no rent and no fee, and an area is no home's.
_LARGE = 20_000
_LOWEST_RENT = 500


def set_measures(sentence: Sentence, draft: Draft, filters: Filters) -> None:
    measures = _Measures(sentence, draft, filters)
    for quantity in draft.quantities:
        if method := _METHODS.get(quantity.unit):
            method(measures, quantity)
        elif quantity.unit in _UNITS_WITHOUT_FILTER:
            measures.leave_out(quantity, quantity.unit)
    if measures.bedrooms:
        set_bedrooms(sentence, measures.bedrooms, filters)


class _Measures:
    __slots__ = ("bedrooms", "draft", "filters", "sentence")

    def __init__(self, sentence: Sentence, draft: Draft, filters: Filters) -> None:
        self.sentence, self.draft, self.filters = sentence, draft, filters
        self.bedrooms: list[Quantity] = []

    def leave_out(self, quantity: Quantity, topic: str | None = None) -> None:
        typed = self.sentence.quote(quantity.start, quantity.end)
        self.draft.notes.append(notes.no_filter(typed, topic) if topic else notes.not_applied(typed))

    def _merged(self, quantity: Quantity, old: Interval, new: Interval) -> Interval:
        if old != UNBOUNDED and contradicts(old, new):
            self.draft.notes.append(notes.contradiction(self.sentence.quote(quantity.start, quantity.end)))
        return merged(old, new)

    def number(self, quantity: Quantity) -> None:
        """A sum of money, or a bare number that may be a price, a year or nothing."""
        subject, is_bare = quantity.subject, quantity.unit is None and not quantity.is_scaled
        if subject == "means" or (is_bare and subject == "other"):
            return
        if subject == "renovation" and is_bare and quantity.high <= _LAST_YEAR:
            self.leave_out(quantity)
        elif is_bare and self._is_year(quantity):
            self.year(quantity)
        elif subject in _SUBJECTS_WITHOUT_FILTER and not (subject == "charges" and quantity.low >= _LARGE):
            self.leave_out(quantity, subject)
        elif is_bare and subject == "area":
            self.area(quantity)
        elif is_bare and not (quantity.bound or subject) and _is_label(quantity.high):
            self.leave_out(quantity)
        elif quantity.high >= 300 or (quantity.high >= 100 and (quantity.bound or subject or not is_bare)):
            self._price(quantity)
        elif quantity.unit == "money" or quantity.bound:
            self.leave_out(quantity)

    def _is_year(self, quantity: Quantity) -> bool:
        if not _FIRST_YEAR <= quantity.low <= quantity.high <= _LAST_YEAR:
            return False
        if quantity.subject:
            return quantity.subject == "year"
        if quantity.bound in ("before", "after"):
            return True
        if quantity.high > _this_year() + 5:
            return False
        if any(other.unit in ("money", "month") or other.high >= _LARGE for other in self.draft.quantities):
            # The price is elsewhere.
            return True
        is_round = quantity.low % 25 == 0 and quantity.high % 25 == 0
        could_be_rent = is_round and not is_building(self.filters)
        return is_purchase(self.filters) and quantity.bound not in UPPER and not could_be_rent

    def _price(self, quantity: Quantity) -> None:
        filters = self.filters
        is_monthly = "month" in (quantity.unit, quantity.subject)
        is_rent_of_buyer = quantity.high < _LARGE and "rent" in self.draft.transactions
        if filters.transaction == "sale" and (is_monthly or is_rent_of_buyer):
            return self.leave_out(quantity, "payment")
        if is_monthly and not filters.transaction and self._is_running_cost(quantity):
            return self.leave_out(quantity, "charges")
        if quantity.high > _MAX_PRICE:
            return self.leave_out(quantity)
        if is_monthly:
            filters.transaction = "rent"
        elif quantity.high < 1000 and quantity.unit is None and is_purchase(filters):
            self._rescale(quantity, 1000)
        bounds = self._merged(
            quantity, (filters.price_min, filters.price_max), interval_of(quantity, default="max")
        )
        filters.price_min, filters.price_max = map(_whole, bounds)

    def _is_running_cost(self, monthly: Quantity) -> bool:
        """Whether a monthly sum is too small to rent a house, or stands beside a purchase price."""
        if monthly.high < _LOWEST_RENT and is_purchase(self.filters):
            return True
        return any(
            other.high >= _LARGE and other.unit in (None, "money") and other.subject in (None, "price")
            for other in self.draft.quantities
        )

    def _rescale(self, quantity: Quantity, scale: int) -> None:
        """A house "under 600" costs 600 000, and one "under 1.2" more than a million."""
        quantity.low, quantity.high = round(quantity.low * scale), round(quantity.high * scale)
        typed = self.sentence.quote(quantity.start, quantity.end)
        self.draft.notes.append(notes.read_as_price(typed, quantity.low, quantity.high))

    def decimal(self, quantity: Quantity) -> None:
        if (
            (quantity.bound or quantity.subject == "price")
            and quantity.high < 4
            and is_purchase(self.filters)
        ):
            self._rescale(quantity, 1_000_000)
            self._price(quantity)
        elif quantity.high % 1 == 0.5:
            self.rooms(quantity)
        else:
            self.leave_out(quantity)

    def rooms(self, quantity: Quantity) -> None:
        # In a plex for sale, a size is that of one flat.
        is_plex_for_sale = self.filters.property_types == ("plex",) and self.filters.transaction == "sale"
        if quantity.high > _MAX_ROOMS or (is_plex_for_sale and quantity.unit != "bedrooms"):
            self.leave_out(quantity)
        else:
            self.bedrooms.append(quantity)

    def bathrooms(self, quantity: Quantity) -> None:
        if quantity.high > _MAX_ROOMS:
            return self.leave_out(quantity)
        if quantity.bound in UPPER or quantity.bound == "exact" or quantity.is_range:
            self.leave_out(quantity, "bathrooms")
        if quantity.bound not in UPPER and quantity.low:
            self.filters.bathrooms_min = quantity.low + (0.5 if quantity.bound == "over" else 0)

    def powder_rooms(self, quantity: Quantity) -> None:
        bathrooms = self.filters.bathrooms_min
        if bathrooms is None or bathrooms + quantity.low > _MAX_ROOMS:
            self.leave_out(quantity, "powder_rooms")
        else:
            self.filters.bathrooms_min = bathrooms + quantity.low / 2

    def area(self, quantity: Quantity) -> None:
        filters, types = self.filters, self.filters.property_types
        scale = _SQFT_PER_SQM if quantity.unit == "sqm" else 1
        is_vast = quantity.low * scale >= _LARGE and "commercial" not in types and quantity.subject != "area"
        if quantity.subject == "lot" or types == ("land",) or is_vast:
            return self.leave_out(quantity, "lot")
        if quantity.subject == "room_area" and quantity.low * scale < 700:
            return self.leave_out(quantity, "room_area")
        if quantity.high * scale > _MAX_AREA:
            return self.leave_out(quantity)
        low, high = (
            None if bound is None else round(bound * scale) for bound in interval_of(quantity, "min")
        )
        bounds = self._merged(quantity, (filters.area_min_sqft, filters.area_max_sqft), (low, high))
        filters.area_min_sqft, filters.area_max_sqft = bounds

    def year(self, quantity: Quantity) -> None:
        if not _FIRST_YEAR <= quantity.low <= quantity.high <= _LAST_YEAR:
            self.leave_out(quantity)
        elif quantity.bound == "around":
            self._set_years(quantity, (quantity.low - _AROUND_YEARS, quantity.high + _AROUND_YEARS))
        else:
            self._set_years(quantity, interval_of(quantity, default="exact"))

    def age(self, quantity: Quantity) -> None:
        """A number of years: a building's age if it is an upper bound, as in "moins de 10 ans"."""
        is_elapsed = self.sentence.word(quantity.start - 1) in ("depuis", "apres", "after")
        if quantity.subject in ("means", "other") or (is_elapsed and quantity.subject != "year"):
            return
        if quantity.subject in _SUBJECTS_WITHOUT_FILTER:
            self.leave_out(quantity, quantity.subject)
        elif (
            quantity.high < 300
            and quantity.bound in ("max", "under", "after")
            and quantity.subject != "renovation"
        ):
            self._set_years(quantity, (_this_year() - quantity.high, None))
        elif quantity.high >= 300 or quantity.bound in (*LOWER, *UPPER):
            self.leave_out(quantity)

    def _set_years(self, quantity: Quantity, years: Interval) -> None:
        filters = self.filters
        low, high = self._merged(quantity, (filters.year_built_min, filters.year_built_max), years)
        filters.year_built_min = None if low is None else int(low)
        filters.year_built_max = None if high is None else int(high)


_METHODS = {
    None: _Measures.number,
    "money": _Measures.number,
    "month": _Measures.number,
    "decimal": _Measures.decimal,
    "bedrooms": _Measures.rooms,
    "rooms": _Measures.rooms,
    "size": _Measures.rooms,
    "bathrooms": _Measures.bathrooms,
    "powder_rooms": _Measures.powder_rooms,
    "sqft": _Measures.area,
    "sqm": _Measures.area,
    "decade": _Measures.year,
    "years": _Measures.age,
    "age": _Measures.age,
}


def _whole(amount: float | None) -> float | None:
    return amount if amount is None or amount % 1 else int(amount)


def _is_label(number: float) -> bool:
    """Whether a bare number is too odd for a budget: a flat's number, or the year of a move."""
    return 100 <= number < 10_000 and number % 5 != 0 and number % 10 != 9


def _this_year() -> int:
    return datetime.now(UTC).year
