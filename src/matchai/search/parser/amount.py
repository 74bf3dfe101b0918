"""One amount: a number and its unit, such as "1 200 $/mois", "3+1 bedrooms" or "les années 80"."""

from msgspec import Struct

from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.numbers import MILLION, read_number
from matchai.search.parser.tokens import Sentence

ROOM_UNITS = ("bedrooms", "bathrooms", "rooms")
PERIODS = ("month", "short_stay", "years")

_MAX_ROOMS = 20


class Quantity(Struct, gc=False):
    low: float
    high: float
    # A unit of the vocabulary, "money", "rate" (per area), "size" (4½), "decimal" (4.5), "decade", or none.
    unit: str | None
    # Its tokens, then the index of the lexeme that follows it.
    start: int
    end: int
    following: int
    # Whether a word such as "k" gave its scale.
    is_scaled: bool = False
    is_range: bool = False
    bound: str | None = None
    subject: str | None = None
    # The 1 of "3+1".
    extra_rooms: int = 0

    def set(self, value: float) -> None:
        self.low = self.high = value


def read_amount(sentence: Sentence, lexemes: list[Lexeme], index: int) -> Quantity:
    first, words = lexemes[index], sentence.words
    if first.kind == "decade":
        return _read_decade(lexemes, index, words)
    goes_on = lexemes[index + 1].kind in ("scale", "number", "point") or lexemes[index + 2].value == MILLION
    if first.kind == "number" and not goes_on:
        value, is_scaled, index = first.value, False, index + 1
    else:
        value, is_scaled, index = read_number(lexemes, index, words)
    amount = Quantity(value, value, None, first.start, 0, 0, is_scaled)
    if lexemes[index].kind == "currency":
        amount.unit, index = "money", index + 1
    elif words[first.start][0] == "$":
        amount.unit = "money"
    elif value < _MAX_ROOMS:
        index = _read_room_count(amount, sentence, lexemes, index)
    index = _read_unit(amount, sentence, lexemes, index)
    amount.end, amount.following = lexemes[index - 1].end, index
    return amount


def as_decade(amount: Quantity) -> Quantity:
    """The ten years from 1980, or from 80."""
    amount.low += 1900 if amount.low < 100 else 0
    amount.high, amount.unit = amount.low + 9, "decade"
    return amount


def _read_decade(lexemes: list[Lexeme], index: int, words: list[str]) -> Quantity:
    """The 1990s, "les années 90", and prices "in the 500s"."""
    start, value = lexemes[index].start, lexemes[index].value or 0
    is_plural = bool(value) or words[start][-1] == "s" or words[start].startswith("dec")
    index += 1
    if not value and lexemes[index].kind == "number":
        value, _, index = read_number(lexemes, index, words)
    amount = Quantity(value, value, None, start, lexemes[index - 1].end, index, subject="year")
    if 100 <= value < 1000:
        amount.low, amount.high = value * 1000, value * 1000 + (9_999 if value % 100 else 99_999)
        amount.unit, amount.subject, amount.is_range = "money", None, True
    elif value and value % 10 == 0 and (is_plural or value < 100):
        as_decade(amount)
    return amount


def _read_room_count(amount: Quantity, sentence: Sentence, lexemes: list[Lexeme], index: int) -> int:
    """What may follow a small number: a half, "+ den", "+1", or adjectives before the rooms."""
    lexeme, following = lexemes[index], lexemes[index + 1]
    if lexeme.kind == "half":
        amount.set(amount.low + 0.5)
        amount.unit = "size"
        return index + 1
    if lexeme.kind in ("trailing", "and") and following.value == "den":
        amount.unit = "bedrooms"
        return index + 2
    if following.kind == "number" and sentence.words[lexeme.start] == "+":
        if following.value in (1, 2) and lexemes[index + 2].value != "bathrooms":
            amount.unit, amount.extra_rooms = "bedrooms", int(following.value)
            return index + 2
    elif lexeme.kind in ("word", "unknown", "scale") or lexeme.value == "exact":
        skipped = 1 + (following.kind in ("word", "unknown"))
        if lexemes[index + skipped].value in ROOM_UNITS:
            amount.bound = "exact" if lexeme.value == "exact" else None
            return index + skipped
    return index


def _read_unit(amount: Quantity, sentence: Sentence, lexemes: list[Lexeme], index: int) -> int:
    lexeme, following = lexemes[index], lexemes[index + 1]
    is_bound = lexeme.kind == "trailing" or (lexeme.value == "max" and following.value == "month")
    if is_bound and following.kind == "unit" and amount.unit != "size":
        # "3+ chambres", "1500 max par mois"
        amount.bound, lexeme, index = lexeme.value, following, index + 1
    if lexeme.kind == "scale" and "/" in sentence.gap(lexeme.start):
        # "1500/m"
        amount.unit = "month"
        return index + 1
    if lexeme.kind != "unit" or not _fits(amount, lexeme, lexemes[index - 1]):
        return index if amount.unit else _read_borrowed_unit(amount, sentence, lexemes, index)
    is_rate = amount.unit == "money" and lexeme.value in ("sqft", "sqm")
    amount.unit = "rate" if is_rate else lexeme.value
    if lexemes[index + 1].kind == "half" and amount.unit in ("rooms", "bathrooms"):
        # "4 pièces et demie"
        amount.set(amount.low + 0.5)
        return index + 2
    return index + 1


def _fits(amount: Quantity, unit: Lexeme, before: Lexeme) -> bool:
    if amount.unit == "size":
        return unit.value in ("bathrooms", "rooms", "storeys", "lot") and unit.start == before.end
    if unit.value in PERIODS:
        return True
    if unit.value in ("sqft", "sqm"):
        return amount.unit != "money" or amount.low < 2000
    if amount.unit == "money" or amount.is_scaled or unit.start - before.end > 1:
        return False
    return amount.low < 300 or unit.value not in ("other", "storeys", *ROOM_UNITS)


def _read_borrowed_unit(amount: Quantity, sentence: Sentence, lexemes: list[Lexeme], index: int) -> int:
    """Words that have another meaning elsewhere: "500 m", "10 min", "6 logements"."""
    word = sentence.word(lexemes[index - 1].end)
    if word == "m" and lexemes[index].kind == "scale":
        amount.unit = "metres"
    elif word == "min" and 3 <= amount.low < 100:
        amount.unit = "minutes"
    elif word in ("logement", "logements", "apartments", "appartements") and 2 <= amount.low < 300:
        amount.unit = "dwellings"
    else:
        amount.unit = "decimal" if 1 < amount.low < 10 and amount.low % 1 else None
        return index
    return index + 1
