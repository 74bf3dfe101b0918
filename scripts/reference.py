"""Writes docs/settings.md from the settings' and the commands' own help texts."""

import json
from pathlib import Path

import typer
from msgspec import NODEFAULT, inspect

from matchai.cli import app
from matchai.settings import Settings

PAGE = Path(__file__).parents[1] / "docs/settings.md"
INTRODUCTION = """# Settings and commands

<!-- Written by `make docs`. -->

An option wins over a variable, which wins over `matchai.toml` in the current folder (or the file that
`--config` or `MATCHAI_CONFIG` names). A setting's variable is its path in capitals: `MATCHAI_RATE_LIMIT`,
`MATCHAI_GATEWAY_SESSION_TTL`. Lists in variables take commas. Servers and feeds are set in the file alone,
and name their secrets by variable. An unknown setting stops the start.
"""


def tables_in(kind, path):
    """Each table that a field may hold, with its path."""
    if isinstance(kind, inspect.StructType):
        yield path, kind
    elif isinstance(kind, inspect.Metadata):
        yield from tables_in(kind.type, path)
    elif isinstance(kind, inspect.DictType):
        yield from tables_in(kind.value_type, (*path, "NAME"))
    elif isinstance(kind, inspect.UnionType):
        for option in kind.types:
            yield from tables_in(option, path)


def default_of(field):
    if field.required:
        return "required"
    is_empty = field.default is NODEFAULT or field.default in (None, ())
    return "" if is_empty else f"`{json.dumps(field.default, ensure_ascii=False)}`"


def section(path, table):
    title = f"`[{'.'.join(path)}]`" if path else "Top level"
    kind = f' with `{table.tag_field} = "{table.tag}"`' if table.tag else ""
    yield from (f"\n## {title}{kind}\n", "| Setting | Default | Meaning |", "|---|---|---|")
    inner = []
    for field in table.fields:
        if found := list(tables_in(field.type, (*path, field.name))):
            inner += found
        else:
            yield f"| `{field.name}` | {default_of(field)} | {field.type.extra_json_schema['description']} |"
    for one in inner:
        yield from section(*one)


def commands(group, path=("matchai",)):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def reference():
    lines = [INTRODUCTION.rstrip(), *section((), inspect.type_info(Settings))]
    lines += ["\n## Commands\n", "Each takes `--data DIR`, `--config FILE` and `--help`.\n"]
    lines += ["| Command | Options | Job |", "|---|---|---|"]
    for name, command in commands(typer.main.get_command(app)):
        flags = [one.opts[0] for one in command.params if one.opts[0].startswith("--")]
        options = " ".join(f"`{flag}`" for flag in flags if flag not in ("--data", "--config"))
        lines.append(f"| `{name}` | {options} | {' '.join(command.help.split())} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
