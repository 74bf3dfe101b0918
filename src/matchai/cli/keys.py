"""`keys`: create, list, revoke and move the gateway's keys."""

import sys
from typing import Annotated

import typer
lazy import msgspec

from matchai.cli.options import AsJson, Config, Data, open_site
from matchai.errors import UsageError
lazy from matchai.cli.printing import iso_time, print_table
lazy from matchai.gateway.grants import reaches
lazy from matchai.gateway.keys import Key, create_key, import_keys, revoke_key, stored_keys
lazy from matchai.protocol.jsonrpc import encode

commands = typer.Typer(name="keys", no_args_is_help=True, help="Create, list and revoke gateway keys.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="Who or what holds the key.")]


@commands.command()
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
    settings, engine = open_site(config, data, demo=False)
    patterns = [pattern.strip() for given in allow or () for pattern in given.split(",")]
    print(create_key(engine, name, patterns, write))
    print(f"Created the key {name}. Copy it now: only its hash is kept.", file=sys.stderr)
    for pattern in patterns:
        if not any(reaches(pattern, server) for server in settings.servers):
            print(f"{pattern} matches no server's tools yet. Their names are SERVER_TOOL.", file=sys.stderr)


@commands.command("list")
def list_keys(as_json: AsJson = False, data: Data = None, config: Config = None) -> None:
    """Show each key's name and rights."""
    _, engine = open_site(config, data, demo=False)
    rows: list[dict[str, object]] = [
        {
            "name": key.name,
            "id": key.id,
            "allow": key.allow,
            "write": key.write,
            "created": iso_time(key.created),
            "revoked": None if key.revoked is None else iso_time(key.revoked),
        }
        for key in stored_keys(engine)
    ]
    print_table(rows, "There are no keys. Make one with: matchai keys create NAME", as_json=as_json)


@commands.command()
def revoke(name: Name, data: Data = None, config: Config = None) -> None:
    """Refuse a key from now on, on every running server."""
    _, engine = open_site(config, data, demo=False)
    revoke_key(engine, name)
    print(f"Revoked the key {name}.")


@commands.command()
def export(data: Data = None, config: Config = None) -> None:
    """Print the keys' hashes and rights, for `keys import` on another database."""
    _, engine = open_site(config, data, demo=False)
    sys.stdout.buffer.writelines(encode(key) + b"\n" for key in stored_keys(engine))


@commands.command("import")
def import_(
    file: Annotated[typer.FileBinaryRead, typer.Argument(metavar="FILE", help="An export, or - for stdin.")],
    data: Data = None,
    config: Config = None,
) -> None:
    """Add the keys that `keys export` printed."""
    try:
        arriving = msgspec.json.Decoder(Key).decode_lines(file.read())
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"{file.name} is not the output of `matchai keys export`: {error}") from None
    _, engine = open_site(config, data, demo=False)
    added = import_keys(engine, arriving)
    print(f"Keys added: {added}. Already here: {len(arriving) - added}.")
