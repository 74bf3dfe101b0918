"""Splits an address into street, neighbourhood, city, province and postal code, and reads each of those."""

import re
from functools import lru_cache

from matchai.importers.tables.cells import Facts, UnreadableError, one_line
from matchai.importers.tables.table import ITEM
from matchai.importers.tables.vocabulary import VALUES, Terms, plain, word_set
from matchai.listings.streets import ENGLISH_TYPES, FRENCH_TYPES, POSTAL_CODE, any_of
from matchai.listings.text import name_key
from matchai.search.places import Gazetteer, Place

_PROVINCES = Terms(VALUES["provinces"]).meaning
_STATES = Terms(VALUES["states"]).meaning | {code.lower(): code for code in VALUES["states"]}
_COUNTRIES = Terms(VALUES["countries"]).meaning
_NO_ADDRESS = word_set("noAddress")

_POSTAL_AREA = re.compile(r"(?:^|, |\b[A-Z]{2} )([A-Z]\d[A-Z])(?:, Canada)?$")
_STATE_AND_ZIP = re.compile(r"[, ] ?([A-Z]{2}),? (\d{5})(?:-\d{4})?(?:,? (?:USA?|United States))?$")
_SEPARATOR = re.compile(r"\s*[,|]\s*(?![^(]{0,80}\))")
_TRAILING_PROVINCE = re.compile(r"(.+?) \(?([A-Z]{2}|Qc|Qu[ée]bec(?=\))|Ontario|Alberta|British Columbia)\)?")
_DISTRICT = re.compile(r"(?:quartier|neighbou?rhood|secteur|arrondissement) (.+)", re.IGNORECASE)
_BRACKETED = re.compile(r"([^()]+?) ?\((.+)\)")
# "Côte Saint-Luc", "Terrasse Vaudreuil" and "Lakeview Terrace" are places more often than streets.
_BEFORE, _AFTER = any_of(FRENCH_TYPES - {"côte", "terrasse"}), any_of(ENGLISH_TYPES - {"terrace"})
_STREET = re.compile(
    rf"\d|^(?:{_BEFORE}|app|apt|appartement|suite|unit|unit[ée]|local|bureau|lot|ph)[ .]| {_AFTER}\.?$",
    re.IGNORECASE,
)
_STREET_ALONE = re.compile(r"\d[\d-]*,? [^\d,|]+")
# West and south are negative, which a spreadsheet may write with brackets or a trailing sign.
_DEGREES = re.compile(r"(?:([-−(])|\+)?(\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?)°? ?(?:([-)WOS])|[NE])?")
_CIVIC_NUMBER = re.compile(r"[\d\s#-]+[A-Za-z]?(?: ?- ?\d+[A-Za-z]?)?")
_LINKING_WORDS = {"de", "du", "des", "la", "le", "of", "vieux", "old", "saint", "sainte"}


def is_street(text: str) -> bool:
    return bool(_STREET.search(text))


def is_numbered_street(text: str) -> bool:
    return text[:1].isdigit() and not known_place(text)


def is_region(name: str) -> bool:
    place = known_place(name)
    return bool(place and place.kind == "region")


def known_place(name: str) -> Place | None:
    choice = Gazetteer.shipped().find(name)
    return choice.place if choice and choice.place.kind not in ("station", "postal_area") else None


def address(text: str, city_is_elsewhere: bool) -> Facts:
    """When another column has the city, only names that are known as places leave the street."""
    if not text.isprintable():
        text = re.sub(f"[\r\n{ITEM}]+", ",", text)
    text = one_line(text)
    if not text[:1].isdigit() and plain(text) in _NO_ADDRESS:
        return {"hide_address": True}
    if city_is_elsewhere and _STREET_ALONE.fullmatch(text):
        return {"address": text}
    facts: Facts = {}
    if found := POSTAL_CODE.search(text):
        facts["postal_code"] = f"{found[1]} {found[2]}".upper()
        text = POSTAL_CODE.sub(",", text)
    elif (found := _STATE_AND_ZIP.search(text)) and found[1] in VALUES["states"]:
        facts = {"province": found[1], "postal_code": found[2], "country": "US"}
        text = text[: found.start()]
    elif found := _POSTAL_AREA.search(text):
        facts["postal_code"] = found[1]
        text = f"{text[: found.start(1)]},{text[found.end(1) :]}"
    parts = [part for part in _SEPARATOR.split(text.strip(" ,|")) if part]
    if len(parts) > 2 and not is_street(parts[0]) and is_region(parts[0]):
        facts["region"] = parts.pop(0)
    length = _street_length(parts)
    street, places = parts[:length], tuple(parts[length:])
    if places:
        more, unknown = _places(places, city_is_elsewhere, bool(street or facts))
        facts |= more
        street += unknown
    if street and not city_is_elsewhere and "city" not in facts:
        street[-1] = _without_city(street[-1], facts)
    return facts | {"address": ", ".join(street)} if street else facts


def city(text: str) -> Facts:
    """A city, perhaps with its borough or its province: "Laval (Chomedey)", "Guelph, ON"."""
    text = one_line(text)
    if not any(map(str.isalpha, text)) or is_numbered_street(text):
        raise UnreadableError("not a city")
    # Classified ads name their area as "Mississauga / Peel Region".
    area = text.partition(" / ")[0] if "," in text else text
    return _places(tuple(_SEPARATOR.split(area)), False, True)[0]


