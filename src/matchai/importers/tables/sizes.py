"""Counts and areas as they are typed: `3 + 1`, `2 + Den`, `4½`, `118,5 m²`, `50 x 100`."""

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

_MOST_ROOMS = 99
_BEDROOM = r"(?:bed(?:room)?s?|bdrms?|bds?|br|chambres?(?: a coucher)?|ch|cac|c\.?c)\b\.?"
_BATHROOM = r"(?:bath(?:room)?s?|ba|salles? de bains?|sdb)\b\.?"
_BEDROOMS = re.compile(
    rf"(?:(?:bed(?:room)?s?|chambres?) ?:? ?)?(\d+)(?:[.,]0+)? ?(?:{_BEDROOM})? ?"
    rf"(?:(?:\+|plus|and|et) ?(?:(\d)|(den|bureau|boudoir))? ?(?:{_BEDROOM})?)?(?: ?\(.*\)| dont .*)?"
)
_BATHROOMS = re.compile(
    rf"(?:bath(?:room)?s? ?:? ?)?(\d\d?)(?:[.,](\d+)| ?(1[/⁄]2))?(?:e\+00|\+)? ?"
    rf"(?:{_BATHROOM}|full)?(?:,? ?(?:[+,]|and|et) ?(\d)\D*)?"
)
_HALF = r"(?<![\d.,])([1-9])(?:[ -]?(?:½|1[/⁄-]2(?!\d)|et demie?)"
_ROOMS = re.compile(rf"{_HALF}|[.,]50?(?!\d))", re.IGNORECASE)
_ROOMS_IN_TEXT = re.compile(rf"{_HALF})(?! ?(?:bath|stor|[ée]tage|acre|salle|sdb|mois|month))", re.IGNORECASE)
_COUNTS_IN_TEXT = {
    "implied_bedrooms": re.compile(
        rf"(?<![\d+.,/-])(?<!\+ )(?<!\d et )(?<!\d ou )(?<!\d or )(\d\d?) ?{_BEDROOM}"
    ),
    "implied_bathrooms": re.compile(rf"(?<![\d+.,/-])(\d(?:\.5)?) ?{_BATHROOM}"),
    "powder_rooms": re.compile(r"(\d) ?(?:powder rooms?|salles? d.eau|half baths?)"),
}
_AREA_IN_TEXT = re.compile(r"(?:^|[,|;\x1f] ?)(\d{1,3}(?:[ ,]\d{3})?|\d{4,5}) ?(?:sq\.? ?ft|pi2|pc)\b")
_AREA = re.compile(
    rf"(?:approx\.?|about|env\.?|environ|[~±])? ?({NUMBER})(?: ?(?:ft|pi|m|')? ?[x×] ?({NUMBER}))?(.*)"
)
# "1 500 pi² (139 m²)" says the same thing twice.
_RESTATEMENT = re.compile(r"[|(]| / ")
_PLAIN_DECIMALS = re.compile(r"([.,])(?:\d\d?|\d{4,})(?![\d.,])")


def bedrooms(text: str, has_whole_counts: bool) -> Facts:
    """Among whole counts, 1.5 is a bedroom and a den. In a column of halves, 3.5 is a Québec size."""
    said = fold(text)
    if found := _BEDROOMS.fullmatch(said):
        count, more, den = found.groups()
        if int(count) > _MOST_ROOMS:
            raise UnreadableError("too many bedrooms")
        return {"bedrooms": int(count)} | (
            {"den": True} if den else {"more_bedrooms": int(more)} if more else {}
        )
    if said.startswith(("studio", "bachelor")):
        return {"bedrooms": 0}
    if re.fullmatch(r"\d[.,]50?", said):
        return {"bedrooms": int(said[0]), "den": True} if has_whole_counts else _bedrooms_of(int(said[0]))
    if size := _ROOMS_IN_TEXT.search(text):
        return _bedrooms_of(int(size[1]))
    raise UnreadableError("not a number of bedrooms")


