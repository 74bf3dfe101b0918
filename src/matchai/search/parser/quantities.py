"""The grammar of a quantity: a number or a range, its unit, and the bound before or after it."""

from msgspec import Struct

from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.numbers import MILLION, THOUSAND, read_number
from matchai.search.parser.tokens import Sentence

_ROOM_UNITS = ("bedrooms", "bathrooms", "rooms")
_PERIODS = ("month", "short_stay", "years")
_UPPER = ("max", "under")
_LOWER = ("min", "over")
# The bounds that may follow their number, as in "400k max".
_EITHER_SIDE = ("max", "min", "around", "exact")
_ONLY_BEFORE = frozenset(
    ("from", "within", "up", "jusqu", "a", "autour", "vers", "around", "about", "starting", "des")
)
_MAX_ROOMS = 20


class Quantity(Struct, gc=False):
    low: float
    high: float
    # A unit of the vocabulary, "money", "size" (4½), "decade", or None for a bare number.
    unit: str | None
    # Tokens, then the index of the lexeme that follows.
    start: int
    end: int
    following: int
    scaled: bool = False
    is_range: bool = False
    bound: str | None = None
    subject: str | None = None
    # The 1 of "3+1".
    extra_rooms: int = 0


def read_quantity(
    sentence: Sentence, lexemes: list[Lexeme], index: int, bound: str | None, subject: str | None
) -> Quantity:
    """The quantity at a lexeme, given the bound and the subject that came before it."""
    quantity = _read_amount(sentence, lexemes, index)
    quantity.bound, quantity.subject = quantity.bound or bound, quantity.subject or subject
    while lexemes[quantity.following + 1].kind in ("number", "decade") and _extend(
        quantity, sentence, lexemes
    ):
        pass
    if lexemes[quantity.following].kind in ("trailing", "bound", "comma", "and", "subject"):
        _read_trailing_bound(quantity, sentence, lexemes)
    return quantity


def _read_amount(sentence: Sentence, lexemes: list[Lexeme], index: int) -> Quantity:
    first, words = lexemes[index], sentence.words
    if first.kind == "decade":
        return _read_decade(lexemes, index)
    if first.kind == "number" and lexemes[index + 1].kind not in ("scale", "number"):
        value, scaled, index = first.value, False, index + 1
    else:
        value, scaled, index = read_number(lexemes, index, words)
    quantity = Quantity(value, value, None, first.start, 0, 0, scaled)
    if value < _MAX_ROOMS:
        index = _read_room_count(quantity, sentence, lexemes, index)
    if lexemes[index].kind == "currency":
        quantity.unit, index = "money", index + 1
    elif words[first.start][0] == "$":
        quantity.unit = "money"
    index = _read_unit(quantity, sentence, lexemes, index)
    quantity.end, quantity.following = lexemes[index - 1].end, index
    return quantity


def _read_decade(lexemes: list[Lexeme], index: int) -> Quantity:
    """The 1990s, "les années 90", and prices "in the 500s"."""
    start = lexemes[index].start
    if not lexemes[index].value and lexemes[index + 1].kind == "number":
        index += 1
    value, end = lexemes[index].value or 0, lexemes[index].end
    if 100 <= value < 1000:
        return Quantity(value * 1000, value * 1000 + 99_999, "money", start, end, index + 1, is_range=True)
    if value % 10 or not value:
        return Quantity(value, value, None, start, end, index + 1, subject="year")
    year = _full_year(value)
    return Quantity(year, year + 9, "decade", start, end, index + 1)


def _full_year(year: float) -> float:
    return year if year >= 100 else year + 1900


