"""The options that every command takes."""

from pathlib import Path
from typing import Annotated

from typer import Option

Data = Annotated[str | None, Option("--data", metavar="DIR", help="The data folder.")]
Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="The settings. Default: matchai.toml.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Demo = Annotated[bool | None, Option("--demo", help="Use fictional listings, kept apart from real data.")]
