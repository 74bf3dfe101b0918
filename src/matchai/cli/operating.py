"""`check`, `audit`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated
lazy import asyncio

import typer
from typer import Argument, Option
lazy from msgspec.structs import asdict
lazy from sqlalchemy import Engine, func, select

from matchai.cli.options import AsJson, Config, Data, open_site
from matchai.errors import UsageError
lazy from matchai.app.checking import check_everything
lazy from matchai.cli.printing import iso_time, print_table
lazy from matchai.db import tables
lazy from matchai.db.copying import back_up, opened_backup
lazy from matchai.db.engine import transaction
lazy from matchai.gateway.audit import AuditLog
lazy from matchai.search.index.folder import changing
lazy from matchai.settings.loading import load_settings

commands = typer.Typer()


@commands.command()
def check(data: Data = None, config: Config = None) -> None:
    """Try the settings, the store and each server and feed."""

    async def report() -> bool:
        all_passed = True
        async for subject, passed, text in check_everything(load_settings(config, data=data)):
            typer.echo(f"{'ok  ' if passed else 'FAIL'}  {subject}: {' '.join(text.split())}")
            all_passed &= passed
        return all_passed

    if not asyncio.run(report()):
        raise typer.Exit(1)


@commands.command()
def audit(
    caller: Annotated[str | None, Option(metavar="NAME", help="Only this key or person.")] = None,
    limit: Annotated[int, Option(min=1, max=10**9, help="How many calls to show.")] = 100,
    as_json: AsJson = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Show the latest tool calls through the gateway: who, what and the outcome."""
    entries = AuditLog(*open_site(config, data, demo=False)).latest(limit, caller)
    rows = [asdict(entry) | {"time": iso_time(entry.time)} for entry in entries]
    print_table(rows, "No calls to show.", as_json=as_json)


@commands.command()
def backup(file: Annotated[Path, Argument(metavar="FILE")], data: Data = None, config: Config = None) -> None:
    """Copy listings, brokers, keys and the audit log to a file."""
    settings, engine = open_site(config, data)
    # Run from the wrong folder, as by cron, it would otherwise save an empty site night after night.
    if not (contents := _contents(engine)):
        where = "the database of database_url" if settings.database_url else settings.folder.resolve()
        raise UsageError(f"There is nothing to back up in {where}. Are --data and --config right?")
    back_up(engine, file)
    typer.echo(f"Saved {file} ({contents}).")


@commands.command()
def restore(
    file: Annotated[Path, Argument(metavar="FILE")],
    force: Annotated[bool, Option("--force", help="Replace data that is already there.")] = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Put a backup in place of everything stored. Revoked keys stay revoked."""
    settings, engine = open_site(config, data)
    with opened_backup(file, settings.folder) as source, changing(engine, settings.folder) as edit:
        edit.restore(source, force=force)
    typer.echo(f"Restored {file} ({_contents(engine) or 'empty'}).")


def _contents(engine: Engine) -> str:
    """Such as `listings: 9, keys: 1`. Empty for a site that holds nothing."""
    kinds = {
        "listings": tables.listings,
        "brokers": tables.professionals,
        "keys": tables.keys,
        "audit entries": tables.audit,
    }
    with transaction(engine, reading=True) as connection:
        counts = {
            kind: connection.scalar(select(func.count()).select_from(table)) for kind, table in kinds.items()
        }
    return ", ".join(f"{kind}: {count:,}" for kind, count in counts.items() if count)
