"""Real PostgreSQL and Redis servers, each on its own port, that a test may stop and start."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from tests.support.needs import missing, program
from tests.support.product import eventually, free_port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Postgres:
    def __init__(self, folder):
        initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
        self._programs = Path(
            initdb or missing("PostgreSQL is not installed: apt-get install postgresql")
        ).parent
        self._folder = folder
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self.port = free_port()
        self._run("initdb", "-D", "data", "-U", "matchai", "-A", "trust", "-E", "UTF8", "--no-sync")

    def start(self):
        options = f"-p {self.port} -k {self._folder} -c listen_addresses=127.0.0.1"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-w", "-o", options, "start")

    def stop(self):
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop", check=False)

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{token_hex(4)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "matchai", name)
        return f"postgresql://matchai@127.0.0.1:{self.port}/{name}"

    def _run(self, name, *arguments, check=True):
        command = [self._programs / name, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=check, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self, folder):
        self._program = program("redis-server", "apt-get install redis-server")
        self._folder = folder
        self._databases = iter(range(1000))
        self.port = free_port()

    def start(self):
        options = f"--port {self.port} --bind 127.0.0.1 --databases 1000 --appendonly yes"
        self._process = subprocess.Popen(
            [self._program, *options.split()], cwd=self._folder, stdout=subprocess.DEVNULL
        )
        eventually(lambda: is_listening(self.port))

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def new_database(self):
        """The URL of an empty database."""
        return f"redis://127.0.0.1:{self.port}/{next(self._databases)}"


@contextmanager
def running(kind):
    with tempfile.TemporaryDirectory() as folder:
        service = kind(Path(folder))
        service.start()
        try:
            yield service
        finally:
            service.stop()
