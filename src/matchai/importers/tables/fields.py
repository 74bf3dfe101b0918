"""For each field of `data/columns.toml`: how its cells are read, and whether a column's values bear it out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from matchai.importers.tables import addresses, dates, money, sizes, terms
from matchai.importers.tables.cells import (
    DOUBT,
    Column,
    Facts,
    Parser,
    UnreadableError,
    items,
    one_line,
    paragraphs,
)
from matchai.importers.tables.vocabulary import plain
from matchai.listings.model import FEATURES

_LINK = re.compile(r"https?://(?:(?![,;]\s*https?:)[^\s\"<>|\x1e\x1f])+", re.IGNORECASE)
_BARE_LINK = re.compile(r"(?://|(?=www\.))(\S+)")
_CENTRIS_NUMBER = re.compile(r"https?://(?:\w+\.)?centris\.ca/[^?#]*/(\d{7,8})(?!\d)")
_NUMBER_IN_LINK = re.compile(r"[^?#]*[/-](\d{6,})(?:_zpid|\.html?)?(?:[/?#]|$)")
_ROUNDED_BY_SPREADSHEET = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_LANGUAGES = {
    "fr": re.compile(r"\b(?:fr|francais\w*|french)\b"),
    "en": re.compile(r"\b(?:en|anglais\w*|english)$"),
}

# The share of a column's cells that must be readable, if its name is clear, and if it is vague.
_CLEAR_SHARE, _VAGUE_SHARE = 0.25, 0.7


@dataclass
class Conventions:
    """What holds for a whole sheet, as the operator said or as its cells show."""

    date_order: str | None = None
    area_units: dict[str, str] = field(default_factory=dict)
    is_french: bool = False
    has_city: bool = False


def parser_for(name: str, column: Column, conventions: Conventions) -> Parser:
    if name in FEATURES:
        return terms.one_feature(column, name)
    if name in _SIMPLE:
        return Parser(_SIMPLE[name])
    key = attribute(name)
    match name:
        case "title" | "description":
            return _texts(column, key)
        case "price":
            return money.prices(column)
        case "salePrice" | "rent":
            return money.prices(column, key.removesuffix("_price"))
        case "monthlyFees":
            return money.charges(column, key, "month")
        case "yearlyTaxes" | "municipalTaxes" | "schoolTaxes" | "yearlyRevenue":
            return money.charges(column, key, "year")
        case "propertyType":
            return terms.property_types(conventions.is_french and any(map(_says_cottage, column.values)))
        case "address" | "street":
            return Parser(partial(addresses.address, city_is_elsewhere=conventions.has_city))
        case "areaSqft" | "lotAreaSqft":
            return sizes.areas(column, key, conventions.area_units.get(name))
        case "listedAt" | "updatedAt" | "availableDate":
            return dates.dates(column, key, conventions.date_order)
        case "openHouses" | "openHouseEnd":
            return dates.moments(column, key, conventions.date_order)
        case "isActive" | "isSold" | "isWithdrawn":
            status = {"isActive": "draft", "isSold": "sold", "isWithdrawn": "withdrawn"}[name]
            return terms.restriction(name != "isActive", {"status": status})
        case "hideAddress" | "showAddress":
            return terms.restriction(name == "hideAddress", {"hide_address": True})
        case "den" | "taxesExtra" | "fictional":
            return terms.flag(key)
        case "powderRooms":
            return sizes.count(key)
        case "units":
            return sizes.count(key, most=10_000)
    return Parser(lambda text: {key: one_line(text)})


def attribute(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def bears_out(name: str, column: Column, parser: Parser, vague: bool) -> bool:
    if not column.values:
        return not vague
    values = column.values[:: len(column.values) // 200 + 1]
    # Sizes are often given as ranges, and the few exact ones are still worth having.
    needed = _VAGUE_SHARE if vague else 0.01 if name.endswith("Sqft") else _CLEAR_SHARE
    if name in _LOOKS and (vague or name not in ("title", "address")):
        return _LOOKS[name](column.values if name in ("id", "mlsNumber") else values, vague)
    if vague and name in ("city", "neighbourhood"):
        return _share(values, _names_town) >= needed
    read = [parser.read(value) for value in values]
    readable = [facts for facts in read if DOUBT not in facts]
    return len(readable) >= needed * len(read) and (any(readable) or not (vague or name == "features"))


def holds_regions(column: Column) -> bool:
    places = map(addresses.known_place, column.values[:200])
    return 2 * sum(bool(place and place.kind == "region") for place in places) > len(column.values[:200])


def _share(values: list[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(value)) for value in values) / len(values)


def _names_town(text: str) -> bool:
    place = addresses.known_place(text) or addresses.known_place(re.split("[,(]", text)[0])
    return bool(place and place.kind in ("city", "borough", "neighbourhood"))


def _says_cottage(text: str) -> bool:
    return "cottage" in text.lower()


def _are_ids(values: list[str], vague: bool) -> bool:
    if not vague:
        return len(values) < 4 or len(set(values)) > 0.3 * len(values)
    # A row's number is no id: next month it belongs to another listing.
    is_counter = all(value.isdecimal() and len(value) < 5 for value in values)
    is_code = (
        _share(values, re.compile(r"\S*\d\S*$").match) > 0.9
        and _share(values, addresses.POSTAL_CODE.match) < 0.5
    )
    return is_code and not is_counter and len(set(values)) > 0.9 * len(values)


def _are_names(values: list[str], _vague: bool) -> bool:
    return _share(values, lambda text: any(map(str.isalpha, text)) and not _LINK.match(text)) > 0.5


def _id(text: str, key: str) -> Facts:
    if text.isalnum():
        return {key: text} if text != "0" else {}
    if _ROUNDED_BY_SPREADSHEET.fullmatch(text):
        raise UnreadableError("an id that a spreadsheet has rounded")
    number = re.sub(
        r"^(?:(?:mls|centris)\W*(?:no\b|number)?\W*|#\s*)|\.0$", "", one_line(text), flags=re.IGNORECASE
    )
    return {key: re.sub(r"[ ,]", "", number) if re.fullmatch(r"\d{1,3}(?:[ ,]\d{3})+", number) else number}


def _texts(column: Column, key: str) -> Parser:
    language = next((code for code, pattern in _LANGUAGES.items() if pattern.search(column.label)), None)
    is_title = key == "title"
    key = f"{key}_{language}" if language else key

    def parse(text: str) -> Facts:
        return {key: one_line(text)} | terms.clues_in_title(text) if is_title else {key: paragraphs(text)}

    return Parser(parse)


def _links(text: str) -> list[str]:
    if bare := _BARE_LINK.fullmatch(text):
        return [f"https://{bare[1]}"]
    if found := _LINK.findall(text):
        return [link.rstrip(",;']") for link in found]
    raise UnreadableError("not a web address")


def _source_url(text: str) -> Facts:
    link = _links(text)[0]
    facts = {"source_url": link} | terms.clues_in_title(link)
    if found := _CENTRIS_NUMBER.match(link):
        facts["centris_number"] = found[1]
    elif found := _NUMBER_IN_LINK.match(link):
        facts["number_in_link"] = found[1]
    return facts


def _features(text: str) -> Facts:
    return terms.listed_features(text) | sizes.counts_in_phrase(text)


_SIMPLE: dict[str, Callable[[str], Facts]] = {
    "id": partial(_id, key="id"),
    "mlsNumber": partial(_id, key="mls_number"),
    "status": terms.status,
    "soldOn": lambda text: {"status": "sold"} if text.strip("0$., ") else {},
    "transaction": terms.transaction,
    "ownership": terms.ownership,
    "currency": money.currency,
    "city": addresses.city,
    "province": addresses.province,
    "country": addresses.country,
    "postalCode": addresses.postal_code,
    "latitude": partial(addresses.degrees, key="latitude"),
    "longitude": partial(addresses.degrees, key="longitude"),
    "coordinates": addresses.coordinates,
    "bedrooms": sizes.bedrooms,
    "rooms": sizes.rooms,
    "bathrooms": sizes.bathrooms,
    "bathroomsWithHalves": partial(sizes.bathrooms, key="all_bathrooms"),
    "yearBuilt": sizes.year_built,
    "features": _features,
    "absentFeatures": lambda text: dict.fromkeys(terms.listed_features(text), False),
    "photos": lambda text: {"photos": _links(text)},
    "sourceUrl": _source_url,
    "professionals": lambda text: {"professionals": tuple(items(text))},
}

# Fields that any text can be read into, so that only the look of the values can bear them out.
_LOOKS: dict[str, Callable[[list[str], bool], bool]] = {
    "id": _are_ids,
    "mlsNumber": _are_ids,
    # In a customer list, "Name" is a person's.
    "title": lambda values, _: (
        _share(values, lambda text: terms.TYPES.within(plain(text)) or "½" in text) > 0.4
    ),
    "address": lambda values, _: _share(values, addresses.is_street) > 0.5,
    "street": _are_names,
    "region": _are_names,
    "description": _are_names,
    "streetNumber": lambda values, _: (
        _share(values, re.compile(r"\d{1,5}\b.{0,8}$|\d+[a-zA-Z]$").match) > 0.7
    ),
    "unitNumber": lambda values, _: _share(values, re.compile(r"[\w#.\- ]{1,8}$").match) > 0.7,
    "priceUnit": lambda values, _: _share(values, money.names_period_or_area) > 0.3,
    "professionals": lambda values, _: _share(values, re.compile(r"[^\W\d]{2} [^\W\d]{2}").search) < 0.5,
}
