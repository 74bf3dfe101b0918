"""`listings`: see what is stored, and withdraw or publish by hand."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from matchai.cli.options import AsJson, Config, Data

if TYPE_CHECKING:
    from matchai.listings.model import Status

commands = typer.Typer(name="listings", no_args_is_help=True, help="List, withdraw and publish listings.")

References = Annotated[list[str], Argument(metavar="ID...", help="Ids, MLS or Centris numbers, or URLs.")]


@commands.command("list")
def list_(
    source: Annotated[str | None, Option(help="Only this source's.")] = None,
    status: Annotated[Literal["published", "draft", "sold", "withdrawn"] | None, Option()] = None,
    as_json: AsJson = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Every stored listing, whatever its status."""
    from matchai.cli.printing import print_records
    from matchai.db.engine import open_database
    from matchai.listings.store import reading
    from matchai.listings.wording import headline
    from matchai.settings.loading import load_settings

    settings = load_settings(config, data=data)
    with reading(open_database(settings)) as store:
        print_records(
            store.listings(source, status),
            lambda one: (one.public_id, one.status, one.source, headline(one, settings.site.language)),
            as_json=as_json,
        )


@commands.command()
def withdraw(references: References, data: Data = None, config: Config = None) -> None:
    """Take listings off the site. Later imports do not bring them back."""
    _set_status(references, "withdrawn", data, config)


@commands.command()
def unpublish(references: References, data: Data = None, config: Config = None) -> None:
    """Turn listings back into drafts. Later imports do not publish them."""
    _set_status(references, "draft", data, config)


@commands.command()
def publish(references: References, data: Data = None, config: Config = None) -> None:
    """Show listings that are drafts or were withdrawn."""
    _set_status(references, "published", data, config)


def _set_status(references: list[str], status: "Status", data: str | None, config: Path | None) -> None:
    from matchai.db.engine import open_database
    from matchai.search.index.folder import changing
    from matchai.settings.loading import load_settings

    settings = load_settings(config, data=data)
    with changing(open_database(settings), settings.folder) as edit:
        changed = [listing for reference in references for listing in edit.set_status(reference, status)]
    for listing in changed:
        typer.echo(f"{listing.public_id}: {listing.status}")
