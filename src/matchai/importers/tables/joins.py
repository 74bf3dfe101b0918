"""Cells that only make sense together: a value and its unit, the parts of a street, a photo and its kind."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import partial

from matchai.importers.tables.cells import is_blank
from matchai.importers.tables.layout import Layout
from matchai.importers.tables.table import ITEM
from matchai.importers.tables.vocabulary import plain
from matchai.listings.text import words

# Rewrites one cell of a row from others.
Join = Callable[[list[str]], None]

STREET_PARTS = ("streetNumber", "street", "streetSuffix", "streetDirection", "unitNumber")
_UNITS = {"areaUnit": "areaSqft", "lotAreaUnit": "lotAreaSqft", "feePeriod": "monthlyFees"}
_PUBLIC_PHOTOS = {"photoKind": ("photo", "image"), "photoAudience": ("public", "idx")}
# The fields that are read only as part of another.
JOINED = {*STREET_PARTS, *_UNITS, *_PUBLIC_PHOTOS, "priceUnit"} - {"street"}


def joins(layout: Layout) -> list[Join]:
    found: list[Join] = []
    units = _UNITS | {"priceUnit": "rent" if layout.columns("rent") else "price"}
    for unit_field, field in units.items():
        indexes = {unit.name: unit.index for unit in layout.columns(unit_field)}
        for column in layout.columns(field):
            nearest = get_close_matches(column.name, indexes, n=1, cutoff=0)
            found += [partial(_add_unit, column.index, indexes[name]) for name in nearest]
    for field, allowed in _PUBLIC_PHOTOS.items():
        for kinds in layout.columns(field):
            found += [
                partial(_keep_photos, photos.index, kinds.index, allowed)
                for photos in layout.columns("photos")
            ]
    parts = {field: column.index for field in STREET_PARTS for column in layout.columns(field)}
    if "unitNumber" in parts:
        building = layout.columns("address", "street", "streetNumber", "city", "neighbourhood", "postalCode")
        found.append(partial(_fill_down, parts["unitNumber"], {column.index: "" for column in building}))
    if parts:
        whole = layout.columns("address") or layout.columns("street")
        found.append(partial(_compose_street, whole[0].index, parts))
    return found


def _add_unit(value: int, unit: int, cells: list[str]) -> None:
    if cells[value][-1:].isdigit() and not is_blank(cells[value]) and not is_blank(cells[unit]):
        cells[value] = f"{cells[value]} /{plain(cells[unit])}"


def _keep_photos(links: int, kinds: int, allowed: tuple[str, ...], cells: list[str]) -> None:
    if cells[kinds]:
        pairs = zip(cells[links].split(ITEM), map(plain, cells[kinds].split(ITEM)), strict=False)
        cells[links] = " ".join(link for link, kind in pairs if not kind or _shows(kind, allowed))


def _shows(kind: str, allowed: tuple[str, ...]) -> bool:
    return any(word in kind for word in allowed) and not kind.startswith(("agent", "office"))


def _fill_down(unit: int, building: dict[int, str], cells: list[str]) -> None:
    """A rent roll names each building once, on its first flat's row. `building` is the last one seen."""
    if any(cells[index] for index in building):
        building.update((index, cells[index]) for index in building)
    elif cells[unit]:
        for index, cell in building.items():
            cells[index] = cell


def _compose_street(whole: int, parts: dict[str, int], cells: list[str]) -> None:
    number, name, suffix, direction, unit = (
        "" if (index := parts.get(field)) is None or is_blank(cell := cells[index].strip()) else cell
        for field in STREET_PARTS
    )
    street = "" if is_blank(cells[whole].strip()) else cells[whole].strip()
    if whole == parts.get("street") or not street:
        street = " ".join(filter(None, (name, suffix, direction))) if name else ""
    if street and number and number not in street.replace(",", " ").replace("-", " ").split():
        street = f"{number} {street}"
    if street[:1].isdigit() and unit and not set(words(unit)) <= set(words(street)):
        street = f"{unit}-{street}"
    cells[whole] = street
