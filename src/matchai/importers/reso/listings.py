"""A Property record as a listing. Only the fields named here are ever read, so private ones cannot leak."""

import re
from collections.abc import Iterable
from datetime import UTC
from typing import Any

from matchai.importers.batch import Findings
from matchai.importers.plausible import SQUARE_FEET, listing_of, scaled
from matchai.importers.reso.entry import Entry
from matchai.listings.clocks import zone_of
from matchai.listings.model import Attribution, Bilingual, Feature, Listing, OpenHouse, PropertyType, Status

_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("active", "available"), "published"),
    **dict.fromkeys(("closed", "sold", "leased"), "sold"),
    **dict.fromkeys(("canceled", "cancelled", "delete", "expired", "withdrawn"), "withdrawn"),
}
_STATUS_FIELDS = ("StandardStatus", "ContractStatus", "MlsStatus")
# The first type with one of these words in the listing's kinds.
_TYPES: dict[PropertyType, str] = {
    "commercial": "commercial|business|retail|office|industrial|warehouse|hotel|hospitality|mixeduse",
    "farm": "farm|agricultur|ranch",
    "land": r"land\b(?<!onland)",
    "mobile_home": "mobile|manufactured",
    "townhouse": "townhouse",
    "condo": "condo|strata|coownership|cooperative",
    "plex": "plex|multifamily|income",
    "apartment": "apartment",
    "cottage": "cabin|cottage|recreational",
    "house": "house|singlefamily|detached",
}
_AREA_UNITS = {
    **dict.fromkeys(("squarefeet", "squarefoot", "sqft"), "sqft"),
    **dict.fromkeys(("squaremeters", "squaremetres", "squaremeter"), "sqm"),
    **dict.fromkeys(("acres", "acre"), "acre"),
    **dict.fromkeys(("hectares", "hectare"), "hectare"),
}
_TIMES_A_YEAR = {"weekly": 52, "biweekly": 26, "semimonthly": 24, "monthly": 12, "bimonthly": 6}
_TIMES_A_YEAR |= {"quarterly": 4, "semiannually": 2, "annually": 1, "yearly": 1}
_PERIODS = {
    "": "month",
    "monthly": "month",
    "annually": "year",
    "yearly": "year",
    "weekly": "week",
    "daily": "day",
}
# Each feature's flag, its list, and the words in that list which give it.
_FEATURES: dict[Feature, tuple[str, str, str]] = {
    "pool": ("PoolPrivateYN", "PoolFeatures", "pool|ground|indoor|private|heated|gunite"),
    "garage": ("GarageYN", "ParkingFeatures", "garage"),
    "waterfront": ("WaterfrontYN", "WaterfrontFeatures", "front(?!nearby)"),
    "fireplace": ("FireplaceYN", "FireplaceFeatures", "wood|gas|electric|insert"),
    "balcony": ("", "ExteriorFeatures", "balcony"),
    "basement": ("BasementYN", "Basement", "full|partial|finished|walkout"),
    "elevator": ("", "AccessibilityFeatures", "elevator"),
    "air_conditioning": ("CoolingYN", "Cooling", "centralair|aircondition|heatpump|ductless|unit"),
    "furnished": ("", "Furnished", "^furnished"),
    "pets_allowed": ("", "PetsAllowed", "yes|catsok|dogsok|limit|restrict"),
    "view": ("ViewYN", "View", "lake|ocean|water|river|mountain|panoramic|city|skyline"),
    "ev_charger": ("", "ParkingFeatures", "electricvehicle"),
    "new_construction": ("NewConstructionYN", "PropertyCondition", "newconstruction"),
}
_REALTOR_CA = Bilingual(fr="Alimenté par: REALTOR.ca", en="Powered by REALTOR.ca")
_REALTOR_CA_LINK = re.compile(r"https?://(www\.)?realtor\.ca/", re.IGNORECASE)
_BOARD_MARK = re.compile(r"\s*\(id:\d+\)$")
_STREET_PARTS = ("StreetNumber", "StreetDirPrefix", "StreetName", "StreetSuffix", "StreetDirSuffix")


