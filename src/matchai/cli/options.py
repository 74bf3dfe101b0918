"""The options that every command takes, and the site that they name."""

from pathlib import Path
from typing import Annotated

from typer import Option
lazy from sqlalchemy import Engine

lazy from matchai.db.engine import open_database
lazy from matchai.settings import Settings
lazy from matchai.settings.loading import load_settings

Data = Annotated[str | None, Option("--data", metavar="DIR", help="The data folder.")]
Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="The settings. Default: matchai.toml.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Demo = Annotated[bool | None, Option("--demo", help="Use fictional listings, kept apart from real data.")]


def open_site(config: Path | None, data: str | None, demo: bool | None = None) -> tuple[Settings, Engine]:
    settings = load_settings(config, data=data, demo=demo)
    return settings, open_database(settings)
