"""Cells that hold words: yes or no, a status, a transaction, a type of property, features."""

import re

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
_TRANSACTION_CODES |= dict.fromkeys(("v l", "s l", "both", "les deux"), "sale or rent")
_SALE_OR_RENT = re.compile(r"\b(?:sale|lease|rent|vendre|louer) (?:or|ou) (?:sale|lease|rent|vendre|louer)\b")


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
    return facts | offer_in(said, OFFERS)


def offer_in(said: str, phrases: Terms, key: str = "offered") -> Facts:
    """Sale or rent, under `key`. Both, as in "À vendre ou à louer", leave it to the row's prices."""
    if _SALE_OR_RENT.search(said) or len(set(OFFERS.within(said))) > 1:
        return {"sale_or_rent": True}
    return {key: offer} if (offer := phrases.only(said)) else {}


def transaction(text: str) -> Facts:
    said = plain(text)
    found = set(TRANSACTIONS.within(_TRANSACTION_CODES.get(said, said)))
    facts: Facts = {"sale_or_rent": True} if len(found) > 1 else {"transaction": found.pop()} if found else {}
    if (state := status_in(said)) and state != "published":
        facts["status"] = state
    if not facts:
        raise UnreadableError("neither a sale nor a rental")
    return facts


def property_types(cottage_is_house: bool) -> Parser:
    def parse(text: str) -> Facts:
        said = plain(text)
        facts = offer_in(said, TRANSACTIONS)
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