def read_property(
    entry: Entry, findings: Findings, *, ddf: bool = False, credit: str | None = None
) -> Listing:
    status, kind = _status(entry, ddf), _property_type(entry)
    link = entry.text("ListingURL")
    link = link if not link or "://" in link else f"https://{link}"
    attribution = None
    if ddf or _REALTOR_CA_LINK.match(link):
        attribution = Attribution(text=_REALTOR_CA, url=link or "https://www.realtor.ca")
    elif credit := credit or entry.text("CopyrightNotice"):
        attribution = Attribution(text=credit)
    fee_periods = _TIMES_A_YEAR.get(entry.lookup("AssociationFeeFrequency"), 0)
    available = entry.moment("AvailabilityDate")
    values = {
        "id": entry.text("ListingKey"),
        "mlsNumber": entry.text("ListingId"),
        "status": status,
        "propertyType": kind,
        "description": _BOARD_MARK.sub("", entry.text("PublicRemarks")),
        "bedrooms": entry.number("BedroomsTotal"),
        "areaSqft": _area(entry, "LivingArea", "LivingAreaUnits")
        or _area(entry, "AboveGradeFinishedArea", "AboveGradeFinishedAreaUnits")
        or (_area(entry, "BuildingAreaTotal", "BuildingAreaUnits") if kind == "commercial" else None),
        "lotAreaSqft": _area(entry, "LotSizeArea", "LotSizeUnits")
        or scaled(entry.number("LotSizeSquareFeet"), 1)
        or scaled(entry.number("LotSizeAcres"), SQUARE_FEET["acre"]),
        "yearBuilt": entry.number("YearBuilt") or None,
        "units": entry.number("NumberOfUnitsTotal") or None if kind == "plex" else None,
        "monthlyFees": scaled(entry.number("AssociationFee"), fee_periods / 12, 2),
        "yearlyTaxes": entry.number("TaxAnnualAmount") or None,
        "yearlyRevenue": entry.number("GrossIncome") or None,
        "availableDate": available and available.date(),
        "photos": entry.photos("", "photo", "propertyphoto", "image"),
        "sourceUrl": link,
        "attribution": attribution,
        "listedAt": entry.moment("OnMarketDate") or entry.moment("OriginalEntryTimestamp"),
        "updatedAt": entry.moment("ModificationTimestamp"),
    }
    listing = listing_of(
        values | _offer(entry, findings) | _place(entry) | _baths(entry) | _features(entry), findings
    )
    listing.open_houses = open_houses(entry.entries("OpenHouse", "OpenHouses"), listing)
    if status == "sold":
        listing.price = None
    return listing


def open_houses(entries: Iterable[Entry], listing: Listing) -> tuple[OpenHouse, ...]:
    """Those that are for the public, and not cancelled."""
    zone = zone_of(listing.province, listing.postal_code)  # DDF gives local clock times.
    visits = []
    for entry in entries:
        kind, day = entry.lookup("OpenHouseType"), entry.text("OpenHouseDate")
        start, end = (entry.moment(f"OpenHouse{side}Time", zone, day) for side in ("Start", "End"))
        is_public = not re.search("broker|office|agent|realtor|private|member", kind)
        if start and is_public and entry.lookup("OpenHouseStatus") in ("", "active"):
            # Shown as the clock reads there, when the postal code tells where that is.
            local = zone if (listing.postal_code or "")[:1].isalpha() else start.tzinfo or UTC
            virtual = "livestream" in kind or "virtual" in kind
            visits.append(
                OpenHouse(start=start.astimezone(local), end=end and end.astimezone(local), virtual=virtual)
            )
    return tuple(sorted(visits, key=lambda visit: visit.start))


def _status(entry: Entry, ddf: bool) -> Status:
    said = entry.lookup(*_STATUS_FIELDS)
    # DDF drops what is no longer on the market, so it need not say.
    unsaid: Status = "published" if ddf or entry.fields.keys().isdisjoint(_STATUS_FIELDS) else "draft"
    status = _STATUSES.get(said, "draft") if said else unsaid
    if entry.flag("MlgCanView") is False:
        return "withdrawn"
    refused = entry.flag("InternetEntireListingDisplayYN") is False
    return "draft" if refused and status == "published" else status


