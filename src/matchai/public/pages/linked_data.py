"""Listings and brokers in the schema.org vocabulary, for a page's JSON-LD."""

from matchai.listings.model import PropertyType
from matchai.protocol.jsonrpc import Json
from matchai.public.details import ListingDetail
from matchai.public.profiles import Broker, Profile

_CONTEXT = {"@context": "https://schema.org"}
_DWELLINGS: dict[PropertyType | None, str] = {
    "house": "SingleFamilyResidence",
    "townhouse": "House",
    "cottage": "House",
    "mobile_home": "House",
    "farm": "House",
    "plex": "Accommodation",
    "condo": "Apartment",
    "apartment": "Apartment",
}
_FUNCTIONS = {
    "sale": "http://purl.org/goodrelations/v1#Sell",
    "rent": "http://purl.org/goodrelations/v1#LeaseOut",
}


def listing_data(listing: ListingDetail, photos: list[str]) -> Json:
    return _CONTEXT | _thing(
        "RealEstateListing",
        url=listing.url,
        name=listing.title,
        description=listing.description,
        image=photos or None,
        datePosted=listing.listed_at and listing.listed_at.isoformat(),
        dateModified=listing.updated_at and listing.updated_at.isoformat(),
        mainEntity=_property(listing),
        offers=_offer(listing),
    )


def broker_data(profile: Profile, portrait: str | None) -> Json:
    details = _thing(
        "Person", description=profile.bio, image=portrait, knowsLanguage=profile.languages or None
    )
    return _CONTEXT | _person(profile) | details


def _property(listing: ListingDetail) -> Json:
    address = _thing(
        "PostalAddress",
        streetAddress=listing.address,
        addressLocality=listing.city,
        addressRegion=listing.province,
        postalCode=listing.postal_code,
    )
    point = listing.latitude and _thing(
        "GeoCoordinates", latitude=listing.latitude, longitude=listing.longitude
    )
    place = _thing("Place", address=address, geo=point)
    if listing.property_type not in _DWELLINGS:
        return place
    return place | _thing(
        _DWELLINGS[listing.property_type],
        numberOfBedrooms=listing.bedrooms,
        numberOfBathroomsTotal=listing.bathrooms,
        floorSize=listing.area_sqft and _thing("QuantitativeValue", value=listing.area_sqft, unitCode="FTK"),
        yearBuilt=listing.year_built,
    )


def _offer(listing: ListingDetail) -> Json:
    offer = _thing(
        "Offer",
        businessFunction=_FUNCTIONS.get(listing.transaction or ""),
        offeredBy=[_person(broker) for broker in listing.professionals] or None,
    )
    if listing.price is None:
        return offer
    price = {"price": listing.price, "priceCurrency": "CAD"}
    if listing.transaction == "rent":
        return offer | {"priceSpecification": _thing("UnitPriceSpecification", unitCode="MON", **price)}
    return offer | price


def _person(broker: Broker) -> Json:
    return _thing(
        "Person",
        name=broker.name,
        jobTitle=broker.title,
        worksFor=broker.agency and _thing("RealEstateAgent", name=broker.agency),
        url=broker.url,
        sameAs=broker.website,
        telephone=broker.phone,
        email=broker.email,
    )


def _thing(kind: str, **properties: object) -> Json:
    return {"@type": kind} | {name: value for name, value in properties.items() if value is not None}
