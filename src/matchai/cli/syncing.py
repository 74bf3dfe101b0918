"""`matchai sync`."""

from typing import Annotated

import typer
from typer import Argument, Option

from matchai.cli.importing import give_way, progress_bar
from matchai.cli.options import AsJson, Config, Data
from matchai.errors import UsageError
lazy from matchai.db.engine import open_database
lazy from matchai.importers.reso.sync import sync_feed
lazy from matchai.settings.loading import load_settings

commands = typer.Typer()


@commands.command()
def sync(
    names: Annotated[list[str] | None, Argument(metavar="[FEED]...", help="Default: all of them.")] = None,
    force: Annotated[bool, Option("--force", help="Withdraw even most of a feed's listings.")] = False,
    if_due: Annotated[bool, Option("--if-due", help="Skip a feed synced within its interval.")] = False,
    as_json: AsJson = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Pull the configured RESO and DDF feeds."""
    give_way()
    settings = load_settings(config, data=data)
    if settings.demo:
        raise UsageError("The demo holds only fictional listings. Turn the demo setting off to sync.")
    if not settings.feeds:
        raise UsageError(
            "No feed is configured. Add a [feeds.NAME] table to matchai.toml: see docs/feeds.md."
        )
    if unknown := set(names or ()) - settings.feeds.keys():
        raise UsageError(f"There is no feed {min(unknown)}. The feeds are: {', '.join(settings.feeds)}.")
    engine, failures = open_database(settings), []
    for name in names or settings.feeds:
        try:
            with progress_bar() as progress:
                report = sync_feed(settings, engine, name, force=force, if_due=if_due, progress=progress)
        except UsageError as error:
            failures.append(f"Feed {name}: {error}")
            continue
        if report:
            typer.echo(report.as_json() if as_json else report.as_text(settings.site.language))
    if failures:
        raise UsageError("\n".join(failures))
