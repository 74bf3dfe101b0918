"""Reads a caller's value for a field, in a condition or a change, into the form that Odoo expects."""

from datetime import UTC, date, datetime
from math import isfinite
from typing import Any

import msgspec

from matchai.errors import ToolError
from matchai.odoo.model import DATE_TYPES, NUMBER_TYPES, Field, did_you_mean, quoted

_SHOWN_CHOICES = 30


def to_odoo(field: Field, value: Any) -> Any:
    """Odoo would take many a mistyped value for another, or match nothing, so each is checked here."""
    if value is None or value is False:
        return False
    try:
        if field.type == "boolean":
            return msgspec.convert(value, bool, strict=False)
        if type(value) not in (str, int, float):
            raise ValueError
        if field.type in NUMBER_TYPES:
            return _number(value)
        if field.type in DATE_TYPES:
            moment = datetime.fromisoformat(value.strip())
            return moment.date().isoformat() if field.type == "date" else timestamp(moment)
    except ValueError, AttributeError, OverflowError:
        example = {
            "date": " Write it as 2027-01-31.",
            "datetime": " Write it as 2027-01-31T14:00:00Z, or with an offset.",
        }.get(field.type, "")
        raise ToolError(
            f"{quoted(value)} does not suit the {field.type} field `{field.name}`.{example}"
        ) from None
    return _choice(field, value) if field.type == "selection" else str(value)


def timestamp(moment: datetime) -> str:
    """Odoo's spelling, which is always in UTC. So is a time given without an offset."""
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return moment.isoformat(" ", "seconds")


def as_day(value: object) -> date | None:
    """The date, when the value is one with no time."""
    try:
        return date.fromisoformat(value.strip()) if isinstance(value, str) else None
    except ValueError:
        return None


def _number(value: str | float) -> float:
    number: float = msgspec.convert(value, int | float, strict=False)
    if not isfinite(number):
        raise ValueError
    return number


def _choice(field: Field, value: object) -> object:
    choices = {str(key): key for key, _ in field.selection}
    if str(value) in choices or not choices:
        return choices.get(str(value), value)
    hint = did_you_mean(str(value), ((str(key), label) for key, label in field.selection))
    # A priority's keys are 0 to 3, which say nothing without their labels.
    labelled = (
        str(key) if str(key).lower() == str(label).lower() else f"{key} ({label})"
        for key, label in field.selection
    )
    listing = f" Its values are: {', '.join(labelled)}." if len(choices) <= _SHOWN_CHOICES else ""
    raise ToolError(f"{quoted(value)} is not a value of `{field.name}`.{hint}{listing}")
