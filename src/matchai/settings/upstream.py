"""The `[servers.NAME]` tables: what all kinds share, and other MCP servers."""

from typing import Annotated

from msgspec import Meta

from matchai.settings.section import Section, is_web_address


class Server(Section, frozen=True, kw_only=True, tag_field="kind"):
    title: Annotated[str | None, Meta(description="Its name in the catalogue.")] = None
    description: Annotated[str | None, Meta(description="Its description in the catalogue.")] = None
    listed: Annotated[bool, Meta(description="Whether the public catalogue shows it.")] = True
    timeout: Annotated[float, Meta(gt=0, description="Seconds that one call may take.")] = 30


class McpServer(Server, frozen=True, kw_only=True, tag="mcp"):
    url: Annotated[str | None, Meta(description="Its Streamable HTTP endpoint.")] = None
    token_env: Annotated[str | None, Meta(description="The variable that holds its bearer token.")] = None
    headers_env: Annotated[
        dict[str, str], Meta(description="Other headers to send, each with the variable that holds it.")
    ] = {}  # noqa: RUF012 (msgspec copies it)
    command: Annotated[tuple[str, ...], Meta(description="Or the program to run over stdio.")] = ()
    env: Annotated[
        dict[str, str], Meta(description="The program's environment. It inherits only `PATH`.")
    ] = {}  # noqa: RUF012
    secrets_env: Annotated[
        dict[str, str], Meta(description="The program's secret variables, each with ours that holds it.")
    ] = {}  # noqa: RUF012
    read_only_tools: Annotated[
        tuple[str, ...], Meta(description="Patterns of its tools that only read, though it does not say so.")
    ] = ()
    writing_tools: Annotated[
        tuple[str, ...], Meta(description="Patterns of its tools that count as writing, whatever it says.")
    ] = ()
    shared: Annotated[
        bool, Meta(description="Let callers share one connection. Only for a server that keeps no state.")
    ] = False
    max_connections: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="Most callers' connections per worker. Default: 8 programs or 256 sessions."),
    ] = None

    def __post_init__(self) -> None:
        if bool(self.url) == bool(self.command):
            raise ValueError("an MCP server needs either url or command")
        if self.command and (self.token_env or self.headers_env):
            raise ValueError("token_env and headers_env go with url; a command takes env and secrets_env")
        if self.url and (self.env or self.secrets_env):
            raise ValueError("env and secrets_env go with command; a url takes token_env and headers_env")
        if self.url and not is_web_address(self.url):
            raise ValueError("url must look like https://tools.example.com/mcp, with no password in it")
