"""A `[servers.NAME]` table with `kind = "odoo"`."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from matchai.settings.section import is_web_address
from matchai.settings.upstream import Server

ModelName = Annotated[str, Meta(pattern=r"^\w+(\.\w+)*$")]
Pattern = Annotated[str, Meta(pattern=r"^[\w.*]+(:[\w*]+)?$")]


class OdooServer(Server, frozen=True, kw_only=True, tag="odoo"):
    url: Annotated[str, Meta(description="The address of the Odoo instance.")]
    database: Annotated[str, Meta(description="The name of its database.")]
    api_key_env: Annotated[str, Meta(description="The variable that holds the Odoo API key.")]
    login: Annotated[str | None, Meta(description="The key's user. Needed before Odoo 19.")] = None
    protocol: Annotated[
        Literal["auto", "json2", "jsonrpc"],
        Meta(description="The API to use. `auto` is JSON-2 from Odoo 19 on, and `/jsonrpc` before."),
    ] = "auto"
    writable_models: Annotated[tuple[ModelName, ...], Meta(description="Models that tools may change.")] = ()
    deny: Annotated[
        tuple[Pattern, ...],
        Meta(description="More models (`hr.*`) and fields (`res.partner:vat`) to keep out of reach."),
    ] = ()
    allow: Annotated[
        tuple[Pattern, ...],
        Meta(description="Models and fields to exempt from the built-in protections. `deny` wins."),
    ] = ()
    concurrency: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="Requests that a worker sends at a time. Default: 4, or 1 on `odoo.com`."),
    ] = None
    calls_per_second: Annotated[
        Annotated[float, Meta(gt=0)] | None,
        Meta(description="Requests that a worker sends each second. Default: no limit, or 1 on `odoo.com`."),
    ] = None
    max_result_bytes: Annotated[
        int, Meta(ge=2000, description="The size at which a result's rows are cut short.")
    ] = 30_000

    def __post_init__(self) -> None:
        url = urlsplit(self.url)
        if not is_web_address(self.url) or url.query or url.fragment:
            raise ValueError("url must look like https://erp.example.com")
        if self.protocol == "jsonrpc" and not self.login:
            raise ValueError('protocol = "jsonrpc" needs login')
