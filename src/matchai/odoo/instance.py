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

_COUNTED_PAGES_SINCE = (19, 0)
_WITH_LABEL: Json = {"fields": {"display_name": {}}}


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
        handshake = await self.client.handshake()
        zone = context.get("tz") or handshake.context.get("tz", "UTC")
        reader = DomainReader(self.schema, zone, handshake.version)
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

    async def page(
        self, selection: Selection, fields: Sequence[Field], limit: int, offset: int, order: str | None
    ) -> tuple[list[Json], int]:
        """Some records and how many match in all, in one request where possible."""
        paging = {"limit": limit, "offset": offset, "order": order}
        if await self.client.is_at_least(_COUNTED_PAGES_SINCE):
            records, total = await self._counted_page(selection, fields, paging)
        else:
            records = await self.records(selection, fields, **paging)
            # A page that is not full is the last one.
            total = offset + len(records) if len(records) < limit else None
        if total is None or (offset and not records):
            total = await self.query(selection, "search_count")
        return records, total

    async def _counted_page(
        self, selection: Selection, fields: Sequence[Field], paging: Json
    ) -> tuple[list[Json], int | None]:
        links = [field.name for field in fields if field.type == "many2one"]
        wanted = {field.name: _WITH_LABEL if field.name in links else {} for field in fields}
        found = await self.query(selection, "web_search_read", specification=wanted, **paging)
        for record in found["records"]:
            for name in links:
                if link := record[name]:
                    record[name] = [link["id"], link["display_name"]]
        return shape(found["records"], fields), found["length"]
