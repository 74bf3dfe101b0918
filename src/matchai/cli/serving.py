"""`serve`, `stdio` and `search`: the commands that answer."""

import sys
from pathlib import Path
from typing import Annotated, Any
lazy import asyncio
lazy from logging.config import dictConfig

import typer
from typer import Argument, Option
lazy import msgspec

from matchai.cli.importing import import_files
from matchai.cli.options import AsJson, Config, Data, Demo
lazy from matchai.app import serving
lazy from matchai.app.checking import require_usable
lazy from matchai.app.logs import LOGGING
lazy from matchai.app.public import open_store, public_server
lazy from matchai.importers.options import ImportOptions
lazy from matchai.protocol.caller import Caller
lazy from matchai.protocol.jsonrpc import encode
lazy from matchai.public.tools.search_listings import search_listings
lazy from matchai.search.index.folder import ensure_snapshot, verified_size
lazy from matchai.search.live import Live
lazy from matchai.settings import Settings
lazy from matchai.settings.loading import load_settings
lazy from matchai.transports.stdio import serve_stdio

commands = typer.Typer()


@commands.command()
def serve(
    files: Annotated[
        list[Path] | None, Argument(metavar="[FILE]...", help="Imported first, as snapshots.")
    ] = None,
    demo: Demo = None,
    host: Annotated[str | None, Option(help="The address to listen on. Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, Option(help="Default: 6655.")] = None,
    workers: Annotated[int | None, Option(help="How many processes serve requests. Default: 1.")] = None,
    public_url: Annotated[
        str | None, Option(metavar="URL", help="The HTTPS address of your proxy or tunnel.")
    ] = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Serve the listings, the pages and the gateway on one port."""
    options = {"host": host, "port": port, "workers": workers, "public_url": public_url}
    settings = load_settings(config, data=data, demo=demo, **options)
    asyncio.run(require_usable(settings))
    with serving.listening(settings) as listener:
        if files:
            import_files(settings, files, ImportOptions(snapshot=True))
        engine = open_store(settings)
        count = verified_size(engine, settings.folder)
        engine.dispose()
        typer.echo(_welcome(settings, count))
        itself = [sys.executable, "-m", "matchai", "--data", settings.data]
        serving.serve(settings, listener, itself + (["--config", str(config)] if config else []))


@commands.command()
def stdio(demo: Demo = None, data: Data = None, config: Config = None) -> None:
    """Serve the public tools over standard input and output."""
    dictConfig(LOGGING)
    settings, live = _open(config, data, demo)
    with live.following():
        serve_stdio(
            public_server(settings, live),
            Caller("stdio", settings.origin),
            sys.stdin.buffer,
            sys.stdout.buffer,
        )


@commands.command()
def search(
    text: Annotated[list[str], Argument(metavar="TEXT", help="A search, in French or English.")],
    limit: Annotated[int, Option(help="How many listings to show.")] = 10,
    summary: Annotated[bool, Option("--summary", help="Add market figures.")] = False,
    as_json: AsJson = False,
    demo: Demo = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Show what search_listings answers, and how the text was read."""
    settings, live = _open(config, data, demo)
    tool = search_listings(live, settings.site.language, on_empty=lambda: None)
    arguments = {"query": " ".join(text), "limit": limit, "summary": summary}

    async def call() -> dict[str, Any]:
        return await tool.run(arguments, Caller("cli", settings.origin))

    # Parts of a result are encoded in advance.
    result = msgspec.json.decode(encode(asyncio.run(call())))
    typer.echo(encode(result["structuredContent"]) if as_json else result["content"][0]["text"])


def _open(config: Path | None, data: str | None, demo: bool | None) -> tuple[Settings, Live]:
    settings = load_settings(config, data=data, demo=demo)
    if not (settings.folder.exists() or settings.demo or settings.database_url):
        typer.echo(f"Nothing was imported in {settings.folder.resolve()}. Is --data right?", err=True)
    engine = open_store(settings)
    ensure_snapshot(engine, settings.folder, verify=True)
    return settings, Live(settings, engine)


def _welcome(settings: Settings, count: int) -> str:
    origin = settings.origin
    kind = "fictional listings" if settings.demo else "listing" if count == 1 else "listings"
    lines = [
        f"\n{settings.site.title} is serving {count:,} {kind} at {settings.local_url}\n",
        f"  Pages          {origin}/",
        f"  MCP            {origin}/mcp",
        f"  Claude apps    {origin}/mcp/claude",
        f"  Staff gateway  {origin}/api/v1/mcp\n",
        f"To connect Claude Code: claude mcp add --transport http matchai {origin}/mcp",
        "In Claude or ChatGPT, add a custom connector with its URL above and no authentication.",
    ]
    if not origin.startswith("https:"):
        lines.append(
            "Those two need public HTTPS: start a tunnel or proxy and give its address as --public-url."
        )
    if not count:
        lines.append("\nNothing is published yet. Run `matchai import FILE`, or try `matchai serve --demo`.")
    return "\n".join(lines)