def province(text: str) -> Facts:
    said = plain(text)
    if said in _PROVINCES:
        return {"province": _PROVINCES[said]}
    if said in _STATES:
        return {"province": _STATES[said], "country": "US"}
    raise UnreadableError("not a province or a state")


def country(text: str) -> Facts:
    return {"country": _COUNTRIES.get(plain(text), one_line(text))}


def postal_code(text: str) -> Facts:
    if found := POSTAL_CODE.fullmatch(text) or POSTAL_CODE.fullmatch("".join(text.split())):
        return {"postal_code": f"{found[1]} {found[2]}".upper()}
    if re.fullmatch(r"[A-Za-z]\d[A-Za-z]|\d{5}(?:-\d{4})?", text):
        return {"postal_code": text.upper()}
    raise UnreadableError("not a postal code")


def degrees(text: str, key: str) -> Facts:
    found = _DEGREES.fullmatch(text)
    value = float(found[2].replace(",", ".")) if found else None
    if not found or value is None or value > 180:
        raise UnreadableError("not a coordinate")
    return {key: -value if found[1] or found[3] else value} if value else {}


def coordinates(text: str) -> Facts:
    """A pair, in either order: `assembly.py` puts it right."""
    pair = re.findall(r"-?\d+\.\d+", text)
    if len(pair) != 2:
        raise UnreadableError("not a pair of coordinates")
    return degrees(pair[0], "latitude") | degrees(pair[1], "longitude")


def _street_length(parts: list[str]) -> int:
    """How many of the leading parts are the street: up to the last with a number or a word such as "rue"."""
    for length in range(len(parts), 0, -1):
        if _STREET.search(parts[length - 1]) and not (length > 1 and _is_place(parts[length - 1])):
            only_number = length == 1 and _CIVIC_NUMBER.fullmatch(parts[0])
            return 2 if only_number else length
    return 0


def _is_place(part: str) -> bool:
    """A place whose name has a figure, such as "Toronto C01" or "Saint-Jean (Secteur 2)"."""
    return part[0].isupper() and not _STREET.match(part) and bool(known_place(part.partition("(")[0]))


@lru_cache(8192)
def _places(names: tuple[str, ...], known_only: bool, is_sure: bool) -> tuple[Facts, list[str]]:
    """Reads what follows the street, from the end. Also returns the parts that name no place."""
    parts, facts = [name for name in names if name], Facts()
    if parts and (code := _COUNTRIES.get(plain(parts[-1]))) and len(parts[-1]) > 2:
        facts["country"] = code
        parts.pop()
    districts = [found[1] for part in parts[1:] if (found := _DISTRICT.fullmatch(part))]
    parts[1:] = [part for part in parts[1:] if not _DISTRICT.fullmatch(part)]
    facts |= _pop_province(parts)
    if not parts:
        return facts, []
    name, borough = _city_and_borough(parts[-1])
    place = known_place(name) or known_place(name.partition("(")[0])
    if not place and (known_only or not (is_sure or facts)):
        return facts, parts
    if place and place.kind == "region" and len(parts) > 1:
        inner, unknown = _places(tuple(parts[:-1]), known_only, True)
        return inner | facts | {"region": name}, unknown
    facts["city"] = _official(name, place)
    inner_names = [*filter(known_place, parts[:-1]), *filter(None, [borough]), *districts]
    distinct = {name_key(inner): inner for inner in inner_names if name_key(inner) != name_key(facts["city"])}
    if distinct:
        facts["neighbourhood"] = ", ".join(distinct.values())
    return facts, [part for part in parts[:-1] if not known_place(part)]


def _city_and_borough(text: str) -> tuple[str, str | None]:
    """Splits "Laval (Chomedey)". Small towns have namesakes, which `complete_place` tells apart."""
    found = _BRACKETED.fullmatch(text)
    place = known_place(found[1]) if found else None
    if not found or not place or place.kind != "city" or place.population < 10_000:
        return text, None
    is_remark = found[2].islower() and not known_place(found[2])
    return found[1], None if is_remark else found[2]


def _pop_province(parts: list[str]) -> Facts:
    said = plain(parts[-1]) if parts else ""
    # Alone, "Québec" and "New York" are cities.
    if (said in _PROVINCES or said in _STATES) and (len(parts) > 1 or len(said) == 2):
        return province(parts.pop())
    if parts and (found := _TRAILING_PROVINCE.fullmatch(parts[-1])) and plain(found[2]) in _PROVINCES:
        parts[-1] = found[1]
        return province(found[2])
    return {}


def _official(name: str, place: Place | None) -> str:
    """`KITCHENER` and `Ville de Québec` as the city itself writes its name."""
    if place and place.kind == "city":
        key = name_key(name)
        if name_key(place.name) in (key, re.sub("^(?:ville de|city of) | city$", "", key)):
            return place.name
    return name


def _without_city(street: str, facts: Facts) -> str:
    """Finds the city in an address typed without commas: "12 Main St Guelph ON"."""
    if (found := _TRAILING_PROVINCE.fullmatch(street)) and found[2] in VALUES["provinces"]:
        street, facts["province"] = found[1], found[2]
    typed = street.split()
    for start in range(max(3, len(typed) - 3), len(typed)):
        place = known_place(" ".join(typed[start:]))
        is_likely = place and place.kind == "city" and (facts or place.population > 50_000)
        if place and is_likely and typed[start - 1].lower() not in _LINKING_WORDS:
            facts["city"] = place.name
            return " ".join(typed[:start]).rstrip(" -–")
    return street
