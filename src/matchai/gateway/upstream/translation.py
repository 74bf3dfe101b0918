"""Turns what a server says into what our callers may see: its tools renamed, its private details removed."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import mcp_types as types

from matchai.gateway.grants import matches
from matchai.protocol.jsonrpc import Json, encode
from matchai.protocol.tools import error_result
from matchai.settings.upstream import McpServer

_MAX_NAME = 64
_FOREIGN_CHARACTER = re.compile(r"[^A-Za-z0-9_-]")
# Python's tracebacks, and the frames of JavaScript, Java and .NET.
_TRACEBACK = re.compile(
    r"Traceback \(most recent call last\):.*(?:\n[ \t].*)*\n?|\n[ \t]+(?:at \S|File \").*"
)
# Hiding anything shorter would mangle ordinary words and numbers.
_SHORTEST_HIDDEN = 6
# The rest, such as icons and widgets, points to things that the gateway does not serve.
_SHOWN = {"title", "description", "input_schema", "output_schema", "annotations"}


def tool_name(server: str, name: str) -> str:
    """A name that must be altered gets a hash of the original, so it depends on no other tool."""
    whole = f"{server}_{name}"
    plain = _FOREIGN_CHARACTER.sub("_", whole)
    if plain == whole and len(whole) <= _MAX_NAME:
        return whole
    return f"{plain[: _MAX_NAME - 7]}_{sha256(name.encode()).hexdigest()[:6]}"


def secret_pieces(values: Iterable[str]) -> list[str]:
    """Each way a secret may be repeated, longest first: whole, by line, or without its "Bearer"."""
    pieces = {piece for value in values for piece in (value, *value.splitlines(), *value.split()[-1:])}
    return sorted((piece for piece in pieces if len(piece) >= _SHORTEST_HIDDEN), key=len, reverse=True)


class Translator:
    def __init__(self, server: str, settings: McpServer, secrets: list[str]) -> None:
        self._server = server
        self._settings = settings
        self._secrets = secrets
        self._encoded_secrets = [encode(secret)[1:-1] for secret in secrets]
        url = urlsplit(settings.url or "")
        paths = [word for word in settings.command if "/" in word]
        query = [value for _, value in parse_qsl(url.query)]
        places = [settings.url or "", url.netloc, url.hostname or "", " ".join(settings.command)]
        self._private = secrets + [part for part in places + paths + query if len(part) >= _SHORTEST_HIDDEN]

    def definition(self, tool: types.Tool) -> tuple[Json, bool]:
        """The tool as we list it, and whether it only reads."""
        claimed = bool(tool.annotations and tool.annotations.read_only_hint)
        read_only = claimed or matches(tool.name, self._settings.read_only_tools)
        read_only = read_only and not matches(tool.name, self._settings.writing_tools)
        shown = self._hide_secrets(tool.model_dump(include=_SHOWN, by_alias=True, exclude_none=True))
        shown["annotations"] = shown.get("annotations", {}) | {"readOnlyHint": read_only}
        # Legacy clients refuse the whole list over an output that is not an object.
        if shown.get("outputSchema", {}).get("type") != "object":
            shown.pop("outputSchema", None)
        return {"name": tool_name(self._server, tool.name)} | shown, read_only

    def result(self, answer: types.Result) -> Json:
        if not isinstance(answer, types.CallToolResult):
            return error_result("This tool asks the user for more input, which the gateway cannot relay.")
        content = [item.model_dump(mode="json", by_alias=True, exclude_none=True) for item in answer.content]
        if answer.is_error:
            texts = [item["text"] for item in content if item["type"] == "text"]
            return error_result(self.complaint("\n".join(texts)) or "The tool failed.")
        result: Json = {"content": content}
        if isinstance(answer.structured_content, dict):
            result["structuredContent"] = answer.structured_content
        elif answer.structured_content is not None and not content:
            content.append({"type": "text", "text": encode(answer.structured_content).decode()})
        return self._hide_secrets(result)

    def complaint(self, text: str) -> str:
        """An error's text, which is where servers mention their own files and addresses."""
        return str(hidden(_TRACEBACK.sub("", text).strip(), self._private))

    def progress(self, done: float, total: float | None, message: str | None) -> Json:
        report = {"progress": done, "total": total, "message": message}
        return self._hide_secrets({key: value for key, value in report.items() if value is not None})

    def _hide_secrets(self, value: Json) -> Json:
        if self._secrets:
            encoded = encode(value)
            if any(secret in encoded for secret in self._encoded_secrets):
                return dict(hidden(value, self._secrets))
        return value


def hidden(value: Any, words: list[str]) -> Any:
    """A JSON value without these words."""
    if isinstance(value, dict):
        return {hidden(key, words): hidden(item, words) for key, item in value.items()}
    if isinstance(value, list):
        return [hidden(item, words) for item in value]
    if isinstance(value, str):
        for word in words:
            value = value.replace(word, "[hidden]")
    return value
