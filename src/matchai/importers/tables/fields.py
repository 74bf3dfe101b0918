"""For each field of `data/columns.toml`, how its cells are read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from matchai.importers.tables import addresses, clues, dates, money, sizes, terms
from matchai.importers.tables.areas import areas
from matchai.importers.tables.cells import (
    Column,
    Facts,
    Parser,
    UnreadableError,
    items,
    one_line,
    paragraphs,
)
from matchai.importers.tables.table import MAX_CELL_CHARACTERS
from matchai.listings.model import FEATURES

_LINK = re.compile(r"https?://(?:(?![,;]\s*https?:)[^\s\"<>|\x1e\x1f])+", re.IGNORECASE)
_ONE_LINK = re.compile(r"https?://[\w./%?=&~-]+", re.ASCII)
_BARE_LINK = re.compile(r"(?://|(?=www\.))(\S+)")
_CENTRIS_NUMBER = re.compile(r"https?://(?:\w+\.)?centris\.ca/[^?#]*/(\d{7,8})(?!\d)")
_NUMBER_IN_LINK = re.compile(r"[^?#]*[/-](\d{6,})(?:_zpid|\.html?)?(?:[/?#]|$)")
_ROUNDED_BY_SPREADSHEET = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_LANGUAGES = {
    "fr": re.compile(r"\b(?:fr|francais\w*|french)\b"),
    "en": re.compile(r"\b(?:en|anglais\w*|english)$"),
}


@dataclass
class Conventions:
    """What holds for a whole sheet, as the operator said or as its cells show."""

    date_order: str | None = None
    area_units: dict[str, str] = field(default_factory=dict)
    is_french: bool = False
    has_city: bool = False
    price_scale: float = 1


def parser_for(name: str, column: Column, conventions: Conventions) -> Parser:
    if name in FEATURES:
        return terms.one_feature(column, name)
    if name in _SIMPLE:
        return Parser(_SIMPLE[name])
    if name in _LONG:
        return Parser(_LONG[name], longest=MAX_CELL_CHARACTERS)
    key = attribute(name)
    match name:
        case "title" | "description":
            return _texts(column, key)
        case "price":
            return money.prices(column, None, conventions.price_scale)
        case "salePrice" | "rent":
            return money.prices(column, key.removesuffix("_price"), conventions.price_scale)
        case "monthlyFees":
            return money.charges(column, key, "month")
        case "yearlyTaxes" | "municipalTaxes" | "schoolTaxes" | "yearlyRevenue":
            return money.charges(column, key, "year")
        case "propertyType":
            return terms.property_types(conventions.is_french and any(map(_says_cottage, column.values)))
        case "address" | "street":
            has_city = conventions.has_city
            return Parser(
                lambda text: addresses.address(text, has_city) | clues.sold_banner(text, or_last=True)
            )
        case "areaSqft" | "lotAreaSqft":
            return areas(column, key, conventions.area_units.get(name))
        case "listedAt" | "updatedAt" | "availableDate":
            return dates.dates(column, key, conventions.date_order)
        case "openHouses" | "openHouseEnd":
            return dates.moments(column, key, conventions.date_order)
        case "isActive":
            return terms.restriction(False, {"status": "draft"}, otherwise="active")
        case "mayShow":
            return terms.restriction(False, {"status": "draft"})
        case "isSold" | "isWithdrawn":
            return terms.restriction(True, {"status": key.removeprefix("is_")})
        case "hideAddress" | "showAddress":
            return terms.restriction(name == "hideAddress", {"hide_address": True})
        case "den" | "taxesExtra" | "fictional" | "isVacant":
            return terms.flag(key)
        case "bedrooms":
            has_whole_counts = any(re.fullmatch(r"\d(?:[.,]0+)?", value) for value in column.values)
            return Parser(partial(sizes.bedrooms, has_whole_counts=has_whole_counts))
        case "somePets":
            # "No dogs" says nothing of cats.
            return Parser(lambda text: {"pets_allowed": True} if terms.yes_or_no(text) else {})
    return Parser(lambda text: {key: one_line(text)})


def attribute(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def _says_cottage(text: str) -> bool:
    return "cottage" in text.lower()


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
        facts = {key: one_line(text)} | clues.in_title(text) if is_title else {key: paragraphs(text)}
        return facts | clues.sold_banner(text, or_last=is_title)

    return Parser(parse, longest=MAX_CELL_CHARACTERS)


def _links(text: str) -> list[str]:
    if _ONE_LINK.fullmatch(text):
        return [text]
    if bare := _BARE_LINK.fullmatch(text):
        return [f"https://{bare[1]}"]
    if found := _LINK.findall(text):
        return [link.rstrip(",;']") for link in found]
    raise UnreadableError("not a web address")


def _source_url(text: str) -> Facts:
    link = _links(text)[0]
    facts = {"source_url": link} | clues.in_link(link)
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
    "soldOn": lambda text: (
        {"status": "sold"} if text.strip("0$., ") and terms.yes_or_no(text) is not False else {}
    ),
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
    "rooms": sizes.rooms,
    "bathrooms": sizes.bathrooms,
    "bathroomsWithHalves": partial(sizes.bathrooms, key="all_bathrooms"),
    "powderRooms": lambda text: {"powder_rooms": sizes.count(text)},
    "units": sizes.units,
    "yearBuilt": sizes.year_built,
    "absentFeatures": lambda text: dict.fromkeys(terms.listed_features(text), False),
    "professionals": lambda text: {"professionals": tuple(items(text))},
}

_LONG: dict[str, Callable[[str], Facts]] = {
    "features": _features,
    "photos": lambda text: {"photos": _links(text)},
    "sourceUrl": _source_url,
}
