"""`matchai import` and `matchai export`."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Literal
lazy from shutil import copyfileobj
lazy from tempfile import TemporaryDirectory

import typer
from typer import Argument, Option
lazy from msgspec.structs import replace
lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from matchai.cli.options import AsJson, Config, Data
from matchai.errors import UsageError
lazy from matchai.db.engine import open_database
lazy from matchai.importers import delivery, exporting
lazy from matchai.importers.load import import_paths
lazy from matchai.importers.options import ImportOptions
lazy from matchai.settings import Settings
lazy from matchai.settings.loading import load_settings

commands = typer.Typer()


@commands.command("import")
def import_(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Tables, JSON, or Centris drops. `-` is standard input."),
    ],
    source: Annotated[
        str | None, Option(metavar="NAME", help="Default: the file's name, without its date or copy number.")
    ] = None,
    snapshot: Annotated[
        bool, Option("--snapshot", help="Withdraw the source's listings that the file no longer has.")
    ] = False,
    mapping: Annotated[
        list[str] | None, Option("--map", metavar="FIELD=COLUMN", help="Read a field from this column.")
    ] = None,
    fixed: Annotated[
        list[str] | None, Option("--set", metavar="FIELD=VALUE", help="Fill a field that the file lacks.")
    ] = None,
    publish: Annotated[
        Literal["pages", "cards", "none"] | None,
        Option(help="Give the file's brokers a page, or a page with their phone and e-mail."),
    ] = None,
    codes: Annotated[Path | None, Option(metavar="DIR", help="The folder of Centris's code tables.")] = None,
    forget: Annotated[bool, Option("--forget", help="Drop the options that the source remembers.")] = False,
    force: Annotated[
        bool, Option("--force", help="Accept data that looks empty, cut off, shifted or old.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Report, but store nothing.")] = False,
    as_json: AsJson = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Add or update listings and brokers."""
    give_way()
    options = ImportOptions(
        source=source,
        snapshot=snapshot,
        mapping=_pairs("--map", "COLUMN", mapping),
        fixed=_pairs("--set", "VALUE", fixed),
        publish=publish,
        codes=str(codes.resolve()) if codes else None,
        forget=forget,
        force=force,
        dry_run=dry_run,
    )
    import_files(load_settings(config, data=data), files, options, as_json=as_json)


@commands.command()
def export(data: Data = None, config: Config = None) -> None:
    """Print everything stored, as records that `import` reads back."""
    give_way()
    with _writing("The export"):
        exporting.export(open_database(load_settings(config, data=data)), sys.stdout.buffer)


def give_way() -> None:
    """Lowers this process's priority for good, so that a server on the same machine answers first."""
    os.nice(10)


def import_files(
    settings: Settings, paths: Sequence[Path], options: ImportOptions, *, as_json: bool = False
) -> None:
    """Shows the import's progress, then prints its report."""
    if settings.demo:
        raise UsageError("The demo holds only fictional listings. To use your own files, leave out --demo.")
    with ExitStack() as stack:
        # An import makes millions of short-lived objects and hardly a cycle.
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(50_000)
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        piped = scratch / "stdin"
        if Path("-") in paths:
            with _writing("Standard input"), piped.open("wb") as spool:
                copyfileobj(sys.stdin.buffer, spool)
        if options.dry_run and not settings.folder.exists():
            settings = replace(settings, data=str(scratch / "data"))
        engine = open_database(settings)
        stack.callback(engine.dispose)
        files = [piped if path == Path("-") else path for path in paths]
        report = import_paths(settings, engine, files, options, stack.enter_context(progress_bar()))
    typer.echo(report.as_json() if as_json else report.as_text(settings.site.language))


@contextmanager
def progress_bar() -> Iterator[delivery.Progress]:
    """A bar on a terminal. A log gets a line for every 100,000 records."""
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)
        logged: set[tuple[str, int]] = set()

        def show(step: str, done: int, total: int | None) -> None:
            bar.update(task, description=step, completed=done, total=total)
            if bar.disable and done >= 100_000 and (mark := (step, done // 100_000)) not in logged:
                logged.add(mark)
                typer.echo(f"{step}: {done:,}", err=True)

        yield show


@contextmanager
def _writing(what: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has had enough, as `head` does, and Typer ends quietly.
    except OSError as error:
        raise UsageError(f"{what} could not be written: {error.strerror}.") from None


def _pairs(option: str, right: str, given: list[str] | None) -> dict[str, str]:
    pairs = [text.partition("=") for text in given or ()]
    for name, equals, _ in pairs:
        if not equals:
            raise UsageError(f"{option} takes FIELD={right}, not {name}.")
    return {name.strip(): value.strip() for name, _, value in pairs}
