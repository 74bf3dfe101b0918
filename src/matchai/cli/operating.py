"""`check`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from matchai.cli.options import Config, Data

commands = typer.Typer()


@commands.command()
def check(data: Data = None, config: Config = None) -> None:
    """Try the settings, the store and each server and feed."""
    import asyncio

    from matchai.app.checking import check_everything
    from matchai.settings.loading import load_settings

    async def report() -> bool:
        all_passed = True
        async for subject, passed, text in check_everything(load_settings(config, data=data)):
            typer.echo(f"{'ok  ' if passed else 'FAIL'}  {subject}: {' '.join(text.split())}")
            all_passed &= passed
        return all_passed

    if not asyncio.run(report()):
        raise typer.Exit(1)


@commands.command()
def backup(file: Annotated[Path, Argument(metavar="FILE")], data: Data = None, config: Config = None) -> None:
    """Copy listings, brokers, keys and the audit log to a file."""
    from matchai.db.copying import back_up
    from matchai.db.engine import open_database
    from matchai.settings.loading import load_settings

    back_up(open_database(load_settings(config, data=data)), file)
    typer.echo(f"Saved {file}.")


@commands.command()
def restore(
    file: Annotated[Path, Argument(metavar="FILE")],
    force: Annotated[bool, Option("--force", help="Replace data that is already there.")] = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Put a backup in place of everything stored."""
    from matchai.db.copying import opened_backup
    from matchai.db.engine import open_database
    from matchai.search.index.folder import changing
    from matchai.settings.loading import load_settings

    settings = load_settings(config, data=data)
    engine = open_database(settings)
    with opened_backup(file, settings.folder) as source, changing(engine, settings.folder) as edit:
        edit.restore(source, force=force)
    typer.echo(f"Restored {file}.")
