import pytest

from tests.support.upstream import running_upstream


@pytest.fixture(scope="session")
def modern_upstream():
    with running_upstream("modern") as upstream:
        yield upstream


@pytest.fixture(scope="session")
def legacy_upstream():
    with running_upstream("legacy") as upstream:
        yield upstream