def _property_type(entry: Entry) -> PropertyType | None:
    interest = entry.lookup("CommonInterest")
    specific = [entry.lookup("PropertySubType"), *entry.lookups("StructureType")]
    for kinds in (" ".join(specific), entry.lookup("PropertyType")):
        if kind := next((kind for kind, words in _TYPES.items() if re.search(words, kinds)), None):
            return "condo" if kind == "apartment" and re.search(_TYPES["condo"], interest) else kind
    return None


def _offer(entry: Entry, findings: Findings) -> dict[str, Any]:
    """In DDF a rent has a field of its own. Elsewhere it is the `ListPrice` of a lease."""
    price = entry.number("ListPrice") or None
    rent = entry.number("TotalActualRent") or entry.number("LeaseAmount") or None
    deal = entry.lookup("TransactionType") or entry.lookup("PropertyType")
    # The `ListPrice` of a property "For Sale Or Lease" is no rent.
    is_either = not deal or bool("sale" in deal and re.search("lease|rent", deal))
    is_lease = bool(rent and not price) if is_either else bool(re.search("lease|rent", deal))
    area = entry.lookup("LeasePerUnit" if is_lease else "PricePerUnit", "ListPriceUnit")
    measure = _AREA_UNITS.get(area.removeprefix("per"))
    per_area = measure if measure in ("sqft", "sqm") else None
    period = _PERIODS.get(entry.lookup("LeaseAmountFrequency"))
    unit, is_clear = per_area, bool(per_area) or not re.search("acre|hectare|sq|unit|front", area)
    if is_lease:
        price = price or rent
        if per_area:
            unit = f"{per_area}_{period}"
            is_clear = period in ("month", "year") and bool(entry.text("LeaseAmountFrequency"))
        else:
            unit = None if period == "month" else period
            # So small a rent is a rate per area whose unit the record does not give.
            is_clear = is_clear and bool(period) and (period == "day" or (price or 0) >= 100)
    if price and not is_clear:
        findings.note(
            findings.row, "price", f"{price} has no unit or period that is clear, and was left out."
        )
    return {
        "transaction": "rent" if is_lease else "sale" if price or deal else None,
        "price": price if is_clear else None,
        "priceUnit": unit if price and is_clear else None,
        "currency": "USD" if _is_american(entry) else "CAD",
    }


def _is_american(entry: Entry) -> bool:
    country = entry.lookup("Country")
    return country in ("us", "usa", "unitedstates") if country else entry.text("PostalCode")[:5].isdigit()


def _place(entry: Entry) -> dict[str, Any]:
    street = " ".join(filter(None, map(entry.text, _STREET_PARTS))) if entry.text("StreetName") else ""
    if street and (unit := entry.text("UnitNumber")):
        street += f" #{unit}"
    return {
        "address": street or entry.text("UnparsedAddress"),
        "city": entry.text("City"),
        "neighbourhood": entry.text("CityRegion", "SubdivisionName"),
        "province": entry.text("StateOrProvince"),
        "country": "US" if _is_american(entry) else entry.text("Country"),
        "postalCode": entry.text("PostalCode"),
        "latitude": entry.number("Latitude") or None,
        "longitude": entry.number("Longitude") or None,
        "hideAddress": entry.flag("InternetAddressDisplayYN") is False,
    }


def _baths(entry: Entry) -> dict[str, Any]:
    """`BathroomsTotalInteger` counts each powder room as one."""
    partial = entry.number("BathroomsHalf") or entry.number("BathroomsPartial")
    total = entry.number("BathroomsTotalInteger")
    return {
        "bathrooms": entry.number("BathroomsFull") or (total and total - (partial or 0)),
        "powderRooms": partial,
    }


def _features(entry: Entry) -> dict[str, Any]:
    present: list[Feature] = ["parking"] if (entry.number("ParkingTotal") or 0) > 0 else []
    absent: list[Feature] = []
    for feature, (flag, field, words) in _FEATURES.items():
        items = entry.lookups(field)
        stated = entry.flag(flag)
        if stated or any(re.search(words, item) for item in items if not item.startswith("no")):
            present.append(feature)
        elif stated is False or items in (["no"], ["none"], ["unfurnished"]):
            absent.append(feature)
    return {"features": present, "absentFeatures": absent}


def _area(entry: Entry, amount: str, unit: str) -> float | None:
    return scaled(entry.number(amount), SQUARE_FEET.get(_AREA_UNITS.get(entry.lookup(unit), "")))
