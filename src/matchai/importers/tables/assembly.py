"""Makes a listing from the facts of a row, settling what depends on several cells."""

from datetime import datetime, tzinfo
from itertools import zip_longest

from matchai.importers.tables.cells import Facts
from matchai.importers.tables.clues import type_in_label, type_in_title
from matchai.importers.tables.pricing import Doubt
from matchai.importers.tables.sizes import bedrooms_in_text, counts_as_bedroom
from matchai.listings.clocks import zone_of
from matchai.listings.model import FEATURES, Bilingual, Listing, OpenHouse

_ATTRIBUTES = frozenset(Listing.__struct_fields__)
_FEATURES = frozenset(FEATURES)
_TRANSLATED = frozenset(f"{key}_{language}" for key in ("title", "description") for language in ("fr", "en"))
_NOT_ONE_HOME = ("land", "commercial", "farm", "plex")
_LEAST_HOME_SQFT = 120


def settle_type(facts: Facts) -> None:
    """Runs before the price is settled, which depends on the type."""
    if "property_type" in facts:
        return
    title = facts.get("title") or facts.get("title_fr") or facts.get("title_en")
    if "broad_type" in facts:
        kind = None if facts.get("co_owned") else "house"
    elif "size_label" in facts:
        kind = type_in_label(facts["size_label"])
    else:
        kind = facts.get("type_in_link") or (type_in_title(title) if title else None)
        kind = None if kind == "land" and facts.get("bedrooms") else kind
    if kind:
        facts["property_type"] = kind


def to_listing(facts: Facts, fixed: Facts, doubt: Doubt) -> Listing:
    _settle_home(facts, doubt)
    if "latitude" in facts or "longitude" in facts:
        _settle_point(facts, doubt)
    if "municipal_taxes" in facts and (school := facts.get("school_taxes", 0)) is not None:
        facts.setdefault("yearly_taxes", round(facts["municipal_taxes"] + school, 2))
    if "centris_number" in facts:
        facts.setdefault("mls_number", facts["centris_number"])
    if facts.get("country") == "US" and "currency" not in fixed:
        facts.setdefault("currency", "USD")
    if not _TRANSLATED.isdisjoint(facts):
        _settle_texts(facts)
    if "open_houses" in facts:
        facts["open_houses"] = _open_houses(facts)
    if facts.get("garage") and facts.get("parking") is False:
        del facts["parking"]  # The column meant parking out of doors.
    if named := _FEATURES.intersection(facts):
        facts["features"] = tuple(name for name in FEATURES if name in named and facts[name])
        facts["absent_features"] = tuple(name for name in FEATURES if name in named and not facts[name])
    return Listing(**fixed | {key: facts[key] for key in _ATTRIBUTES.intersection(facts)})


def _settle_home(facts: Facts, doubt: Doubt) -> None:
    kind, is_rental = facts.get("property_type"), facts.get("transaction") == "rent"
    if kind == "single_family":
        kind = facts["property_type"] = "house"
    elif kind == "flat":
        kind = facts["property_type"] = "apartment" if is_rental else "condo"
    elif kind == "apartment" and facts.get("co_owned"):
        kind = facts["property_type"] = "condo"
    elif kind == "plex" and is_rental and "implied_units" in facts:
        # A "duplex" for rent is one of its flats.
        kind = facts["property_type"] = "apartment"
    elif kind == "plex" and facts.get("implied_units"):
        facts.setdefault("units", facts["implied_units"])
    if kind == "land" and "area_sqft" in facts:
        facts.setdefault("lot_area_sqft", facts.pop("area_sqft"))
    if (
        is_rental
        and facts.get("is_vacant") is False
        and facts.keys().isdisjoint(("active", "available_date"))
    ):
        facts["status"] = "sold"
    if "implied_area" in facts:
        facts.setdefault("lot_area_sqft" if kind == "land" else "area_sqft", facts["implied_area"])
    _settle_rooms(facts, kind, is_rental)
    if facts.get("bedrooms") and facts.get("area_sqft", _LEAST_HOME_SQFT) < _LEAST_HOME_SQFT:
        doubt(None, f"{facts.pop('area_sqft')} ft² is too small for a home, so the area was left out.")
    if kind not in _NOT_ONE_HOME and facts.get("bathrooms", 0) > 7 + 2 * facts.get("bedrooms", 99):
        doubt(None, f"{facts.pop('bathrooms')} bathrooms are too many for its bedrooms, and were left out.")
    if facts.get("units") == 0:
        del facts["units"]


def _settle_rooms(facts: Facts, kind: str | None, is_rental: bool) -> None:
    if "bedrooms" not in facts:
        count = facts.get("implied_bedrooms")
        if count is None and (is_rental or kind) and kind not in _NOT_ONE_HOME and "title" in facts:
            count = bedrooms_in_text(facts["title"])
        if count is not None:
            facts["bedrooms"] = count
    elif more := facts.get("more_bedrooms"):
        # "2 + 1" counts the basement's bedrooms in a house, and usually a den in a flat.
        above = facts["bedrooms"]
        is_den = kind in ("condo", "apartment") and not counts_as_bedroom(
            facts.get("description", ""), above, more
        )
        facts |= {"den": True} if is_den else {"bedrooms": above + more}
    if kind in _NOT_ONE_HOME and facts.get("bedrooms") == 0:
        del facts["bedrooms"]
    if "bathrooms" not in facts:
        count = facts.get("all_bathrooms", 0) - facts.get("powder_rooms", 0)
        if count := count if count > 0 else facts.get("implied_bathrooms"):
            facts["bathrooms"] = count


def _settle_point(facts: Facts, doubt: Doubt) -> None:
    latitude, longitude = facts.pop("latitude", None), facts.pop("longitude", None)
    # Nothing is listed in Antarctica, which is where North America's swapped coordinates fall.
    if latitude and longitude and latitude < -52 and 0 < longitude < 90:
        latitude, longitude = longitude, latitude
    if latitude and longitude and abs(latitude) <= 90:
        facts["latitude"], facts["longitude"] = latitude, longitude
    else:
        doubt(None, "The coordinates are incomplete or impossible, so they were left out.")


def _settle_texts(facts: Facts) -> None:
    for key in ("title", "description"):
        french, english, unmarked = facts.get(f"{key}_fr"), facts.get(f"{key}_en"), facts.get(key)
        if french or english:
            facts[key] = Bilingual(fr=french or unmarked, en=english or unmarked)


def _open_houses(facts: Facts) -> tuple[OpenHouse, ...]:
    zone = zone_of(facts.get("province"), facts.get("postal_code"))
    visits = []
    for start, end in zip_longest(facts["open_houses"], facts.get("open_house_end", ())):
        if start:
            start, end = _local(start, zone), end and _local(end, zone)
            visits.append(OpenHouse(start, end if end and end > start else None))
    return tuple(visits)


def _local(moment: datetime, zone: tzinfo) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
