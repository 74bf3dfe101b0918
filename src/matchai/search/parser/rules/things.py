"""Rules for what is sought: types, features, the transaction, the order, and words to rank by."""

from matchai.search.parser.amount import Quantity
from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.reader import Reader

_WEAK_TYPES = ("land", "workplace", "home")
_WORDS = ("word", "unknown")
_POSSESSIVES = ("mon", "ma", "notre", "my", "our")
_INDEFINITE = ("un", "une", "a", "an")


def read_type(reader: Reader, lexeme: Lexeme) -> None:
    draft = reader.draft
    is_detail = reader.near or (reader.index > 1 and _is_detail(reader, lexeme))
    stance = reader.stance()
    reader.forget()
    if lexeme.value == "townhouse" and stance == "yes" and _is_condo_slash(reader, lexeme):
        draft.types.append("condo")
    if lexeme.value == "land":
        reader.subject = "lot"
    if stance == "no" and reader.peek(1).kind == "with" and reader.peek(2).kind == "feature":
        # "Pas de maison avec piscine" refuses the pool.
        draft.excluded_features.append(reader.peek(2).value)
        draft.types.append(lexeme.value)
        reader.index += 2
    elif stance == "no" and lexeme.value != "workplace":
        draft.excluded_types.append(lexeme.value)
    elif stance == "yes":
        if is_detail or lexeme.value == "workplace":
            reader.keep_words(lexeme)
        if not is_detail:
            is_owned = reader.sentence.word(lexeme.start - 1) in _POSSESSIVES
            is_weak = is_owned or (lexeme.value in _WEAK_TYPES and not _is_in_list_of_types(reader))
            (draft.weak_types if is_weak else draft.types).append(lexeme.value)


def _is_detail(reader: Reader, lexeme: Lexeme) -> bool:
    """Whether a type only describes what is sought: "house with an apartment", "4½ dans un duplex"."""
    draft, offset = reader.draft, -1
    while (reader.peek(offset).kind in _WORDS or reader.peek(offset).value == "basement") and offset > -3:
        offset -= 1
    before, has_type = reader.peek(offset), bool(draft.types or draft.weak_types)
    if before.kind == "at" and reader.sentence.word(before.end) in _INDEFINITE:
        # Only a flat is "in a house": "un 4½ dans une maison", but not "3 chambres dans un jumelé".
        is_building = lexeme.value == "plex" or reader.sentence.words[lexeme.start] in ("maison", "house")
        return has_type or (is_building and bool(draft.quantities))
    return has_type and before.kind == "with"


def _is_condo_slash(reader: Reader, lexeme: Lexeme) -> bool:
    """A "condo townhouse" is one type, and "condo/townhouse" two."""
    return lexeme.end - lexeme.start > 1 and "/" in reader.sentence.quote(lexeme.start, lexeme.end)


def _is_in_list_of_types(reader: Reader) -> bool:
    return any(
        reader.peek(step).kind in ("or", "and") and reader.peek(2 * step).kind == "type" for step in (-1, 1)
    )


def read_studio(reader: Reader, lexeme: Lexeme) -> None:
    stance = reader.stance()
    if reader.draft.types and reader.peek(-1).kind == "with":
        reader.keep_words(lexeme)
    elif stance != "ignore":
        bound = "over" if stance == "no" else None
        reader.draft.quantities.append(Quantity(1.5, 1.5, "size", lexeme.start, lexeme.end, 0, bound=bound))


def read_feature(reader: Reader, lexeme: Lexeme) -> None:
    stance = reader.stance()
    is_elsewhere = (
        reader.near
        and reader.peek(-1).kind == "near"
        and lexeme.value in ("pool", "waterfront", "parking", "ev_charger")
    )
    reader.forget()
    if reader.sentence.word(lexeme.end) in ("de", "d", "of"):
        reader.subject = "lot" if lexeme.value == "yard" else "room_area"
    if is_elsewhere:
        reader.keep_words(lexeme)
    elif stance != "ignore":
        is_wanted = (stance == "yes") == (lexeme.kind == "feature")
        (reader.draft.features if is_wanted else reader.draft.excluded_features).append(lexeme.value)


def read_new(reader: Reader, lexeme: Lexeme) -> None:
    """A new condo is newly built. Someone who seeks "a new apartment" or "our new house" is only moving."""
    following, word = reader.peek(1), reader.sentence.word
    is_building = following.kind == "type" and following.value not in ("apartment", "home")
    if (is_building or word(lexeme.end) == "homes") and word(lexeme.start - 1) not in _POSSESSIVES:
        read_feature(reader, Lexeme("feature", "new_construction", lexeme.start, lexeme.end))


def read_transaction(reader: Reader, lexeme: Lexeme) -> None:
    if lexeme.value == "rent_if_french" and reader.is_english:
        return
    reader.near = False
    # "Pas de loyer au-dessus de 1500" refuses the amount, not the renting.
    if (reader.scope.is_negating and reader.peek(1).kind == "bound") or reader.stance() == "yes":
        transactions = reader.draft.transactions
        is_choice = bool(transactions) and (
            reader.peek(-1).kind in ("or", "and") or "/" in reader.sentence.gap(lexeme.start)
        )
        transactions.append("sale" if lexeme.value == "sale" else "rent")
        if is_choice and transactions[-1] != transactions[-2]:
            transactions.append("either")


def read_sort(reader: Reader, lexeme: Lexeme) -> None:
    filters, following = reader.draft.filters, reader.peek(1)
    is_part = following.kind == "feature" or following.value in ("land", "bedrooms")
    if lexeme.value == "area_desc" and is_part and following.start == lexeme.end:
        # "The biggest yard" is no order of living areas.
        reader.note_not_applied(lexeme.start, following.end)
    elif reader.stance() == "yes" and not (filters.sort and reader.peek(-1).kind in ("to", "at")):
        # "From cheapest to priciest" goes by its first word.
        filters.sort = lexeme.value


def read_open_house(reader: Reader, lexeme: Lexeme) -> None:
    if reader.stance() == "yes":
        reader.draft.filters.open_house = True


def read_broker(reader: Reader, lexeme: Lexeme) -> None:
    if reader.stance() == "yes":
        reader.draft.filters.professional = reader.sentence.quote(lexeme.start, lexeme.end)
    else:
        reader.note_not_applied(lexeme.start, lexeme.end)


def read_word(reader: Reader, lexeme: Lexeme) -> None:
    start = reader.scope.opening if reader.scope.is_negating else lexeme.start
    stance = reader.stance()
    reader.near = False
    if reader.sentence.words[lexeme.end - 1] in ("terrain", "lot"):
        reader.subject = "lot"
    if stance == "yes":
        reader.keep_words(lexeme)
    elif stance == "no":
        reader.note_not_applied(start, lexeme.end)
