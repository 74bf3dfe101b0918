"""The options that every command takes, and the site that they name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from matchai.settings import Settings

Data = Annotated[str | None, Option("--data", metavar="DIR", help="The data folder.")]
Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="The settings. Default: matchai.toml.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Demo = Annotated[bool | None, Option("--demo", help="Use fictional listings, kept apart from real data.")]


def open_site(config: Path | None, data: str | None, demo: bool | None = None) -> tuple["Settings", "Engine"]:
    from matchai.db.engine import open_database
    from matchai.settings.loading import load_settings

    settings = load_settings(config, data=data, demo=demo)
    return settings, open_database(settings)
