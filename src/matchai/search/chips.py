"""Filters in words, one chip each: what a person reads to check how a search was understood."""

from collections.abc import Callable

from msgspec import Struct

from matchai.listings import wording
from matchai.listings.model import Language
from matchai.listings.wording import FEATURE_LABELS, TRANSACTION_LABELS, TYPE_LABELS, Pair, say
from matchai.search.query import Filters, Sort

_SORT_LABELS: dict[Sort, Pair] = {
    "relevance": ("par pertinence", "by relevance"),
    "newest": ("plus récentes d’abord", "newest first"),
    "price_asc": ("prix croissant", "lowest price first"),
    "price_desc": ("prix décroissant", "highest price first"),
    "area_desc": ("plus grandes d’abord", "largest first"),
}


class Chip(Struct, omit_defaults=True, gc=False):
    label: str
    # To remove the chip, drop these arguments or, when there is a `value`, only that item of the list.
    arguments: tuple[str, ...]
    value: str | None = None


def chips_of(filters: Filters, language: Language) -> list[Chip]:
    french = language == "fr"
    chips = []
    for kind in filters.property_types:
        chips.append(Chip(say(TYPE_LABELS[kind], language), ("propertyTypes",), kind))
    if filters.transaction:
        chips.append(Chip(say(TRANSACTION_LABELS[filters.transaction], language), ("transaction",)))
    for place in filters.places:
        chips.append(Chip(place, ("places",), place))
    if filters.near or filters.latitude is not None:
        chips.append(Chip(_circle(filters, language), ("near", "latitude", "longitude", "radiusKm")))
    chips += _bound_chips(filters, language)
    for feature in filters.features:
        chips.append(Chip(say(FEATURE_LABELS[feature], language), ("features",), feature))

    but, without = ("sauf", "sans") if french else ("not", "without")
    for kind in filters.exclude_property_types:
        chips.append(
            Chip(f"{but} {say(TYPE_LABELS[kind], language).lower()}", ("excludePropertyTypes",), kind)
        )
    for place in filters.exclude_places:
        chips.append(Chip(f"{but} {place}", ("excludePlaces",), place))
    for feature in filters.exclude_features:
        chips.append(
            Chip(f"{without} {say(FEATURE_LABELS[feature], language)}", ("excludeFeatures",), feature)
        )

    if filters.open_house:
        chips.append(Chip("visite libre" if french else "open house", ("openHouse",)))
    if filters.professional:
        chips.append(Chip(f"{'courtier' if french else 'broker'} {filters.professional}", ("professional",)))
    if filters.listing_ids:
        chips.append(
            Chip(f"{'nº' if french else 'no.'} {', '.join(filters.listing_ids[:3])}", ("listingIds",))
        )
    if filters.sort:
        chips.append(Chip(say(_SORT_LABELS[filters.sort], language), ("sort",)))
    return chips


def _bound_chips(filters: Filters, language: Language) -> list[Chip]:
    french = language == "fr"
    chips = []
    if filters.price_min is not None or filters.price_max is not None:
        text = _span(filters.price_min, filters.price_max, wording.money, language)
        chips.append(Chip(text, ("priceMin", "priceMax")))
    if filters.bedrooms_min is not None or filters.bedrooms_max is not None:
        text = _span(filters.bedrooms_min, filters.bedrooms_max, _plain, language)
        label = "studio" if filters.bedrooms_max == 0 else f"{text} {'ch.' if french else 'bed'}"
        chips.append(Chip(label, ("bedroomsMin", "bedroomsMax")))
    if filters.bathrooms_min is not None:
        text = _span(filters.bathrooms_min, None, wording.number, language)
        chips.append(Chip(f"{text} {'sdb' if french else 'bath'}", ("bathroomsMin",)))
    if filters.area_min_sqft is not None or filters.area_max_sqft is not None:
        text = _span(filters.area_min_sqft, filters.area_max_sqft, wording.area, language)
        chips.append(Chip(text, ("areaMinSqft", "areaMaxSqft")))
    if filters.year_built_min or filters.year_built_max:
        text = _span(filters.year_built_min, filters.year_built_max, _plain, language)
        chips.append(Chip(f"{'année' if french else 'built'} {text}", ("yearBuiltMin", "yearBuiltMax")))
    return chips


def _span(
    low: float | None, high: float | None, show: Callable[[float, Language], str], language: Language
) -> str:
    if low is None:
        return "" if high is None else f"≤ {show(high, language)}"
    if high is None:
        return f"≥ {show(low, language)}"
    return show(low, language) if low == high else f"{show(low, language)} – {show(high, language)}"


def _plain(value: float, _language: Language) -> str:
    return str(value)


def _circle(filters: Filters, language: Language) -> str:
    centre = filters.near or f"{filters.latitude}, {filters.longitude}"
    if not filters.radius_km:
        return say((f"près de {centre}", f"near {centre}"), language)
    distance = wording.number(filters.radius_km, language)
    return say((f"à {distance} km de {centre}", f"within {distance} km of {centre}"), language)
