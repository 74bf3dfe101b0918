"""The tools that create, change and delete records."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from matchai.errors import ToolError
from matchai.odoo.arguments import Context, Id, ModelName
from matchai.odoo.changes import ChangeReader
from matchai.odoo.instance import Instance, Selection
from matchai.odoo.output import answer, fit
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Tool

MAX_RECORDS = 100
DRY_RUN_NOTE = "Nothing was changed. Odoo's own business rules only run on the real call."
_HAS_ACCESS_SINCE = (18, 0)

Ids = Annotated[list[Id], Meta(min_length=1, max_length=MAX_RECORDS, description="The records' ids.")]
Values = Annotated[
    dict[str, Any],
    Meta(
        min_length=1,
        description="Field names and their values. A many2one takes an id, and null clears a field. "
        "A one2many or many2many takes Odoo commands: [[4,id]] attaches, [[3,id]] detaches, "
        "[[6,0,ids]] replaces, [[0,0,values]] creates, [[1,id,values]] updates, [[2,id]] deletes.",
    ),
]
DryRun = Annotated[bool, Meta(description="Check the change and show it, without making it.")]


class Create(Struct, rename="camel"):
    model: ModelName
    values: Values
    dry_run: DryRun = False
    context: Context = None


class Write(Struct, rename="camel"):
    model: ModelName
    ids: Ids
    values: Values
    dry_run: DryRun = False
    context: Context = None


class Delete(Struct, rename="camel"):
    model: ModelName
    ids: Ids
    dry_run: DryRun = False
    context: Context = None


def create(odoo: Instance) -> Tool:
    async def run(args: Create, caller: Caller) -> Json:
        selection = await _writable(odoo, args)
        values = await ChangeReader(odoo).read(selection.model, args.values, ids=[])
        if args.dry_run:
            return await _rehearse(odoo, selection, "create", [], values)
        (id,) = await odoo.client.call(args.model, "create", selection.context, vals_list=[values])
        return answer({"id": id})

    return Tool.typed(
        run,
        name=f"{odoo.name}_create",
        title=f"Create a record in {odoo.title}",
        description=f"Create one record in {odoo.title} and return its id. {_scope(odoo)}",
        arguments=Create,
        read_only=False,
    )


def write(odoo: Instance) -> Tool:
    async def run(args: Write, caller: Caller) -> Json:
        selection = await _writable(odoo, args)
        values = await ChangeReader(odoo).read(selection.model, args.values, args.ids)
        records = await _existing(odoo, selection, args.ids, list(values) if args.dry_run else [])
        if args.dry_run:
            return await _rehearse(odoo, selection, "write", records, values)
        ids = [record["id"] for record in records]
        await odoo.client.call(args.model, "write", selection.context, ids=ids, vals=values)
        return answer({"updatedIds": ids})

    return Tool.typed(
        run,
        name=f"{odoo.name}_write",
        title=f"Change records in {odoo.title}",
        description=f"Set the same values on one or more records of {odoo.title}. {_scope(odoo)}",
        arguments=Write,
        read_only=False,
        destructive=True,
    )


def delete(odoo: Instance) -> Tool:
    async def run(args: Delete, caller: Caller) -> Json:
        selection = await _writable(odoo, args)
        records = await _existing(odoo, selection, args.ids, [])
        if args.dry_run:
            return await _rehearse(odoo, selection, "unlink", records, None)
        ids = [record["id"] for record in records]
        await odoo.client.call(args.model, "unlink", selection.context, ids=ids)
        return answer({"deletedIds": ids})

    return Tool.typed(
        run,
        name=f"{odoo.name}_delete",
        title=f"Delete records in {odoo.title}",
        description=f"Delete records of {odoo.title} for good. To archive them instead, write active: false. "
        + _scope(odoo),
        arguments=Delete,
        read_only=False,
        destructive=True,
    )


def _scope(odoo: Instance) -> str:
    return f"Only for: {', '.join(odoo.policy.writable)}."


async def _writable(odoo: Instance, args: Create | Write | Delete) -> Selection:
    selection = await odoo.select(args.model, None, args.context)
    odoo.policy.require_writable(args.model)
    return selection


async def _existing(odoo: Instance, selection: Selection, ids: list[int], names: list[str]) -> list[Json]:
    """The records as they are now. Odoo reports success for some changes to records that do not exist."""
    shown = selection.model.fields
    fields = [shown[name] for name in ("display_name", *names) if name in shown]
    records = await odoo.by_id(selection, ids, fields)
    if missing := set(ids) - {record["id"] for record in records}:
        raise ToolError(
            f"Nothing was changed: `{selection.model.name}` has no visible record {sorted(missing)}."
        )
    return records


async def _rehearse(
    odoo: Instance, selection: Selection, operation: str, records: list[Json], values: Json | None
) -> Json:
    name, context = selection.model.name, selection.context
    if await odoo.client.is_at_least(_HAS_ACCESS_SINCE):
        ids = [record["id"] for record in records]
        allowed = await odoo.client.call(name, "has_access", context, ids=ids, operation=operation)
    else:
        allowed = await odoo.client.call(
            name, "check_access_rights", context, operation=operation, raise_exception=False
        )
    if not allowed:
        raise ToolError(
            f"Odoo would refuse: its user lacks the `{operation}` right on these `{name}` records."
        )
    data: Json = {"dryRun": True}
    if values:
        data["values"] = fit([values], odoo.budget // 2)[0][0]
    if records:
        data |= {"current": fit(records, odoo.budget // 2)[0], "total": len(records)}
    return answer(data | {"note": DRY_RUN_NOTE})
