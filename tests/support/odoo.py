"""A real Odoo 19 on loopback, with Odoo's demo data, from the folder that `scripts/install-odoo` fills."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from tests.support.needs import missing, program
from tests.support.product import eventually, free_port

HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "matchai" / "odoo"
# Skipping auto-install leaves out the add-ons that call Odoo's online services.
INSTALL = ["-i", "base,web,rpc,mail", "--skip-auto-install", "--with-demo", "--stop-after-init", "--no-http"]
MAKE_KEYS = """
import json
env["res.users"].create({"name": "Fictional Clerk", "login": "clerk", "tz": "America/Toronto"})
users = env["res.users"].search([("login", "in", ["admin", "clerk"])])
maker = env["res.users.apikeys"]
keys = {user.login: maker.with_user(user).sudo()._generate(None, "tests", None) for user in users}
env.cr.commit()
print(json.dumps(keys))
"""


class Odoo:
    """`keys` holds an API key for `admin`, and one for `clerk`, an ordinary user."""

    def __init__(self, folder, database_url, setup):
        database = urlsplit(database_url)
        self.database = database.path.strip("/")
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "log"
        self._options = [
            *("-d", self.database, "-D", folder, "--logfile", self.log, "--max-cron-threads", "0"),
            *("--db_host", database.hostname, "--db_port", database.port, "--db_user", database.username),
            *("--http-interface", "127.0.0.1", "-p", self.port),
            *("--smtp", "127.0.0.1", "--smtp-port", free_port()),
        ]
        self._fill(database_url, folder / "filestore" / self.database)
        self.keys = json.loads(self._run("shell", "--no-http", script=setup + MAKE_KEYS).splitlines()[-1])

    def start(self):
        self.process = self._launch()
        eventually(self._is_ready, seconds=60)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def call(self, model, method, **arguments):
        """Calls Odoo directly, as the administrator."""
        reply = httpx.post(
            f"{self.url}/json/2/{model}/{method}",
            json=arguments,
            headers={"Authorization": f"bearer {self.keys['admin']}"},
            timeout=30,
            trust_env=False,
            verify=False,  # Plain HTTP: loading the certificates would only take time.
        )
        assert reply.is_success, reply.text
        return reply.json()

    def _fill(self, database_url, files):
        """Installing takes most of the tests' time, so its outcome is kept beside the package."""
        kept = HOME / "root" / f"installed-{sha256(str(INSTALL).encode()).hexdigest()[:8]}"
        if kept.exists():
            _postgresql("psql", database_url, "-1", "-v", "ON_ERROR_STOP=1", "-f", kept / "dump.sql")
            shutil.copytree(kept / "files", files)
            return
        self._run(*INSTALL)
        draft = Path(tempfile.mkdtemp(dir=kept.parent))
        _postgresql("pg_dump", database_url, "-f", draft / "dump.sql")
        shutil.copytree(files, draft / "files")
        with suppress(OSError):  # Another run got there first.
            draft.rename(kept)

    def _launch(self, *arguments, **options):
        command = [HOME / "venv/bin/python", "-m", "odoo", *arguments, *self._options]
        variables = os.environ | {"PYTHONPATH": str(HOME / "root/usr/lib/python3/dist-packages")}
        # The package comes without bytecode, and would be compiled at each start.
        variables.pop("PYTHONDONTWRITEBYTECODE", None)
        return subprocess.Popen(list(map(str, command)), env=variables, text=True, **options)

    def _run(self, *arguments, script=""):
        process = self._launch(*arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        output, _ = process.communicate(script)
        assert process.returncode == 0, self.log.read_text()[-5000:]
        return output

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()[-5000:]
        with suppress(httpx.TransportError):
            return self.call("res.users", "context_get")


def _postgresql(name, database_url, *arguments):
    command = [program(name, "apt-get install postgresql"), "-d", database_url, *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running_odoo(postgres, setup=""):
    """Odoo on a new database of `postgres`. `setup` is Python for Odoo's shell, run before it starts."""
    if (HOME / "withdrawn").exists():
        pytest.skip("Debian no longer has odoo-19, so the recordings stand in for it")
    if not (HOME / "installed").exists():
        missing(f"Odoo is not installed: scripts/install-odoo {HOME}")
    with tempfile.TemporaryDirectory() as folder:
        odoo = Odoo(Path(folder), postgres.new_database(), setup)
        odoo.start()
        try:
            yield odoo
        finally:
            odoo.stop()
