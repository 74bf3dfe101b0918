"""A quantity: an amount or a range of two, with the bound that stands before or after it."""

from matchai.search.parser.amount import PERIODS, ROOM_UNITS, Quantity, as_decade, read_amount
from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.numbers import MILLION, THOUSAND
from matchai.search.parser.tokens import Sentence

_BARE = (None, "money", "decimal")
# Bounds that may follow their number, as in "400k max", and the first words of those that never do.
_EITHER_SIDE = ("max", "min", "around", "exact")
_ONLY_BEFORE = frozenset(("from", "within", "up", "jusqu", "autour", "vers", "around", "about", "starting"))
_ARTICLES = frozenset(("la", "l", "the", "les", "des"))


def read_quantity(
    sentence: Sentence, lexemes: list[Lexeme], index: int, bound: str | None, subject: str | None
) -> Quantity:
    """The quantity at a lexeme, given the bound and the subject that came before it."""
    quantity = read_amount(sentence, lexemes, index)
    quantity.bound, quantity.subject = quantity.bound or bound, quantity.subject or subject
    if quantity.start and sentence.words[quantity.start - 1] in _ARTICLES:
        _read_article(quantity, sentence)
    if subject in ROOM_UNITS and quantity.high < 20:
        _take_unit_from_label(quantity, lexemes, index)
    while lexemes[quantity.following + 1].kind in ("number", "decade", "scale"):
        if not _extend(quantity, sentence, lexemes):
            break
    if lexemes[quantity.following].kind in ("trailing", "bound", "comma", "and", "subject"):
        _read_trailing_bound(quantity, sentence, lexemes)
    return quantity


def _read_article(quantity: Quantity, sentence: Sentence) -> None:
    """Reads "la 640" as a highway, "dans les 400k" as a rough price, and "dès 400k" as the lowest."""
    article = sentence.typed[quantity.start - 1].lower()
    if article == "dès":
        quantity.bound = "min"
    elif article == "les" and sentence.word(quantity.start - 2) == "dans":
        quantity.bound = quantity.bound or (None if quantity.unit == "decade" else "around")
    elif article == "the" and sentence.word(quantity.end) == "range":
        quantity.bound = quantity.bound or "around"
    elif article in ("la", "l", "the") and quantity.unit is None and quantity.low < 1000:
        quantity.subject = "other"


def _take_unit_from_label(quantity: Quantity, lexemes: list[Lexeme], index: int) -> None:
    """In "chambres: 3 salles de bain: 2", each unit comes before its number."""
    if quantity.unit in ROOM_UNITS and lexemes[quantity.following].kind == "number":
        quantity.end, quantity.following = lexemes[index].end, index + 1
    elif quantity.unit not in (None, "decimal"):
        return
    quantity.unit = quantity.subject


def _extend(first: Quantity, sentence: Sentence, lexemes: list[Lexeme]) -> bool:
    """Makes a range of this quantity and the next, if a word such as "à" or "ou" joins the two."""
    joint = lexemes[first.following]
    if joint.kind == "and":
        is_joined = first.bound == "between" or first.unit in (None, "decimal", "size", "decade")
    elif joint.kind == "comma":
        is_joined = first.unit in (None, "size") and first.high < 10 and first.subject != "other"
    else:
        is_joined = joint.kind in ("to", "or") or sentence.word(joint.start) in ("a", "jusqu", "up")
    if not is_joined:
        return False
    second = read_amount(sentence, lexemes, first.following + 1)
    if not (_measure_the_same(first, second) and _share_scale(first, second)):
        return False
    first.low, first.high = min(first.low, second.low), max(first.high, second.high)
    first.unit, first.bound = second.unit or first.unit, second.bound
    first.end, first.following, first.is_range = second.end, second.following, True
    first.is_scaled |= second.is_scaled
    return True


def _measure_the_same(first: Quantity, second: Quantity) -> bool:
    if first.subject == "year":
        return second.unit in (None, "decade", "years", "age") and second.low < 3000
    if first.unit in (None, second.unit) or (second.unit is None and first.bound == "between"):
        return True
    if first.unit == "decimal" and second.unit in ("bathrooms", "size"):
        return True
    return first.unit in _BARE and second.unit in (*_BARE, *PERIODS)


