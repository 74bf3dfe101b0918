"""Joins a search's arguments with what its text said. The arguments win."""

from msgspec.structs import astuple, replace

from matchai.listings.text import name_key
from matchai.search.query import BOUNDS, Filters

_NAMES = Filters.__struct_fields__
_NO_FILTERS = astuple(Filters())
_OPPOSITES = {
    "places": "exclude_places",
    "property_types": "exclude_property_types",
    "features": "exclude_features",
}
_OPPOSITES |= {excluded: wanted for wanted, excluded in _OPPOSITES.items()}


def merged(read: Filters, arguments: Filters) -> Filters:
    values = astuple(arguments)[: len(_NAMES)]
    if values == _NO_FILTERS:
        return read
    given = {
        name: tuple(dict.fromkeys(value)) if isinstance(value, tuple) else value
        for name, value in zip(_NAMES, values, strict=True)
        if value not in (None, ())
    }
    filters = replace(read, **given)
    # Whatever of the text contradicts an argument gives way too.
    if arguments.latitude is not None:
        filters.near = arguments.near
    for name, opposite in _OPPOSITES.items():
        if name in given and opposite not in given:
            keys = set(map(name_key, given[name]))
            setattr(
                filters, opposite, tuple(one for one in getattr(read, opposite) if name_key(one) not in keys)
            )
    for pair in reversed_bounds(filters):
        for name in pair:
            setattr(filters, name, given.get(name))
    return filters


def reversed_bounds(filters: Filters) -> list[tuple[str, str]]:
    """The pairs of fields whose minimum is above their maximum."""
    values = (
        (low, high, getattr(filters, low), getattr(filters, high)) for low, high in BOUNDS.values() if high
    )
    return [(low, high) for low, high, least, most in values if None not in (least, most) and least > most]
