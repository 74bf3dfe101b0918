"""The tools that find, read and count records."""

from typing import Annotated

from msgspec import Meta, Struct

from matchai.errors import ToolError
from matchai.odoo.arguments import (
    MAX_ROWS,
    Context,
    Domain,
    Fields,
    Id,
    Limit,
    ModelName,
    Offset,
    split_names,
    split_order,
)
from matchai.odoo.instance import Instance
from matchai.odoo.model import DATE_TYPES, Field, Model
from matchai.odoo.output import answer, fit, page
from matchai.odoo.schema import Schema
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Tool

DEFAULT_FIELD_COUNT = 12
# What people most often want to see of a record, in the order shown.
_USUAL_FIELDS = """display_name state stage_id partner_id contact_name email email_from phone city country_id
    is_company user_id expected_revenue amount_total amount_residual currency_id list_price default_code date
    date_order invoice_date date_deadline start stop summary author_id body""".split()  # noqa: SIM905
_SHORT_TYPES = ("char", "selection", "many2one", "monetary", "float", "integer", "boolean", *DATE_TYPES)


class Search(Struct):
    model: ModelName
    domain: Domain = None
    fields: Fields = []
    limit: Limit = 20
    offset: Offset = 0
    order: Annotated[str, Meta(description="Such as `create_date desc, name`.")] = ""
    context: Context = None


class Read(Struct):
    model: ModelName
    ids: Annotated[list[Id], Meta(min_length=1, max_length=MAX_ROWS, description="The records' ids.")]
    fields: Fields = []
    context: Context = None


class Count(Struct):
    model: ModelName
    domain: Domain = None
    context: Context = None


class NameSearch(Struct):
    model: ModelName
    name: Annotated[str, Meta(max_length=500, description="Part of a name, as typed in a drop-down.")] = ""
    domain: Domain = None
    limit: Limit = 10
    context: Context = None


def search_read(odoo: Instance) -> Tool:
    async def run(args: Search, caller: Caller) -> Json:
        selection = await odoo.select(args.model, args.domain, args.context)
        fields = await _fields(odoo.schema, selection.model, args.fields)
        order = await _order(odoo.schema, selection.model, args.order)
        records, total = await odoo.page(selection, fields, args.limit, args.offset, order)
        return answer(page("records", records, odoo.budget, total=total, offset=args.offset))

    return Tool.typed(
        run,
        name=f"{odoo.name}_search_read",
        title=f"Search {odoo.title}",
        description=f"Find records in {odoo.title}. Returns `records`, their `total`, and `nextOffset` "
        "when there are more. Empty values are null, a many2one is [id, name], times are UTC, and files show "
        f"only their size. {odoo.name}_list_models and {odoo.name}_describe_fields give the names to use.",
        arguments=Search,
        read_only=True,
    )


def read(odoo: Instance) -> Tool:
    async def run(args: Read, caller: Caller) -> Json:
        selection = await odoo.select(args.model, None, args.context)
        fields = await _fields(odoo.schema, selection.model, args.fields)
        found = await odoo.by_id(selection, args.ids, fields)
        if not found:
            raise ToolError(f"No `{args.model}` record that this Odoo user can see has such an id.")
        records, notes = fit(found, odoo.budget)
        extras = {
            "missingIds": sorted(set(args.ids) - {record["id"] for record in found}),
            "remainingIds": [record["id"] for record in found[len(records) :]],
            "note": " ".join(notes),
        }
        return answer({"records": records} | {key: value for key, value in extras.items() if value})

    return Tool.typed(
        run,
        name=f"{odoo.name}_read",
        title=f"Read {odoo.title} records",
        description=f"Read records of {odoo.title} by id, archived ones included. "
        "`missingIds` do not exist or are not visible. `remainingIds` did not fit: ask for them again.",
        arguments=Read,
        read_only=True,
    )


def search_count(odoo: Instance) -> Tool:
    async def run(args: Count, caller: Caller) -> Json:
        selection = await odoo.select(args.model, args.domain, args.context)
        return answer({"total": await odoo.query(selection, "search_count")})

    return Tool.typed(
        run,
        name=f"{odoo.name}_search_count",
        title=f"Count {odoo.title} records",
        description=f"Count the records of {odoo.title} that match a domain.",
        arguments=Count,
        read_only=True,
    )


def name_search(odoo: Instance) -> Tool:
    async def run(args: NameSearch, caller: Caller) -> Json:
        selection = await odoo.select(args.model, args.domain, args.context)
        selection.model.require_name_search()
        pairs = await odoo.query(selection, "name_search", name=args.name, limit=args.limit + 1)
        records, _ = fit([{"id": id, "display_name": name} for id, name in pairs[: args.limit]], odoo.budget)
        if len(records) == len(pairs):
            return answer({"records": records, "total": len(records)})
        return answer({"records": records, "note": "More records match. Give more of the name, or a domain."})

    return Tool.typed(
        run,
        name=f"{odoo.name}_name_search",
        title=f"Find {odoo.title} records by name",
        description=f"Find the id of a record of {odoo.title} from part of its name.",
        arguments=NameSearch,
        read_only=True,
    )


async def _fields(schema: Schema, model: Model, asked: list[str]) -> list[Field]:
    fields = []
    for name in split_names(asked):
        first, *rest = await schema.path(model, name)
        if rest:
            raise ToolError(
                f"A dotted path works in a domain, but not in fields. Ask for `{first.name}`, "
                f"then read those `{first.relation}` records."
            )
        fields.append(first)
    return fields or await _default_fields(schema, model)


async def _default_fields(schema: Schema, model: Model) -> list[Field]:
    """The usual fields, then the model's own short ones: required and custom first."""
    usual = [model.fields[name] for name in _USUAL_FIELDS if name in model.fields]
    own = (field for field in model.fields.values() if field.store and not field.readonly)
    others = [field for field in own if field.type in _SHORT_TYPES and field.name not in _USUAL_FIELDS]
    others.sort(key=lambda field: (not field.required, not field.name.startswith("x_"), field.type != "char"))
    chosen: list[Field] = []
    for field in usual + others:
        # A field that is neither stored nor inherited can be slow, or forbidden to this user.
        plain = field.store or field.name == "display_name" or field.mirrored[1:] == [field.name]
        if plain and await schema.permits(model, field.name):
            chosen.append(field)
            if len(chosen) == DEFAULT_FIELD_COUNT:
                break
    return chosen


async def _order(schema: Schema, model: Model, order: str) -> str | None:
    parts = dict(split_order(order))
    for name in parts:
        field, *rest = await schema.path(model, name)
        if rest or not field.sortable:
            raise ToolError(f"Odoo cannot sort on `{name}`. Use a stored field of `{model.name}` itself.")
    if not parts:
        return None
    # Without a last word on ties, pages could repeat or skip records.
    parts.setdefault("id", "asc")
    return ", ".join(f"{name} {direction}" for name, direction in parts.items())