def rooms(text: str) -> Facts:
    """A Québec size, such as 4½. A bare number of rooms says nothing of the bedrooms."""
    if size := _ROOMS.search(text):
        return _bedrooms_of(int(size[1])) | {"size_label": text}
    if fold(text).startswith("studio"):
        return {"implied_bedrooms": 0}
    if text.isdecimal():
        return {}
    raise UnreadableError("not a size such as 4½")


def bedrooms_in_text(text: str) -> int | None:
    """The one count that a title or a description gives, in bedrooms or as a size."""
    counts = {int(count) for count in _COUNTS_IN_TEXT["implied_bedrooms"].findall(fold(text))}
    counts = counts or {max(0, int(size) - 2) for size in _ROOMS_IN_TEXT.findall(text) if size > "2"}
    return counts.pop() if len(counts) == 1 else None


def counts_as_bedroom(description: str, above: int, more: int) -> bool:
    """Whether a flat's own text takes the "+ 1" of "2 + 1" for a bedroom rather than a den."""
    said = fold(description)
    return bool(re.search(rf"\b(?:{above + more}|{above} ?\+ ?{more}) ?{_BEDROOM}", said)) and not re.search(
        r"\bden\b", said
    )


def counts_in_phrase(text: str) -> Facts:
    """From a summary such as "5 rooms, 2 bedrooms, 1 bathroom, 850 sqft"."""
    said = fold(text)
    facts: Facts = {
        key: amount(float(found[1])) or 0
        for key, pattern in _COUNTS_IN_TEXT.items()
        if (found := pattern.search(said))
    }
    if (found := _AREA_IN_TEXT.search(said)) and (area := amount(to_number(found[1]))):
        facts["implied_area"] = area
    return facts


def is_summary(text: str) -> bool:
    return len(text) < 80 and "implied_bedrooms" in counts_in_phrase(text)


def bathrooms(text: str, key: str = "bathrooms") -> Facts:
    found = _BATHROOMS.fullmatch(fold(text.replace("½", " 1/2").replace("  ", " ")))
    if not found:
        raise UnreadableError("not a number of bathrooms")
    whole, decimals, half, powder_rooms = found.groups()
    count = amount(float(f"{whole}.{decimals or (5 if half else 0)}"))
    return ({key: count} if count else {}) | ({"powder_rooms": int(powder_rooms)} if powder_rooms else {})


def count(text: str, most: int = _MOST_ROOMS) -> int:
    found = re.fullmatch(r"(\d{1,5})(?:[.,]0+)?(?: [^\W\d][^\d]*)?", text)
    if not found or int(found[1]) > most:
        raise UnreadableError("not a count")
    return int(found[1])


def units(text: str) -> Facts:
    """A count, or one by kind: "Residential (2), Commercial (1)"."""
    by_kind = re.findall(r"[^\W\d] \((\d{1,3})\)", text)
    return {"units": sum(map(int, by_kind)) or count(text, 10_000)}


def year_built(text: str) -> Facts:
    years = re.findall(r"(?<!\d)(1[6-9]\d\d|20\d\d)(?!\d|'?s)", re.sub(r"(?<=^[12])[ ,\xa0\u202f]", "", text))
    if len(years) == 1:
        return {"year_built": int(years[0])}
    if text in ("0", "0.0", "9999"):
        return {}
    raise UnreadableError("not a year")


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
    if is_lot:
        return (
            "sqft"
            if typical >= 2000
            else "sqm"
            if 100 <= typical <= 1000
            else "acre"
            if typical < 5
            else None
        )
    return "sqft" if typical >= 400 else "sqm" if typical <= 250 else None


def _bedrooms_of(whole_rooms: int) -> Facts:
    # The kitchen and the living room are the two that are not bedrooms.
    return {"implied_bedrooms": max(0, whole_rooms - 2)}
