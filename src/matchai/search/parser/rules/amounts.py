"""Rules for numbers, and for the bounds and subjects that say what a number means."""

from matchai.search.parser.amount import ROOM_UNITS, Quantity
from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.quantities import read_quantity
from matchai.search.parser.reader import Reader
from matchai.search.parser.rules.things import read_word
from matchai.search.parser.rules.whereabouts import read_listing_id

_OPPOSITE = {"over": "max", "under": "min", "before": "after", "after": "before"}
_DISTANCES = ("km", "miles", "metres", "minutes")
# Sums of money that are not the price.
_OTHER_SUMS = ("charges", "income", "means", "assessment")
_PAYING = ("payer", "depenser", "mettre", "aller", "monter", "pay", "spend", "afford", "go")
_LINKS = ("de", "d", "en", "in", "for", "down", "cash", "comptant")
_AGE_OWNERS = frozenset(("my", "our", "his", "her", "their"))
_NUMBERS_ALONE = ("million", "mille", "thousand", "hundred", "cent")


def read_bound(reader: Reader, lexeme: Lexeme) -> None:
    following = reader.peek(1)
    if reader.sentence.words[lexeme.start] == "from" and following.kind != "number":
        return
    # "Pas prêt à payer plus de": the verb carries the negation past other words.
    is_carried = reader.scope.follows_negation and reader.sentence.word(lexeme.start - 1) in _PAYING
    if reader.scope.is_negating or is_carried:
        reader.scope.close()
        reader.bound = _OPPOSITE.get(lexeme.value, lexeme.value)
    elif not (reader.bound in ("max", "min") and lexeme.value in ("around", "exact")):
        reader.bound = lexeme.value


def read_trailing_bound(reader: Reader, lexeme: Lexeme) -> None:
    """One that no number claimed may come first: "au plus tard en 1950"."""
    if lexeme.value in ("before", "after"):
        reader.bound = lexeme.value


def read_subject(reader: Reader, lexeme: Lexeme) -> None:
    is_measured = reader.peek(1).kind in ("number", "bound", "at", "negation")
    if lexeme.value == "renovation" or (lexeme.value == "income" and not is_measured):
        read_word(reader, lexeme)
    elif lexeme.value not in ("price", "year", "area") or not is_measured:
        # "Sans frais" and "peu importe le prix" end here. "Pas payer plus de" goes on.
        reader.stance()
    if lexeme.value in ("other", "renovation", "income"):
        reader.subject = lexeme.value if is_measured else None
    elif not (lexeme.value == "price" and _is_qualified(reader)):
        reader.subject = lexeme.value


def _is_qualified(reader: Reader) -> bool:
    """Whether the word before "budget" or "cost" has said which sum it is: "monthly", "maintenance"."""
    return reader.subject in (*_OTHER_SUMS, "month") and reader.peek(-1).kind in ("subject", "unit")


def read_unit(reader: Reader, lexeme: Lexeme) -> None:
    """A unit that follows no number."""
    offset = 1 + (reader.peek(1).kind == "bound")
    has_number = reader.peek(offset).kind == "number"
    if lexeme.value in ("other", "dwellings"):
        # "July 2027", "unit 1200" and "kids under 10" hold no filter, unlike "kids under 2000".
        is_label = has_number and (offset == 1 or reader.peek(offset).value < 20)
        reader.subject = "other" if is_label else reader.subject
    elif lexeme.value == "minutes":
        reader.near = True
    elif lexeme.value == "month":
        reader.subject = reader.subject if reader.subject in _OTHER_SUMS else "month"
    elif lexeme.value in ROOM_UNITS and has_number:
        # As on a form: "chambres : 3".
        reader.subject = lexeme.value
    elif lexeme.value in ("sqft", "years") and has_number:
        reader.subject = "area" if lexeme.value == "sqft" else "year"
    elif lexeme.value in ("den", "storeys", "lot", *ROOM_UNITS):
        read_word(reader, lexeme)


