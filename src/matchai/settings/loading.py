"""Reads the settings: options win over `MATCHAI_*` variables, which win over `matchai.toml`."""

import os
import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from matchai.errors import UsageError
from matchai.settings import Settings
from matchai.settings.section import Section, secret

DEFAULT_FILE = Path("matchai.toml")
PREFIX = "MATCHAI_"


def load_settings(config: Path | None = None, **options: object) -> Settings:
    """The settings in force. An option left at None was not given."""
    values = _read_file(config)
    _refuse_unknown(values, inspect.type_info(Settings), ())
    _apply_variables(values)
    values.update({name: value for name, value in options.items() if value is not None})
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"Invalid setting: {_explained(error, values)}") from None


def _explained(error: msgspec.ValidationError, values: dict[str, Any]) -> str:
    """The error with its table's name, where msgspec writes only `servers[...]`."""
    text = str(error).replace("`$.", "`")
    for section in ("servers", "feeds"):
        if f"`{section}[...]" in text:
            for name, table in values[section].items():
                try:
                    msgspec.convert({section: {name: table}}, Settings, strict=False)
                except msgspec.ValidationError:
                    return text.replace(f"`{section}[...]", f"`{section}.{name}")
    return text


def _read_file(config: Path | None) -> dict[str, Any]:
    named = config or os.environ.get(f"{PREFIX}CONFIG")
    if not named and not DEFAULT_FILE.exists():
        return {}
    path = Path(named or DEFAULT_FILE)
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read the settings in {path}: {error}") from None


def _kinds(kind: inspect.Type) -> tuple[inspect.Type, ...]:
    """The types that a field may hold, without its help text."""
    if isinstance(kind, inspect.Metadata):
        return _kinds(kind.type)
    return kind.types if isinstance(kind, inspect.UnionType) else (kind,)


def _refuse_unknown(table: object, kind: inspect.Type, path: tuple[str, ...]) -> None:
    if not isinstance(table, dict):
        return
    for option in _kinds(kind):
        if isinstance(option, inspect.DictType):
            for name, value in table.items():
                _refuse_unknown(value, option.value_type, (*path, name))
        elif isinstance(option, inspect.StructType) and option.tag == table.get(option.tag_field):
            fields = {field.name: field.type for field in option.fields}
            for name, value in table.items():
                if name in fields:
                    _refuse_unknown(value, fields[name], (*path, name))
                elif name != option.tag_field:
                    nearest = get_close_matches(name, fields, n=1, cutoff=0)[0]
                    raise UsageError(f"Unknown setting {'.'.join((*path, name))}. Did you mean {nearest}?")


def _variables(kind: inspect.Type, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The path of each setting that a variable can hold, and whether it is a list."""
    main = _kinds(kind)[0]
    if isinstance(main, inspect.StructType):
        for field in main.fields:
            yield from _variables(field.type, (*path, field.name))
    elif not isinstance(main, inspect.DictType):
        yield path, isinstance(main, inspect.CollectionType)


def _apply_variables(values: dict[str, Any]) -> None:
    known = {"_".join(path).upper(): (path, many) for path, many in _variables(inspect.type_info(Settings))}
    for variable, text in os.environ.items():
        if not variable.startswith(PREFIX) or not text:
            continue
        name = variable.removeprefix(PREFIX)
        if name in known:
            (*sections, field), many = known[name]
            table = values
            for section in sections:
                table = table.setdefault(section, {})
            table[field] = text.replace(",", " ").split() if many else text
        # Secrets and other programs share the prefix, so only a near miss counts as a mistake.
        elif nearest := get_close_matches(name, [key for key in known if not key.endswith("_ENV")], 1, 0.8):
            raise UsageError(f"Unknown setting {variable}. Did you mean {PREFIX}{nearest[0]}?")


def require_secrets(section: object) -> None:
    """Raises unless every variable that a `*_env` setting names is set."""
    if isinstance(section, dict):
        for table in section.values():
            require_secrets(table)
    elif isinstance(section, Section):
        for name, value in msgspec.structs.asdict(section).items():
            if name.endswith("_env") and isinstance(value, str):
                secret(value)
            else:
                require_secrets(value)
