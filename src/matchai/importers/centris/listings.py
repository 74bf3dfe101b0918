"""A drop's listings: INSCRIPTIONS.TXT joined to its detail files."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from matchai.importers.batch import Findings
from matchai.importers.centris.details import Details
from matchai.importers.centris.drop import LISTINGS, Drop, Row
from matchai.importers.centris.values import moment, total
from matchai.importers.plausible import SQUARE_FEET, listing_of, number, scaled
from matchai.listings.model import Listing, PropertyType

# Positions in INSCRIPTIONS.TXT. An amount's unit follows it.
_BROKERS = (2, 4, 135, 137)
_PRICE, _RENT, _RENT_PERIOD, _PRICE_TAXED, _RENT_TAXED = 6, 9, 114, 133, 134
_ONLINE, _STATUS, _LISTED, _MODIFIED, _AVAILABLE = 15, 115, 20, 113, 43
_ADDRESS, _POSTAL_CODE, _LATITUDE, _LONGITUDE = slice(25, 29), 29, 144, 145
_CATEGORY, _GENRE, _BUILDING, _CO_OWNERSHIP, _YEAR, _UNITS = 53, 54, 55, 56, 59, 104
_BUILDING_AREA, _LIVING_AREA, _LOT_AREA, _BEDROOMS, _BATHROOMS, _POWDER_ROOMS = 66, 68, 75, 82, 85, 86
_REVENUES, _SHEET_URL = slice(147, 151), 132

_AREA_UNITS = {"PC": "sqft", "MC": "sqm", "AC": "acre", "AR": "arpent", "HE": "hectare"}
_SQFT = {code: SQUARE_FEET[unit] for code, unit in _AREA_UNITS.items()}
_CURRENCIES = {"": "CAD", "CAN": "CAD", "CAD": "CAD", "US": "USD", "USA": "USD", "USD": "USD"}
# By unit of area, then period.
_SALE_UNITS = {"": None, "PC": "sqft", "MC": "sqm"}
_RENT_UNITS = {" ": None, " M": None, " A": "year", " S": "week"} | {
    f"{code} {period}": f"{area}_{length}"
    for code, area in (("PC", "sqft"), ("MC", "sqm"))
    for period, length in (("M", "month"), ("A", "year"))
}
_CATEGORIES: dict[str, PropertyType] = {
    "M": "plex",
    "P": "plex",
    "C": "commercial",
    "I": "commercial",
    "F": "farm",
    "T": "land",
}
_GENRES: dict[str, PropertyType] = {"CH": "cottage", "F": "farm", "MM": "mobile_home"}
_HOUSES, _FLATS = ("PP", "ME", "MEM", "MPM"), ("AP", "LS")


def read_listings(drop: Drop, findings: Findings) -> Iterator[Listing]:
    details = Details(drop)
    if not details.municipalities:
        findings.assume(
            "Places come from postal codes and coordinates. With Centris's code tables, add --codes DIR."
        )
    for findings.row, row in drop.numbered(LISTINGS):
        code, status = row[0], row[_STATUS]
        if not (code.isdigit() and len(status) == 2 and status.isalpha() and row[_ONLINE] in ("O", "N", "")):
            findings.skipped += 1
            drop.damaged(findings.row, f"{LISTINGS}.TXT", "Its number or status is not in its place.")
            continue
        values = _described(row) | details.of(row)
        if status == "VE":
            # A sold property's price may not be advertised.
            yield listing_of(values | {"status": "sold"}, findings)
            continue
        if status != "EV":
            findings.note(
                findings.row, "CODE_STATUT", f"{status} is unknown, so the listing is not published."
            )
        values["status"] = "published" if status == "EV" and row[_ONLINE] == "O" else "draft"
        offers = [offer for offer in (_sale(row, findings), _rental(row, findings)) if offer]
        yield listing_of(values | (offers[0] if offers else {}), findings)
        # Both for sale and for rent, it is two listings.
        for rental in offers[1:]:
            yield listing_of(values | rental | {"id": f"{code}L"}, findings)


def _described(row: Row) -> dict[str, Any]:
    first, last, street, flat = row[_ADDRESS]
    address = ("-".join(filter(None, (first, last))), street, flat and f"app. {flat}")
    kind = _property_type(row)
    available = moment(row[_AVAILABLE])
    values = {
        "id": row[0],
        "mlsNumber": row[0],
        "transaction": "sale" if row[_PRICE] else "rent" if row[_RENT] else None,
        "propertyType": kind,
        "address": ", ".join(filter(None, address)),
        "postalCode": row[_POSTAL_CODE],
        "latitude": number(row[_LATITUDE]) or None,
        "longitude": number(row[_LONGITUDE]) or None,
        "areaSqft": _area(row, _LIVING_AREA)
        or (_area(row, _BUILDING_AREA) if kind == "commercial" else None),
        "lotAreaSqft": _area(row, _LOT_AREA),
        "yearBuilt": number(row[_YEAR]) or None,
        "yearlyRevenue": total(row[_REVENUES]),
        "availableDate": available and available.date(),
        "sourceUrl": row[_SHEET_URL],
        "professionals": [row[position] for position in _BROKERS if row[position]],
        "listedAt": _in_utc(row[_LISTED]),
        "updatedAt": _in_utc(row[_MODIFIED]),
    }
    # A plex's rooms are those of one dwelling, and a condo's units those of its whole building.
    if kind == "plex":
        return values | {"units": number(row[_UNITS]) or number(row[_GENRE].removesuffix("X"))}
    rooms = {"bedrooms": _BEDROOMS, "bathrooms": _BATHROOMS, "powderRooms": _POWDER_ROOMS}
    return values | {key: number(row[position]) for key, position in rooms.items()}


def _property_type(row: Row) -> PropertyType | None:
    if row[_CATEGORY] in _CATEGORIES:
        return _CATEGORIES[row[_CATEGORY]]
    if row[_GENRE] in _FLATS:
        return "condo" if row[_CO_OWNERSHIP] else "apartment"
    if row[_GENRE] in _HOUSES:
        return "townhouse" if row[_BUILDING] == "RG" else "house"
    return _GENRES.get(row[_GENRE])


def _sale(row: Row, findings: Findings) -> dict[str, Any]:
    amount, unit, currency = row[_PRICE : _PRICE + 3]
    price = number(amount)
    if unit in _SQFT and unit not in _SALE_UNITS:
        price, unit = scaled(amount, 1 / _SQFT[unit], 4), "PC"
    offer = {"transaction": "sale", "taxesExtra": row[_PRICE_TAXED] == "O"}
    return offer | _priced(price, unit, _SALE_UNITS, currency, findings) if amount else {}


def _rental(row: Row, findings: Findings) -> dict[str, Any]:
    amount, unit, currency = row[_RENT : _RENT + 3]
    offer = {"transaction": "rent", "taxesExtra": row[_RENT_TAXED] == "O"}
    terms = f"{unit} {row[_RENT_PERIOD]}"
    return offer | _priced(number(amount), terms, _RENT_UNITS, currency, findings) if amount else {}


def _priced(
    price: float | None, unit: str, units: dict[str, str | None], currency: str, findings: Findings
) -> dict[str, Any]:
    if unit in units and currency in _CURRENCIES:
        return {"price": price or None, "priceUnit": units[unit], "currency": _CURRENCIES[currency]}
    terms = " ".join(f"{unit} {currency}".split())
    findings.note(findings.row, "price", f"Its unit or currency ({terms}) is unknown, so it was left out.")
    return {}


def _area(row: Row, position: int) -> float | None:
    return scaled(row[position], _SQFT.get(row[position + 1]))


def _in_utc(text: str) -> datetime | None:
    local = moment(text)
    return local and local.astimezone(UTC)
