"""The `matchai` command. The commands import their work lazily, so that `--help` stays quick."""

import os
import sys

import typer

from matchai.cli import importing, keys, listings, operating, professionals, serving, syncing
from matchai.cli.options import Config, Data
from matchai.errors import ToolError, UnavailableError, UsageError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
for group in (serving, importing, syncing, listings, professionals, keys, operating):
    app.add_typer(group.commands)


@app.callback()
def matchai(data: Data = None, config: Config = None) -> None:
    """Connect AI assistants to your real-estate listings. To try it: matchai serve --demo"""
    for variable, value in (("MATCHAI_DATA", data), ("MATCHAI_CONFIG", config)):
        if value:
            os.environ[variable] = str(value)


def main() -> None:
    # NumPy would start a thread per core, which spins and takes that core from a server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="matchai")
    except (UsageError, ToolError, UnavailableError) as error:
        sys.exit("\n".join([f"Error: {error}", *getattr(error, "__notes__", ())]))
