"""What every section of the settings shares."""

import os
import re
from urllib.parse import urlsplit

from msgspec import Struct

from matchai.errors import UsageError

LOOPBACK_HOSTS = ("127.0.0.1", "::1", "localhost")
# Long, with both digits and small letters, as keys are and variables' names are not.
_LIKE_A_SECRET = re.compile(r"(?=.*\d)(?=.*[a-z]).{20}")


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of `matchai.toml`. Each field's description is its help text."""


def is_web_address(url: str) -> bool:
    """HTTP or HTTPS, with a host and no password. Raises ValueError for a port that is no number."""
    parts = urlsplit(url)
    has_host = bool(parts.hostname) and parts.port != 0
    return parts.scheme in ("http", "https") and has_host and parts.username is None


def is_protected(url: str) -> bool:
    """Whether nobody on the way to this address can read or alter what is said."""
    parts = urlsplit(url)
    return is_web_address(url) and (parts.scheme == "https" or parts.hostname in LOOPBACK_HOSTS)


def secret(variable: str) -> str:
    """The secret that a `*_env` setting names."""
    value = os.environ.get(variable)
    if value:
        return value
    if _LIKE_A_SECRET.match(variable):
        raise UsageError(
            f"A `*_env` setting seems to hold the secret itself ({variable[:4]}…). "
            "Put the secret in an environment variable, and give the setting that variable's name."
        )
    raise UsageError(f"The environment variable {variable} is not set. Put the secret in it.")
