"""Reaches a server that is a program of ours, through the SDK's own transport."""

import json
import logging
import os
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from shutil import which
from threading import Thread
from typing import Any

from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher

from matchai.gateway.upstream import leash
from matchai.gateway.upstream.link import Limits
from matchai.gateway.upstream.translation import hidden

log = logging.getLogger(__name__)


class Program:
    limits = Limits(
        connections=8, first_list_seconds=5, opening_seconds=30, relist_seconds=900, retry_seconds=60
    )

    def __init__(self, name: str, command: Sequence[str], env: dict[str, str], secrets: list[str]) -> None:
        self._name = name
        self._command = command
        self._env = {"PATH": os.environ.get("PATH", os.defpath)} | env
        self._secrets = secrets

    @asynccontextmanager
    async def open(self, on_lost: Callable[[], None]) -> AsyncIterator[JSONRPCDispatcher[Any]]:
        order = json.dumps({"command": self._command, "env": self._env, "worker": os.getpid()})
        script = ["-I", "-S", leash.__file__]
        launch = StdioServerParameters(command=sys.executable, args=script, env={leash.ORDER: order})
        reading, writing = os.pipe()
        Thread(target=self._relay_log, args=(reading,), daemon=True).start()
        with os.fdopen(writing, "w") as errors:
            async with stdio_client(launch, errors) as streams:
                dispatcher = _Dispatcher(*streams)
                dispatcher.on_lost = on_lost
                yield dispatcher

    def remedy(self) -> str:
        if not which(self._command[0], path=self._env["PATH"]):
            return "The first word of its command is not a program that can be found."
        return "Check its command, and that env holds all that it needs."

    async def aclose(self) -> None:
        """Nothing outlasts a connection."""

    def _relay_log(self, pipe: int) -> None:
        with os.fdopen(pipe, errors="replace") as lines:
            for line in lines:
                log.info("servers.%s: %s", self._name, hidden(line.rstrip(), self._secrets))


class _Dispatcher(JSONRPCDispatcher[Any]):
    """Tells when the program ends, which the SDK would reveal only by failing the next call."""

    on_lost: Callable[[], None]

    async def run(self, *arguments: Any, **options: Any) -> None:
        await super().run(*arguments, **options)
        self.on_lost()
