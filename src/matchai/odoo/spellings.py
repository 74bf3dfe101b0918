"""Assistants know Odoo's own API better than our schemas, so its spellings of arguments are read too."""

from dataclasses import replace
from typing import Any

from matchai.odoo.literals import parse_literal
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Tool

_SYNONYMS = {
    "allfields": "fields",
    "args": "domain",
    "fields": "aggregates",
    "id": "ids",
    "orderby": "order",
    "vals": "values",
    "valslist": "values",
}
# They only shape Odoo's answer, and ours has one shape.
_WITHOUT_EFFECT = ("attributes", "lazy", "load")


def forgiving(tool: Tool) -> Tool:
    schemas: dict[str, Json] = tool.definition["inputSchema"]["properties"]
    names = {synonym: name for synonym, name in _SYNONYMS.items() if name in schemas}
    names |= {name.lower(): name for name in schemas}

    def respelled(arguments: Json) -> Json:
        read: Json = {}
        for given, value in arguments.items():
            if given in _WITHOUT_EFFECT or (given, value) == ("operator", "ilike"):
                continue
            name = names.get(given.replace("_", "").lower(), given)
            # A second spelling of one argument stays as it is, and so is refused.
            if name != given and (name in arguments or name in read):
                name = given
            read[name] = _reshaped(name, value, schemas.get(name, {}).get("type"))
        return read

    return replace(tool, run=lambda arguments, caller: tool.run(respelled(arguments), caller))


def _reshaped(name: str, value: Any, kind: str | None) -> Any:
    if isinstance(value, str) and kind in ("array", "object"):
        literal = parse_literal(value)
        value = literal if isinstance(literal, list | dict) else value
    match name, value:
        case "values", [dict(only)]:
            return only
        case "order", list():
            return ", ".join(map(str, value))
    return value
