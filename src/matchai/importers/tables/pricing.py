"""Sale or rent, a whole price or a rate: settled from what the row says, then from what the file shows."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from matchai.errors import UsageError
from matchai.importers.tables.cells import Facts
from matchai.importers.tables.money import Price
from matchai.importers.tables.terms import TRANSACTIONS
from matchai.importers.tables.vocabulary import plain

# Nothing is let or sold whole for less than _RATES, no home is let for _SALES a month, and next to nothing
# is sold for less than _LEAST_SALE.
_RATES, _LEAST_SALE, _SALES, _NEVER_A_RENT = 100, 5_000, 50_000, 250_000
# A file is mixed when more than this share of its prices is of the other size.
_STRAYS = 0.05
_NOT_HOMES = ("commercial", "land", "farm")
_ASK = "Add --set transaction=rent or --set transaction=sale."
_ASK_SCALE = "If they are in thousands of dollars, add --set priceScale=1000."
# Files of sales seldom have a column for these.
_TERMS_OF_A_LEASE = ("furnished", "pets_allowed", "heating_included", "is_vacant")
_ASKING = re.compile("demande|asking|prix|price")

Doubt = Callable[[str | None, str], None]


@dataclass
class Pricing:
    """What a row is taken for when it does not say, by the size of its price."""

    when_large: str | None
    when_small: str | None
    when_unpriced: str | None
    assumption: str | None = None
    # How many amounts were taken for a rate per square foot.
    rates: int = 0
    # Whether the sheet's rents are asked of a new tenant, rather than paid by the present one.
    rents_are_asked: bool = False
    # How many rows gave both a sale and a rental.
    pairs: int = 0

    @classmethod
    def from_evidence(cls, sample: list[Facts], names: list[str], fixed: str | None) -> Pricing:
        """`names` are the sheet's caption and name and the file's name, the nearest to the rows first."""
        _check_scale(sample, fixed)
        if fixed:
            return cls(fixed, fixed, fixed)
        pricing = cls._guessed(sample, names)
        pricing.rents_are_asked = any("rent" in facts and _is_asking_rent(facts) for facts in sample)
        return pricing

    @classmethod
    def _guessed(cls, sample: list[Facts], names: list[str]) -> Pricing:
        told, reason = _told_by_words(sample, names)
        silent = [facts for facts in sample if not _stated(facts)[0]]
        if not silent:
            return cls("sale", None, told)
        priced = [facts for facts in silent if "asked" in facts and facts["asked"].amount >= _RATES]
        large = [facts for facts in priced if facts["asked"].amount >= _SALES]
        small = sum(facts["asked"].amount < _LEAST_SALE for facts in priced)
        if sum(facts.get("suggested") == "rent" for facts in large) > max(2, len(large) / 5):
            raise UsageError(
                f"The listings say that they are for rent, at the prices of sales. {_ASK} "
                "If the prices are in cents, add --set priceScale=0.01."
            )
        if large and small <= _STRAYS * len(priced):
            return cls.throughout("sale", "their prices")
        has_rents = told == "rent" or "rent" in map(_said, sample)
        if len(large) > _STRAYS * len(priced) and (has_rents or 2 * small <= len(priced)):
            return cls.mixed(has_rents)
        if told == "rent" or (told == "sale" and 2 * small <= len(priced)):
            return cls.throughout(told, reason)
        if priced and 2 * sum(not facts.get("suggested") for facts in silent) > len(sample):
            raise UsageError(
                f"Nothing in the file says whether its prices are rents or sale prices. {_ASK} {_ASK_SCALE}"
            )
        return cls("sale", None, None)

    @classmethod
    def throughout(cls, transaction: str, reason: str) -> Pricing:
        assumption = f"Rows that do not say are for {transaction}, going by {reason} (--set transaction)."
        return cls(transaction, transaction, transaction, assumption)

    @classmethod
    def mixed(cls, has_rents: bool) -> Pricing:
        assumption = f"Where a row does not say, a price of {_SALES:,} $ or more is a sale's"
        assumption += f", and one under {_LEAST_SALE:,} $ is a monthly rent." if has_rents else "."
        return cls("sale", "rent" if has_rents else None, None, assumption)

    def offers(self, facts: Facts) -> list[Facts]:
        """A property both for sale and for rent is two listings, and the rental's id ends in L."""
        if "rent" not in facts or "asked" not in facts or not self._is_both(facts):
            return [facts]
        self.pairs += 1
        sale = {key: value for key, value in facts.items() if key != "rent"} | {"transaction": "sale"}
        id = facts["id"] if facts["id"] is not None else facts.get("mls_number", facts.get("centris_number"))
        return [sale, facts | {"transaction": "rent", "id": id and f"{id}L"}]

    def settle(self, facts: Facts, doubt: Doubt) -> None:
        transaction, price = _stated(facts)
        transaction = transaction or self._likely(facts.get("suggested"), price)
        if transaction:
            facts["transaction"] = transaction
        if price is None:
            return
        wording = price.wording
        if (rent := facts.get("rent")) and rent is not price and transaction == "sale":
            doubt(rent.column, "The row is read as a sale, so its rent was left out.")
        if "fixed_price_unit" in facts and not (wording.per_area or wording.period):
            facts["price"], facts["price_unit"] = price.amount, facts["fixed_price_unit"]
            return
        per_area = wording.per_area
        if price.amount < _RATES and not per_area and _may_be_rate(facts, transaction, price):
            per_area = "sqft"
            self.rates += 1
        if fault := _fault(facts, transaction, price, per_area):
            doubt(price.column, f"{price.amount:,} {fault}, so the price was left out.")
            return
        facts["price"] = price.amount
        if per_area:
            facts["price_unit"] = f"{per_area}_{wording.period}" if wording.period else per_area
        elif wording.period not in (None, "month"):
            facts["price_unit"] = wording.period
        if wording.currency:
            facts["currency"] = wording.currency
        if wording.taxes_extra:
            facts["taxes_extra"] = True

    def assumptions(self) -> list[str]:
        rates = f"{self.rates:,} amounts under {_RATES} $ for land or premises are rates per square foot."
        pairs = f"Rows both for sale and for rent, each of which gave two listings: {self.pairs:,}."
        return [text for text in (self.assumption, self.rates and rates, self.pairs and pairs) if text]

    def _is_both(self, facts: Facts) -> bool:
        if facts["asked"].transaction == "rent" or "transaction" in facts:
            return False
        if "sale_or_rent" in facts:
            return True
        # What a plex's tenants pay is its revenue.
        is_let_whole = facts.get("property_type") != "plex" and "offered" not in facts
        return self.rents_are_asked and is_let_whole and _stated(facts)[0] == "sale"

    def _likely(self, suggested: str | None, price: Price | None) -> str | None:
        if price is None or price.amount < _RATES:
            return suggested or self.when_unpriced
        if price.amount >= _SALES:
            return "sale" if suggested == "sale" else self.when_large
        if price.amount < _LEAST_SALE:
            return "rent" if suggested == "rent" else self.when_small
        return suggested or self.when_unpriced


