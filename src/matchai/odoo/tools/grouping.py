"""The tool that groups and totals records, in one shape for both of Odoo's grouping methods."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from matchai.errors import ToolError
from matchai.odoo.arguments import Context, Domain, Limit, ModelName, Offset, split_names, split_order
from matchai.odoo.instance import Instance, Selection
from matchai.odoo.model import DATE_TYPES, NUMBER_TYPES, Field, Model, quoted
from matchai.odoo.output import answer, from_odoo, page
from matchai.odoo.schema import Schema
from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Tool

COUNT = "__count"
PERIODS = ("day", "week", "month", "quarter", "year")
FUNCTIONS = ("sum", "avg", "min", "max", "count", "count_distinct")
_FORMATTED_SINCE = (18, 4)


class Grouping(Struct):
    model: ModelName
    groupby: Annotated[
        list[str],
        Meta(description=f"Such as stage_id or create_date:month ({', '.join(PERIODS)}). None: one total."),
    ] = []
    aggregates: Annotated[
        list[str], Meta(description=f"Such as amount_total:sum ({', '.join(FUNCTIONS)}).")
    ] = []
    domain: Domain = None
    order: Annotated[str, Meta(description="A group or an aggregate, such as `__count desc`.")] = ""
    limit: Limit = 100
    offset: Offset = 0
    context: Context = None


class Plan(Struct):
    """The fields behind each `name:suffix` that was asked for."""

    groups: dict[str, Field]
    aggregates: dict[str, Field]
    order: list[tuple[str, str]]


def read_group(odoo: Instance) -> Tool:
    async def run(args: Grouping, caller: Caller) -> Json:
        selection = await odoo.select(args.model, args.domain, args.context)
        plan = await _plan(odoo.schema, selection.model, args)
        fetch = _formatted_groups if await odoo.client.is_at_least(_FORMATTED_SINCE) else _older_groups
        # Odoo does not count groups, so one more shows whether this page is the last.
        rows = await fetch(odoo, selection, plan, limit=args.limit + 1, offset=args.offset)
        if args.offset and not rows:
            raise ToolError(f"There are no more than {args.offset} groups. Use a lower offset.")
        total = args.offset + len(rows) if len(rows) <= args.limit else None
        groups = [_shape(row, plan) for row in rows[: args.limit]]
        return answer(page("groups", groups, odoo.budget, total=total, offset=args.offset))

    return Tool.typed(
        run,
        name=f"{odoo.name}_read_group",
        title=f"Group and total {odoo.title} records",
        description=f"Counts, sums and averages of {odoo.title} records, by group. "
        "Each group has its `__count`. A period is [start, label], cut in the Odoo user's time zone.",
        arguments=Grouping,
        read_only=True,
    )


async def _plan(schema: Schema, model: Model, args: Grouping) -> Plan:
    plan = Plan({}, {}, [])
    for spec in split_names(args.groupby):
        path, _, period = spec.partition(":")
        field = (await schema.path(model, path))[-1]
        if field.type == "binary" or any(field is other for other in plan.groups.values()):
            raise ToolError(f"Cannot group by {quoted(spec)}: use each field once, and no binary field.")
        if period and (period not in PERIODS or field.type not in DATE_TYPES):
            raise ToolError(
                f"Cannot group by {quoted(spec)}. Only dates take a period: {', '.join(PERIODS)}."
            )
        plan.groups[f"{path}:{period or 'month'}" if field.type in DATE_TYPES else path] = field
    for spec in split_names(args.aggregates):
        # Odoo's own `read_group` wants the groups named again among the aggregates.
        if spec not in (COUNT, "count", *(group.partition(":")[0] for group in plan.groups)):
            name, _, function = spec.partition(":")
            field, *rest = await schema.path(model, name)
            function = function or "sum"
            numeric = field.type in NUMBER_TYPES or function not in ("sum", "avg")
            if rest or function not in FUNCTIONS or not numeric or field.type == "binary":
                raise ToolError(
                    f"Cannot compute {quoted(spec)}. Write field:function, with a field of `{model.name}` "
                    f"and one of {', '.join(FUNCTIONS)}. sum and avg need a number."
                )
            plan.aggregates[f"{name}:{function}"] = field
    specs = [*plan.groups, *plan.aggregates, COUNT]
    for name, direction in split_order(args.order):
        matches = [spec for spec in specs if name in (spec, spec.partition(":")[0])]
        if len(matches) != 1:
            raise ToolError(f"Cannot order by {quoted(name)}. Choose from: {', '.join(specs)}.")
        plan.order.append((matches[0], direction))
    # The groups settle ties, so that pages neither repeat nor skip.
    plan.order += [(spec, "asc") for spec in plan.groups if spec not in dict(plan.order)]
    return plan


async def _formatted_groups(odoo: Instance, selection: Selection, plan: Plan, **paging: int) -> list[Json]:
    rows: list[Json] = await odoo.query(
        selection,
        "formatted_read_group",
        groupby=list(plan.groups),
        aggregates=[*plan.aggregates, COUNT],
        order=", ".join(map(" ".join, plan.order)),
        **paging,
    )
    return rows


async def _older_groups(odoo: Instance, selection: Selection, plan: Plan, **paging: int) -> list[Json]:
    # `read_group` keys an aggregate by its field alone, and cannot sort on its own count.
    aliases = {spec: f"aggregate_{number}" for number, spec in enumerate([*plan.aggregates, COUNT])}
    formulas = {spec: f"{spec.partition(':')[2]}({field.name})" for spec, field in plan.aggregates.items()}
    rows: list[Json] = await odoo.query(
        selection,
        "read_group",
        groupby=list(plan.groups),
        fields=[f"{aliases[spec]}:{formula}" for spec, formula in (formulas | {COUNT: "count(id)"}).items()],
        orderby=", ".join(f"{aliases.get(spec, spec)} {direction}" for spec, direction in plan.order),
        lazy=False,
        **paging,
    )
    for row in rows:
        row.update({spec: row[aliases[spec]] for spec in plan.aggregates})
        for spec, field in plan.groups.items():
            if field.type in DATE_TYPES and row[spec]:
                row[spec] = [_period_start(row, spec, field), row[spec]]
    return rows


def _period_start(row: Json, spec: str, field: Field) -> Any:
    ranges = row.get("__range", {})
    if bounds := ranges.get(spec) or ranges.get(field.name):
        return bounds["from"]
    # Odoo 14 has only the group's domain, whose own bounds come first.
    return next(term[2] for term in row["__domain"] if term[:2] == [field.name, ">="])


def _shape(row: Json, plan: Plan) -> Json:
    group = {}
    for spec, field in plan.groups.items():
        value = row[spec]
        is_period = field.type in DATE_TYPES and value
        group[spec] = [from_odoo(field, value[0]), value[1]] if is_period else from_odoo(field, value)
    for spec, field in plan.aggregates.items():
        is_count = spec.partition(":")[2].startswith("count")
        group[spec] = row[spec] or 0 if is_count else from_odoo(field, row[spec])
    return group | {COUNT: row[COUNT]}
