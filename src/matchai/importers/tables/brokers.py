"""The brokers that a row names, in numbered columns or in a nested list."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b

from matchai.importers.tables.cells import Column, Parser, is_blank, items, one_line, paragraphs
from matchai.importers.tables.headers import BROKER_FIELDS, broker_meanings, names_broker, ordinal
from matchai.importers.tables.layout import Binding
from matchai.importers.tables.table import ITEM, SUBITEM
from matchai.importers.tables.terms import yes_or_no
from matchai.importers.tables.vocabulary import VALUES, Terms, plain, word_set
from matchai.listings.model import Professional
from matchai.listings.text import name_key

_NOT_BROKERS = word_set("notBrokers")
_AGENCIES = Terms({"agency": VALUES["agencies"]})
_LANGUAGES = Terms(VALUES["languages"])
_AGENCY_LICENCE = re.compile(
    r"(.+?)[ ,-]+((?:agence immobili[èe]re|real estate agency)(?: commerciale)?)", re.IGNORECASE
)
_BROKER_LICENCE = re.compile(
    r"(.+?)[ ,-]+((?:courti(?:er|[èe]re)"
    r"|(?:(?:certified|chartered|residential|commercial|and) )*real estate broker"
    r"|sales ?(?:person|representative)).*)",
    re.IGNORECASE,
)
_PHONE = re.compile(r"\+?\(?\d[\d ().-]{8,18}\d")
_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_SEVERAL = re.compile(r" ?[;/|\n] ?| (?:et|and|&) ")
_LONGEST_NAME = 120

Details = dict[str, str]


class Brokers:
    """Remembers the brokers met so far, so that each is handed over once."""

    def __init__(self, bindings: Iterable[Binding], fixed: Details) -> None:
        self._bindings = _agents_first([binding for binding in bindings if binding.field in BROKER_FIELDS])
        self._indexes = [binding.column.index for binding in self._bindings]
        self._fixed = fixed
        self._known: dict[str, Professional] = {}
        self._ids = lru_cache(20_000)(self._read)
        # Those that are new, or better known, since the list was last emptied.
        self.news: list[Professional] = []

    def __bool__(self) -> bool:
        return bool(self._bindings or self._fixed)

    def of_row(self, cells: list[str]) -> tuple[str, ...]:
        return self._ids(*[cells[index] for index in self._indexes])

    def _read(self, *cells: str) -> tuple[str, ...]:
        found = filter(None, (_professional(self._fixed | details) for details in self._people(cells)))
        return tuple(dict.fromkeys(map(self._remember, found)))

    def _people(self, cells: tuple[str, ...]) -> Iterator[Details]:
        people: dict[tuple[int, int], Details] = {}
        for binding, cell in zip(self._bindings, cells, strict=True):
            for position, value in enumerate(map(str.strip, cell.split(ITEM))):
                if not is_blank(value):
                    people.setdefault((ordinal(binding.column.name), position), {}).setdefault(
                        binding.field, value
                    )
        first = people.get((1, 0), {})
        shared = {"agency": first["agency"]} if "agency" in first else {}
        for _, details in sorted(people.items()) or [((1, 0), {})]:
            names = _SEVERAL.split(details.get("brokerName", ""))
            if len(names) > 1 and all(" " in name and not _is_agency(name) for name in names):
                # Whose phone the row gives cannot be known.
                yield from (shared | {"brokerName": name} for name in names)
            elif details is first or not details or details.keys() & {"brokerName", "brokerLastName"}:
                yield shared | details

    def _remember(self, found: Professional) -> str:
        id = str(found.id)
        known = self._known.setdefault(id, found)
        gaps = [name for name in found.__struct_fields__ if getattr(found, name) and not getattr(known, name)]
        for name in gaps:
            setattr(known, name, getattr(found, name))
        if gaps or known is found:
            self.news.append(known)
        return id


def roster_bindings(columns: list[Column], names: list[str]) -> list[Binding]:
    """The columns of a list of brokers, in which a plain "Name" is a broker's. Any other list has none."""
    bindings = [
        Binding(found[0].field, column, Parser(lambda _text: {}))
        for column in columns
        if (found := broker_meanings(column.name)) and column.values
    ]
    fields = {binding.field for binding in bindings}
    is_roster = any(map(names_broker, names)) or "brokerLicence" in fields
    return bindings if is_roster and fields & {"brokerName", "brokerLastName"} else []


def _agents_first(bindings: list[Binding]) -> list[Binding]:
    """Where a row has both an agent and a broker, the broker is the agent's firm."""
    firm = [binding for binding in bindings if "broker" in binding.column.label.split()]
    if not any(binding.field == "brokerName" and "agent" in binding.column.label for binding in bindings):
        return bindings
    names = [
        Binding("agency", binding.column, binding.parser) for binding in firm if binding.field == "brokerName"
    ]
    return [binding for binding in bindings if binding not in firm] + names


def _professional(details: Details) -> Professional | None:
    name, title, agency = _name(details), details.get("brokerTitle"), details.get("agency")
    if not _NOT_BROKERS.isdisjoint(plain(text or "") for text in (name, title, agency)):
        return None
    if not name or name_key(name) == name_key(agency or ""):
        # An agency that stands alone is named once.
        name, agency = one_line(agency or ""), None
    if not 1 < len(name) <= _LONGEST_NAME or yes_or_no(name) is not None or not any(map(str.isalpha, name)):
        return None
    if found := _AGENCY_LICENCE.fullmatch(name) or _BROKER_LICENCE.fullmatch(name):
        name, title = found[1], title or found[2]
    own_id = details.get("brokerId") if _name(details) else None
    email, photo = _EMAIL.search(details.get("brokerEmail", "")), details.get("brokerPhoto", "")
    spoken = (
        _LANGUAGES.only(plain(item)) for item in items(details.get("brokerLanguages", "").replace("/", ","))
    )
    return Professional(
        id=own_id or blake2b(name_key(name).encode(), digest_size=6).hexdigest(),
        name=name,
        title=title and one_line(title),
        agency=agency and one_line(agency),
        licence=details.get("brokerLicence"),
        phone=_phone(details),
        email=email[0] if email else None,
        languages=tuple(dict.fromkeys(filter(None, spoken))),
        bio=paragraphs(details.get("brokerBio", "")) or None,
        photo=photo if photo.startswith(("https://", "http://")) else None,
    )


def _name(details: Details) -> str:
    name, first = details.get("brokerName", ""), details.get("brokerFirstName", "")
    # Beside "Prénom", "Nom" is the surname.
    if first.lower() not in name.lower() or not name:
        name = f"{first} {details.get('brokerLastName', name)}"
    # A name is public, so a phone or an e-mail typed beside it must not stay in it.
    return (
        one_line(_PHONE.sub("", _EMAIL.sub("", name[:300])))
        .replace("()", "")
        .replace("<>", "")
        .strip(" ,-–:(")
    )


def _phone(details: Details) -> str | None:
    numbers, codes, kinds = (
        details.get(name, "").split(SUBITEM) for name in ("brokerPhone", "brokerAreaCode", "brokerPhoneType")
    )
    for position, number in enumerate(numbers):
        code, kind = ("".join(values[position : position + 1]) for values in (codes, kinds))
        number = f"{code}-{number}" if code and sum(map(str.isdigit, number)) == 7 else number
        if "fax" not in kind.lower() and _PHONE.search(number):
            return one_line(number)
    return None


def _is_agency(name: str) -> bool:
    return bool(_AGENCIES.within(plain(name)))
