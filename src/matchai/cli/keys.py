"""`matchai keys` and `matchai audit`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from matchai.cli.options import AsJson, Config, Data

if TYPE_CHECKING:
    from sqlalchemy import Engine

commands = typer.Typer()
keys = typer.Typer(no_args_is_help=True)
commands.add_typer(keys, name="keys", help="Create, list and revoke gateway keys.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="Who or what holds the key.")]


@keys.command()
def create(
    name: Name,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Tools that it may call, such as 'odoo_*'. Default: all."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Also allow tools that change data.")] = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Print a new key. It is shown only this once."""
    from matchai.db.engine import open_database
    from matchai.gateway.grants import reaches
    from matchai.gateway.keys import create_key
    from matchai.settings.loading import load_settings

    settings = load_settings(config, data=data).without_demo
    patterns = [pattern.strip() for given in allow or () for pattern in given.split(",")]
    print(create_key(open_database(settings), name, patterns, write))
    print(f"Created the key {name}. Copy it now: only its hash is kept.", file=sys.stderr)
    for pattern in patterns:
        if not any(reaches(pattern, server) for server in settings.servers):
            print(f"{pattern} matches no server's tools yet. Their names are SERVER_TOOL.", file=sys.stderr)


@keys.command("list")
def list_keys(as_json: AsJson = False, data: Data = None, config: Config = None) -> None:
    """Show each key's name and rights."""
    from matchai.gateway.keys import stored_keys

    rows: list[dict[str, object]] = [
        {
            "name": key.name,
            "id": key.id,
            "allow": key.allow,
            "write": key.write,
            "created": _date(key.created),
            "revoked": None if key.revoked is None else _date(key.revoked),
        }
        for key in stored_keys(_database(config, data))
    ]
    _show(rows, as_json, "There are no keys. Make one with: matchai keys create NAME")


@keys.command()
def revoke(name: Name, data: Data = None, config: Config = None) -> None:
    """Refuse a key from now on, on every running server."""
    from matchai.gateway.keys import revoke_key

    revoke_key(_database(config, data), name)
    print(f"Revoked the key {name}.")


@keys.command()
def export(data: Data = None, config: Config = None) -> None:
    """Print the keys' hashes and rights, for `keys import` on another database."""
    from matchai.gateway.keys import stored_keys
    from matchai.protocol.jsonrpc import encode

    sys.stdout.buffer.writelines(encode(key) + b"\n" for key in stored_keys(_database(config, data)))


@keys.command("import")
def import_(
    file: Annotated[typer.FileBinaryRead, typer.Argument(metavar="FILE", help="An export, or - for stdin.")],
    data: Data = None,
    config: Config = None,
) -> None:
    """Add the keys that `keys export` printed."""
    import msgspec

    from matchai.errors import UsageError
    from matchai.gateway.keys import Key, import_keys

    try:
        arriving = msgspec.json.Decoder(Key).decode_lines(file.read())
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"{file.name} is not the output of `matchai keys export`: {error}") from None
    added = import_keys(_database(config, data), arriving)
    print(f"Keys added: {added}. Already here: {len(arriving) - added}.")


@commands.command()
def audit(
    caller: Annotated[str | None, typer.Option(metavar="NAME", help="Only this key or person.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many calls to show.")] = 100,
    as_json: AsJson = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Show the latest tool calls through the gateway: who, what and the outcome."""
    from msgspec.structs import asdict

    from matchai.db.engine import open_database
    from matchai.gateway.audit import AuditLog
    from matchai.settings.loading import load_settings

    settings = load_settings(config, data=data).without_demo
    entries = AuditLog(settings, open_database(settings)).latest(limit, caller)
    _show([asdict(entry) | {"time": _date(entry.time)} for entry in entries], as_json, "No calls to show.")


def _database(config: Path | None, data: str | None) -> "Engine":
    from matchai.db.engine import open_database
    from matchai.settings.loading import load_settings

    return open_database(load_settings(config, data=data).without_demo)


def _date(milliseconds: int) -> str:
    from datetime import UTC, datetime

    return f"{datetime.fromtimestamp(milliseconds / 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _show(rows: list[dict[str, object]], as_json: bool, when_empty: str) -> None:
    from matchai.cli.printing import print_records

    if not as_json:
        print("\t".join(rows[0]).upper() if rows else when_empty)
    print_records(rows, lambda row: map(_cell, row.values()), as_json=as_json)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ",".join(value)
    return "-" if value is None else value
