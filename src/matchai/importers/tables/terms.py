"""Cells that hold words: yes or no, a status, a transaction, a type of property, features."""

import re
from functools import lru_cache

from matchai.importers.tables.cells import DOUBT, Column, Facts, Parser, UnreadableError, items, quoted
from matchai.importers.tables.vocabulary import VALUES, Terms, plain, word_set

OFFERS = Terms(VALUES["offer"])
TRANSACTIONS = Terms(VALUES["offer"], VALUES["transaction"])
TYPES = Terms(VALUES["types"])
STATUSES = Terms(VALUES["status"])
_FEATURES = Terms(VALUES["features"])

_YES, _NO, _NEGATIONS, _HEDGES = map(word_set, ("yes", "no", "negations", "hedges"))
_COUNTED = ("garage", "parking", "fireplace", "balcony", "elevator")
_TICKS = {"✓", "✔", "☑", "✅"}
_UNITS = {"duplex": 2, "triplex": 3, "quadruplex": 4, "fourplex": 4, "quintuplex": 5, "sixplex": 6}
# Boards' codes, which mean nothing outside a column named for them.
_STATUS_CODES = {"a": "published", "s": "sold", "x": "withdrawn", "p": "withdrawn", "w": "withdrawn"}
_STATUS_CODES |= dict.fromkeys(("pc", "ext"), "published") | dict.fromkeys(
    ("sc", "lc", "sus", "ter"), "withdrawn"
)
_TRANSACTION_CODES = {"v": "sale", "s": "sale", "l": "rent", "r": "rent"}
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
_OFFER_IN_TITLE = re.compile("|".join(re.sub("^a ", "[aà] ", phrase) for phrase in OFFERS.meaning))


def yes_or_no(text: str) -> bool | None:
    said = plain(text).removesuffix(" 0")
    return True if said in _YES or text in _TICKS else False if said in _NO else None


def flag(key: str) -> Parser:
    def parse(text: str) -> Facts:
        if (answer := yes_or_no(text)) is None:
            raise UnreadableError("neither yes nor no")
        return {key: answer}

    return Parser(parse)


def restriction(when: bool, facts: Facts, otherwise: str = "allowed") -> Parser:
    """A yes-or-no column that hides something. An answer that cannot be read hides it too."""

    def parse(text: str) -> Facts:
        answer = yes_or_no(text)
        # Under "Rented", "Rented" and "Not rented" are answers too.
        if answer is None and when and "status" in facts and (state := STATUSES.meaning.get(plain(text))):
            answer = state != "published"
        if answer is None:
            return facts | {DOUBT: f"{quoted(text)} is neither yes nor no, so the more private was assumed."}
        return facts if answer == when else {otherwise: True}

    return Parser(parse)


def status_in(said: str) -> str | None:
    found = STATUSES.within(said)
    return next((status for status in VALUES["status"] if status in found), None)


def status(text: str) -> Facts:
    said = plain(text)
    found = status_in(said) or _STATUS_CODES.get(said)
    if found is None and (answer := yes_or_no(text)) is not None:
        found = "published" if answer else "withdrawn"
    if found is None:
        return {"status": "draft", DOUBT: f"{quoted(text)} is not a known status, so the row is a draft."}
    # A status only ever hides: no column can publish what another withholds.
    facts: Facts = {"active": True} if found == "published" else {"status": found}
    return facts | ({"offered": offer} if (offer := OFFERS.only(said)) else {})


def transaction(text: str) -> Facts:
    said = plain(text)
    found = TRANSACTIONS.only(said) or _TRANSACTION_CODES.get(said)
    facts: Facts = {"transaction": found} if found else {}
    if (state := status_in(said)) and state != "published":
        facts["status"] = state
    if not facts and not TRANSACTIONS.within(said):
        raise UnreadableError("neither a sale nor a rental")
    return facts


def property_types(cottage_is_house: bool) -> Parser:
    def parse(text: str) -> Facts:
        said = plain(text)
        facts: Facts = {"offered": offer} if (offer := TRANSACTIONS.only(said)) else {}
        if status_in(said) == "sold":
            facts["status"] = "sold"
        kinds = TYPES.within(said)
        if not kinds:
            if facts or "residenti" in said:
                return facts or {"residential": True}
            raise UnreadableError("not a known type of property")
        # "Maison mobile", "Condo townhouse": the narrower word wins.
        kind = next((kind for kind in kinds if kind in ("townhouse", "mobile_home")), kinds[0])
        if kind == "cottage" and cottage_is_house and "cottage" in said:
            kind = "house"
        facts["broad_type" if kind == "single_family" else "property_type"] = kind
        if units := [count for word, count in _UNITS.items() if word in said]:
            facts["implied_units"] = units[0] if len(units) == 1 else None
        if said in ("studio", "bachelor"):
            facts["implied_bedrooms"] = 0
        return facts

    return Parser(parse, "“Cottage” is a two-storey house, as in Québec." if cottage_is_house else None)


def ownership(text: str) -> Facts:
    return {"co_owned": bool(re.search("condo|strata|divis|co ?op", plain(text)))}


def clues_in_title(text: str) -> Facts:
    """What a title suggests. It counts only where no column says."""
    said = " ".join(_OFFER_IN_TITLE.findall(text.lower())).replace("à", "a")
    return {"suggested": offer} if said and (offer := OFFERS.only(said)) else {}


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


def clues_in_link(link: str) -> Facts:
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


def one_feature(column: Column, feature: str) -> Parser:
    """A column such as "Piscine", which holds yes or no, a count, or a kind ("Creusée")."""

    def parse(text: str) -> Facts:
        if feature in _COUNTED and re.fullmatch(r"\d\d?(?:[.,]\d+)?", text):
            return {feature: float(text.replace(",", ".")) > 0}
        if (answer := yes_or_no(text)) is not None:
            return {feature: answer}
        named = listed_features(text)
        kinds = [set(plain(item).split()) for item in items(text)]
        # A garage is a kind of parking, but a carport is no garage.
        if feature in named or (named and (feature != "parking" or not named.get("garage"))):
            return named
        if not named and any(kind & _NEGATIONS or "unfurnished" in kind for kind in kinds):
            return {feature: False}
        if "$" in text or not any(map(str.isalpha, text)):
            raise UnreadableError(f"not an answer to {quoted(column.name)}")
        return named | ({} if any(kind & _HEDGES or "none" in kind for kind in kinds) else {feature: True})

    return Parser(parse)


def listed_features(text: str) -> Facts:
    """The features that a list names, as had or as lacking."""
    facts: Facts = {}
    for item in items(text):
        # A bedroom or a parking space in the basement is not a basement of one's own.
        said = re.sub("in (?:the )?basement|au sous sol", "", plain(item))
        parts = set(said.split())
        if len(parts) <= 6 and parts.isdisjoint(_HEDGES):
            for feature in _FEATURES.within(said):
                facts[feature] = facts.get(feature) or parts.isdisjoint(_NEGATIONS | {"none", "false", "0"})
    return facts
