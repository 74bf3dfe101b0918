"""Reads the messages of an HTTP response, be it one JSON object or a stream of server-sent events."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import aiohttp
import msgspec
from aiohttp.http import HttpProcessingError

from matchai.gateway.upstream.link import LinkError
from matchai.protocol.jsonrpc import Json

MAX_BYTES = 16 * 1024 * 1024

_decode = msgspec.json.Decoder(Json).decode


@contextmanager
def link_errors() -> Iterator[None]:
    try:
        yield
    except aiohttp.ClientSSLError:
        raise LinkError("its TLS certificate or handshake was refused") from None
    except aiohttp.ClientConnectorError:
        raise LinkError("it cannot be reached") from None
    except aiohttp.ClientError, OSError:
        raise LinkError("the connection broke") from None
    except HttpProcessingError, ValueError, RecursionError:
        raise LinkError(f"its answer is not MCP, or is larger than {MAX_BYTES >> 20} MB") from None


class Messages:
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self.last_id: str | None = None
        self.retry_seconds = 1.0
        self.resumed(response)

    def resumed(self, response: aiohttp.ClientResponse) -> Self:
        self._content = response.content
        self.is_events = response.headers.get("Content-Type", "").startswith("text/event-stream")
        return self

    async def next(self) -> Json | None:
        """The next message, or None at the end."""
        data = bytearray()
        while part := await (self._content.readline() if self.is_events else self._content.readany()):
            if not self.is_events:
                data += part
            elif not part.isspace():
                data += self._read_field(part)
            elif data.strip():
                return _decode(data)
            if len(data) > MAX_BYTES:
                raise ValueError
        return _decode(data) if data and not self.is_events else None

    def _read_field(self, line: bytes) -> bytes:
        """What a line adds to its event's data."""
        name, _, value = line.partition(b":")
        if name == b"id":
            self.last_id = value.strip().decode()
        elif name == b"retry" and value.strip().isdigit():
            self.retry_seconds = int(value) / 1000
        return value if name == b"data" else b""
