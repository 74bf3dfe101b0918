"""The HTTP link to one Odoo: paced, bounded in time and size, and never sending a request twice."""

import asyncio
import re
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import msgspec

from matchai.errors import ToolError, UnavailableError
from matchai.odoo.faults import UNCERTAIN, from_status
from matchai.protocol.jsonrpc import encode
from matchai.settings.odoo import OdooServer

MAX_REPLY_BYTES = 16 * 1024 * 1024
MAX_PAUSE_SECONDS = 60
# People paste the address of the web client, which is not where the API is.
_WEB_CLIENT_PATH = re.compile(r"(/(odoo|web)(/.*)?|/)$")


class Link:
    def __init__(self, settings: OdooServer) -> None:
        url = urlsplit(settings.url)
        self._url = f"{url.scheme}://{url.netloc}{_WEB_CLIENT_PATH.sub('', url.path)}"
        # Odoo Online asks for about one call a second, and none in parallel.
        online = (url.hostname or "").endswith(".odoo.com")
        rate = settings.calls_per_second or (1 if online else None)
        self._interval = 1 / rate if rate else 0
        self._slots = asyncio.Semaphore(settings.concurrency or (1 if online else 4))
        self._next_turn = 0.0
        self._timeout = settings.timeout
        self._http: aiohttp.ClientSession | None = None

    async def post(
        self, path: str, body: object, headers: dict[str, str] | None = None, *, writes: bool = False
    ) -> tuple[int, Any]:
        """The status and JSON of Odoo's reply. No error names the address, since callers read them."""
        sent = False
        try:
            async with asyncio.timeout(self._timeout), self._slots:
                while (pause := self._next_turn - monotonic()) > 0:
                    await asyncio.sleep(pause)
                self._next_turn = monotonic() + self._interval
                sent = True
                status, content = await self._send(path, encode(body), headers)
        except aiohttp.ClientSSLError:
            raise UnavailableError("Odoo's TLS certificate could not be verified.") from None
        except aiohttp.ClientConnectorError:
            raise UnavailableError("Odoo cannot be reached. Try again shortly.") from None
        except TimeoutError:
            if not sent:
                raise ToolError(
                    "Too many calls are waiting for Odoo. This one was not sent: try again."
                ) from None
            problem = f"Odoo did not answer within {self._timeout:g} seconds."
        except aiohttp.ClientError:
            problem = "The connection to Odoo was lost."
        else:
            try:
                return status, msgspec.json.decode(content)
            except ValueError:
                raise from_status(status, writes=writes) from None
        raise UnavailableError(f"{problem} {UNCERTAIN if writes else 'Try again, or ask for less.'}")

    async def aclose(self) -> None:
        if self._http:
            await self._http.close()

    async def _send(self, path: str, body: bytes, headers: dict[str, str] | None) -> tuple[int, bytes]:
        if self._http is None:
            self._http = aiohttp.ClientSession(
                # A session cookie would outrank the key and the database that we name.
                cookie_jar=aiohttp.DummyCookieJar(),
                headers={"Content-Type": "application/json", "User-Agent": "matchai"},
                timeout=aiohttp.ClientTimeout(),
            )
        # Following a redirect would hand the key to another address.
        async with self._http.post(
            self._url + path, data=body, headers=headers, allow_redirects=False
        ) as reply:
            if reply.status == 429:
                asked = reply.headers.get("Retry-After", "")
                pause = min(int(asked), MAX_PAUSE_SECONDS) if asked.isdecimal() else 1
                self._next_turn = monotonic() + pause
                raise ToolError(f"Odoo is limiting calls and did not run this one. Try again in {pause} s.")
            content = bytearray()
            while chunk := await reply.content.readany():
                content += chunk
                if len(content) > MAX_REPLY_BYTES:
                    raise ToolError("Odoo's answer is too large. Ask for fewer records or fields.")
            return reply.status, bytes(content)