def _stated(facts: Facts) -> tuple[str | None, Price | None]:
    """The transaction that the row itself names, and the price that goes with it."""
    transaction = facts.get("transaction") or facts.get("offered")
    price, rent = facts.get("asked"), facts.get("rent")
    # Beside a sale price, a rent may be what the tenant pays.
    if rent and (transaction == "rent" or not (transaction or price)):
        return "rent", rent
    if price and not transaction:
        transaction = price.transaction or ("sale" if rent and price.amount >= _SALES else None)
    return transaction, price


def _is_asking_rent(facts: Facts) -> bool:
    return "asked" not in facts or bool(_ASKING.search(plain(facts["rent"].column)))


def _check_scale(sample: list[Facts], fixed: str | None) -> None:
    """Stops where most homes would lose their price for being too cheap."""
    offers = [_stated(facts) for facts in sample]
    sales = [
        price for said, price in offers if price and (said or fixed) == "sale" and not price.wording.per_area
    ]
    if len(cheap := [price for price in sales if _RATES <= price.amount < _LEAST_SALE]) > max(
        1, len(sales) / 2
    ):
        raise UsageError(f"The prices in “{cheap[0].column}” are too low for sales. {_ASK_SCALE}")


def _said(facts: Facts) -> str | None:
    return _stated(facts)[0] or facts.get("suggested")


def _told_by_words(sample: list[Facts], names: list[str]) -> tuple[str | None, str]:
    for name in names:
        if found := TRANSACTIONS.only(plain(name)):
            return found, f"the name “{name[:60]}”"
    votes = Counter(filter(None, map(_said, sample)))
    for found, count in votes.most_common(1):
        if count >= 0.9 * votes.total() and count >= _STRAYS * len(sample):
            return found, "the rows that say so"
    has_terms = any(not facts.keys().isdisjoint(_TERMS_OF_A_LEASE) for facts in sample)
    if 2 * sum(_looks_let(facts, has_terms) for facts in sample) > len(sample):
        return "rent", "what their homes cost"
    return None, ""


def _looks_let(facts: Facts, has_terms: bool) -> bool:
    """A home at a rent's price, with something to show that it is no sale price written in thousands."""
    price = facts.get("asked")
    if not price or not _RATES <= price.amount < _LEAST_SALE:
        return False
    is_home = "bedrooms" in facts or "implied_bedrooms" in facts
    return has_terms or (is_home and price.wording.has_sign)


def _may_be_rate(facts: Facts, transaction: str | None, price: Price) -> bool:
    """Commercial space is let, and bare land is sold, by the square foot."""
    kind = facts.get("property_type")
    if transaction == "rent":
        return kind == "commercial" and price.wording.period in (None, "year")
    is_bare = kind is None and "lot_area_sqft" in facts and facts.keys().isdisjoint(("bedrooms", "area_sqft"))
    return (
        transaction == "sale"
        and (kind == "land" or is_bare)
        and facts.get("lot_area_sqft", _SALES) * price.amount >= _LEAST_SALE
    )


def _fault(facts: Facts, transaction: str | None, price: Price, per_area: str | None) -> str | None:
    amount, period = price.amount, price.wording.period
    if "other_currency" in facts:
        return "is not in Canadian or US dollars"
    if transaction is None:
        return "could be a rent or a sale price"
    if transaction == "sale" and price.transaction == "rent":
        return "is written as a rent, yet the row is for sale"
    if per_area:
        return "is a rate in a unit that cannot be stored" if period in ("day", "week") else None
    if transaction == "sale":
        return "is too low for a sale price" if amount < _LEAST_SALE else None
    if amount < _RATES and not period and price.transaction is None:
        return "is too low for a monthly rent"
    most = _NEVER_A_RENT if facts.get("property_type") in _NOT_HOMES else _SALES
    return "is too high for a monthly rent" if amount >= most and period != "year" else None
