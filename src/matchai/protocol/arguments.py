"""Reads a tool's arguments as models really send them, and says how to fix those it cannot read."""

import re
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

import msgspec

from matchai.errors import ToolError
from matchai.protocol.jsonrpc import Json
from matchai.protocol.schemas import schema_of

_ARGUMENT = re.compile(r"`\$\.(\w+)")
_ECHO_LENGTH = 200


class ArgumentReader[Model]:
    def __init__(self, model: type[Model]) -> None:
        self._model = model
        self.schema: Json = schema_of(model) | {"additionalProperties": False}
        self._properties: dict[str, Json] = self.schema.setdefault("properties", {})

    def read(self, arguments: Json) -> Model:
        given = {}
        for name, value in arguments.items():
            if name not in self._properties:
                raise ToolError(self._unknown(name))
            if value is not None and value != "":
                given[name] = _loosen(value, self._properties[name])
        try:
            return msgspec.convert(given, self._model, strict=False)
        except msgspec.ValidationError as error:
            raise ToolError(self._invalid(str(error))) from None

    def _unknown(self, name: str) -> str:
        name = name[:_ECHO_LENGTH]
        nearest = get_close_matches(name, self._properties, n=1)
        hint = f" Did you mean `{nearest[0]}`?" if nearest else ""
        return f"Unknown argument `{name}`.{hint} The arguments are: {', '.join(self._properties) or 'none'}."

    def _invalid(self, problem: str) -> str:
        reason, _, path = problem.rpartition(" - at ")
        found = _ARGUMENT.match(path)
        if not found:
            return f"Invalid arguments: {problem[:_ECHO_LENGTH]}."
        schema = self._properties[found[1]]
        choices = schema.get("items", schema).get("enum")
        advice = f"Choose from: {', '.join(choices)}." if choices else schema.get("description", "")
        return f"Invalid `{found[1]}`: {reason[:_ECHO_LENGTH].replace(' | null', '')}. {advice}".strip()


def _loosen(value: Any, schema: Json) -> Any:
    """Undoes the ways hosts mistype a value. msgspec itself reads "3" and "true"."""
    kind = schema.get("type")
    if kind == "string" and "enum" not in schema:
        return str(value) if type(value) is int else value
    if isinstance(value, str):
        value = _from_text(value.strip(), schema)
    if kind == "array" and "type" in (items := schema.get("items", {})):
        values = [value] if type(value) is int else value
        return [_loosen(item, items) for item in values] if isinstance(values, list) else value
    return value


def _from_text(text: str, schema: Json) -> Any:
    kind = schema.get("type")
    if kind in ("array", "object") and text.startswith(("[", "{")):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(text)
        return text
    if kind == "array" and "type" in (items := schema.get("items", {})):
        return text.split(",") if "enum" in items else [text]
    if text.lower() == "null":
        # msgspec would read it as None, and so drop the argument. Quoted, it is refused.
        return repr(text)
    if "enum" in schema and text not in schema["enum"]:
        return re.sub(r"[ -]", "_", text.lower())
    return text
