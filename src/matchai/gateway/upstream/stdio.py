"""Reaches a server that is a program of ours, through the SDK's own transport."""

import json
import os
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher

from matchai.gateway.upstream import leash


class Program:
    def __init__(self, name: str, command: Sequence[str], env: dict[str, str], secrets: list[str]) -> None:
        env = {"PATH": os.environ.get("PATH", os.defpath)} | env
        self._order = {"name": name, "command": command, "env": env, "secrets": secrets}

    @asynccontextmanager
    async def open(self, on_lost: Callable[[], None]) -> AsyncIterator[JSONRPCDispatcher[Any]]:
        order = json.dumps(self._order | {"worker": os.getpid()})
        script = ["-I", "-S", leash.__file__]
        launch = StdioServerParameters(command=sys.executable, args=script, env={leash.ORDER: order})
        async with stdio_client(launch) as streams:
            dispatcher = _Dispatcher(*streams)
            dispatcher.on_lost = on_lost
            yield dispatcher

    async def aclose(self) -> None:
        """Nothing outlasts a connection."""


class _Dispatcher(JSONRPCDispatcher[Any]):
    """Tells when the program ends, which the SDK would reveal only by failing the next call."""

    on_lost: Callable[[], None]

    async def run(self, *arguments: Any, **options: Any) -> None:
        await super().run(*arguments, **options)
        self.on_lost()
