"""From a sentence to its reading: runs each stage, then settles types, features and language."""

from typing import Any

from matchai.listings.model import Language
from matchai.search.parser.bounds import Bounds
from matchai.search.parser.draft import Draft
from matchai.search.parser.grammar import Grammar
from matchai.search.parser.locations import locate, set_radius
from matchai.search.parser.scanner import Scanner
from matchai.search.parser.tokens import Sentence
from matchai.search.places import Gazetteer, Place
from matchai.search.query import Filters, Reading

_PLAIN_TYPE = {"home": "house", "workplace": "commercial"}
_ROOM_UNITS = ("bedrooms", "size", "bathrooms")


class Parser:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._scanner = Scanner(gazetteer)

    def read(self, text: str) -> Reading:
        scan = self._scanner.scan(Sentence(text))
        draft = Grammar(scan).read()
        language: Language | None = "fr" if scan.frenchness > 0 else "en" if scan.frenchness < 0 else None
        filters = Filters(sort=draft.sort, open_house=draft.open_house)
        places = locate(scan, draft, filters, self._gazetteer) if draft.mentions else []
        set_radius(scan, draft, filters)
        if draft.transactions and len(set(draft.transactions)) == 1:
            filters.transaction = "sale" if draft.transactions[0] == "sale" else "rent"
        _set_types(draft, filters, language, places)
        if draft.features or draft.excluded_features:
            filters.features, filters.exclude_features = _apart(draft.features, draft.excluded_features)
        if draft.quantities:
            Bounds(scan.sentence, draft, filters).apply()
        if draft.listing_ids:
            filters.listing_ids = tuple(dict.fromkeys(draft.listing_ids))
        return Reading(
            filters=filters,
            keywords=draft.keywords,
            notes=draft.notes,
            language=language,
            address=draft.address,
        )


def _set_types(draft: Draft, filters: Filters, language: Language | None, places: list[Place]) -> None:
    types = draft.types or _implied_types(draft)
    is_french = language == "fr" if language else bool(places) and places[0].province == "QC"
    plain = {"cottage_or_house": "house" if is_french else "cottage", **_PLAIN_TYPE}
    wanted: list[Any] = [plain.get(name, name) for name in types]
    if draft.excluded_types:
        refused = [plain.get(name, name) for name in draft.excluded_types]
        # "A house, not a bungalow" refuses a style of what it asks for.
        filters.exclude_property_types = _apart(wanted, refused)[1]
    filters.property_types = tuple(dict.fromkeys(wanted))


def _implied_types(draft: Draft) -> list[str]:
    """The type of a sentence that names none outright."""
    units = {quantity.unit for quantity in draft.quantities if quantity.low >= 1}
    if "home" in draft.weak_types:
        return ["home"]
    if any(quantity.unit == "dwellings" and quantity.low >= 2 for quantity in draft.quantities):
        return draft.weak_types[:1] or ["plex"]
    return draft.weak_types[:1] if units.isdisjoint(_ROOM_UNITS) else []


def _apart(wanted: list[Any], refused: list[Any]) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """Both lists without repeats, and without what is in both: "meublé ou non meublé" asks for nothing."""
    return (
        tuple([item for item in dict.fromkeys(wanted) if item not in refused]),
        tuple([item for item in dict.fromkeys(refused) if item not in wanted]),
    )
