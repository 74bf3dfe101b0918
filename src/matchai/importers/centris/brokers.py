"""A drop's brokers, with the licence title and agency wording that the OACIQ requires in advertising."""

from collections.abc import Iterator

from matchai.importers.centris.drop import Drop
from matchai.importers.centris.values import bilingual, plain
from matchai.listings.model import Bilingual, Professional

_RESIDENTIAL = Bilingual(fr="Courtier immobilier résidentiel", en="Residential Real Estate Broker")
_COMMERCIAL = Bilingual(fr="Courtier immobilier commercial", en="Commercial Real Estate Broker")
_BOTH = Bilingual(
    fr="Courtier immobilier résidentiel et commercial", en="Residential and Commercial Real Estate Broker"
)
_ANY = Bilingual(fr="Courtier immobilier", en="Real Estate Broker")
# By the start of the licence's code. What follows it ("agréé", "DA") may be left out of an advertisement.
_TITLES = (
    (("CIRC", "CIA", "AF", "AA"), _BOTH),
    (("CRES", "CIR"), _RESIDENTIAL),
    (("CCOM", "CIC"), _COMMERCIAL),
    (("AR",), Bilingual(fr="Courtier hypothécaire", en="Mortgage Broker")),
)
_AGENCY_LICENCES = ("CA", "ACOM", "AICH", "AIRC", "AIRH", "ARES")
_LANGUAGES = {"F": ("fr",), "A": ("en",)}


def read_brokers(drop: Drop) -> Iterator[Professional]:
    titles = {
        code: bilingual(french, english)
        for domain, code, _, _, french, english, *_ in drop.rows("VALEURS_FIXES")
        if domain == "TYPE_CERTIFICAT_MEMBRE"
    }
    firms = {
        code: f"{name}, Agence immobilière" if licence in _AGENCY_LICENCES else name
        for code, name, _, licence, *_ in drop.rows("FIRMES")
    }
    # An office's own name can be just "SIEGE SOCIAL".
    agencies = {code: firms.get(firm) for code, firm, *_ in drop.rows("BUREAUX")}
    for row in drop.rows("MEMBRES"):
        code, office, licence, licence_type, surname, first_name = row[:6]
        if code and surname:
            yield Professional(
                id=code,
                name=f"{first_name} {surname}".strip(),
                title=titles.get(licence_type) or _title(licence_type),
                agency=agencies.get(office),
                licence=licence or None,
                phone=_phone(row[8] or row[9]),
                email=row[11] or None,
                languages=_LANGUAGES.get(row[14], ()),
                photo=row[15] or None,
                bio=bilingual(plain(row[22]), plain(row[23])),
            )


def _title(licence_type: str) -> Bilingual:
    return next((title for starts, title in _TITLES if licence_type.startswith(starts)), _ANY)


def _phone(digits: str) -> str | None:
    return (
        f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"
        if digits.isdigit() and len(digits) == 10
        else digits or None
    )
