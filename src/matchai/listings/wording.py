"""Prices, rooms and labels in French and English."""

import re

from matchai.listings.model import (
    Feature,
    Language,
    Listing,
    PriceUnit,
    PropertyType,
    Transaction,
    in_language,
)

# Each pair is French, then English.
Pair = tuple[str, str]

TRANSACTION_LABELS: dict[Transaction, Pair] = {
    "sale": ("à vendre", "for sale"),
    "rent": ("à louer", "for rent"),
}
TYPE_LABELS: dict[PropertyType, Pair] = {
    "house": ("Maison", "House"),
    "condo": ("Condo", "Condo"),
    "apartment": ("Appartement", "Apartment"),
    "townhouse": ("Maison de ville", "Townhouse"),
    "plex": ("Plex", "Plex"),
    "cottage": ("Chalet", "Cottage"),
    "land": ("Terrain", "Land"),
    "farm": ("Ferme", "Farm"),
    "commercial": ("Espace commercial", "Commercial space"),
    "mobile_home": ("Maison mobile", "Mobile home"),
}
FEATURE_LABELS: dict[Feature, Pair] = {
    "pool": ("piscine", "pool"),
    "garage": ("garage", "garage"),
    "parking": ("stationnement", "parking"),
    "waterfront": ("bord de l’eau", "waterfront"),
    "fireplace": ("foyer", "fireplace"),
    "balcony": ("balcon", "balcony"),
    "basement": ("sous-sol", "basement"),
    "elevator": ("ascenseur", "elevator"),
    "air_conditioning": ("climatisation", "air conditioning"),
    "furnished": ("meublé", "furnished"),
    "pets_allowed": ("animaux permis", "pets allowed"),
    "yard": ("cour", "yard"),
    "view": ("vue", "view"),
    "ev_charger": ("borne de recharge", "EV charger"),
    "accessible": ("accès adapté", "accessible"),
    "intergenerational": ("intergénération", "intergenerational"),
    "heating_included": ("chauffage inclus", "heating included"),
    "new_construction": ("construction neuve", "new construction"),
}
PER_MONTH: Pair = ("/mois", "/month")
_PRICE_UNITS: dict[PriceUnit, Pair] = {
    "day": ("/jour", "/day"),
    "week": ("/semaine", "/week"),
    "year": ("/an", "/year"),
    "sqft": ("/pi²", "/sq ft"),
    "sqft_month": ("/pi²/mois", "/sq ft/month"),
    "sqft_year": ("/pi²/an", "/sq ft/year"),
    "sqm": ("/m²", "/m²"),
    "sqm_month": ("/m²/mois", "/m²/month"),
    "sqm_year": ("/m²/an", "/m²/year"),
}
_MARKDOWN = re.compile(r"[\\`*\[\]<]")


def say(pair: Pair, language: Language) -> str:
    return pair[0] if language == "fr" else pair[1]


def number(value: float, language: Language) -> str:
    text = f"{int(value):,}" if value % 1 == 0 else f"{value:,.2f}".rstrip("0").rstrip(".")
    return _localised(text, language)


def money(value: float, language: Language) -> str:
    text = f"{int(value):,}" if value % 1 == 0 else f"{value:,.2f}"
    return f"{_localised(text, language)} $" if language == "fr" else f"${text}"


def area(square_feet: float, language: Language) -> str:
    return f"{number(round(square_feet), language)} {'pi²' if language == 'fr' else 'sq ft'}"


def listing_count(count: int, language: Language) -> str:
    if language == "fr":
        return f"{number(count, language)} inscription{'s' if count > 1 else ''}"
    return f"{count:,} listing{'' if count == 1 else 's'}"


def price_text(listing: Listing, language: Language) -> str:
    if listing.price is None:
        return say(("Prix sur demande", "Price on request"), language)
    text = money(listing.price, language)
    if listing.currency != "CAD":
        text += f" {listing.currency}"
    if listing.price_unit:
        text += say(_PRICE_UNITS[listing.price_unit], language)
    elif listing.transaction == "rent":
        text += say(PER_MONTH, language)
    return f"{text} + taxes" if listing.taxes_extra else text


def kind_text(listing: Listing, language: Language) -> str:
    """Such as "Condo à vendre"."""
    kind = say(
        TYPE_LABELS[listing.property_type] if listing.property_type else ("Propriété", "Property"), language
    )
    return f"{kind} {say(TRANSACTION_LABELS[listing.transaction], language)}" if listing.transaction else kind


def place_text(listing: Listing) -> str:
    """Such as "Laval (Chomedey)"."""
    if listing.city and listing.neighbourhood:
        return f"{listing.city} ({listing.neighbourhood})"
    return listing.city or listing.neighbourhood or listing.region or listing.province or ""


def title_text(listing: Listing, language: Language) -> str:
    title = in_language(listing.title, language)
    if title and not title.isspace():
        return " ".join(title.split())
    return ", ".join(filter(None, (kind_text(listing, language), place_text(listing))))


def size_texts(listing: Listing, language: Language) -> list[str]:
    """Bedrooms, bathrooms and living area, where known."""
    texts = []
    if listing.bedrooms is not None:
        is_studio = listing.bedrooms == 0 and listing.property_type in ("apartment", "condo")
        rooms = "studio" if is_studio else f"{listing.bedrooms} {'ch.' if language == 'fr' else 'bed'}"
        texts.append(f"{rooms} + den" if listing.den else rooms)
    if listing.bathrooms:
        texts.append(f"{number(listing.bathrooms, language)} {'sdb' if language == 'fr' else 'bath'}")
    if listing.area_sqft:
        texts.append(area(listing.area_sqft, language))
    elif listing.lot_area_sqft and listing.property_type == "land":
        texts.append(area(listing.lot_area_sqft, language))
    return texts


def headline(listing: Listing, language: Language) -> str:
    """A listing in one line."""
    facts = (kind_text(listing, language), price_text(listing, language), *size_texts(listing, language))
    return " · ".join(filter(None, (*facts, place_text(listing))))


def inert(text: str) -> str:
    """Someone's text on one line, such that an assistant that renders Markdown shows it as typed."""
    line = text if text.isprintable() else " ".join(text.split())
    return _MARKDOWN.sub(r"\\\g<0>", line) if _MARKDOWN.search(line) else line


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def _localised(digits: str, language: Language) -> str:
    return digits.replace(",", " ").replace(".", ",") if language == "fr" else digits
