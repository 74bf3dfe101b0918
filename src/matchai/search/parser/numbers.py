"""The value of a number, in digits or in words: 549 900, 1,2 M, trois cent mille, a million and a half."""

import re

from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.vocabulary import Term

_GROUPED = re.compile(r"([0-9]{1,3}(?:[ ,.'][0-9]{3})+)(?:[.,]([0-9]{2}))?")
_DECIMAL = re.compile(r"[0-9]+[.,][0-9]+")
_DECADE = re.compile(r"([0-9]{1,3}0)['’]?s")
_NO_SEPARATORS = str.maketrans("", "", " ,.'")
_MAX_DIGITS = 15
THOUSAND, MILLION = 1e3, 1e6


def read_digits(word: str) -> Term:
    """The meaning of a token that starts with a digit or a dollar sign."""
    digits = word.lstrip("$")[:_MAX_DIGITS]
    if digits.isdigit():
        return Term("number", float(digits))
    if grouped := _GROUPED.fullmatch(digits):
        return Term("number", float(f"{grouped[1].translate(_NO_SEPARATORS)}.{grouped[2] or 0}"))
    if _DECIMAL.fullmatch(digits):
        return Term("number", float(digits.replace(",", ".")))
    decade = _DECADE.fullmatch(digits)
    return Term("decade", float(decade[1])) if decade else Term("ordinal")


def read_number(lexemes: list[Lexeme], index: int, words: list[str]) -> tuple[float, bool, int]:
    """The number that starts at a lexeme, whether a scale such as "k" ends it, and the index past it."""
    first = lexemes[index]
    total, part, scale = 0.0, 1.0, 0.0
    if first.kind != "scale":
        part = 0.5 if first.kind == "half" else first.value
        index += 1
    while True:
        lexeme = lexemes[index]
        if lexeme.kind == "scale" and lexeme.value == 100 and part < 100:
            part = (part or 1) * 100
        elif lexeme.kind == "scale" and part and (not scale or lexeme.value < scale):
            found = _scale(part, lexeme, lexemes[index + 1], words)
            if not found:
                break
            total, part, scale = total + part * found, 0.0, found
        elif lexeme.kind == "point" and lexemes[index + 1].kind == "number" and not scale:
            index += 1
            part += float(f"0.{lexemes[index].value:.0f}")
        elif lexeme.kind == "half" and not scale and lexemes[index + 1].value == MILLION:
            part += 0.5
        elif lexeme.kind == "half" and scale == MILLION and not part:
            total += MILLION / 2
        elif scale == MILLION and not part and _is_fraction_of_million(lexemes, index, words):
            total += float(f"0.{lexeme.value:.0f}") * MILLION
        elif 0 < part < 10 and not scale and _is_spelt(first, words) and _is_spelt_tens(lexeme, words):
            # "Eight fifty"
            part = part * 100 + lexeme.value
        elif lexeme.kind == "number" and _continues(part, scale, lexemes, index, words):
            part += lexeme.value
        elif not _is_and_of_hundreds(lexeme, lexemes[index + 1], words):
            break
        index += 1
    return round(total + part, 2) if scale else part, bool(scale), index


def _scale(part: float, lexeme: Lexeme, following: Lexeme, words: list[str]) -> float:
    """What a scale word multiplies by here, or 0 if it is another word."""
    word = words[lexeme.start]
    if word.startswith("grand") and following.value in ("bedrooms", "rooms", "dwellings", "apartment"):
        return 0
    if lexeme.value == MILLION and part >= 100:
        if words[lexeme.start - 1][-4:-3] in (".", ","):
            return THOUSAND  # 1,250 M
        if word in ("m", "mil", "mill"):
            # "500 m" is a distance, "350 mil" is thousands.
            return 0 if word == "m" and following.kind != "currency" else THOUSAND
    return float(lexeme.value)


def _continues(part: float, scale: float, lexemes: list[Lexeme], index: int, words: list[str]) -> bool:
    """Whether a number adds to the one before it, as in "trente-cinq" and "1 million 200 mille"."""
    lexeme, following = lexemes[index], lexemes[index + 1]
    if scale and not part:
        return lexeme.value < THOUSAND and following.kind == "scale" and following.value < scale
    if not _is_spelt(lexeme, words) or (following.kind in ("half", "unit") and following.value != "month"):
        return False
    room = 100 if part % 100 == 0 else 20 if part % 100 in (60, 80) else 10 if part % 10 == 0 else 0
    return part >= 20 and lexeme.value < room and words[lexeme.start - 1].isalpha()


def _is_fraction_of_million(lexemes: list[Lexeme], index: int, words: list[str]) -> bool:
    """As in "un million deux", when nothing that the two could count follows."""
    lexeme = lexemes[index]
    if (
        lexeme.kind != "number"
        or lexeme.value >= THOUSAND
        or not words[lexeme.start - 1].startswith("million")
    ):
        return False
    return lexemes[index + 1].kind in ("stop", "bound") or lexemes[index + 1].value == "max"


def _is_and_of_hundreds(lexeme: Lexeme, following: Lexeme, words: list[str]) -> bool:
    """As in "four hundred and fifty", unlike "between four hundred and five hundred"."""
    is_and = lexeme.kind == "and" and words[lexeme.start - 1] == "hundred"
    return is_and and _is_spelt(following, words) and words[following.end : following.end + 1] != ["hundred"]


def _is_spelt_tens(lexeme: Lexeme, words: list[str]) -> bool:
    return _is_spelt(lexeme, words) and 20 <= lexeme.value < 100


def _is_spelt(lexeme: Lexeme, words: list[str]) -> bool:
    return lexeme.kind == "number" and words[lexeme.start].isalpha()
