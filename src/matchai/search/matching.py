"""Filters to the set of listings that satisfy them, with a note of everything assumed along the way.

A filter that asks for a value matches only listings known to have it. An exclusion removes only those.
"""

import time
from typing import NamedTuple

import numpy as np

from matchai.errors import ToolError
from matchai.listings.model import Language, Professional, Transaction
from matchai.listings.wording import Pair, number, say
from matchai.search.index import bits
from matchai.search.index.bits import Bits
from matchai.search.index.points import Point
from matchai.search.index.snapshot import RangeName
from matchai.search.inventory import Inventory
from matchai.search.places import Place
from matchai.search.query import Filters

# Above this, a price with no transaction is a sale's; below, a month's rent.
_HIGHEST_RENT = 25_000
_DEFAULT_RADIUS_KM = 5
# A listing placed only by its town's centre is too rough for a smaller circle.
_ROUGH_POINT_KM = 5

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


class Condition(NamedTuple):
    # What it is about, such as "price" or a feature's name.
    subject: str
    passing: Bits
    # Rows that fail only because their listing does not say. It may overlap `passing`.
    unknown: Bits | None


class Match:
    """The listings that satisfy some filters. It gives the filters' places their official names."""

    def __init__(self, inventory: Inventory, filters: Filters, language: Language) -> None:
        self.inventory, self.filters, self.language = inventory, filters, language
        self.notes: list[str] = []
        self.conditions: list[Condition] = []
        self.places: list[Place] = []
        self.centre: Point | None = None
        self.radius_km: float | None = None
        self._sets = inventory.index.sets

        self._add_places()
        self._add_circle()
        self._add_ranges()
        self._add_features()
        self._add_identities()
        self._add_types()
        self.rows = inventory.visible
        for condition in self.conditions:
            self.rows = self.rows & condition.passing
        self._add_transaction()
        self.total = bits.count(self.rows)

    def without(self, subject: str) -> Bits:
        """The rows that pass every other condition."""
        rows = self.inventory.visible
        for condition in self.conditions:
            if condition.subject != subject:
                rows = rows & condition.passing
        return rows

    def left_out(self) -> tuple[int, list[str]]:
        """How many listings might match but lack a value, and which values."""
        doubts = [
            (subject, unknown, passing)
            for subject, passing, unknown in self.conditions
            if unknown is not None
        ]
        if not doubts:
            return 0, []
        possible = self.inventory.visible ^ self.rows
        for _, passing, unknown in self.conditions:
            possible &= passing if unknown is None else passing | unknown
        count = bits.count(possible)
        if not count or len(doubts) == 1:
            return count, [doubts[0][0]]
        return count, [subject for subject, _, passing in doubts if np.count_nonzero(possible & ~passing)]

    def _require(self, subject: str, passing: Bits, unknown: Bits | None = None) -> None:
        self.conditions.append(Condition(subject, passing, unknown))

    def _set_if_any(self, name: str) -> Bits | None:
        return self._sets[name] if self._sets.size(name) else None

    def _add_places(self) -> None:
        filters = self.filters
        if filters.places:
            filters.places, self.places = self._resolve(filters.places)
            self._require("place", self._in(self.places), self._set_if_any("unplaced"))
        if filters.exclude_places:
            filters.exclude_places, excluded = self._resolve(filters.exclude_places)
            self._require("excluded place", ~self._in(excluded))

    def _in(self, places: list[Place]) -> Bits:
        return self._sets.union([f"place:{place.key}" for place in places])

    def _resolve(self, names: tuple[str, ...]) -> tuple[tuple[str, ...], list[Place]]:
        """The official names, and their places. An unknown name stays, and matches nothing."""
        gazetteer = self.inventory.gazetteer
        labels, places = {}, []
        for name in names:
            if choice := gazetteer.find(name):
                places.append(choice.place)
                labels[gazetteer.label(choice.place)] = True
            else:
                labels[name] = False
        for name in [name for name, is_known in labels.items() if not is_known][:5]:
            self._note_unknown_place(name)
        return tuple(labels), places

    def _note_unknown_place(self, name: str) -> None:
        gazetteer = self.inventory.gazetteer
        note = say((f"Lieu inconnu : « {name} ».", f'Unknown place: "{name}".'), self.language)
        if similar := ", ".join(map(gazetteer.label, gazetteer.similar(name)[:3])):
            note += say((f" Vouliez-vous dire {similar}?", f" Did you mean {similar}?"), self.language)
        self.notes.append(note)

    def _add_circle(self) -> None:
        filters, place = self.filters, None
        if (filters.latitude is None) != (filters.longitude is None):
            raise ToolError("Give `latitude` and `longitude` together.")
        if filters.latitude is not None and filters.longitude is not None:
            if filters.near:
                raise ToolError("Give either `near`, or `latitude` and `longitude`, not both.")
            self.centre = (filters.latitude, filters.longitude)
        elif filters.near:
            (filters.near,), found = self._resolve((filters.near,))
            if not found:
                return self._require("position", self._sets.empty)
            place = found[0]
            if place.latitude is None or place.longitude is None:
                note = (
                    f"Position inconnue : seules les inscriptions à {place.name} sont retenues.",
                    f"No position is known: only listings in {place.name} are kept.",
                )
                self.notes.append(say(note, self.language))
                return self._require("position", self._in(found))
            self.centre = (place.latitude, place.longitude)
        elif filters.radius_km:
            raise ToolError("`radiusKm` needs a centre: add `near`, or `latitude` and `longitude`.")
        if self.centre:
            self._add_radius(self.centre, place)

    def _add_radius(self, centre: Point, place: Place | None) -> None:
        default = self.inventory.gazetteer.default_radius_km(place) if place else _DEFAULT_RADIUS_KM
        self.radius_km = radius = self.filters.radius_km or default
        inside = self.inventory.index.points.within(centre, radius)
        unknown, rough = self._set_if_any("point:none"), self._set_if_any("point:rough")
        if rough is not None and radius < _ROUGH_POINT_KM:
            unknown = inside & rough if unknown is None else inside & rough | unknown
            inside &= ~rough
        elif rough is not None and np.count_nonzero(inside & rough):
            note = (
                "Les inscriptions sans coordonnées sont situées au centre de leur secteur.",
                "Listings without coordinates are placed at the centre of their area.",
            )
            self.notes.append(say(note, self.language))
        if not self.filters.radius_km:
            inside |= self._in([place] if place else [])
            distance = number(radius, self.language)
            self.notes.append(
                say((f"Rayon par défaut : {distance} km.", f"Default radius: {distance} km."), self.language)
            )
        self._require("position", inside, unknown)

    def _add_ranges(self) -> None:
        filters = self.filters
        self._add_range("price", filters.price_min, filters.price_max)
        self._add_range("bedrooms", filters.bedrooms_min, filters.bedrooms_max)
        self._add_range("bathrooms", filters.bathrooms_min, None)
        self._add_range("area", filters.area_min_sqft, filters.area_max_sqft)
        self._add_range("year", filters.year_built_min, filters.year_built_max)
        if filters.open_house:
            self._require("open house", self.inventory.index.ranges["open_house"].between(time.time(), None))

    def _add_range(self, name: RangeName, low: float | None, high: float | None) -> None:
        if low is not None or high is not None:
            column = self.inventory.index.ranges[name]
            self._require(name, column.between(low, high), column.unknown)

    def _add_features(self) -> None:
        for feature in self.filters.features:
            self._require(feature, self._sets[f"has:{feature}"], ~self._sets[f"lacks:{feature}"])
        if excluded := self.filters.exclude_features:
            self._require("excluded feature", ~self._sets.union([f"has:{feature}" for feature in excluded]))

    def _add_identities(self) -> None:
        inventory, filters = self.inventory, self.filters
        if filters.listing_ids:
            rows = {row for id in filters.listing_ids for row in inventory.rows_with_id(id)}
            self._require("id", bits.from_rows(np.fromiter(rows, np.intp), inventory.index.width))
        if filters.professional:
            brokers = self._brokers(filters.professional)
            self._require("broker", self._sets.union([f"broker:{broker.public_id}" for broker in brokers]))
            names = ", ".join(broker.name for broker in brokers[:5])
            if not brokers:
                note = ("Aucun courtier de ce nom n’a d’inscription.", "No broker of that name has listings.")
                self.notes.append(say(note, self.language))
            elif names != filters.professional:
                self.notes.append(say((f"Inscriptions de : {names}.", f"Listed by: {names}."), self.language))

    def _brokers(self, name_or_id: str) -> list[Professional]:
        directory = self.inventory.directory
        found = [one] if (one := directory.get(name_or_id)) else directory.named(name_or_id)
        return [broker for broker in found if np.count_nonzero(self.inventory.listed_by(broker))]

    def _add_types(self) -> None:
        filters, sets = self.filters, self._sets
        if wanted := filters.property_types:
            passing = sets.union([f"type:{kind}" for kind in wanted])
            says_condo = "condo" in wanted or "condo" in filters.exclude_property_types
            if "apartment" in wanted and not says_condo and self._transaction() != "sale":
                passing = passing | sets["type:condo"] & sets["transaction:rent"]
                self.notes.append(say(_CONDOS_INCLUDED, self.language))
            self._require("type", passing, self._set_if_any("type:None"))
        if excluded := filters.exclude_property_types:
            self._require("excluded type", ~sets.union([f"type:{kind}" for kind in excluded]))

    def _transaction(self) -> Transaction | None:
        """The one asked for, or the one that the price implies."""
        bound = self.filters.price_max or self.filters.price_min
        if self.filters.transaction or not bound:
            return self.filters.transaction
        return "sale" if bound > _HIGHEST_RENT or self.filters.property_types == ("land",) else "rent"

    def _add_transaction(self) -> None:
        sets, transaction = self._sets, self._transaction()
        if self.filters.transaction:
            self._require(
                "transaction", sets[f"transaction:{transaction}"], self._set_if_any("transaction:None")
            )
        else:
            # Rents would always come first among the cheapest.
            if not transaction and self.filters.sort in ("price_asc", "price_desc"):
                both = all(np.count_nonzero(self.rows & sets[f"transaction:{kind}"]) for kind in _ASSUMED)
                transaction = self._likelier_transaction() if both else None
            if not transaction:
                return
            self.notes.append(say(_ASSUMED[transaction], self.language))
            self._require(
                "transaction", ~sets["transaction:rent" if transaction == "sale" else "transaction:sale"]
            )
        self.rows = self.rows & self.conditions[-1].passing

    def _likelier_transaction(self) -> Transaction:
        """A search with no type but a size ("le 4½ le moins cher"), or for an apartment, is a renter's."""
        filters = self.filters
        by_size = not filters.property_types and filters.bedrooms_max is not None
        return "rent" if by_size or "apartment" in filters.property_types else "sale"
