"""MCP over standard input and output: one message per line."""

import asyncio
from collections.abc import Iterator
from typing import BinaryIO

from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import (
    INVALID_REQUEST,
    MAX_MESSAGE_BYTES,
    Reply,
    RpcError,
    encode,
    is_response,
    parse,
    read_message,
)
from matchai.protocol.revisions import era_of
from matchai.protocol.server import Server


def serve_stdio(server: Server, caller: Caller, source: BinaryIO, sink: BinaryIO) -> None:
    """Answers each line in turn until the input ends."""
    loop = asyncio.new_event_loop()
    try:
        for line in _lines(source):
            if reply := loop.run_until_complete(_answer(server, caller, line)):
                sink.write(encode(reply) + b"\n")
                sink.flush()
    finally:
        loop.close()


def _lines(source: BinaryIO) -> Iterator[bytes]:
    """The lines that are not blank. One that is too long is cut just past the limit."""
    while line := source.readline(MAX_MESSAGE_BYTES + 2):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = source.readline(MAX_MESSAGE_BYTES)
        if not line.isspace():
            yield line.removesuffix(b"\n")


async def _answer(server: Server, caller: Caller, line: bytes) -> Reply | None:
    try:
        if len(line) > MAX_MESSAGE_BYTES:
            raise RpcError(INVALID_REQUEST, f"The message is larger than {MAX_MESSAGE_BYTES // 1024} KB.")
        value = parse(line)
        if is_response(value):
            return None
        message = read_message(value)
        return await server.handle(message, era_of(message), caller)
    except RpcError as error:
        return error.reply()