def _share_scale(first: Quantity, second: Quantity) -> bool:
    """Completes the shorter of two numbers ("400 à 550k", "1990-95"), and says if they then make a range."""
    if first.unit == "decade" and second.unit is None and second.low % 10 == 0:
        as_decade(second)
    elif first.subject == "year" and first.low > 1000 and second.low < 100:
        second.set(first.low // 100 * 100 + second.low)
    elif first.subject == "year" and first.low < 100 and 2000 <= second.low < 2100:
        first.set(1900 + first.low)
    elif not first.is_scaled and 0 < first.high < 1000 and (second.is_scaled or second.low >= 50_000):
        # "Entre 3 et 400 mille" leaves out the hundreds too.
        scales = (MILLION, 100 * THOUSAND, THOUSAND) if first.bound == "between" else (MILLION, THOUSAND)
        scale = next((scale for scale in scales if first.high * scale <= second.low), THOUSAND)
        if second.low / 20 <= first.high * scale <= second.low:
            first.set(round(first.high * scale, 2))
            first.unit = None if first.unit == "decimal" else first.unit
    elif first.is_scaled and second.unit in _BARE and first.high < second.low * THOUSAND < MILLION:
        second.set(second.low * THOUSAND)
    return first.high == 0 or (first.high <= second.low * 3 + 1 and second.low <= first.high * 20)


def _read_trailing_bound(quantity: Quantity, sentence: Sentence, lexemes: list[Lexeme]) -> None:
    index = quantity.following
    index += lexemes[index].kind in ("comma", "and") or lexemes[index].value in ("area", "year")
    lexeme, following = lexemes[index], lexemes[index + 1]
    if lexemes[index - 1].kind == "and":
        # "500k and under", but not "3 beds and under 500k".
        trails = lexeme.value in ("under", "over", "before", "after") and not _starts_number(
            lexemes, index + 1
        )
    elif lexeme.kind == "trailing":
        # In "1500 $ + électricité", the plus adds something else.
        is_sign = lexeme.end - lexeme.start == 1 and lexeme.value == "min"
        trails = not (
            is_sign
            and following.kind in ("word", "unknown", "feature", "subject")
            and sentence.gap(lexeme.start)
        )
    else:
        trails = lexeme.kind == "bound" and _is_trailing(quantity, sentence, lexemes, index)
    if trails:
        if not (quantity.bound in ("max", "under") and lexeme.value == "min"):
            quantity.bound = "exact" if (quantity.bound, lexeme.value) == ("exact", "max") else lexeme.value
        quantity.following = index + 1


def _is_trailing(quantity: Quantity, sentence: Sentence, lexemes: list[Lexeme], index: int) -> bool:
    """Whether a word such as "max" belongs to the quantity before it, rather than to the next one."""
    lexeme, following = lexemes[index], lexemes[index + 1]
    if lexeme.value not in _EITHER_SIDE or sentence.words[lexeme.start] in _ONLY_BEFORE:
        return False
    is_adjacent = index == quantity.following
    ahead = (
        index + 1 + (following.kind in ("subject", "transaction") or sentence.word(following.start) == "a")
    )
    if not _starts_number(lexemes, ahead):
        return (is_adjacent and not quantity.is_range) or following.kind in ("stop", "comma", "at")
    if quantity.bound or quantity.is_range or not is_adjacent:
        return False
    second = read_amount(sentence, lexemes, ahead + (lexemes[ahead].kind == "currency"))
    after = lexemes[second.following]
    if after.kind == "trailing" or (
        after.value in _EITHER_SIDE and not _starts_number(lexemes, second.following + 1)
    ):
        # The next one has a bound of its own.
        return True
    if _is_price(quantity) == _is_price(second) or (after.value, lexeme.value) == ("max", "min"):
        return False
    # A maximum is likelier that of the price, and a minimum that of the rooms or the area.
    return not _is_price(quantity) if lexeme.value == "min" else _is_price(quantity)


def _starts_number(lexemes: list[Lexeme], index: int) -> bool:
    return lexemes[index + (lexemes[index].kind == "currency")].kind == "number"


def _is_price(quantity: Quantity) -> bool:
    return quantity.unit in ("money", "month") or (quantity.unit is None and quantity.low >= 100)
