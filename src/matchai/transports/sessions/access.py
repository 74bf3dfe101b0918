"""What the session transport asks of whoever guards the gateway."""

from typing import Protocol

from matchai.protocol.caller import Caller, Identity
from matchai.protocol.jsonrpc import Message


class Access(Protocol):
    async def identify(self, authorization: str | None, caller: Caller) -> Identity | None:
        """Whose `Authorization` header this is, or None when there is none and none is needed.

        Raises RpcError(UNAUTHORIZED) or UnavailableError. Asked again twice a second for each open stream.
        """

    def challenge(self, caller: Caller, invalid: bool) -> str:
        """The `WWW-Authenticate` value, for credentials that were `invalid` or else absent."""

    def needs_key(self, message: Message, caller: Caller) -> bool:
        """Whether this is a call to a private tool from a caller without a key."""

    def release(self, sessions: set[str]) -> None:
        """Frees what this process holds for sessions that were deleted, lapsed or displaced."""
