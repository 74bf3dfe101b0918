"""The `[servers.NAME]` tables: what all kinds share, and other MCP servers."""

from typing import Annotated

from msgspec import Meta

from matchai.settings.section import Section


class Server(Section, frozen=True, kw_only=True, tag_field="kind"):
    title: Annotated[str | None, Meta(description="Its name in the catalogue.")] = None
    description: Annotated[str | None, Meta(description="Its description in the catalogue.")] = None
    listed: Annotated[bool, Meta(description="Whether the public catalogue shows it.")] = True
    timeout: Annotated[float, Meta(gt=0, description="Seconds that one call may take.")] = 30


class McpServer(Server, frozen=True, kw_only=True, tag="mcp"):
    url: Annotated[str | None, Meta(description="Its Streamable HTTP endpoint.")] = None
    command: Annotated[tuple[str, ...], Meta(description="Or the program to run over stdio.")] = ()
