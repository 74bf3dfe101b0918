"""Turns a sentence's quantities into bounds on price, rooms, area and year, by the documented conventions."""

from datetime import UTC, datetime

from matchai.search.parser import notes
from matchai.search.parser.draft import Draft
from matchai.search.parser.quantities import Quantity
from matchai.search.parser.tokens import Sentence
from matchai.search.query import Filters

Interval = tuple[float | None, float | None]

_AROUND = 0.1
_AROUND_YEARS = 5
_SQFT_PER_SQM = 10.7639
_UPPER = ("max", "under", "before")
_LOWER = ("min", "over", "after")
_BOUGHT_TYPES = frozenset(("house", "plex", "townhouse", "cottage", "farm", "land", "mobile_home"))
_UNITS_WITHOUT_FILTER = ("lot", "dwellings", "storeys", "rate", "short_stay")
_SUBJECTS_WITHOUT_FILTER = ("charges", "income", "assessment")
_MAX_PRICE, _MAX_AREA, _MAX_ROOMS = 1e12, 1e9, 100
# Above this, a sum is no rent and no fee, and an area is no home's.
_LARGE = 20_000


class Bounds:
    __slots__ = ("_draft", "_filters", "_sentence", "_sizes")

    def __init__(self, sentence: Sentence, draft: Draft, filters: Filters) -> None:
        self._sentence, self._draft, self._filters = sentence, draft, filters
        self._sizes: list[Interval] = []

    def apply(self) -> None:
        counts = []
        for quantity in self._draft.quantities:
            unit = quantity.unit
            if unit is None or unit == "money" or unit == "month":
                self._number(quantity)
            elif unit == "bedrooms":
                counts.append(quantity)
            elif unit in ("size", "rooms", "decimal"):
                self._size(quantity)
            elif unit in ("bathrooms", "powder_rooms"):
                self._bathrooms(quantity)
            elif unit in ("sqft", "sqm"):
                self._area(quantity)
            elif unit == "decade":
                self._year(quantity)
            elif unit in ("years", "age"):
                self._age(quantity)
            elif unit in _UNITS_WITHOUT_FILTER:
                self._leave_out(quantity, unit)
        if counts or self._sizes:
            self._bedrooms(counts)

    def _leave_out(self, quantity: Quantity, topic: str | None = None) -> None:
        typed = self._sentence.quote(quantity.start, quantity.end)
        self._draft.notes.append(notes.no_filter(typed, topic) if topic else notes.not_applied(typed))

    def _number(self, quantity: Quantity) -> None:
        """A sum of money, or a bare number: a price, a year or nothing."""
        subject, is_bare = quantity.subject, quantity.unit is None and not quantity.scaled
        if is_bare and self._is_year(quantity):
            self._year(quantity)
        elif subject in _SUBJECTS_WITHOUT_FILTER and not (subject == "charges" and quantity.low >= _LARGE):
            self._leave_out(quantity, subject)
        elif subject == "means" or (is_bare and subject == "other"):
            return
        elif is_bare and subject == "area":
            self._area(quantity)
        elif quantity.high >= 300 or (quantity.high >= 100 and (quantity.bound or subject or not is_bare)):
            self._price(quantity)
        elif quantity.unit == "money" or quantity.bound:
            self._leave_out(quantity)

    def _is_year(self, quantity: Quantity) -> bool:
        if not (quantity.low >= 1600 and quantity.high <= 2100) or quantity.subject in (
            "price",
            "other",
            "area",
            "month",
        ):
            return False
        if quantity.subject == "year" or quantity.bound in ("before", "after"):
            return True
        if any(other.unit in ("money", "month") or other.high >= _LARGE for other in self._draft.quantities):
            return quantity.high <= datetime.now(UTC).year + 5 and quantity.subject is None
        is_round = quantity.low % 25 == 0 and quantity.high % 25 == 0
        return (
            self._is_purchase()
            and quantity.bound not in ("max", "under")
            and not (is_round and self._filters.property_types == ("condo",))
        )

    def _is_purchase(self) -> bool:
        """Whether the sentence is likelier about buying than renting."""
        filters = self._filters
        if filters.transaction:
            return filters.transaction == "sale"
        return not _BOUGHT_TYPES.isdisjoint(filters.property_types) or filters.property_types == ("condo",)

    def _price(self, quantity: Quantity) -> None:
        filters = self._filters
        if quantity.high > _MAX_PRICE:
            return self._leave_out(quantity)
        if quantity.unit == "month" or quantity.subject == "month":
            if filters.transaction == "sale":
                return self._leave_out(quantity, "payment")
            filters.transaction = "rent"
        elif quantity.high < 1000 and quantity.unit is None and self._is_purchase():
            self._rescale(quantity, 1000)
        low, high = _interval(quantity, default="max")
        filters.price_min, filters.price_max = _merge((filters.price_min, filters.price_max), (low, high))

    def _rescale(self, quantity: Quantity, scale: int) -> None:
        """A house "under 600" costs 600 000."""
        quantity.low, quantity.high = round(quantity.low * scale), round(quantity.high * scale)
        meaning = "–".join(
            dict.fromkeys(f"{amount:,} $".replace(",", " ") for amount in (quantity.low, quantity.high))
        )
        self._draft.notes.append(notes.read_as(self._sentence.quote(quantity.start, quantity.end), meaning))

    def _size(self, quantity: Quantity) -> None:
        """A Québec size: a 4½ has four rooms and a bathroom, so two bedrooms."""
        if quantity.unit == "decimal" and quantity.bound and self._is_purchase() and quantity.high < 3:
            self._rescale(quantity, 1_000_000)
            return self._price(quantity)
        if not 1 <= quantity.low <= quantity.high <= 20:
            return self._leave_out(quantity)
        if quantity.bound == "over" and not quantity.is_range:
            self._sizes.append((max(1, int(quantity.low) - 1), None))
            return None
        low, high = _bedrooms_of_size(quantity.low)[0], _bedrooms_of_size(quantity.high)[1]
        self._sizes.append(
            (None if quantity.bound in _UPPER else low, None if quantity.bound in _LOWER else high)
        )

    def _bedrooms(self, counts: list[Quantity]) -> None:
        """Sizes are alternatives. A stated count wins over them, unless it is one more alternative."""
        stated: Interval = (None, None)
        alternatives = self._sizes
        is_choice = len(counts) + len(alternatives) > 1 and not {"or", "ou"}.isdisjoint(
            word
            for count in counts
            for word in (self._sentence.word(count.start - 1), self._sentence.word(count.end))
        )
        for count in counts:
            if count.high > _MAX_ROOMS:
                self._leave_out(count)
            elif is_choice:
                alternatives.append(self._count(count, default="exact"))
            else:
                stated = _merge(stated, self._count(count, default="min"))
        low, high = _union(alternatives) if alternatives else (None, None)
        if stated[0] is not None:
            low, high = stated[0], high if high is not None and high >= stated[0] else None
        if stated[1] is not None:
            low, high = low if low is not None and low <= stated[1] else None, stated[1]
        self._filters.bedrooms_min = int(low) if low else None
        self._filters.bedrooms_max = None if high is None else int(high)

    def _count(self, count: Quantity, default: str) -> Interval:
        if count.extra_rooms:
            # The 1 of "3+1" is a basement bedroom in a house, and a den in a condo.
            types = self._filters.property_types
            is_house = not _BOUGHT_TYPES.isdisjoint(types) if types else count.low >= 3
            count.low = count.high = count.low + count.extra_rooms * is_house
        if count.is_range or count.bound not in ("over", "under", "around"):
            return (0, 0) if count.high == 0 else _interval(count, default)
        return (
            (None, max(0, count.low - 1))
            if count.bound == "under"
            else (count.low + (count.bound == "over"), None)
        )

    def _bathrooms(self, quantity: Quantity) -> None:
        filters = self._filters
        if quantity.high > _MAX_ROOMS:
            self._leave_out(quantity)
        elif quantity.unit == "powder_rooms":
            if filters.bathrooms_min is None or filters.bathrooms_min > _MAX_ROOMS:
                self._leave_out(quantity, "powder_rooms")
            else:
                filters.bathrooms_min += quantity.low / 2
        else:
            if quantity.bound in _UPPER or quantity.bound == "exact" or quantity.is_range:
                self._leave_out(quantity, "bathrooms")
            if quantity.bound not in _UPPER:
                filters.bathrooms_min = quantity.low + (0.5 if quantity.bound == "over" else 0) or None

    def _area(self, quantity: Quantity) -> None:
        filters, types = self._filters, self._filters.property_types
        scale = _SQFT_PER_SQM if quantity.unit == "sqm" else 1
        is_vast = quantity.low * scale >= _LARGE and "commercial" not in types and quantity.subject != "area"
        if quantity.subject == "lot" or types == ("land",) or is_vast:
            return self._leave_out(quantity, "lot")
        if quantity.subject == "room_area" and quantity.low * scale < 700:
            return self._leave_out(quantity, "room_area")
        if quantity.high * scale * (1 + _AROUND) > _MAX_AREA:
            return self._leave_out(quantity)
        low, high = (None if bound is None else round(bound * scale) for bound in _interval(quantity, "min"))
        filters.area_min_sqft, filters.area_max_sqft = _merge(
            (filters.area_min_sqft, filters.area_max_sqft), (low, high)
        )

    def _year(self, quantity: Quantity) -> None:
        if quantity.subject == "other" or not 1600 <= quantity.low <= quantity.high <= 2100:
            return self._leave_out(quantity)
        low: float | None = quantity.low
        high: float | None = quantity.high
        if quantity.bound == "around":
            low, high = quantity.low - _AROUND_YEARS, quantity.high + _AROUND_YEARS
        elif not quantity.is_range and quantity.bound in _LOWER:
            is_period = quantity.unit == "decade" and self._sentence.word(quantity.start - 2) == "from"
            high = (
                high
                if is_period and self._sentence.word(quantity.end) not in ("or", "and", "onward", "onwards")
                else None
            )
        elif not quantity.is_range and quantity.bound in _UPPER:
            low = None
        self._set_years((low, high))

    def _age(self, quantity: Quantity) -> None:
        """A building's age, as in "moins de 10 ans". A person's has no bound, or follows a person."""
        if quantity.subject in _SUBJECTS_WITHOUT_FILTER:
            self._leave_out(quantity, quantity.subject)
        elif quantity.high >= 300:
            if quantity.subject != "means":
                self._leave_out(quantity)
        elif quantity.bound and quantity.subject in (None, "year"):
            year = datetime.now(UTC).year
            if quantity.bound in ("max", "under", "after"):
                self._set_years((year - quantity.high, None))
            else:
                self._leave_out(quantity)

    def _set_years(self, years: Interval) -> None:
        filters = self._filters
        low, high = _merge((filters.year_built_min, filters.year_built_max), years)
        filters.year_built_min = None if low is None else int(low)
        filters.year_built_max = None if high is None else int(high)


def _interval(quantity: Quantity, default: str) -> Interval:
    low, high, bound = quantity.low, quantity.high, quantity.bound
    if quantity.is_range:
        return low or None, high
    if bound == "around":
        return round(low * (1 - _AROUND)), min(round(high * (1 + _AROUND)), _MAX_PRICE)
    if bound is None or bound == "between" or (bound == "exact" and default == "max"):
        bound = default
    return None if bound in _UPPER else low, None if bound in _LOWER else high


def _merge(old: Interval, new: Interval) -> Interval:
    """The later bounds win, and take out an earlier one that contradicts them."""
    low, high = old[0] if new[0] is None else new[0], old[1] if new[1] is None else new[1]
    return new if low is not None and high is not None and low > high else (low, high)


def _union(intervals: list[Interval]) -> Interval:
    lows, highs = [low or 0 for low, _ in intervals], [high for _, high in intervals if high is not None]
    return min(lows), max(highs) if len(highs) == len(intervals) else None


def _bedrooms_of_size(size: float) -> Interval:
    rooms = int(size)
    if rooms <= 2:
        return None, rooms - 1
    return (rooms - 2, rooms - 2) if rooms <= 5 else (3, 4) if rooms == 6 else (4, None)
