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
from tests.support.upstream import new_key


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


@pytest.fixture
def kind():
    """Of state. A test that depends on it is marked `each_state`."""
    return "embedded"


@pytest.fixture
def state_variables(request, kind):
    """They point a site at an empty state."""
    return {"MATCHAI_REDIS_URL": request.getfixturevalue("redis").new_database()} if kind == "redis" else {}


@pytest.fixture
def cluster(request, kind):
    """Processes of one site, each on its own port, so that a test chooses which one answers."""
    return request.getfixturevalue(f"{kind}_cluster")


# Two fixtures, since pytest would stop and start a parametrized one at each change of kind.
@pytest.fixture(scope="session")
def embedded_cluster(tmp_path_factory, lab):
    yield from _cluster(tmp_path_factory, lab, 3)


@pytest.fixture(scope="session")
def redis_cluster(tmp_path_factory, lab, redis):
    yield from _cluster(tmp_path_factory, lab, 2, MATCHAI_REDIS_URL=redis.new_database())


def _cluster(tmp_path_factory, lab, size, **variables):
    settings = f'[gateway]\nallowed_origins = ["https://Intranet.example.com:443/"]\n{lab.settings}'
    site = Site(tmp_path_factory.mktemp("cluster"), f"rate_limit = 0\n{settings}", **variables)
    key, other_key = (new_key(site, name) for name in ("staff", "other"))
    with ExitStack() as stack:
        servers = [stack.enter_context(site.serve()) for _ in range(size)]
        a, b, c = (servers * 2)[:3]  # With two, `c` is `a` again.
        yield SimpleNamespace(site=site, key=key, other_key=other_key, a=a, b=b, c=c)
    for server in servers:
        assert "Traceback" not in server.log.read_text()
