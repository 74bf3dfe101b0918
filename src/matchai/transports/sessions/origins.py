"""Which web pages may call the gateway. It reaches private data, so not every page may."""

import re
from typing import Final

from matchai.protocol.caller import Caller
from matchai.settings import Settings
from matchai.transports.http import NO_STORE, Headers, RefusalError

PLAIN: Final[Headers] = (NO_STORE, (b"vary", b"Origin"))

_EXPOSED = (b"access-control-expose-headers", b"Mcp-Session-Id, WWW-Authenticate, Retry-After")
_LOOPBACK = re.compile(r"https?://(?:(?:[a-z0-9-]+\.)*localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d{1,5})?")
_FOREIGN = (
    "Pages of this origin may not call the gateway. The operator can add it to gateway.allowed_origins."
)


class Origins:
    def __init__(self, settings: Settings) -> None:
        ours = [settings.origin, *(f"https://{host}" for host in settings.allowed_hosts)]
        self._allowed = {_as_sent(origin) for origin in (*ours, *settings.gateway.allowed_origins)}

    def headers_for(self, origin: str | None, caller: Caller) -> Headers:
        """The headers of every response to a request. Raises when its origin is not allowed."""
        if origin is None:
            return PLAIN
        if origin != caller.origin and origin not in self._allowed and not _LOOPBACK.fullmatch(origin):
            raise RefusalError(403, _FOREIGN)
        return (*PLAIN, (b"access-control-allow-origin", origin.encode("latin-1")), _EXPOSED)


def _as_sent(origin: str) -> str:
    """A configured origin, as a browser writes it."""
    origin = origin.lower().rstrip("/")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")
