"""The transaction, the types and the features of a search."""

from collections.abc import Container
from typing import Any

from matchai.search.parser.draft import Draft
from matchai.search.query import Filters

_ENGLISH_TYPES = {"home": "house", "workplace": "commercial", "cottage_or_house": "cottage"}
_FRENCH_TYPES = _ENGLISH_TYPES | {"cottage_or_house": "house"}
_BOUGHT_TYPES = frozenset(("house", "plex", "townhouse", "cottage", "farm", "land", "mobile_home"))


def set_transaction(draft: Draft, filters: Filters) -> None:
    if draft.transactions and "either" not in draft.transactions:
        # A buyer speaks of rents far more often than a renter of buying.
        filters.transaction = "sale" if "sale" in draft.transactions else "rent"


def set_types(draft: Draft, filters: Filters, *, is_french: bool) -> None:
    plain = _FRENCH_TYPES if is_french else _ENGLISH_TYPES
    named = draft.types or _implied_types(draft)
    wanted: dict[Any, None] = dict.fromkeys(map(plain.get, named, named, strict=True))
    filters.property_types = tuple(wanted)
    if draft.excluded_types:
        # "A house, not a bungalow" refuses only a style of what it asks for.
        refused: list[Any] = [plain.get(name, name) for name in draft.excluded_types]
        filters.exclude_property_types = _without(refused, wanted)


def set_features(draft: Draft, filters: Filters) -> None:
    """A feature that is both wanted and refused, as in "meublé ou non meublé", is neither."""
    if draft.features:
        filters.features = _without(draft.features, draft.excluded_features)
    if draft.excluded_features:
        filters.exclude_features = _without(draft.excluded_features, draft.features)


def is_building(filters: Filters) -> bool:
    """Whether the search is for something that is more than a flat."""
    return not _BOUGHT_TYPES.isdisjoint(filters.property_types)


def is_purchase(filters: Filters) -> bool:
    """Whether the search is likelier about buying than renting."""
    if filters.transaction:
        return filters.transaction == "sale"
    return is_building(filters) or filters.property_types == ("condo",)


def _implied_types(draft: Draft) -> list[str]:
    """The type of a sentence that names none outright."""
    if "home" in draft.weak_types:
        return ["home"]
    for quantity in draft.quantities:
        if quantity.unit == "dwellings" and quantity.low >= 2:
            return draft.weak_types[:1] or ["plex"]
        if quantity.unit in ("bedrooms", "size"):
            return []
    return draft.weak_types[:1]


def _without[T](items: list[T], others: Container[T]) -> tuple[T, ...]:
    return tuple([item for item in dict.fromkeys(items) if item not in others])
