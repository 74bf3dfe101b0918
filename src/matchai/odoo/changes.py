"""Checks the values of a create or a write: every model that they would change must be writable."""

import re
from html import escape
from typing import Any

from matchai.errors import ToolError
from matchai.odoo.contacts import CONTACT, check_contacts
from matchai.odoo.instance import Instance
from matchai.odoo.model import WHOLE_TYPES, Field, Model, quoted
from matchai.odoo.output import ABRIDGED
from matchai.odoo.values import to_odoo
from matchai.protocol.jsonrpc import Json

MAX_DEPTH = 4
MAX_COMMANDS = 500
CREATE, UPDATE, DELETE, DETACH, ATTACH, CLEAR, REPLACE = range(7)
_TAG = re.compile(r"</?[a-z][a-z0-9]*(\s[^<>]*)?/?>", re.IGNORECASE)


class ChangeReader:
    """Reads one change, with the changes nested in it."""

    def __init__(self, odoo: Instance) -> None:
        self._odoo = odoo
        self._schema = odoo.schema
        self._policy = odoo.policy
        self._commands = 0

    async def read(self, model: Model, values: Json, ids: list[int], depth: int = 0) -> Json:
        """The values as Odoo expects them. No `ids` means a new record."""
        if depth > MAX_DEPTH:
            raise ToolError(f"Commands nest at most {MAX_DEPTH} levels deep.")
        checked = {}
        owners = []
        for name, value in values.items():
            field = await self._schema.field(model, name)
            # Odoo would ignore the value and report success, or skip the workflow that should set it.
            if field.readonly and not field.states and not (field.required and field.store and not ids):
                raise ToolError(f"`{name}` of `{model.name}` is read-only: Odoo sets it.")
            owners.append((field, *await self._owner(model, field)))
            checked[name] = await self._value(field, value, bool(ids), depth)
        for field, owner, stored in owners:
            # A new line is linked to its parent, which may be a contact, after we have looked.
            unknown = field.mirrored or (depth and not ids and model.name != CONTACT)
            await check_contacts(self._odoo, owner, stored, checked, None if unknown else ids)
        return checked

    async def _owner(self, model: Model, field: Field) -> tuple[Model, Field]:
        """Follows a related or inherited field to the model that really holds it, which must be writable."""
        reason = f"`{field.name}` is stored on another model. "
        while field.mirrored:
            *hops, last = field.mirrored
            for hop in hops:
                model = await self._schema.behind(model.field(hop))
            self._policy.require_writable(model.name, reason)
            field = model.field(last)
        return model, field

    async def _value(self, field: Field, value: Any, exists: bool, depth: int) -> Any:
        if field.relation:
            self._policy.require_linkable(field.relation)
            if field.type == "many2one":
                return _link(field, value)
            commands = _as_commands(field, value)
            self._commands += len(commands)
            if self._commands > MAX_COMMANDS:
                raise ToolError(f"A change holds at most {MAX_COMMANDS} commands.")
            return [await self._command(field, field.relation, item, exists, depth) for item in commands]
        # As a list, properties would also rewrite their definition, which another model holds.
        if field.type == "json" or (field.type == "properties" and isinstance(value, dict)):
            return value
        value = to_odoo(field, value)
        if isinstance(value, str) and ABRIDGED.search(value):
            raise ToolError(f"This `{field.name}` was shortened when read. Saving it would lose the rest.")
        if field.type == "html" and value and not _TAG.search(value):
            # Odoo would read plain text as HTML, and lose its lines and whatever follows a "<".
            return escape(value, quote=False).replace("\n", "<br>")
        if field.type in WHOLE_TYPES and value != int(value):
            raise ToolError(f"`{field.name}` takes a whole number.")
        if field.type == "properties" and value:
            raise ToolError(f"`{field.name}` takes an object of property names and values.")
        if field.type == "reference" and value:
            await self._schema.model(value.partition(",")[0])
        return value

    async def _command(
        self, field: Field, relation: str, command: Any, exists: bool, depth: int
    ) -> list[Any]:
        content: Json | list[int] | None
        match command:
            case [0, _, dict(values)]:
                code, id, content = CREATE, 0, values
            case [1, id, dict(values)]:
                code, id, content = UPDATE, _id(field, id), values
            case [2 | 3 | 4 as number, id] | [2 | 3 | 4 as number, id, 0 | None]:
                code, id, content = int(number), _id(field, id), None
            case [5, *_]:
                code, id, content = CLEAR, 0, None
            case [6, _, list(ids)]:
                code, id, content = REPLACE, 0, [_id(field, id) for id in ids]
            case _:
                raise ToolError(
                    f"{quoted(command)} is not a command for `{field.name}`. [4, id] attaches a record."
                )
        # A one2many's links are stored in its lines. So may a computed many2many's be.
        links_are_records = field.type == "one2many" or not (field.store or field.mirrored)
        if links_are_records or code in (CREATE, UPDATE, DELETE):
            self._policy.require_writable(relation, f"This command on `{field.name}` changes other records. ")
            if code != CREATE and not exists and (content or id):
                raise ToolError(
                    f"Creating a record cannot change existing ones, as `{field.name}` would here."
                )
        if isinstance(content, dict):
            content = await self.read(
                await self._schema.model(relation), content, [id] if id else [], depth + 1
            )
        return [code, id, 0 if content is None else content]


def _as_commands(field: Field, value: Any) -> list[Any]:
    """A plain list of ids replaces the links, as it does in Odoo."""
    if value is None or value is False:
        return [[CLEAR]]
    if not isinstance(value, list):
        raise ToolError(f"`{field.name}` takes a list of ids or of commands, such as [[4, id]].")
    if all(type(item) is int for item in value):
        # [4, 7] is far more often a command that lost its brackets than a wish to drop every other link.
        if len(value) == 2 and value[0] in (DELETE, DETACH, ATTACH):
            raise ToolError(
                f"{value} is ambiguous. Write [{value}] for a command, or [[6, 0, {value}]] for ids."
            )
        return [[REPLACE, 0, value]]
    return value


def _link(field: Field, value: Any) -> Any:
    match value:
        case None | False:
            return False
        case [id, str()]:
            return _id(field, id)
    return _id(field, value)


def _id(field: Field, value: Any) -> int:
    if type(value) is not int or value < 1:
        raise ToolError(
            f"`{field.name}` takes the id of a `{field.relation}` record, as a number, not {quoted(value)}. "
            "A name search finds it."
        )
    return value
