"""Reads a domain written as text, in JSON or as in Odoo's Python code. Nothing is evaluated."""

import ast

from matchai.errors import ToolError

MAX_TEXT_LENGTH = 50_000
EXAMPLE = 'Write it as [["is_company", "=", true], "|", ["city", "=", "Laval"], ["city", "=", "Lévis"]].'
_JSON_WORDS = {"true": True, "false": False, "null": None}


def parse_domain(text: str) -> object:
    if len(text) > MAX_TEXT_LENGTH:
        raise ToolError(f"The domain is longer than {MAX_TEXT_LENGTH} characters.")
    try:
        return _literal(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ToolError(f"The domain could not be read. It may hold only literal values. {EXAMPLE}") from None


def _literal(node: ast.expr) -> object:
    match node:
        case ast.List(items) | ast.Tuple(items):
            return [_literal(item) for item in items]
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
