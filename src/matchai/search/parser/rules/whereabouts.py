"""Rules for where: places, nearness, landmarks, addresses and listing numbers."""

from matchai.search.parser.draft import Mention
from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.reader import Reader
from matchai.search.parser.rules.things import read_word
from matchai.search.places import Role

_WATERS = ("lac", "lake", "riviere", "fleuve", "canal")
_WATER_WORDS = frozenset((*_WATERS, "river"))


def read_place(reader: Reader, lexeme: Lexeme) -> None:
    before, following = reader.peek(-1), reader.peek(1)
    # Before a place, "around" and "north of" are no bounds.
    is_around = before.value == "around" or (
        before.kind == "bound" and reader.sentence.words[before.end - 1] == "of"
    )
    is_near = reader.near or is_around or following.kind == "near_after"
    stance = reader.stance()
    reader.forget()
    if name := _water_around(reader, lexeme) or (is_near and _landmark_around(before, lexeme, following)):
        # Lake Simcoe is far from Simcoe, and the Hôpital de Montréal pour enfants is not all Montréal.
        reader.keep_words(lexeme)
        reader.note_not_applied(*name)
    elif stance != "ignore":
        role: Role = "not" if stance == "no" else "near" if is_near else "in"
        reader.draft.mentions.append(Mention(lexeme, reader.index, role, lexeme.value))
        reader.near = is_near and following.kind == "or" and reader.peek(2).kind == "place"


def _water_around(reader: Reader, place: Lexeme) -> tuple[int, int] | None:
    """The tokens of a name such as "la rivière Richelieu" or "the Ottawa River"."""
    word = reader.sentence.word
    if _WATER_WORDS.isdisjoint(reader.sentence.words):
        return None
    if word(place.start - 1) in _WATERS and word(place.start - 2) in ("le", "la", "du", "on", "near", "of"):
        # "Bord du lac Magog" alone is taken for the town.
        if word(place.start - 1) != "lac" or reader.draft.mentions or reader.peek(2).kind == "place":
            return place.start - 1, place.end
    elif word(place.end) == "river" and word(place.start - 1) == "the":
        return place.start, place.end + 1
    return None


def _landmark_around(before: Lexeme, place: Lexeme, following: Lexeme) -> tuple[int, int] | None:
    """The tokens of a name such as "hôpital de Verdun" or "York University"."""
    if before.kind == "landmark":
        return before.start, place.end
    return (
        (place.start, following.end)
        if following.kind == "landmark" and following.start == place.end
        else None
    )


def read_landmark(reader: Reader, lexeme: Lexeme) -> None:
    """A school or a station is only a word, unless a place names it."""
    words, following = reader.sentence.words, reader.peek(1)
    is_any = (
        reader.sentence.word(lexeme.start - 1) in ("a", "un", "une", "des") or words[lexeme.start][-1] == "s"
    )
    if lexeme.kind == "station":
        is_named = following.kind == "place" and any(place.kind == "station" for place in following.value)
        if is_named or (reader.peek(-1).kind == "place" and reader.peek(-1).end == lexeme.start):
            return
    was_near = reader.near
    read_word(reader, lexeme)
    reader.near = was_near and lexeme.kind == "landmark" and following.kind == "place" and not is_any


def read_near(reader: Reader, lexeme: Lexeme) -> None:
    reader.near = True
    reader.scope.end_aside()


def read_at(reader: Reader, lexeme: Lexeme) -> None:
    # "Tout près, à Laval" and "à 5 minutes à pied, dans Verdun" are in those places.
    reader.near = False


def read_address(reader: Reader, lexeme: Lexeme) -> None:
    reader.forget()
    if reader.stance() == "yes" and reader.draft.address is None:
        reader.draft.address = reader.sentence.quote(lexeme.start, lexeme.end)
    else:
        reader.note_not_applied(lexeme.start, lexeme.end)
    offset = 1 + (reader.peek(1).kind == "comma")
    if reader.peek(offset).value in ("apartment", "dwellings") and reader.peek(offset + 1).kind == "number":
        # The flat's own number: "app. 103".
        reader.index += offset + 1


def read_listing_id(reader: Reader, lexeme: Lexeme) -> None:
    # "No 12345678" is a numéro, not a refusal.
    if reader.stance() == "yes" or reader.sentence.word(lexeme.start - 1) == "no":
        reader.draft.listing_ids.append(lexeme.value)
    else:
        reader.note_not_applied(lexeme.start, lexeme.end)
