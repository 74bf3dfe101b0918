"""One Odoo instance as a source of tools for the gateway."""

from collections.abc import Sequence

from matchai.errors import ToolError, UnavailableError, UsageError
from matchai.odoo.faults import RefusedError
from matchai.odoo.instance import Instance
from matchai.odoo.spellings import forgiving
from matchai.odoo.tools.describing import describe_fields, list_models
from matchai.odoo.tools.grouping import read_group
from matchai.odoo.tools.reading import name_search, read, search_count, search_read
from matchai.odoo.tools.writing import create, delete, write
from matchai.protocol.tools import Tool
from matchai.settings.odoo import OdooServer

READING = (search_read, read, search_count, read_group, name_search, list_models, describe_fields)
WRITING = (create, write, delete)


class OdooSource:
    def __init__(self, name: str, settings: OdooServer) -> None:
        self._settings = settings
        self._odoo = Instance(name, settings)
        makers = READING + WRITING if settings.writable_models else READING
        self._tools = [forgiving(make(self._odoo)) for make in makers]

    async def tools(self) -> Sequence[Tool]:
        return self._tools

    async def check(self) -> str:
        odoo, writable = self._odoo, self._settings.writable_models
        try:
            handshake = await odoo.client.handshake()
            readable = await odoo.schema.labels.get()
            for name in writable:
                await odoo.schema.model(name)
            idle = [name for name in self._settings.deny if "*" not in name and not await self._exists(name)]
        except (ToolError, UnavailableError) as error:
            raise UsageError(f"{self._settings.url}: {error}") from None
        major, minor = handshake.version
        return (
            f"Odoo {major}.{minor} over {'/jsonrpc' if handshake.uid else 'JSON-2'}, "
            f"{len(readable)} models readable, writable: {', '.join(writable) or 'none'}"
            + (f"; check the spelling in deny, which matches nothing with: {', '.join(idle)}" if idle else "")
        )

    @property
    def healthy(self) -> bool:
        return self._odoo.client.healthy

    async def aclose(self) -> None:
        await self._odoo.client.link.aclose()

    async def _exists(self, name: str) -> bool:
        model, _, field = name.partition(":")
        try:
            fields = await self._odoo.client.call(model, "fields_get", attributes=["type"])
        except RefusedError:
            return False
        return not field or field in fields