def _read_room_count(quantity: Quantity, sentence: Sentence, lexemes: list[Lexeme], index: int) -> int:
    """What may follow a small number: a half, "+1", or an adjective before the rooms."""
    lexeme, following = lexemes[index], lexemes[index + 1]
    if lexeme.kind == "half":
        quantity.low = quantity.high = quantity.low + 0.5
        quantity.unit = "size"
        return index + 1
    if lexeme.kind in ("trailing", "and") and following.value == "den":
        quantity.unit = "bedrooms"
        return index + 2
    if lexeme.value == "min" and sentence.words[lexeme.start] == "+" and following.value in (1, 2):
        if lexemes[index + 2].value != "bathrooms":
            quantity.unit, quantity.extra_rooms = "bedrooms", int(following.value)
            return index + 2
    elif lexeme.kind in ("word", "unknown", "scale") or lexeme.value == "exact":
        for skipped in (1, 2):
            if (
                lexemes[index + skipped].value in _ROOM_UNITS
                and lexemes[index + skipped - 1].kind != "number"
            ):
                quantity.bound = "exact" if lexeme.value == "exact" else None
                return index + skipped
    return index


def _read_unit(quantity: Quantity, sentence: Sentence, lexemes: list[Lexeme], index: int) -> int:
    lexeme = lexemes[index]
    if lexeme.kind in ("trailing", "bound") and lexemes[index + 1].kind == "unit" and lexeme.value != "under":
        if quantity.unit != "size" and (lexeme.kind == "trailing" or lexemes[index + 1].value == "month"):
            # "3+ chambres", "1500 max par mois"
            quantity.bound, index = lexeme.value, index + 1
            lexeme = lexemes[index]
    if lexeme.kind == "unit" and _unit_fits(quantity, lexeme, lexemes[index - 1]):
        if not (quantity.unit == "size" and lexeme.value == "rooms"):
            per_area = quantity.unit == "money" and lexeme.value in ("sqft", "sqm")
            quantity.unit = "rate" if per_area else lexeme.value
        index += 1
        if lexemes[index].kind == "half" and quantity.unit in ("rooms", "bathrooms"):
            quantity.low = quantity.high = quantity.low + 0.5
            index += 1
    elif quantity.unit is None:
        word = sentence.word(lexemes[index - 1].end)
        if word == "m" and lexeme.kind == "scale":
            quantity.unit, index = "metres", index + 1
        elif word == "min" and 3 <= quantity.low < 100:
            quantity.unit, index = "minutes", index + 1
        elif word.startswith(("logement", "apartments", "appartements")) and 2 <= quantity.low < 300:
            quantity.unit, index = "dwellings", index + 1
        elif quantity.low % 1 == 0.5 and 1 < quantity.low < 10:
            quantity.unit = "decimal"
    return index


def _unit_fits(quantity: Quantity, unit: Lexeme, before: Lexeme) -> bool:
    if unit.value in _PERIODS:
        return quantity.unit != "size"
    if unit.value in ("sqft", "sqm"):
        return quantity.unit != "money" or quantity.low < 2000
    if quantity.unit == "money" or quantity.scaled or (quantity.low >= 100 and unit.value in _ROOM_UNITS):
        return False
    if quantity.unit == "size":
        return unit.value in ("bathrooms", "rooms", "storeys", "lot") and unit.start == before.end
    return unit.start - before.end <= 1 and not (unit.value == "other" and quantity.low >= 300)


def _extend(first: Quantity, sentence: Sentence, lexemes: list[Lexeme]) -> bool:
    """Makes a range of this quantity and the next, if a word such as "à" or "ou" joins the two."""
    joint = lexemes[first.following]
    if joint.kind == "and":
        joined = first.bound == "between" or first.unit in (None, "size", "decade")
    elif joint.kind == "comma":
        joined = first.unit in (None, "size") and first.high < 10
    else:
        joined = joint.kind in ("to", "or") or sentence.words[joint.start] in ("a", "jusqu", "up")
    if not joined:
        return False
    second = _read_amount(sentence, lexemes, first.following + 1)
    if first.unit == "decade" and second.unit is None and second.low % 10 == 0 and second.low < 2100:
        second.low = _full_year(second.low)
        second.high, second.unit = second.low + 9, "decade"
    if not _align(first, second):
        return False
    first.low, first.high = min(first.low, second.low), max(first.high, second.high)
    first.unit = second.unit or first.unit
    first.end, first.following, first.is_range = second.end, second.following, True
    first.scaled |= second.scaled
    return True


