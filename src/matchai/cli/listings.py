"""`listings`: see what is stored, and withdraw or publish by hand."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from matchai.cli.options import AsJson, Config, Data, open_site
lazy from matchai.cli.printing import print_records
lazy from matchai.listings.copies import are_copies
lazy from matchai.listings.editing import take_down
lazy from matchai.listings.store import reading
lazy from matchai.listings.takedowns import ListingTakedown
lazy from matchai.listings.wording import headline
lazy from matchai.search.index.folder import changing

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
    settings, engine = open_site(config, data)
    with reading(engine) as store:
        print_records(
            store.listings(source, status),
            lambda one: (one.public_id, one.status, one.source, headline(one, settings.site.language)),
            as_json=as_json,
        )


@commands.command()
def withdraw(references: References, data: Data = None, config: Config = None) -> None:
    """Take listings off the site. Later imports do not bring them back."""
    _take_down(references, "withdrawn", data, config)


@commands.command()
def unpublish(references: References, data: Data = None, config: Config = None) -> None:
    """Turn listings back into drafts. Later imports do not publish them."""
    _take_down(references, "draft", data, config)


@commands.command()
def publish(references: References, data: Data = None, config: Config = None) -> None:
    """Show listings that are drafts or were withdrawn."""
    settings, engine = open_site(config, data)
    with changing(engine, settings.folder) as edit:
        named = (listing for reference in references for listing in edit.named_listings(reference))
        sold = [listing.public_id for listing in named if listing.status == "sold"]
        changed = [listing for reference in references for listing in edit.set_status(reference, "published")]
    for listing in changed:
        typer.echo(f"{listing.public_id}: published")
    for id in sold:
        typer.echo(f"{id} was marked sold. If it is, run: matchai listings withdraw {id}", err=True)


def _take_down(
    references: list[str], status: Literal["withdrawn", "draft"], data: str | None, config: Path | None
) -> None:
    _, engine = open_site(config, data)
    with reading(engine) as store:
        groups = [store.named_listings(reference) for reference in references]
    # A takedown reaches its listing's copies by itself.
    originals = (one for group in groups for one in group if not are_copies(one, group[0]))
    take_down(engine, [ListingTakedown(str(one.public_id), status) for one in originals])
    typer.echo("\n".join(f"{one.public_id}: {status}" for group in groups for one in group))
