import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from secrets import token_hex
from types import SimpleNamespace

import pytest

from tests.support.product import Site, eventually, free_port
from tests.support.services import is_listening


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("lab"), free_port()
    process = subprocess.Popen([sys.executable, Path(__file__).with_name("lab.py"), str(port), folder])
    try:
        eventually(lambda: is_listening(port), seconds=60)
        table = f'[servers.lab]\nkind = "mcp"\nurl = "http://127.0.0.1:{port}/mcp"\nread_only_tools = ["*"]\n'
        yield SimpleNamespace(folder=folder, settings=table)
    finally:
        process.kill()
        process.wait()


class Hold:
    """What the upstream says of one call to `lab_hold`."""

    def __init__(self, folder):
        self.name = token_hex(4)
        self._path = folder / self.name

    def becomes(self, status):
        return eventually(lambda: self._path.exists() and self._path.read_text() == status)

    def release(self):
        self._path.unlink()


@pytest.fixture
def hold(lab):
    return Hold(lab.folder)


@pytest.fixture
def background():
    with ThreadPoolExecutor() as threads:
        yield threads.submit


@pytest.fixture(scope="session", params=["embedded", "redis"])
def new_state(request):
    """Gives the variables that point a site at an empty state of each kind."""
    if request.param == "embedded":
        return dict
    redis = request.getfixturevalue("redis")
    return lambda: {"MATCHAI_REDIS_URL": redis.new_database()}


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, lab, new_state):
    """Three processes of one site, each on its own port, so that a test chooses which one answers."""
    settings = f'[gateway]\nallowed_origins = ["https://Intranet.example.com:443/"]\n{lab.settings}'
    site = Site(tmp_path_factory.mktemp("cluster"), f"rate_limit = 0\n{settings}", **new_state())
    key, other_key = (site.run("keys", "create", name).stdout.strip() for name in ("staff", "other"))
    with ExitStack() as stack:
        a, b, c = (stack.enter_context(site.serve()) for _ in range(3))
        yield SimpleNamespace(site=site, key=key, other_key=other_key, a=a, b=b, c=c)
    for server in (a, b, c):
        assert "Traceback" not in server.log.read_text()
