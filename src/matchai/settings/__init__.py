"""Typed, frozen settings with their help text, one section per part of the program."""

from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from msgspec import Meta
from msgspec.structs import replace

from matchai.settings.feeds import Feed
from matchai.settings.gateway import Gateway
from matchai.settings.odoo import OdooServer
from matchai.settings.section import Section, is_web_address
from matchai.settings.upstream import McpServer

TableName = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,31}$")]


class Site(Section, frozen=True, kw_only=True):
    name: Annotated[str, Meta(description="The `serverInfo.name` that clients see.")] = "matchai-listings"
    title: Annotated[str, Meta(max_length=100, description="The name that people see.")] = "Matchai"
    description: Annotated[str, Meta(max_length=100, description="One sentence, for directories.")] = (
        "Search published real-estate listings and find a broker, in French or English."
    )
    website_url: Annotated[str | None, Meta(description="The brokerage's site. Default: this one.")] = None
    icon_url: Annotated[str | None, Meta(description="An icon for assistants to show.")] = None
    language: Annotated[Literal["fr", "en"], Meta(description="Used when a request shows none.")] = "fr"
    widget_domain: Annotated[
        str | None, Meta(description="The widget's own origin, which ChatGPT's directory asks for.")
    ] = None


class Settings(Section, frozen=True, kw_only=True):
    data: Annotated[str, Meta(description="The data folder.")] = "matchai-data"
    host: Annotated[str, Meta(description="The address to listen on.")] = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535, description="The port to listen on.")] = 6655
    workers: Annotated[int, Meta(ge=1, le=64, description="How many processes serve requests.")] = 1
    public_url: Annotated[str | None, Meta(description="The address that the world uses.")] = None
    allowed_hosts: Annotated[tuple[str, ...], Meta(description="Other host names to answer to.")] = ()
    rate_limit: Annotated[
        int, Meta(ge=0, description="Tool calls per address per minute; 0 turns the limit off.")
    ] = 600
    trusted_proxies: Annotated[
        tuple[str, ...], Meta(description="Addresses or networks that may set `X-Forwarded-For`.")
    ] = ("127.0.0.1", "::1")
    database_url: Annotated[
        str | None, Meta(description="A PostgreSQL URL. Default: SQLite in the data folder.")
    ] = None
    redis_url: Annotated[
        str | None,
        Meta(description="A Redis or Valkey URL. Default: state shared by this machine's workers."),
    ] = None
    metrics_token_env: Annotated[
        str | None, Meta(description="The variable that holds the bearer token of `/metrics`.")
    ] = None
    demo: Annotated[bool, Meta(description="Use fictional listings, kept apart from real data.")] = False
    site: Site = Site()
    gateway: Gateway = Gateway()
    servers: dict[TableName, OdooServer | McpServer] = {}  # noqa: RUF012 (msgspec copies it)
    feeds: dict[TableName, Feed] = {}  # noqa: RUF012

    def __post_init__(self) -> None:
        for proxy in self.trusted_proxies:
            ip_network(proxy)
        if self.public_url:
            url = urlsplit(self.public_url)
            if not is_web_address(self.public_url) or url.path.strip("/") or url.query or url.fragment:
                raise ValueError("public_url must look like https://homes.example.com, with no path")

    @property
    def folder(self) -> Path:
        """Where this site's files are. The demo has a folder of its own."""
        return Path(self.data).expanduser() / ("demo" if self.demo else "")

    @property
    def without_demo(self) -> Self:
        """The demo replaces only the listings. Keys and the audit log stay the site's own."""
        return replace(self, demo=False)

    @property
    def local_url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def origin(self) -> str:
        """What links start with."""
        return self.public_url.rstrip("/") if self.public_url else self.local_url
