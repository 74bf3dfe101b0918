"""Decides which column holds which field: by the operator's word, then by name, then by values alone."""

import re
from dataclasses import dataclass

from matchai.errors import UsageError
from matchai.importers.tables import addresses, clues, dates, money, proofs, sizes, terms
from matchai.importers.tables.cells import Column, Parser, quoted
from matchai.importers.tables.fields import Conventions, parser_for
from matchai.importers.tables.headers import BROKER_FIELDS, Meaning, is_foreign, meanings, ordinal
from matchai.importers.tables.options import Fixed
from matchai.importers.tables.survey import Survey
from matchai.importers.tables.table import MAX_CELL_CHARACTERS
from matchai.importers.tables.vocabulary import word_set
from matchai.listings.model import FEATURES

PRICES = ("price", "salePrice", "rent")
_STATUSES = ("status", "mayShow", "isActive", "isSold", "isWithdrawn", "soldOn")
# Fields that several columns may fill. Where two disagree on a row, the better named wins.
_SHARED = {
    *PRICES, *_STATUSES, *FEATURES, *BROKER_FIELDS, "transaction", "propertyType", "title", "description",
    "features", "photos", "areaSqft", "areaUnit", "hideAddress", "showAddress", "somePets",
}  # fmt: skip
_POINT = ("latitude", "longitude", "coordinates")
_NUMBERED = {"photos", "features", *BROKER_FIELDS}
# Leaving one of these unread could publish what must not be, or publish it with no price.
_VITAL = (*PRICES, "status", "mayShow", "hideAddress", "showAddress")
_TELLING = (*PRICES, "propertyType", "bedrooms", "rooms", "mlsNumber", "areaSqft", "title", "description")
_FRENCH = word_set("french")
_NUMBERED_STREET = re.compile(r"\d+[A-Z]?[ ,-]")
_IN_THOUSANDS = re.compile(r"(?i)\b(?:en milliers|in thousands|en k ?\$|in \$ ?(?:k|000s?)\b)")
_NOTES = re.compile("note|comment|remar|memo|suivi")
_LAST = 1000


@dataclass
class Binding:
    """A field, a column that holds it, and how that column is read."""

    field: str
    column: Column
    parser: Parser


