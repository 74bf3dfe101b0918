"""What every HTTP request passes first: is this host ours, and who is calling?"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from matchai.protocol.caller import Caller
from matchai.settings import Settings
from matchai.transports.http import NO_STORE, RefusalError, refuse

_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+?)\.?)(?::\d{1,5})?")
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")
_FOREIGN_HOST = "This host name is not served here. The operator can add it with public_url or allowed_hosts."


class FrontDoor:
    """Refuses foreign hosts, which stops DNS rebinding, and adds to the request's scope:

    `caller`, `host` (the name without its port) and `header_table`.
    """

    def __init__(
        self,
        app: ASGIApp,
        settings: Settings,
        is_broker_domain: Callable[[str], bool],
        shortcuts: Mapping[str, ASGIApp],
    ) -> None:
        self._app = app
        # The MCP endpoints answer their own errors, so they skip the framework's layers.
        self._shortcuts = shortcuts
        self._public_origin = settings.origin if settings.public_url else None
        self._names = {urlsplit(settings.origin).hostname, *(name.lower() for name in settings.allowed_hosts)}
        self._is_broker_domain = is_broker_domain
        self._local_origin = settings.local_url
        self._proxies = [ip_network(proxy) for proxy in settings.trusted_proxies]
        self._host = lru_cache(1024)(self._read_host)
        self._hop = lru_cache(4096)(self._read_hop)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = scope["header_table"] = dict(scope["headers"])
        host, origin = self._host(headers.get(b"host", b"")[:300])
        if origin is None:
            if not self._is_broker_domain(host):
                readable = [NO_STORE, (b"access-control-allow-origin", b"*")]
                return await refuse(send, RefusalError(403, _FOREIGN_HOST), readable)
            origin = self._public_origin or self._local_origin
        scope["host"] = host
        scope["caller"] = Caller(self._address(scope), origin, scope["path"].rstrip("/"))
        try:
            await self._shortcuts.get(scope["path"], self._app)(scope, receive, send)
        except ClientDisconnect:
            return None

    def _read_host(self, header: bytes) -> tuple[str, str | None]:
        """The host's name, and the origin of our links when it is one of our own."""
        authority = header.decode("latin-1").strip().lower()
        parts = _HOST.fullmatch(authority)
        host = (parts["ipv6"] or parts["name"]) if parts else ""
        ours = host in self._names or host == "localhost" or host.endswith(".localhost") or _ip(host)
        return host, (self._public_origin or f"http://{authority}") if ours else None

    def _address(self, scope: Scope) -> str:
        """The nearest hop that is not a trusted proxy. Whatever lies beyond it is hearsay."""
        address, trusted = self._hop(scope["client"][0] if scope["client"] else "")
        if trusted and b"x-forwarded-for" in scope["header_table"]:
            chain = b",".join(value for name, value in scope["headers"] if name == b"x-forwarded-for")
            for hop in reversed(chain.decode("latin-1").split(",")):
                address, trusted = self._hop(hop.strip()[:64])
                if not trusted:
                    break
        return address

    def _read_hop(self, hop: str) -> tuple[str, bool]:
        ported = _WITH_PORT.fullmatch(hop)
        address = _ip(ported[1] or ported[2] if ported else hop)
        if address is None:
            return "unknown", False
        trusted = any(address in network for network in self._proxies)
        # One subscriber holds a whole IPv6 /64.
        counted = ip_network((address.packed, 64), strict=False) if address.version == 6 else address
        return str(counted), trusted


def _ip(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
