"""What a drop's other files add to a listing: its texts, photos, features, expenses, visits and place."""

from collections.abc import Iterable, Iterator
from typing import Any

from matchai.importers.centris.drop import Drop, Row
from matchai.importers.centris.values import bilingual, moment, plain, total
from matchai.importers.plausible import number, scaled
from matchai.listings.model import Feature, OpenHouse

# Positions in INSCRIPTIONS.TXT. A French text's English version follows it.
_MUNICIPALITY, _QUARTER, _INCLUDED, _NO_WARRANTY, _NEWNESS, _ADDENDUM = 22, 23, 100, 143, 152, 157

# Municipality codes that stand for somewhere outside Québec.
_ELSEWHERE = {"500000": {}, "700000": {"country": "US"}, "800000": {}}
# A type alone stands for all of its subtypes.
_FEATURES: dict[Feature, str] = {
    "pool": "PISC",
    "garage": "GARA STAT/GARA STAC/GARA",
    "parking": "GARA ABRI STAC STAT/ABRI STAT/EXT STAT/GARA",
    "waterfront": "PART/EAU",
    "fireplace": "FOPO/BOIS FOPO/FGRA FOPO/GAZ FOPO/MAZO",
    "basement": "SS/6 SS/AMNN SS/AMNP SS/AMNT SS/BAS SS/ENTR",
    "elevator": "FACC/ASCE",
    "air_conditioning": "EQUI/CLMC EQUI/CLMM EQUI/THEC EQUI/THEM",
    "furnished": "EQUI/MEUB",
    "pets_allowed": "REPE/ANIM",
    "view": "VUE",
    "ev_charger": "EQUI/BORN",
    "accessible": "ADAP FACC/HAND",
    "intergenerational": "PART/INTG",
}
_ABSENT_FEATURES: dict[Feature, str] = {"pets_allowed": "REPE/NANI", "basement": "SS/AUCN"}
_INCLUSIONS = ("Inclusions : ", "Included: ")
_WITHOUT_WARRANTY = ("Vente sans garantie légale.", "Sold without legal warranty.")


class Details:
    def __init__(self, drop: Drop) -> None:
        self.municipalities = {code: name for code, name, *_ in drop.rows("MUNICIPALITES")}
        self._quarters = {(town, code): name for town, code, name, *_ in drop.rows("QUARTIERS")}
        self._remarks = drop.by_listing("REMARQUES", 3, 2, 6)
        self._addenda = drop.by_listing("ADDENDA", 3, 2, 6)
        self._photos = drop.by_listing("PHOTOS", 1, 6)
        self._features = drop.by_listing("CARACTERISTIQUES", 1, 2)
        self._expenses = drop.by_listing("DEPENSES", 1, 2)
        self._visits = drop.by_listing("VISITES_LIBRES", 2, 3, 4, 5, 8)

    def of(self, row: Row) -> dict[str, Any]:
        code = row[0]
        traits = {trait for kind, sub in self._features.get(code, ()) for trait in (kind, f"{kind}/{sub}")}
        features = _having(traits, _FEATURES) + (["new_construction"] if row[_NEWNESS] == "NEUVE" else [])
        expenses = self._expenses.get(code, ())
        # The school tax alone would pass for all the taxes.
        is_taxed = any(kind == "TAXMUN" and cost for kind, cost in expenses)
        return self._place(row) | {
            "description": bilingual(self._description(row, "F"), self._description(row, "A")),
            "photos": [url for _, url in _in_order(self._photos.get(code, ())) if url],
            "features": features,
            "absentFeatures": [one for one in _having(traits, _ABSENT_FEATURES) if one not in features],
            # Every expense is yearly, condo fees too.
            "monthlyFees": scaled(total(cost for kind, cost in expenses if kind == "FCOP"), 1 / 12, 2),
            "yearlyTaxes": total(cost for kind, cost in expenses if kind.startswith("TAX"))
            if is_taxed
            else None,
            "openHouses": sorted(_open_houses(self._visits.get(code, ())), key=lambda visit: visit.start),
        }

    def _place(self, row: Row) -> dict[str, Any]:
        code = row[_MUNICIPALITY]
        if code in _ELSEWHERE:
            return _ELSEWHERE[code]
        city, _, borough = self.municipalities.get(code, "").partition("(")
        neighbourhood = borough.strip(" )") or self._quarters.get((code, row[_QUARTER]))
        return {"city": city.strip(), "neighbourhood": neighbourhood, "province": "QC" if code else None}

    def _description(self, row: Row, language: str) -> str:
        def pieces(file: dict[str, list[tuple[str, ...]]]) -> str:
            return " ".join(
                text for _, written_in, text in _in_order(file.get(row[0], ())) if written_in == language
            )

        english = language == "A"
        parts = [pieces(self._remarks), row[_ADDENDUM + english] or pieces(self._addenda)]
        if included := row[_INCLUDED + english]:
            parts.append(_INCLUSIONS[english] + included)
        # Alone in English, this sentence would hide the French description from English readers.
        if row[_NO_WARRANTY] == "O" and (any(parts) or not english):
            parts.append(_WITHOUT_WARRANTY[english])
        return plain("\n\n".join(filter(None, parts)))


def _having(traits: set[str], table: dict[Feature, str]) -> list[Feature]:
    return [feature for feature, codes in table.items() if not traits.isdisjoint(codes.split())]


def _open_houses(visits: Iterable[tuple[str, ...]]) -> Iterator[OpenHouse]:
    for first_day, last_day, opens, closes, kind in visits:
        for day in {first_day, last_day or first_day}:
            if kind in ("VL", "VLV", "") and (start := moment(f"{day} {opens}")):
                end = moment(f"{day} {closes}") if closes else None
                yield OpenHouse(start=start, end=end, virtual=kind == "VLV")


def _in_order(rows: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return sorted(rows, key=lambda row: number(row[0]) or 0)
