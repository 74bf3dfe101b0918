import pytest
from hypothesis import HealthCheck, settings

from tests.support.product import Site
from tests.support.services import Postgres, Redis, running

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
