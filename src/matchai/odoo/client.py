"""Calls Odoo's methods over JSON-2 or `/jsonrpc`, whichever suits its version."""

import re
from collections.abc import Awaitable
from typing import Any

from msgspec import Struct

from matchai.errors import UnavailableError
from matchai.odoo import faults
from matchai.odoo.cache import Cache
from matchai.odoo.link import Link
from matchai.protocol.jsonrpc import Json
from matchai.settings.odoo import OdooServer
from matchai.settings.section import secret

_API_KEY = re.compile(r"[0-9a-f]{40}")
_WRITES = {"create", "write", "unlink"}
# Their names differ between versions and add-ons, so `/jsonrpc` gets them by position, in this order.
_POSITIONAL = ("ids", "name", "domain", "vals_list", "vals")


class Handshake(Struct):
    """What we learn of an Odoo before the first call."""

    version: tuple[int, int]
    # Set when calls go through `/jsonrpc`.
    uid: int | None
    # The user's language and time zone, which Odoo does not apply by itself.
    context: Json


class Client:
    def __init__(self, settings: OdooServer) -> None:
        self._settings = settings
        self._key = secret(settings.api_key_env).strip()
        self._headers = {"Authorization": f"bearer {self._key}", "X-Odoo-Database": settings.database}
        self.link = Link(settings)
        self._handshake = Cache(self._shake_hands)
        self.healthy = True

    async def call(self, model: str, method: str, context: Json | None = None, **arguments: Any) -> Any:
        """`model` goes into a URL, so it must be one that the schema has accepted."""
        handshake = await self.handshake()
        arguments["context"] = handshake.context | context if context else handshake.context
        result = await self._noting_outage(self._execute(handshake.uid, model, method, arguments))
        self.healthy = True
        return result

    async def handshake(self) -> Handshake:
        return await self._noting_outage(self._handshake.get())

    async def is_at_least(self, version: tuple[int, int]) -> bool:
        return (await self.handshake()).version >= version

    async def _noting_outage[Result](self, request: Awaitable[Result]) -> Result:
        try:
            return await request
        except UnavailableError:
            self.healthy = False
            # It may come back as another version.
            self._handshake.clear()
            raise

    async def _shake_hands(self) -> Handshake:
        version = await self._version()
        protocol, login = self._settings.protocol, self._settings.login
        if protocol == "auto":
            # JSON-2 refuses passwords.
            is_key = not login or _API_KEY.fullmatch(self._key)
            protocol = "json2" if version >= (19, 0) and is_key else "jsonrpc"
        uid = None
        if protocol == "jsonrpc":
            if not login:
                raise UnavailableError(
                    f"Odoo {version[0]} needs the key's user. The operator must set `login`."
                )
            uid = await self._service(
                "common", "authenticate", [self._settings.database, login, self._key, {}]
            )
            if not uid:
                raise UnavailableError(faults.BAD_KEY)
        user = await self._execute(uid, "res.users", "context_get", {})
        context = {key: user[key] for key in ("lang", "tz") if user.get(key)}
        return Handshake(version, uid, context | {"bin_size": True})

    async def _version(self) -> tuple[int, int]:
        about = await self._jsonrpc("/web/webclient/version_info", {})
        try:
            major, minor, *_ = about["server_version_info"]
            return int(str(major).removeprefix("saas~")), int(minor)
        except TypeError, KeyError, ValueError:
            raise faults.from_status(200, writes=False) from None

    async def _execute(self, uid: int | None, model: str, method: str, arguments: Json) -> Any:
        writes = method in _WRITES
        if uid is not None:
            positional = [arguments.pop(name) for name in _POSITIONAL if name in arguments]
            call = [self._settings.database, uid, self._key, model, method, positional, arguments]
            return await self._service("object", "execute_kw", call, writes=writes)
        status, reply = await self.link.post(
            f"/json/2/{model}/{method}", arguments, self._headers, writes=writes
        )
        if status == 200:
            return reply
        if isinstance(reply, dict) and "name" in reply:
            raise faults.from_odoo(reply)
        raise faults.from_status(status, writes=writes)

    async def _service(self, service: str, method: str, arguments: list[Any], *, writes: bool = False) -> Any:
        return await self._jsonrpc(
            "/jsonrpc", {"service": service, "method": method, "args": arguments}, writes
        )

    async def _jsonrpc(self, path: str, params: Json, writes: bool = False) -> Any:
        request = {"jsonrpc": "2.0", "method": "call", "id": 1, "params": params}
        status, reply = await self.link.post(path, request, writes=writes)
        match reply:
            case {"error": {"data": dict(error)}}:
                raise faults.from_odoo(error)
            case {"jsonrpc": _} if status == 200 and "error" not in reply:
                return reply.get("result")
        raise faults.from_status(status, writes=writes)
