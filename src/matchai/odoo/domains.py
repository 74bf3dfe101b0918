"""Checks a domain against the schema and the policy, and rewrites its values for Odoo."""

from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from matchai.errors import ToolError
from matchai.odoo.literals import MAX_TEXT_LENGTH, parse_literal
from matchai.odoo.model import TEXT_TYPES, Field, Model, quoted
from matchai.odoo.schema import Schema
from matchai.odoo.values import as_day, timestamp, to_odoo

MAX_TERMS = 400
MAX_DEPTH = 4
MAX_VALUES = 10_000

_EXAMPLE = 'Write it as [["is_company", "=", true], "|", ["city", "=", "Laval"], ["city", "=", "Lévis"]].'
_OPERANDS = {"&": 2, "|": 2, "!": 1}
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", "=?")
_PATTERNS = ("like", "ilike", "=like", "=ilike", "not like", "not ilike", "not =like", "not =ilike")
_LISTS = ("in", "not in", "child_of", "parent_of")
_NESTED = ("any", "not any")
_NESTED_SINCE = (17, 0)
_OPERATORS = (*_COMPARISONS, *_PATTERNS, *_LISTS, *_NESTED)
_SPELLINGS = {"==": "=", "<>": "!="}
_UNSET_WORDS = ("false", "False", "null", "None")
_CONSTANTS = ([1, "=", 1], [0, "=", 1])


class DomainReader:
    """Reads one domain. `zone` is the time zone in which a bare date starts and ends."""

    def __init__(self, schema: Schema, zone: str, version: tuple[int, int]) -> None:
        self._schema = schema
        self._zone = zone
        self._version = version
        self._terms = 0

    async def read(self, model: Model, domain: object, depth: int = 0) -> list[Any]:
        domain = _terms_of(domain)
        self._terms += len(domain)
        if self._terms > MAX_TERMS or depth > MAX_DEPTH:
            raise ToolError(
                f"A domain has at most {MAX_TERMS} terms and {MAX_DEPTH} levels of `any`. Use `in`."
            )
        terms: list[Any] = []
        awaited = 0
        for term in domain:
            if isinstance(term, str) and term in _OPERANDS:
                awaited = max(awaited - 1, 0) + _OPERANDS[term]
                terms.append(term)
            else:
                awaited = max(awaited - 1, 0)
                terms += await self._condition(model, term, depth)
        if awaited:
            raise ToolError(
                f'"|" and "&" come before their two conditions, and "!" before its one. {_EXAMPLE}'
            )
        return terms

    async def _condition(self, model: Model, term: object, depth: int) -> list[Any]:
        match term:
            case [str(path), str(typed), value]:
                operator = " ".join(typed.lower().split())
                operator = _SPELLINGS.get(operator, operator)
            case _ if term in _CONSTANTS:
                return [term]
            case _:
                raise ToolError(f"{quoted(term)} is not a [field, operator, value] condition. {_EXAMPLE}")
        if operator not in _OPERATORS:
            raise ToolError(f"Unknown operator {quoted(typed)}. The operators are: {', '.join(_OPERATORS)}.")
        fields = await self._schema.path(model, path)
        field = fields[-1]
        for step in fields:
            # Odoo 14 would drop the condition and match everything.
            if not step.searchable:
                raise ToolError(f"`{step.name}` is computed when read, so Odoo cannot search on it.")
        if field.name == "display_name":
            (await self._schema.behind(fields[-2]) if len(fields) > 1 else model).require_name_search()
        if field.type == "binary" and not (operator in ("=", "!=") and value in (False, None)):
            raise ToolError(f"`{path}` is a binary field. It can only be compared with false.")
        if operator in _NESTED:
            if self._version < _NESTED_SINCE:
                raise ToolError(f"This Odoo has no `{operator}`. Use a dotted path, such as `{path}.name`.")
            value = await self.read(await self._schema.behind(field), value, depth + 1)
        elif operator in _PATTERNS:
            if type(value) not in (str, int):
                raise ToolError(f"`{operator}` takes text, not {quoted(value)}.")
            if field.relation:
                (await self._schema.behind(field)).require_name_search()
            value = str(value)
        elif operator in _LISTS:
            value = [await self._value(field, item) for item in _values_of(operator, value)]
        elif isinstance(value, list):
            raise ToolError(f"`{operator}` takes one value. Use `in` or `not in` for a list.")
        elif field.type == "datetime" and (day := as_day(value)) and (span := self._day(path, operator, day)):
            return span
        else:
            value = await self._value(field, value)
        return [[path, operator, value]]

    async def _value(self, field: Field, value: Any) -> Any:
        if field.type == "datetime" and as_day(value):
            raise ToolError(f"`{field.name}` has a time of day. Give one, or bound the day with >= and <=.")
        if (field.relation or field.type in TEXT_TYPES) and isinstance(value, str) and value in _UNSET_WORDS:
            raise ToolError(
                f"For `{field.name}` not set, write false without quotes. For the word itself, use `=ilike`."
            )
        if not field.relation or value is None or value is False:
            return to_odoo(field, value)
        if type(value) is int:
            return value
        if isinstance(value, str) and not value.isdecimal():
            # Odoo compares text with the names of the related records.
            (await self._schema.behind(field)).require_name_search()
            return value
        raise ToolError(f"Compare `{field.name}` with an id, as a number, or match its name with `ilike`.")

    def _day(self, path: str, operator: str, day: date) -> list[Any] | None:
        """A bare date stands for that whole day, which Odoo's versions do not agree on."""
        midnight = datetime.combine(day, time(), ZoneInfo(self._zone))
        try:
            start, end = timestamp(midnight), timestamp(midnight + timedelta(days=1))
        except OverflowError:
            raise ToolError(f"The date {day} is out of range.") from None
        # Through a relation, each of two bounds could be met by a different record.
        if operator == "=" and "." not in path:
            return ["&", [path, ">=", start], [path, "<", end]]
        bound = {">=": (">=", start), "<": ("<", start), ">": (">=", end), "<=": ("<", end)}.get(operator)
        return [[path, *bound]] if bound else None


def _terms_of(domain: object) -> list[Any]:
    """Also from text, from a lone condition, and from the extra brackets of Odoo's `execute_kw`."""
    match parse_literal(domain) if isinstance(domain, str) else domain:
        case [str(first), _, _] as condition if first not in _OPERANDS:
            return [condition]
        case [[] | [list() | "&" | "|" | "!", *_] as terms] | [*terms]:
            return list(terms)
        case str():
            raise ToolError(
                "The domain could not be read. It may hold only literal values, "
                f"in at most {MAX_TEXT_LENGTH} characters. {_EXAMPLE}"
            )
    raise ToolError(f"A domain is a list of conditions. {_EXAMPLE}")


def _values_of(operator: str, value: object) -> list[Any]:
    """A list that came as text must not pass for one value, which would match nothing."""
    if isinstance(value, str) and (value.lstrip().startswith("[") or "," in value):
        listed = parse_literal(value)
        if not isinstance(listed, list):
            raise ToolError(f'`{operator}` takes a list, such as ["CA", "US"], not {quoted(value)}.')
        value = listed
    values = value if isinstance(value, list) else [value]
    if len(values) > MAX_VALUES:
        raise ToolError(f"`{operator}` takes at most {MAX_VALUES} values.")
    return values
