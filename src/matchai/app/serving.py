"""Runs the web application in one process or several, on one port."""

import resource
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from uvicorn.supervisors import Multiprocess

from matchai.app.logs import LOGGING
from matchai.app.web import create_app
from matchai.errors import UsageError
from matchai.settings import Settings
from matchai.transports.connection import Connection

_BACKLOG = 4096
_STOP_SECONDS = 10
_SLOW_READER_MILLISECONDS = 30_000


class _Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        # While we hold a worker's end of its pipe, one that dies during a check is awaited as if it hung.
        for worker in self.processes:
            worker.child_conn.close()
        super().keep_subprocess_alive()


@contextmanager
def listening(settings: Settings) -> Iterator[socket.socket]:
    """Takes the port first, so that a clash is known before a long import."""
    with socket.socket(socket.AF_INET6 if ":" in settings.host else socket.AF_INET) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            # The kernel then drops a client that stops reading.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _SLOW_READER_MILLISECONDS)
        try:
            listener.bind((settings.host, settings.port))
        except OSError as error:
            problem = f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}."
            raise UsageError(f"{problem} Choose another with --port or --host.") from None
        yield listener


def serve(settings: Settings, listener: socket.socket, command: list[str]) -> None:
    # Each open stream is a file, and the usual soft limit is 1,024.
    with suppress(ValueError, OSError):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    # uvicorn raises the signal again once it has stopped, which would skip our clean-up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory(prefix="matchai-") as scratch, suppress(KeyboardInterrupt):
        config = uvicorn.Config(
            partial(create_app, settings, command, Path(scratch)),
            factory=True,
            workers=settings.workers,
            loop="uvloop",
            http=Connection,
            ws="none",
            lifespan="on",
            backlog=_BACKLOG,
            log_config=LOGGING,
            # A URL may hold someone's search.
            access_log=False,
            # The front door reads X-Forwarded-For itself.
            proxy_headers=False,
            server_header=False,
            # `Connection` closes idle connections sooner.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_STOP_SECONDS,
            timeout_worker_healthcheck=30,
        )
        if settings.workers > 1:
            _Supervisor(config, [listener]).run()
        else:
            uvicorn.Server(config).run([listener])
