"""What the tools of one Odoo share, and the steps that they have in common."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from matchai.odoo.arguments import Options
from matchai.odoo.client import Client
from matchai.odoo.domains import DomainReader
from matchai.odoo.model import Field, Model
from matchai.odoo.output import shape
from matchai.odoo.policy import Policy
from matchai.odoo.schema import Schema
from matchai.protocol.jsonrpc import Json
from matchai.settings.odoo import OdooServer


class Selection(Struct):
    """Some records of a model, as a domain that the policy has passed."""

    model: Model
    domain: list[Any]
    context: Json


class Instance:
    def __init__(self, name: str, settings: OdooServer) -> None:
        self.name = name
        self.title = settings.title or ("Odoo" if name == "odoo" else f"Odoo ({name})")
        self.budget = settings.max_result_bytes
        self.policy = Policy(settings)
        self.client = Client(settings)
        self.schema = Schema(self.client, self.policy)

    async def select(self, model_name: str, domain: object, options: Options | None) -> Selection:
        model = await self.schema.model(model_name)
        context = msgspec.to_builtins(options) if options else {}
        connection = await self.client.connection()
        zone = context.get("tz") or connection.context.get("tz", "UTC")
        reader = DomainReader(self.schema, zone, connection.version)
        terms = [] if domain is None else await reader.read(model, domain)
        return Selection(model, self.policy.visible_rows(model.name) + terms, context)

    async def query(self, selection: Selection, method: str, **arguments: Any) -> Any:
        return await self.client.call(
            selection.model.name, method, selection.context, domain=selection.domain, **arguments
        )

    async def records(self, selection: Selection, fields: Sequence[Field], **paging: Any) -> list[Json]:
        # Odoo takes an empty list for every field.
        names = [field.name for field in fields] or ["id"]
        return shape(await self.query(selection, "search_read", fields=names, **paging), fields)

    async def by_id(self, selection: Selection, ids: list[int], fields: Sequence[Field]) -> list[Json]:
        """Those of the records that exist, archived or not, in the order asked."""
        domain = [*selection.domain, ["id", "in", ids]]
        narrowed = Selection(selection.model, domain, selection.context | {"active_test": False})
        found = {record["id"]: record for record in await self.records(narrowed, fields, limit=len(ids))}
        return [found[id] for id in dict.fromkeys(ids) if id in found]

    async def total(self, selection: Selection, found: int, limit: int, offset: int = 0) -> int:
        """A page that is not full is the last one, which saves asking."""
        if found < limit and (found or not offset):
            return offset + found
        return int(await self.query(selection, "search_count"))
