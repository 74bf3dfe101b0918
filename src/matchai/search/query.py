"""What a search asks for: its filters, and the reading of a sentence."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from matchai.listings.model import Feature, Language, PropertyType, Shape, Transaction
from matchai.listings.wording import Pair

MAX_QUERY_LENGTH = 1000

Sort = Literal["relevance", "newest", "price_asc", "price_desc", "area_desc"]
Name = Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)]
Names = Annotated[tuple[Name, ...], Meta(max_length=500)]
# Whole numbers stay whole, so that a model reads 600000 rather than 600000.0.
Price = Annotated[int, Meta(ge=0, le=10**12)] | Annotated[float, Meta(ge=0, le=1e12)]
Rooms = Annotated[int, Meta(ge=0, le=1000)]
Area = Annotated[int, Meta(ge=0, le=10**9)] | Annotated[float, Meta(ge=0, le=1e9)]
Year = Annotated[int, Meta(ge=1000, le=3000)]

RangeName = Literal["price", "bedrooms", "bathrooms", "area", "year", "open_house"]
# The fields of `Filters` that bound each number, from below and from above.
BOUNDS: dict[RangeName, tuple[str, str | None]] = {
    "price": ("price_min", "price_max"),
    "bedrooms": ("bedrooms_min", "bedrooms_max"),
    "bathrooms": ("bathrooms_min", None),
    "area": ("area_min_sqft", "area_max_sqft"),
    "year": ("year_built_min", "year_built_max"),
}


class Filters(Shape, kw_only=True, forbid_unknown_fields=True):
    """The hard conditions of a search, under the names of the tool's arguments. Bounds are inclusive."""

    transaction: Annotated[Transaction | None, Meta(description="For sale or for rent.")] = None
    property_types: Annotated[tuple[PropertyType, ...], Meta(description="Any of these types.")] = ()
    exclude_property_types: Annotated[tuple[PropertyType, ...], Meta(description="None of these types.")] = ()
    places: Annotated[
        Names, Meta(description="In any of these cities, neighbourhoods, regions, provinces or postal areas.")
    ] = ()
    exclude_places: Annotated[Names, Meta(description="In none of these places.")] = ()
    price_min: Annotated[Price | None, Meta(description="Lowest price, or monthly rent, in CAD.")] = None
    price_max: Annotated[Price | None, Meta(description="Highest price, or monthly rent, in CAD.")] = None
    bedrooms_min: Annotated[Rooms | None, Meta(description="Fewest bedrooms. A Québec 4½ has 2.")] = None
    bedrooms_max: Annotated[Rooms | None, Meta(description="Most bedrooms. A studio has 0.")] = None
    bathrooms_min: Annotated[
        Annotated[float, Meta(ge=0, le=1000)] | None,
        Meta(description="Fewest bathrooms. A powder room counts as half."),
    ] = None
    area_min_sqft: Annotated[Area | None, Meta(description="Smallest living area, in square feet.")] = None
    area_max_sqft: Annotated[Area | None, Meta(description="Largest living area, in square feet.")] = None
    year_built_min: Annotated[Year | None, Meta(description="Built in this year or later.")] = None
    year_built_max: Annotated[Year | None, Meta(description="Built in this year or earlier.")] = None
    features: Annotated[tuple[Feature, ...], Meta(description="Has all of these.")] = ()
    exclude_features: Annotated[tuple[Feature, ...], Meta(description="Not known to have any of these.")] = ()
    near: Annotated[Name | None, Meta(description="Around this place, postal code or métro station.")] = None
    latitude: Annotated[
        Annotated[float, Meta(ge=-90, le=90)] | None, Meta(description="With longitude: around this point.")
    ] = None
    longitude: Annotated[
        Annotated[float, Meta(ge=-180, le=180)] | None, Meta(description="With latitude: around this point.")
    ] = None
    radius_km: Annotated[
        Annotated[float, Meta(gt=0, le=5000)] | None, Meta(description="How far from `near` or the point.")
    ] = None
    open_house: Annotated[bool | None, Meta(description="True for listings with a coming open house.")] = None
    professional: Annotated[Name | None, Meta(description="Listed by this broker: a name or an id.")] = None
    listing_ids: Annotated[Names, Meta(description="Only these listings: ids, MLS or Centris numbers.")] = ()
    sort: Annotated[Sort | None, Meta(description="The order. Default: relevance.")] = None


class Reading(Struct, kw_only=True, gc=False):
    """What the parser understood of a sentence."""

    filters: Filters
    # The words left for ranking, as typed, without filler.
    keywords: list[str]
    notes: list[Pair]
    # None when nothing in the sentence tells French from English.
    language: Language | None = None
    # A civic number and its street, such as "1200 boul. des Érables".
    address: str | None = None
