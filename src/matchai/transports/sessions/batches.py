"""Reads a JSON-RPC batch. A faulty element gets its own error and spoils nothing else."""

from typing import Final

from matchai.protocol.jsonrpc import INVALID_REQUEST, Message, Reply, RpcError, is_response, read_message
from matchai.protocol.revisions import MODERN_VERSIONS, VERSION_KEY

MAX_BATCH: Final = 50

_NOT_MODERN = f"Revision {MODERN_VERSIONS[0]} has no batches. Send one message per request."


def read_batch(values: list[object], version: str | None) -> list[Message | Reply]:
    """In order, each message to handle, or the error that answers it."""
    if not 0 < len(values) <= MAX_BATCH:
        raise RpcError(INVALID_REQUEST, f"A batch holds 1 to {MAX_BATCH} messages, not {len(values)}.")
    elements = [_read_element(value) for value in values if not is_response(value)]
    if version in MODERN_VERSIONS or any(isinstance(e, Message) and VERSION_KEY in e.meta for e in elements):
        raise RpcError(INVALID_REQUEST, _NOT_MODERN)
    return elements


def _read_element(value: object) -> Message | Reply:
    if isinstance(value, list):
        return RpcError(INVALID_REQUEST, "A batch cannot hold another batch.").reply()
    try:
        message = read_message(value)
    except RpcError as error:
        return error.reply()
    if message.method == "initialize" and message.id is not None:
        return RpcError(INVALID_REQUEST, "initialize cannot be part of a batch.").reply(message.id)
    return message
