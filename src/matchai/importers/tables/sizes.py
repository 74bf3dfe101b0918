"""Counts of rooms and dwellings as they are typed, such as `3 + 1`, `2 + Den` or `4½`, and years."""

import re

from matchai.importers.tables.cells import Facts, UnreadableError, amount, to_number
from matchai.listings.text import fold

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


def _bedrooms_of(whole_rooms: int) -> Facts:
    # The kitchen and the living room are the two that are not bedrooms.
    return {"implied_bedrooms": max(0, whole_rooms - 2)}
