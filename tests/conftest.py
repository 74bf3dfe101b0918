import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.product import Site
from tests.support.services import Postgres, Redis, running

# The tests start hundreds of processes, each of which would otherwise compile everything again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under xdist, a file's tests share one process and so their servers. Two folders share theirs whole."""
    for item in items:
        folder = item.path.parent.name
        group = folder if folder in ("odoo", "sessions") else f"{folder}-{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture(params=["sqlite", "postgresql"])
def site_on_each_database(request, tmp_path):
    if request.param == "sqlite":
        return Site(tmp_path)
    return Site(tmp_path, MATCHAI_DATABASE_URL=request.getfixturevalue("postgres").new_database())


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo, served once for every test that only reads."""
    with Site(tmp_path_factory.mktemp("demo"), "rate_limit = 0").serve("--demo") as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with running(Postgres) as service:
        yield service


@pytest.fixture(scope="session")
def redis():
    with running(Redis) as service:
        yield service
