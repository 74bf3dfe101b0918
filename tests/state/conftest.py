from contextlib import AsyncExitStack

import pytest

from matchai.settings import Settings
from matchai.state import open_state


@pytest.fixture
async def opened():
    """Opens a state for some settings, and closes it after the test."""
    async with AsyncExitStack() as stack:

        def open_one(settings):
            state = open_state(settings)
            stack.push_async_callback(state.aclose)
            return state

        yield open_one


@pytest.fixture(params=["embedded", "redis"])
def peers(request, tmp_path):
    """The settings of two processes: workers of one machine, or replicas that share nothing but Redis."""
    if request.param == "embedded":
        return [Settings(data=str(tmp_path))] * 2
    url = request.getfixturevalue("redis").new_database()
    return [Settings(data=str(tmp_path / name), redis_url=url) for name in ("one", "two")]


@pytest.fixture
async def state(peers, opened):
    return opened(peers[0])


@pytest.fixture
async def peer(peers, opened):
    return opened(peers[1])
