"""What an identity may call."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from matchai.protocol.caller import Identity
from matchai.protocol.tools import Tool


class Login(Identity, frozen=True):
    """The holder of an OAuth token. Unlike a key, it may write with some of its tools and not others."""

    writable: tuple[str, ...]


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def reaches(pattern: str, server: str) -> bool:
    """Whether a pattern could match some tool of this server."""
    head, *wild = re.split(r"[*?[]", pattern)
    return head.startswith(f"{server}_") or (bool(wild) and f"{server}_".startswith(head))


def may_call(identity: Identity, tool: Tool) -> bool:
    if tool.read_only:
        return matches(tool.name, identity.allow)
    writable = identity.writable if isinstance(identity, Login) else identity.allow
    return identity.write and matches(tool.name, writable)
