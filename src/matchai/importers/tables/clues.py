"""What free text lets slip: a title, a note, a link or a heading. It counts where no column says."""

import re
from functools import lru_cache

from matchai.importers.tables.cells import Facts
from matchai.importers.tables.terms import OFFERS, TRANSACTIONS, TYPES, offer_in, status_in
from matchai.importers.tables.vocabulary import plain

_GONE = "(?:VENDUE?|SOLD|LOU[ÉE]E?|RENTED|LEASED)"
_SOLD_FIRST = re.compile(rf"\W*{_GONE}\s*(?:[-–—:!*)\]|]|$)", re.IGNORECASE)
# "Triplex entièrement loué" is for sale, and so is "Duplex - loué".
_SOLD_LAST = re.compile(r"[-–—(*\[] ?(?:vendue?|sold)\W*$", re.IGNORECASE)
_SOLD_NOTE = re.compile(r"\W*(?:vendue?|sold)\s*(?:[-–—:!*),.]|$|(?:le |on |en )?\d)", re.IGNORECASE)
_WITHDRAWAL_NOTE = re.compile(
    r"(?:retiree?|expiree?|withdrawn|expired|louee?|rented|leased)$|retiree? du marche|off market"
    r"|(?:offre|promesse|pa) acceptee|offer accepted|accepted offer|ne pas (?:publier|afficher|diffuser)"
    r"|do not (?:publish|advertise|list)"
)
_OFFER_IN_LINK = re.compile(r"\b(?:a-vendre|a-louer|for[-_](?:sale|rent|lease)|rentals?(?=/))\b")
_OFFER = "|".join(re.sub("^a ", "[aà] ", phrase) for phrase in OFFERS.meaning)
_OFFER_IN_TITLE = re.compile(rf"(?:{_OFFER})(?: (?:or|ou) (?:sale|lease|rent|vendre|louer)\b)?")


def in_title(text: str) -> Facts:
    return _suggested(*_OFFER_IN_TITLE.findall(text.lower())[:4])


@lru_cache(256)
def _suggested(*phrases: str) -> Facts:
    return offer_in(plain(" ".join(phrases)), OFFERS, "suggested")


def sold_banner(text: str, or_last: bool) -> Facts:
    """ "VENDU!" typed before a text, or after a short one."""
    return (
        {"status": "sold"} if _SOLD_FIRST.match(text) or (or_last and _SOLD_LAST.search(text[-12:])) else {}
    )


def sold_note(text: str) -> Facts:
    """A note such as "Vendu le 3 mai". "Vendu sans garantie" is a term of the sale."""
    return {"status": "sold"} if _SOLD_NOTE.match(text) else {}


def closing_note(text: str) -> Facts:
    """In a column of notes, "Retiré du marché" and "Ne pas publier" count as well."""
    return sold_note(text) or ({"status": "withdrawn"} if _WITHDRAWAL_NOTE.match(plain(text[:40])) else {})


def in_link(link: str) -> Facts:
    """From a part of a link such as `/condo-a-vendre/` or `/v-house-for-sale/`."""
    found = _OFFER_IN_LINK.search(link)
    return _offer_in_link(link[link.rfind("/", 0, found.start()) + 1 : found.end()]) if found else {}


@lru_cache(1024)
def _offer_in_link(part: str) -> Facts:
    said = plain(part).removeprefix("v ")
    return {"suggested": TRANSACTIONS.only(said), "type_in_link": type_in_title(said)}


def heading(text: str) -> Facts:
    """What a line such as "Maisons vendues" says of the rows under it."""
    said = re.sub(r"\b20\d\d\b", "", plain(text[:100]))
    if len(said.split()) > 5 or any(map(str.isdigit, said)):
        return {}
    state, offer = status_in(said), TRANSACTIONS.only(said)
    facts: Facts = {"active": True} if state == "published" else {"status": state} if state else {}
    return facts | ({"offered": offer} if offer else {})


def type_in_heading(*headings: str) -> str | None:
    """From a sheet named "Condos" or "Terrains à vendre". A "Bureau" is the firm's."""
    kinds = (TYPES.meaning.get(_OFFER_IN_TITLE.sub("", plain(text[:100])).strip()) for text in headings)
    return next((kind for kind in kinds if kind and kind != "commercial"), None)


@lru_cache(256)
def type_in_label(text: str) -> str | None:
    return next(iter(TYPES.within(plain(text))), None)


def type_in_title(title: str) -> str | None:
    """Its first words, or the one before "for rent", name the property: "près des commerces" is no shop."""
    said = plain(title[:60])
    if kind := TYPES.opening(said):
        return kind if kind != "cottage" or "cottage" not in said else None
    kind = TYPES.opening(said.partition(" ")[2])
    if not kind and (offer := _OFFER_IN_TITLE.search(said)):
        kind = TYPES.meaning.get(said[: offer.start()].rstrip().rpartition(" ")[2])
    return kind if kind in ("house", "condo", "apartment", "flat", "townhouse", "plex") else None
