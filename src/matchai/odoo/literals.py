"""Reads a list or an object written as text, in JSON or as in Odoo's Python code. Nothing is evaluated."""

import ast

import msgspec

MAX_TEXT_LENGTH = 50_000
_JSON_WORDS = {"true": True, "false": False, "null": None}


def parse_literal(text: str) -> object:
    """The value, or the text itself when it spells none."""
    if len(text) > MAX_TEXT_LENGTH:
        return text
    try:
        try:
            return msgspec.json.decode(text)
        except msgspec.DecodeError:
            return _literal(ast.parse(text.strip(), mode="eval").body)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return text


def _literal(node: ast.expr | None) -> object:
    match node:
        case ast.List(items) | ast.Tuple(items):
            return [_literal(item) for item in items]
        case ast.Dict(keys, values):
            return {str(_literal(key)): _literal(value) for key, value in zip(keys, values, strict=True)}
        case ast.Constant(str(text)):
            # Joins the surrogate pairs of JSON's escapes, and refuses lone ones.
            return text.encode("utf-16", "surrogatepass").decode("utf-16")
        case ast.Constant(int() | float() | None as value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
        case ast.Name(word) if word in _JSON_WORDS:
            return _JSON_WORDS[word]
    raise ValueError