def read_number(reader: Reader, lexeme: Lexeme) -> None:
    word, before = reader.sentence.words[lexeme.start], reader.peek(-1)
    if lexeme.kind != "number" and not _starts_number(reader, lexeme, word):
        return None
    if lexeme.kind == "decade" and not _AGE_OWNERS.isdisjoint(reader.sentence.words[: lexeme.start][-2:]):
        # "A couple in our early 60s"
        return None
    quantity = read_quantity(reader.sentence, reader.lexemes, reader.index, reader.bound, reader.subject)
    if len(word) >= 6 and word.isdigit() and _is_listing_number(reader, quantity):
        return read_listing_id(reader, Lexeme("listing_id", word, lexeme.start, lexeme.end))
    start = reader.scope.opening if reader.scope.is_negating else quantity.start
    reader.forget()
    reader.index = quantity.following - 1
    if reader.peek(1).kind in ("subject", "at", "type", "feature", "word"):
        _take_trailing_subject(reader, quantity)
    stance = reader.stance()
    if stance == "ignore" and quantity.is_range and quantity.unit == "size" and reader.scope.end_aside():
        # "Passer d'un 3½ à un 4½" seeks the second.
        quantity.low, quantity.is_range, stance = quantity.high, False, "yes"
    if quantity.unit in _DISTANCES:
        _read_distance(reader, quantity)
    elif stance == "no":
        reader.note_not_applied(start, quantity.end)
    elif quantity.unit == "size" and _is_one_flat(reader, before):
        reader.note_not_applied(quantity.start, quantity.end)
    elif stance == "yes":
        if before.kind == "near":
            quantity.bound = quantity.bound or "around"
        reader.draft.quantities.append(quantity)
        if quantity.unit == "other" and reader.peek(1).kind == "bound" and reader.peek(2).kind == "number":
            # An age, in "two kids under 10", but not a price, in "for two cars under 600k".
            reader.subject = "other" if reader.peek(2).value < 20 and reader.peek(3).kind != "scale" else None


def _starts_number(reader: Reader, lexeme: Lexeme, word: str) -> bool:
    if lexeme.kind == "half":
        return reader.peek(1).kind == "scale"
    return lexeme.kind == "decade" or word in _NUMBERS_ALONE or reader.sentence.word(lexeme.start - 1) == "a"


def _is_one_flat(reader: Reader, before: Lexeme) -> bool:
    """Whether a size is that of a flat in the building that is sought: "triplex avec un 5½ libre"."""
    draft = reader.draft
    follows_count = bool(draft.quantities) and draft.quantities[-1].unit == "dwellings"
    return follows_count or (before.kind == "with" and bool(draft.types))


def _is_listing_number(reader: Reader, quantity: Quantity) -> bool:
    if quantity.unit or quantity.bound or quantity.subject:
        return False
    before, is_round = reader.peek(-1), quantity.low % 100 in (0, 99)
    if before.kind == "listing_number":
        return before.value == "certain" or not is_round
    return 1e6 <= quantity.low < 1e9 and not is_round


def _take_trailing_subject(reader: Reader, quantity: Quantity) -> None:
    """The subject of "60k de mise de fonds" and "a 5000 sq ft lot" comes last."""
    offset = 1 + (reader.peek(1).kind == "at")
    lexeme = reader.peek(offset)
    if quantity.unit in ("sqft", "sqm") and offset == 1:
        if lexeme.value in ("land", "yard") or reader.sentence.words[lexeme.end - 1] == "lot":
            quantity.subject = "lot"
        elif lexeme.value in ("balcony", "garage", "basement") and quantity.high < 700:
            quantity.subject = "room_area"
    if lexeme.kind != "subject" or lexeme.value in ("other", "renovation") or quantity.subject in _OTHER_SUMS:
        return
    is_linked = reader.sentence.word(quantity.end) in _LINKS
    has_own_number = reader.peek(offset + 1).kind in ("number", "bound", "at", "negation")
    if lexeme.value == "charges":
        fits = quantity.low < 20_000
    else:
        fits = lexeme.value != "year" or quantity.unit is None
    if fits and (is_linked or not (has_own_number or quantity.subject == "price")):
        quantity.subject = lexeme.value
        reader.index += offset


def _read_distance(reader: Reader, quantity: Quantity) -> None:
    reader.draft.radius = quantity
    reader.near = True
    # "A 10 minute walk to"
    if reader.peek(1).kind == "word" and reader.peek(2).kind in ("bound", "to"):
        reader.index += 1
