"""Builds a listing from a feed's values, leaving out those that the record format would refuse."""

from typing import Any

import msgspec

from matchai.importers.batch import Findings
from matchai.listings.model import Listing

SQUARE_FEET = {"sqft": 1, "sqm": 10.7639, "acre": 43_560, "hectare": 107_639, "arpent": 36_802}


def number(value: object) -> int | float | None:
    """A finite number, given as a number or as its digits."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        amount = float(value)
    except ValueError, OverflowError:
        return None
    return None if not abs(amount) < 1e15 else int(amount) if amount.is_integer() else amount


def scaled(value: object, factor: float | None, digits: int = 0) -> int | float | None:
    """An amount in another unit. Zero, and an unknown unit, give an unknown amount."""
    amount = number(value)
    return number(round(amount * factor, digits)) or None if amount and factor else None


def listing_of(values: dict[str, Any], findings: Findings) -> Listing:
    """The keys are those of the record format. None stands for an unknown value."""
    known = {key: value for key, value in values.items() if value is not None and value != ""}
    try:
        return msgspec.convert(known, Listing)
    except msgspec.ValidationError:
        for key, value in list(known.items()):
            try:
                msgspec.convert({key: value}, Listing)
            except msgspec.ValidationError:
                findings.note(findings.row, key, f"{value} is not plausible, and was left out.")
                del known[key]
        return msgspec.convert(known, Listing)
