"""JSON Schemas from msgspec models, in the plain form that every MCP host accepts."""

from typing import Any

import msgspec

from matchai.protocol.jsonrpc import Json

_NULL = {"type": "null"}
_NUMBERS = {"integer", "number"}


def schema_of(model: type) -> Json:
    """The model's schema with no `$ref`, no null and one `type` per property."""
    (root,), definitions = msgspec.json.schema_components([model], ref_template="{name}")
    return _flatten(root, definitions)


def _flatten(node: Json, definitions: Json) -> Json:
    node = dict(node)
    if reference := node.pop("$ref", None):
        # A class's name and docstring are for us, not for the model.
        shape = {
            key: part for key, part in definitions[reference].items() if key not in ("title", "description")
        }
        node = shape | node
    if "anyOf" in node:
        node = _one_of([_flatten(kind, definitions) for kind in node.pop("anyOf") if kind != _NULL]) | node
    if "enum" in node:
        node.setdefault("type", "string")
    if "items" in node:
        node["items"] = _flatten(node["items"], definitions)
    if "properties" in node:
        node["properties"] = {name: _flatten(part, definitions) for name, part in node["properties"].items()}
    for key in ("default", "required"):
        if _is_empty(node.get(key)):
            node.pop(key, None)
    return node


def _one_of(kinds: list[Json]) -> Json:
    if len(kinds) > 1 and all(kind.get("type") in _NUMBERS for kind in kinds):
        return next(kind for kind in kinds if kind["type"] == "number")
    return kinds[0] if len(kinds) == 1 else {"anyOf": kinds}


def _is_empty(value: Any) -> bool:
    return value is None or value in ([], (), {}, "")
