"""A `[servers.NAME]` table with `kind = "odoo"`."""

from typing import Annotated

from msgspec import Meta

from matchai.settings.upstream import Server


class OdooServer(Server, frozen=True, kw_only=True, tag="odoo"):
    url: Annotated[str, Meta(description="The address of the Odoo instance.")]
    database: Annotated[str, Meta(description="The name of its database.")]
    api_key_env: Annotated[str, Meta(description="The variable that holds the Odoo API key.")]
    login: Annotated[str | None, Meta(description="The key's user. Needed before Odoo 19.")] = None
    writable_models: Annotated[tuple[str, ...], Meta(description="Models that tools may change.")] = ()
