"""Says who is calling the gateway and how to ask for credentials, and lets go of those who leave."""

import asyncio
from contextlib import suppress

from matchai.errors import UnavailableError
from matchai.gateway.keys import PREFIX, Keyring
from matchai.gateway.toolbox import GatewayToolbox
from matchai.protocol.caller import Caller, Identity
from matchai.protocol.jsonrpc import UNAUTHORIZED, Message, RpcError
from matchai.settings import Settings
lazy from matchai.gateway.oauth import Provider

ENDPOINT = "/api/v1/mcp"
STAFF_ENDPOINT = f"{ENDPOINT}/staff"
ENDPOINTS = (ENDPOINT, STAFF_ENDPOINT)
# RFC 9728 puts a resource's metadata here, followed by the resource's own path.
METADATA = "/.well-known/oauth-protected-resource"

_REVOCATION_SECONDS = 1


class Gatekeeper:
    def __init__(self, settings: Settings, keyring: Keyring, toolbox: GatewayToolbox) -> None:
        self._require_key = settings.gateway.require_key
        self._keyring = keyring
        self._toolbox = toolbox
        self._provider = None
        if settings.gateway.oauth:
            # The audience comes from the settings, never from a request's Host.
            self._provider = Provider(settings.gateway.oauth, [settings.origin + path for path in ENDPOINTS])

    async def identify(self, authorization: str | None, caller: Caller) -> Identity | None:
        if authorization is None:
            if self._require_key or caller.endpoint == STAFF_ENDPOINT:
                raise RpcError(UNAUTHORIZED, "This endpoint needs a key. Send Authorization: Bearer KEY.")
            return None
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise RpcError(UNAUTHORIZED, "Send the key as Authorization: Bearer KEY.")
        token = token.strip()
        identity = None
        if token.startswith(PREFIX):
            identity = await self._keyring.holder(token)
        elif self._provider:
            identity = await self._provider.holder(token)
        if identity is None:
            raise RpcError(UNAUTHORIZED, "This key or token is wrong, expired or revoked.")
        return identity

    def challenge(self, caller: Caller, invalid: bool) -> str:
        """The value of `WWW-Authenticate`."""
        parts = ['Bearer realm="matchai"']
        if invalid:
            parts.append('error="invalid_token"')
        if self._provider:
            parts.append(f'resource_metadata="{caller.origin}{METADATA}{caller.endpoint}"')
        return ", ".join(parts)

    def needs_key(self, message: Message, caller: Caller) -> bool:
        if caller.identity or message.method != "tools/call":
            return False
        name = message.params.get("name")
        return isinstance(name, str) and self._toolbox.turns_away(name, caller)

    def release(self, sessions: set[str]) -> None:
        self._toolbox.release(sessions)

    async def keep_releasing_revoked(self) -> None:
        """Ends the upstream connections and programs of keys that are revoked."""
        while True:
            await asyncio.sleep(_REVOCATION_SECONDS)
            if connected := self._toolbox.connected():
                with suppress(UnavailableError):
                    self._toolbox.release(await self._keyring.revoked(connected))
