"""A drop's listings: INSCRIPTIONS.TXT joined to its detail files."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from matchai.importers.batch import Findings
from matchai.importers.centris.drop import LISTINGS, Drop, Row
from matchai.importers.centris.text import bilingual, plain
from matchai.importers.plausible import SQUARE_FEET, listing_of, number, scaled
from matchai.listings.clocks import zone_of
from matchai.listings.model import Feature, Listing, OpenHouse, PropertyType

# Positions in INSCRIPTIONS.TXT. An amount's unit follows it, and a French text's English version.
_BROKERS = (2, 4, 135, 137)
_PRICE, _RENT, _RENT_PERIOD, _PRICE_TAXED, _RENT_TAXED = 6, 9, 114, 133, 134
_ONLINE, _STATUS, _LISTED, _MODIFIED, _AVAILABLE = 15, 115, 20, 113, 43
_MUNICIPALITY, _QUARTER, _ADDRESS, _POSTAL_CODE, _LATITUDE, _LONGITUDE = 22, 23, slice(25, 29), 29, 144, 145
_CATEGORY, _GENRE, _BUILDING, _CO_OWNERSHIP, _YEAR, _NEWNESS, _UNITS = 53, 54, 55, 56, 59, 152, 104
_BUILDING_AREA, _LIVING_AREA, _LOT_AREA, _BEDROOMS, _BATHROOMS, _POWDER_ROOMS = 66, 68, 75, 82, 85, 86
_INCLUDED, _ADDENDUM, _NO_WARRANTY, _REVENUES, _SHEET_URL = 100, 157, 143, slice(147, 151), 132

# Timestamps state no zone.
_EASTERN = zone_of("QC")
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
# Municipality codes that stand for somewhere outside Québec.
_ELSEWHERE = {"500000": {}, "700000": {"country": "US"}, "800000": {}}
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
# A type alone stands for all of its subtypes.
_FEATURES: dict[Feature, str] = {
    "pool": "PISC",
    "garage": "GARA STAT/GARA STAC/GARA",
    "parking": "GARA ABRI STAC STAT/ABRI STAT/EXT STAT/GARA",
    "waterfront": "PART/EAU",
    "fireplace": "FOPO/BOIS FOPO/FGRA FOPO/GAZ FOPO/MAZO",
    "basement": "SS/6 SS/AMNN SS/AMNP SS/AMNT SS/BAS SS/ENTR",
    "elevator": "FACC/ASCE",
    "air_conditioning": "EQUI/CLMC EQUI/CLMM EQUI/THEC EQUI/THEM",
    "furnished": "EQUI/MEUB",
    "pets_allowed": "REPE/ANIM",
    "view": "VUE",
    "ev_charger": "EQUI/BORN",
    "accessible": "ADAP FACC/HAND",
    "intergenerational": "PART/INTG",
}
_ABSENT_FEATURES: dict[Feature, str] = {"pets_allowed": "REPE/NANI", "basement": "SS/AUCN"}
_INCLUSIONS = ("Inclusions : ", "Included: ")
_WITHOUT_WARRANTY = ("Vente sans garantie légale.", "Sold without legal warranty.")


def read_listings(drop: Drop, findings: Findings) -> Iterator[Listing]:
    details = _Details(drop)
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
        # Both for sale and for rent, it is two listings. Under one number, only one of them would show.
        for rental in offers[1:]:
            yield listing_of(values | rental | {"id": f"{code}L", "mlsNumber": None}, findings)


def _described(row: Row) -> dict[str, Any]:
    first, last, street, flat = row[_ADDRESS]
    address = ("-".join(filter(None, (first, last))), street, flat and f"app. {flat}")
    kind = _property_type(row)
    available = _moment(row[_AVAILABLE])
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
        "yearlyRevenue": _total(row[_REVENUES]),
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


class _Details:
    """What the other files say of each listing."""

    def __init__(self, drop: Drop) -> None:
        self.municipalities = {code: name for code, name, *_ in drop.rows("MUNICIPALITES")}
        self._quarters = {(town, code): name for town, code, name, *_ in drop.rows("QUARTIERS")}
        self._remarks = drop.by_listing("REMARQUES", 3, 2, 6)
        self._addenda = drop.by_listing("ADDENDA", 3, 2, 6)
        self._photos = drop.by_listing("PHOTOS", 1, 6)
        self._features = drop.by_listing("CARACTERISTIQUES", 1, 2)
        self._expenses = drop.by_listing("DEPENSES", 1, 2)
        self._visits = drop.by_listing("VISITES_LIBRES", 2, 3, 4, 5, 8)

    def of(self, row: Row) -> dict[str, Any]:
        code = row[0]
        traits = {trait for kind, sub in self._features.get(code, ()) for trait in (kind, f"{kind}/{sub}")}
        features = _having(traits, _FEATURES) + (["new_construction"] if row[_NEWNESS] == "NEUVE" else [])
        expenses = self._expenses.get(code, ())
        # The school tax alone would pass for all the taxes.
        is_taxed = any(kind == "TAXMUN" and cost for kind, cost in expenses)
        return self._place(row) | {
            "description": bilingual(self._description(row, "F"), self._description(row, "A")),
            "photos": [url for _, url in _in_order(self._photos.get(code, ())) if url],
            "features": features,
            "absentFeatures": [one for one in _having(traits, _ABSENT_FEATURES) if one not in features],
            # Every expense is yearly, condo fees too.
            "monthlyFees": scaled(_total(cost for kind, cost in expenses if kind == "FCOP"), 1 / 12, 2),
            "yearlyTaxes": _total(cost for kind, cost in expenses if kind.startswith("TAX"))
            if is_taxed
            else None,
            "openHouses": sorted(_open_houses(self._visits.get(code, ())), key=lambda visit: visit.start),
        }

    def _place(self, row: Row) -> dict[str, Any]:
        code = row[_MUNICIPALITY]
        if code in _ELSEWHERE:
            return _ELSEWHERE[code]
        city, _, borough = self.municipalities.get(code, "").partition("(")
        neighbourhood = borough.strip(" )") or self._quarters.get((code, row[_QUARTER]))
        return {"city": city.strip(), "neighbourhood": neighbourhood, "province": "QC" if code else None}

    def _description(self, row: Row, language: str) -> str:
        def pieces(file: dict[str, list[tuple[str, ...]]]) -> str:
            return " ".join(
                text for _, written_in, text in _in_order(file.get(row[0], ())) if written_in == language
            )

        english = language == "A"
        parts = [pieces(self._remarks), row[_ADDENDUM + english] or pieces(self._addenda)]
        if included := row[_INCLUDED + english]:
            parts.append(_INCLUSIONS[english] + included)
        # Alone in English, this sentence would hide the French description from English readers.
        if row[_NO_WARRANTY] == "O" and (any(parts) or not english):
            parts.append(_WITHOUT_WARRANTY[english])
        return plain("\n\n".join(filter(None, parts)))


def _having(traits: set[str], table: dict[Feature, str]) -> list[Feature]:
    return [feature for feature, codes in table.items() if not traits.isdisjoint(codes.split())]


def _open_houses(visits: Iterable[tuple[str, ...]]) -> Iterator[OpenHouse]:
    for first_day, last_day, opens, closes, kind in visits:
        for day in {first_day, last_day or first_day}:
            if kind in ("VL", "VLV", "") and (start := _moment(f"{day} {opens}")):
                end = _moment(f"{day} {closes}") if closes else None
                yield OpenHouse(start=start, end=end, virtual=kind == "VLV")


def _in_order(rows: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return sorted(rows, key=lambda row: number(row[0]) or 0)


def _total(amounts: Iterable[str]) -> float | None:
    return scaled(sum(number(amount) or 0 for amount in amounts), 1, 2)


def _area(row: Row, position: int) -> float | None:
    return scaled(row[position], _SQFT.get(row[position + 1]))


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text.strip().replace("/", "-"))
    except ValueError:
        return None
    return moment.replace(tzinfo=_EASTERN) if 1900 < moment.year < 2200 else None


def _in_utc(text: str) -> datetime | None:
    moment = _moment(text)
    return moment and moment.astimezone(UTC)