class Layout:
    def __init__(self, survey: Survey, mapping: dict[str, str], fixed: Fixed) -> None:
        self._survey, self._mapping = survey, mapping
        thousands = next(filter(_IN_THOUSANDS.search, [survey.caption, *survey.headings]), None)
        self._conventions = Conventions(
            date_order=fixed.date_order or _date_order(survey.columns),
            area_units=fixed.area_units,
            price_scale=fixed.price_scale or (1000 if thousands else 1),
            is_french=any(not _FRENCH.isdisjoint(column.label.split()) for column in survey.columns),
        )
        # The best named first.
        self.bindings: list[Binding] = []
        self._assumptions: list[str] = []
        if thousands and not fixed.price_scale:
            self._assumptions.append(
                f"Prices are in thousands, going by {quoted(thousands)} (--set priceScale)."
            )
        self._refuted: list[tuple[str, Column]] = []
        for column in survey.columns:
            for name in (name for name, wanted in mapping.items() if wanted == column.name and wanted):
                self._take(name, column)
        self._match_swapped_places()
        self._match_names()
        self._match_statuses()
        self._match_bedrooms()
        self._drop_misleading()
        self._drop_city_centres()
        self._conventions.has_city = bool(self.columns("city")) or "city" in fixed.values
        for binding in self.bindings:
            if binding.field in ("address", "street"):
                binding.parser = parser_for(binding.field, binding.column, self._conventions)

    def columns(self, *fields: str) -> list[Column]:
        return [binding.column for binding in self.bindings if binding.field in fields]

    def assumed(self) -> list[str]:
        texts = [*self._assumptions, *(binding.parser.assumption for binding in self.bindings)]
        texts += [
            f"“{column.name}” does not read as {name}, so it was left out. --map would read it all the same."
            for name, column in self._refuted
            if self._is_open(name) and name != "features"
        ]
        return [text for text in dict.fromkeys(texts) if text]

    def _unused(self) -> list[Column]:
        used = {binding.column.index for binding in self.bindings}
        return [column for column in self._survey.columns if column.index not in used]

    def describes_listings(self) -> bool:
        """A list of clients has addresses too."""
        return bool(self.columns(*_TELLING)) and len(self.bindings) > 1

    def raise_questions(self) -> None:
        """Stops the import if something about the whole sheet is in doubt."""
        questions = [binding.parser.question for binding in self.bindings if binding.parser.question]
        for name, column in self._refuted:
            if name in _VITAL and not self.columns(*(PRICES if name in PRICES else [name])):
                questions.append(
                    f"“{column.name}” does not read as {name}: it holds “{column.values[0][:40]}”. "
                    f"Name the right column with --map {name}=COLUMN, or go without it with --map {name}=."
                )
        if not questions and not self.columns(*PRICES) and self._mapping.keys().isdisjoint(PRICES):
            questions += [
                f"No column is named as a price. If “{column.name}” is one, add --map 'price={column.name}'. "
                "To import without prices, add --map price=."
                for column in self._unused()
                if proofs.holds_money(column)
            ][:1]
        if questions:
            raise UsageError("\n".join(dict.fromkeys(questions)))

    def _take(self, name: str, column: Column) -> None:
        self.bindings.append(Binding(name, column, parser_for(name, column, self._conventions)))

    def _is_open(self, name: str) -> bool:
        is_declined = name in PRICES and self._mapping.get("price") == ""
        return name not in self._mapping and not is_declined and not self.columns(name)

    def _match_swapped_places(self) -> None:
        """Scrapers put the region under "City" and the city under "Region"."""
        named = {found[0].field: column for column in self._unused() if (found := meanings(column.name))}
        city, region = named.get("city"), named.get("region")
        if not (city and region and self._is_open("city") and self._is_open("region")):
            return
        if proofs.mostly(city, addresses.is_region) and proofs.mostly(region, proofs.names_town):
            self._take("city", region)
            self._take("region", city)

    def _match_names(self) -> None:
        candidates = [(meaning, column) for column in self._unused() for meaning in _meanings_of(column)]
        candidates.sort(key=lambda pair: (pair[0].vague, _rank(*pair), -len(set(pair[1].values))))
        used: set[int] = set()
        for meaning, column in candidates:
            name = meaning.field
            is_shared = name in _SHARED and name not in self._mapping and self.columns(name)
            adds_to_others = not meaning.vague or name in ("status", "transaction", "propertyType")
            if column.index in used or not (self._is_open(name) or (is_shared and adds_to_others)):
                continue
            if ordinal(column.name) > 1 and name not in _NUMBERED:
                continue
            parser = parser_for(name, column, self._conventions)
            if proofs.bears_out(name, column, parser, meaning.vague):
                self.bindings.append(Binding(name, column, parser))
                used.add(column.index)
            elif not meaning.vague:
                self._refuted.append((name, column))
        self._refuted = [(name, column) for name, column in self._refuted if column.index not in used]

    def _match_statuses(self) -> None:
        """A column of any name may say whether a property is for sale or for rent, or no longer is."""
        for column in self._unused():
            if is_foreign(column.name):
                continue
            said, is_wanted = proofs.status_phrases(column), "status" not in self._mapping
            if is_wanted and proofs.is_status(column, said):
                self._take("status", column)
                self._assumptions.append(f"Going by its values, “{column.name}” is a status.")
            elif said and self._is_open("transaction") and all(map(terms.OFFERS.within, said)):
                self._take("transaction", column)
            elif is_wanted and "isSold" not in self._mapping:
                read = clues.closing_note if _NOTES.search(column.label) else clues.sold_note
                if any(map(read, column.values)):
                    self.bindings.append(Binding("isSold", column, Parser(read, longest=MAX_CELL_CHARACTERS)))
                    self._assumptions.append(f"“{column.name}” is read only for what is sold or withdrawn.")

    def _match_bedrooms(self) -> None:
        texts = self.columns("description", "title")
        for column in self._unused():
            if not self._is_open("bedrooms") or is_foreign(column.name):
                continue
            if proofs.agrees_on_bedrooms(column, texts, self._survey.rows):
                self._take("bedrooms", column)
                self._assumptions.append(f"“{column.name}” is the number of bedrooms, as the texts agree.")
            elif "features" not in self._mapping and proofs.mostly(column, sizes.is_summary):
                self._take("features", column)

    def _drop_misleading(self) -> None:
        for binding in list(self.bindings):
            if binding.field not in self._mapping and self._misleads(binding):
                self.bindings.remove(binding)

    def _drop_city_centres(self) -> None:
        points = self.columns(*_POINT)
        if self._mapping.keys().isdisjoint(_POINT) and proofs.are_city_centres(
            points, self.columns("address", "street"), self.columns("city"), self._survey.rows
        ):
            self.bindings = [binding for binding in self.bindings if binding.field not in _POINT]
            self._assumptions.append("The coordinates are those of each city, so they were left out.")

    def _misleads(self, binding: Binding) -> bool:
        match binding.field:
            case "salePrice":
                # Beside an asking price, it is what the buyer paid.
                return any(column.values and not money.is_rate(column) for column in self.columns("price"))
            case "soldOn":
                # Beside a status, it may be about an earlier sale.
                return bool(self.columns("status"))
            case "photos" if "." in binding.column.name and binding.column is not self.columns("photos")[0]:
                # Deep in a JSON row, it is the same photos in another size, or a link to a page of them.
                return "[]" in self.columns("photos")[0].name
            case "streetNumber" if streets := self.columns("street") or self.columns("address"):
                return proofs.mostly(streets[0], _NUMBERED_STREET.match)
            case "streetNumber" | "streetSuffix" | "streetDirection" | "unitNumber":
                return not self.columns("street", "address")
        return False


def _meanings_of(column: Column) -> list[Meaning]:
    """What its name suggests, and for a "city", what such columns often hold instead."""
    found = meanings(column.name)
    if found and found[0].field == "city" and not found[0].vague and column.values:
        if proofs.mostly(column, addresses.is_region):
            return [Meaning(_LAST, "region")]
        if proofs.mostly(column, addresses.is_numbered_street):
            return [Meaning(_LAST, "address")]
    return found


def _rank(meaning: Meaning, column: Column) -> int:
    # The brokerage's own address is the same on every row.
    is_constant = meaning.field == "address" and len(set(column.values)) * 3 <= len(column.values)
    is_last_resort = is_constant or not column.values or (meaning.field in PRICES and money.is_rate(column))
    return meaning.rank + _LAST * is_last_resort


def _date_order(columns: list[Column]) -> str | None:
    past = [
        column for column in columns if {"listedAt", "updatedAt"} & {m.field for m in meanings(column.name)}
    ]
    return dates.evident_order(
        (value for column in columns for value in column.values if len(value) < 200),
        (value for column in past for value in column.values),
    )
