"""What every section of the settings shares."""

import os

from msgspec import Struct

from matchai.errors import UsageError


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of `matchai.toml`. Each field's description is its help text."""


def secret(variable: str) -> str:
    """The secret that a `*_env` setting names."""
    value = os.environ.get(variable)
    if not value:
        raise UsageError(f"The environment variable {variable} is not set. Put the secret in it.")
    return value