def _align(first: Quantity, second: Quantity) -> bool:
    """Whether two amounts measure the same thing. Each lends its scale to the other: "400 à 550k"."""
    amounts = (None, "money", "decimal")
    same = first.unit in (None, second.unit) or (
        first.unit in amounts and second.unit in (*amounts, *_PERIODS)
    )
    same = same or (first.unit == "decimal" and second.unit == "bathrooms")
    if not same and not (second.unit is None and first.bound == "between"):
        return False
    if first.subject == "year" and (second.unit not in (None, "decade", "years", "age") or second.low > 3000):
        return False
    if not first.scaled and first.high < 1000 and (second.scaled or second.low >= 50_000):
        scale = MILLION if first.high * MILLION <= second.low else THOUSAND
        if not second.low / 20 <= first.high * scale <= second.low:
            return False
        first.low = first.high = round(first.high * scale, 2)
    elif first.scaled and second.low < 1000 and second.unit in amounts and second.low * THOUSAND > first.high:
        second.low = second.high = second.low * THOUSAND
    elif first.subject == "year" and first.low > 1000 and second.low < 100:
        second.low = second.high = first.low // 100 * 100 + second.low
    return first.high <= second.low * 3 + 1 and second.low <= max(first.high * 20, 5) or first.high == 0


def _read_trailing_bound(quantity: Quantity, sentence: Sentence, lexemes: list[Lexeme]) -> None:
    index = quantity.following
    if lexemes[index].kind == "comma" or lexemes[index].value in ("area", "year"):
        index += 1
    elif lexemes[index].kind == "and" and lexemes[index + 1].value not in _EITHER_SIDE:
        # "500k and under", unless another number follows.
        if lexemes[index + 1].kind == "bound" and not _starts_number(lexemes, index + 2):
            quantity.bound, quantity.following = lexemes[index + 1].value, index + 2
        return
    lexeme = lexemes[index]
    if lexeme.kind == "trailing":
        # In "1500 $ + électricité", the plus adds something else.
        adds = lexeme.end - lexeme.start == 1 and lexemes[index + 1].kind in (
            "word",
            "unknown",
            "feature",
            "subject",
        )
        if adds and sentence.gap(lexeme.start):
            return
    elif lexeme.kind != "bound" or not _trails(quantity, sentence, lexemes, index):
        return
    if not (quantity.bound in _UPPER and lexeme.value in _LOWER):
        quantity.bound = lexeme.value
    quantity.following = index + 1


def _trails(quantity: Quantity, sentence: Sentence, lexemes: list[Lexeme], index: int) -> bool:
    """Whether a word such as "max" belongs to the quantity before it, rather than to the next one."""
    lexeme = lexemes[index]
    if lexeme.value not in _EITHER_SIDE or sentence.words[lexeme.start] in _ONLY_BEFORE:
        return False
    ahead = index + 1 + (lexemes[index + 1].value == "price" or lexemes[index + 1].kind == "transaction")
    if not _starts_number(lexemes, ahead):
        return index == quantity.following or lexemes[index + 1].kind in ("stop", "comma")
    if quantity.bound or quantity.is_range or index != quantity.following:
        return False
    second = _read_amount(sentence, lexemes, ahead)
    after = lexemes[second.following]
    if after.kind == "trailing" or (
        after.value in _EITHER_SIDE and not _starts_number(lexemes, second.following + 1)
    ):
        return True
    # Between two numbers, a maximum is likelier that of the price, and a minimum that of the other.
    if _is_price(quantity) == _is_price(second) or after.value == "max":
        return False
    return _is_price(quantity) == (lexeme.value != "min")


def _starts_number(lexemes: list[Lexeme], index: int) -> bool:
    return lexemes[index + (lexemes[index].kind == "currency")].kind in ("number", "scale")


def _is_price(quantity: Quantity) -> bool:
    return quantity.unit in ("money", "month") or (quantity.unit is None and quantity.low >= 100)
