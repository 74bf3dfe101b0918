"""Filters to the set of listings that satisfy them, with a note of everything assumed along the way."""

from bitarray.util import any_and, count_and

from matchai.listings.model import TRANSACTIONS, Transaction
from matchai.listings.wording import Pair
from matchai.search.conditions import Condition, fact_conditions, id_condition, listing_brokers
from matchai.search.geography import Geography
from matchai.search.index.bits import Bits
from matchai.search.inventory import Inventory
from matchai.search.query import Filters

# Above this, a price with no transaction is a sale's; below, a month's rent.
_HIGHEST_RENT = 25_000

_ASSUMED: dict[Transaction, Pair] = {
    "sale": (
        "Ventes seulement. Pour les locations, précisez « à louer ».",
        'Sales only. For rentals, say "for rent".',
    ),
    "rent": (
        "Locations seulement. Pour les ventes, précisez « à vendre ».",
        'Rentals only. For sales, say "for sale".',
    ),
}
_CONDOS_INCLUDED: Pair = ("Les condos à louer sont inclus.", "Condos for rent are included.")
_NO_SUCH_BROKER: Pair = (
    "Aucun courtier de ce nom n’a d’inscription.",
    "No broker of that name has listings.",
)


class Match:
    def __init__(self, inventory: Inventory, filters: Filters) -> None:
        self.inventory, self.filters = inventory, filters
        self._sets = inventory.index.sets
        self.where = Geography(inventory, filters)
        self.notes = self.where.notes
        self.conditions = self.where.conditions + fact_conditions(inventory.index, filters)
        transaction = filters.transaction or _implied_by_price(filters)
        if filters.property_types:
            self.conditions.append(self._type_condition(transaction))
        if filters.listing_ids:
            self.conditions.append(id_condition(inventory, filters.listing_ids))
        if filters.professional:
            self.conditions.append(self._broker_condition(filters.professional))
        if transaction := transaction or (filters.sort and self._implied_by_sort()):
            self.conditions.append(self._transaction_condition(transaction))
        # The rows that pass the conditions that every listing answers, and then the other conditions.
        self._sure = inventory.visible.copy()
        self._doubts: list[tuple[Condition, Bits]] = []
        for condition in self.conditions:
            if condition.unknown is None:
                self._sure &= condition.passing
            else:
                self._doubts.append((condition, condition.unknown))
        self.rows = self._sure
        for condition, _ in self._doubts:
            self.rows = self.rows & condition.passing
        self.total = self.rows.count()

    def without(self, subject: str) -> Bits:
        """The rows that pass every other condition."""
        rows = self.inventory.visible.copy()
        for condition in self.conditions:
            if condition.subject != subject:
                rows &= condition.passing
        return rows

    def left_out(self) -> tuple[int, list[str]]:
        """How many listings might match but lack a value, and which values."""
        if not self._doubts:
            return 0, []
        possible = self._sure ^ self.rows
        if len(self._doubts) == 1:
            ((one, unknown),) = self._doubts
            return count_and(possible, unknown), [one.subject]
        for one, unknown in self._doubts:
            possible &= one.passing | unknown
        return possible.count(), [one.subject for one, unknown in self._doubts if any_and(possible, unknown)]

    def _type_condition(self, transaction: Transaction | None) -> Condition:
        sets, wanted = self._sets, self.filters.property_types
        passing = sets.union("type", wanted)
        names_condos = "condo" in wanted + self.filters.exclude_property_types
        if "apartment" in wanted and transaction != "sale" and not names_condos:
            passing = passing | sets["type:condo"] & sets["transaction:rent"]
            self.notes.append(_CONDOS_INCLUDED)
        return Condition("type", passing, self.inventory.index.lacking.get("type"))

    def _broker_condition(self, name_or_id: str) -> Condition:
        brokers = listing_brokers(self.inventory, name_or_id)
        names = ", ".join(broker.name for broker in brokers[:5])
        if names != name_or_id:
            self.notes.append(
                (f"Inscriptions de : {names}.", f"Listed by: {names}.") if names else _NO_SUCH_BROKER
            )
        return Condition("broker", self._sets.union("broker", [str(one.public_id) for one in brokers]))

    def _transaction_condition(self, transaction: Transaction) -> Condition:
        stated = self._sets[f"transaction:{transaction}"]
        unknown = self.inventory.index.lacking.get("transaction")
        if self.filters.transaction:
            return Condition("transaction", stated, unknown)
        # What we assumed must not hide a listing that does not say.
        self.notes.append(_ASSUMED[transaction])
        return Condition("transaction", stated if unknown is None else stated | unknown)

    def _implied_by_sort(self) -> Transaction | None:
        """Rents would always come first among the cheapest, so a sort by price takes one kind."""
        filters = self.filters
        if filters.sort not in ("price_asc", "price_desc"):
            return None
        rows = self.without("transaction")
        if not all(any_and(rows, self._sets[f"transaction:{kind}"]) for kind in TRANSACTIONS):
            return None
        # A size with no type ("le 4½ le moins cher") is how renters ask.
        by_size = not filters.property_types and filters.bedrooms_max is not None
        return "rent" if by_size or "apartment" in filters.property_types else "sale"


def _implied_by_price(filters: Filters) -> Transaction | None:
    bound = filters.price_max or filters.price_min
    if not bound:
        return None
    return "sale" if bound > _HIGHEST_RENT or filters.property_types == ("land",) else "rent"
