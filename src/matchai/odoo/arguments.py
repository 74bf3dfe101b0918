"""The arguments that several tools share."""

from collections.abc import Iterable
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

from matchai.errors import ToolError
from matchai.odoo.model import quoted
from matchai.protocol.jsonrpc import Json

MAX_ROWS = 500
MAX_NAMES = 200


def _list_of(*kinds: Json) -> Json:
    return {"type": "array", "items": {"anyOf": list(kinds)}}


_SCALARS = ({"type": "string"}, {"type": "number"}, {"type": "boolean"})
# A portable schema cannot recurse, so it spells out one level of `any`. Deeper ones are still read.
_CONDITION = _list_of(*_SCALARS, _list_of(*_SCALARS, _list_of(*_SCALARS, _list_of(*_SCALARS))))

ModelName = Annotated[str, Meta(description="The model's technical name, such as res.partner or crm.lead.")]
Domain = Annotated[
    Any,
    Meta(
        description="Odoo domain: [field, operator, value] conditions, ANDed unless joined by a prefix "
        '"|" or negated by "!". Example: [["is_company","=",true],["country_id.code","in",["CA","US"]]]. '
        "false means not set. Dates are ISO 8601; a time without an offset is UTC.",
        extra_json_schema=_list_of({"type": "string"}, _CONDITION),
    ),
]
Fields = Annotated[list[str], Meta(description="The fields to return. Default: the main ones.")]
Id = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Limit = Annotated[int, Meta(ge=1, le=MAX_ROWS, description=f"How many to return, from 1 to {MAX_ROWS}.")]
Offset = Annotated[int, Meta(ge=0, le=2**31 - 1, description="How many to skip: the last `nextOffset`.")]


class Options(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The only context keys that callers may set. Others can fill in fields or switch off Odoo's checks."""

    lang: str | None = None
    tz: str | None = None
    active_test: bool | None = None
    allowed_company_ids: list[Id] | None = None

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.tz or "UTC")
        except KeyError, ValueError, OSError:
            raise ValueError("tz must be a time zone such as America/Toronto") from None


Context = Annotated[
    Options | None,
    Meta(
        description="Only lang (fr_CA), tz (America/Toronto), allowed_company_ids, "
        "and active_test (false includes archived records)."
    ),
]


def split_names(texts: Iterable[str]) -> list[str]:
    """Names without repeats, whether they came as a list or joined by commas."""
    names = dict.fromkeys(name for text in texts for part in text.split(",") if (name := part.strip()))
    if len(names) > MAX_NAMES:
        raise ToolError(f"Name at most {MAX_NAMES} fields.")
    return list(names)


def split_order(order: str) -> list[tuple[str, str]]:
    """The name and direction of each part of an `order`."""
    parts = []
    for part in split_names([order]):
        name, *words = part.split()
        direction = " ".join(words).lower() or "asc"
        if direction not in ("asc", "desc"):
            raise ToolError(f"Cannot read the order {quoted(part)}. Write it as `name asc, id desc`.")
        parts.append((name, direction))
    return parts
