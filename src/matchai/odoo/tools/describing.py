"""The tools that tell which models and fields there are."""

from typing import Annotated

from msgspec import Meta, Struct

from matchai.errors import ToolError
from matchai.odoo.arguments import MAX_ROWS, ModelName, Offset, split_names
from matchai.odoo.instance import Instance
from matchai.odoo.model import Field, did_you_mean, quoted
from matchai.odoo.output import answer, page
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Tool

_BRIEF_CHOICES = 20

Query = Annotated[str, Meta(max_length=100, description="Keep those whose name or label contains this.")]


class ModelSearch(Struct):
    query: Query = ""
    offset: Offset = 0


class FieldSearch(Struct):
    model: ModelName
    query: Query = ""
    fields: Annotated[list[str], Meta(description="Only these, with their help and all their choices.")] = []
    offset: Offset = 0


def list_models(odoo: Instance) -> Tool:
    async def run(args: ModelSearch, caller: Caller) -> Json:
        labels = await odoo.schema.labels.get()
        rows = [
            {"model": name, "label": labels[name]}
            | ({"writable": True} if name in odoo.policy.writable else {})
            for name in _matching(args.query, labels)
        ]
        return _page("models", rows, args.offset, odoo)

    return Tool.typed(
        run,
        name=f"{odoo.name}_list_models",
        title=f"List {odoo.title} models",
        description=f"List the models (kinds of record) of {odoo.title}, and which are writable.",
        arguments=ModelSearch,
        read_only=True,
    )


def describe_fields(odoo: Instance) -> Tool:
    async def run(args: FieldSearch, caller: Caller) -> Json:
        model = await odoo.schema.model(args.model)
        named = [await odoo.schema.field(model, name) for name in split_names(args.fields)]
        labels = {field.name: str(field.string) for field in named or model.fields.values()}
        rows = [_describe(model.fields[name], fully=bool(named)) for name in _matching(args.query, labels)]
        return _page("fields", rows, args.offset, odoo)

    return Tool.typed(
        run,
        name=f"{odoo.name}_describe_fields",
        title=f"Describe the fields of a model in {odoo.title}",
        description=f"The fields of a model in {odoo.title}: name, label, type, related model and choices.",
        arguments=FieldSearch,
        read_only=True,
    )


def _matching(query: str, labels: dict[str, str]) -> list[str]:
    words = query.casefold().split()
    names = [name for name in labels if all(word in f"{name} {labels[name]}".casefold() for word in words)]
    if words and not names:
        raise ToolError(f"No name or label contains {quoted(query)}.{did_you_mean(query, labels.items())}")
    return names


def _page(key: str, rows: list[Json], offset: int, odoo: Instance) -> Json:
    return answer(page(key, rows[offset : offset + MAX_ROWS], odoo.budget, total=len(rows), offset=offset))


def _describe(field: Field, *, fully: bool) -> Json:
    choices = {str(key): label for key, label in field.selection}
    details = {
        "relation": field.relation,
        "required": bool(field.required),
        "readonly": bool(field.readonly),
        "unsearchable": not field.searchable,
        "choices": choices if fully or len(choices) <= _BRIEF_CHOICES else f"{len(choices)}: name this field",
        "help": fully and field.help,
    }
    return {"name": field.name, "label": field.string, "type": field.type} | {
        key: value for key, value in details.items() if value
    }
