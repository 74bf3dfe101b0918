"""Living and lot areas as they are typed: `1 140 pi²`, `118,5 m²`, `50 x 100`."""

import re
from statistics import median

from matchai.importers.plausible import SQUARE_FEET
from matchai.importers.tables.cells import NUMBER, Column, Facts, Parser, UnreadableError, amount, to_number
from matchai.importers.tables.vocabulary import Terms, plain
from matchai.listings.text import fold

_UNIT_NAMES = {"sqft": "square feet", "sqm": "square metres", "acre": "acres"}
AREA_UNITS = Terms({
    "sqft": "sqft, sq ft, sf, ft2, ft, feet, foot, pi2, pi, pc, p c, pica, pieds, pied, p2, squarefeet",
    "sqm": "sqm, sq m, m2, m, mc, metres, metre, meters, meter",
    "acre": "acre, acres, ac, acreage",
    "hectare": "hectare, hectares, ha",
    "arpent": "arpent, arpents",
})  # fmt: skip

_AREA = re.compile(
    rf"(?:approx\.?|about|env\.?|environ|[~±])? ?({NUMBER})(?: ?(?:ft|pi|m|')? ?[x×] ?({NUMBER}))?(.*)"
)
# "1 500 pi² (139 m²)" says the same thing twice.
_RESTATEMENT = re.compile(r"[|(]| / ")
_PLAIN_DECIMALS = re.compile(r"([.,])(?:\d\d?|\d{4,})(?![\d.,])")


def areas(column: Column, key: str, stated_unit: str | None) -> Parser:
    """Living or lot areas. A cell's own unit wins, then the header's, the operator's, and the evidence."""
    is_lot = key == "lot_area_sqft"
    marks = {mark for value in column.values for mark in _PLAIN_DECIMALS.findall(value)}
    decimal_mark = marks.pop() if len(marks) == 1 else ""
    unit = AREA_UNITS.only(column.label) or stated_unit

    def measure(text: str) -> tuple[float, str | None, bool]:
        found = _AREA.fullmatch(_RESTATEMENT.split(fold(text), maxsplit=1)[0])
        rest = plain(found[3]) if found and found[3] else ""
        if not found or re.search(r"\b\d|^x\b", rest.replace(" 2", "")) or "$" in text:
            raise UnreadableError("not an exact area")
        own_unit = AREA_UNITS.only(rest) if rest else None
        if rest and not own_unit and not rest.startswith(("irr", "approx", "env")):
            raise UnreadableError("not in a known unit of area")
        if found[2] and not is_lot:
            raise UnreadableError("a building's dimensions rather than its living area")
        factor = SQUARE_FEET[own_unit or unit or "sqft"]
        value = to_number(found[1], decimal_mark or ("." if factor > 1000 else ""))
        if value * factor < 200 and not found[2]:
            value = to_number(found[1])
        return value * (to_number(found[2], decimal_mark) if found[2] else 1), own_unit, bool(found[2])

    def parse(text: str) -> Facts:
        value, own_unit, is_product = (float(text), None, False) if text.isdecimal() else measure(text)
        factor = SQUARE_FEET[own_unit or unit or "sqft"]
        if is_product and (factor > 1000 or (not own_unit and value * factor < 1000)):
            raise UnreadableError("a lot's dimensions in an unknown unit")
        area = amount(value * factor, 2 if factor == 1 else 0)
        if area and area < 10:
            raise UnreadableError("too small for an area")
        return {key: area} if area else {}

    parser = Parser(parse)
    bare = []
    for value in column.values:
        try:
            number, own_unit, _ = measure(value)
        except UnreadableError:
            continue
        if number and not own_unit:
            bare.append(number)
    if bare and not unit:
        unit = _likely_unit(median(bare), is_lot)
        option = f"--set {'lotAreaUnit' if is_lot else 'areaUnit'}"
        if unit:
            parser.assumption = f"Going by its values, “{column.name}” is in {_UNIT_NAMES[unit]} ({option})."
        else:
            parser.question = f"“{column.name}” does not say its unit. Add {option}=sqft or {option}=sqm."
    return parser


def _likely_unit(typical: float, is_lot: bool) -> str | None:
    """The only unit in which a typical property has this size."""
    if not is_lot:
        return "sqft" if typical >= 400 else "sqm" if typical <= 250 else None
    if typical < 5:
        return "acre"
    return "sqft" if typical >= 2000 else "sqm" if 100 <= typical <= 1000 else None
