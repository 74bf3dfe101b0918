import asyncio
import signal
import time
from contextlib import contextmanager, suppress

import pytest
from redis import Redis as Client

from matchai.errors import UnavailableError
from matchai.settings import Settings
from matchai.state.base import Session
from tests.support.services import Redis, running

pytestmark = pytest.mark.anyio


@contextmanager
def stopped(redis):
    redis.stop()
    yield
    redis.start()


@contextmanager
def frozen(redis):
    redis._process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        redis._process.send_signal(signal.SIGCONT)


@contextmanager
def full(redis):
    with Client(port=redis.port, host="127.0.0.1") as client:
        client.config_set("maxmemory", 1)
        yield
        client.config_set("maxmemory", 0)


@pytest.mark.parametrize("outage", [stopped, frozen, full])
async def test_calls_are_counted_locally_and_sessions_refused_until_redis_is_back(tmp_path, opened, outage):
    with running(Redis) as redis:
        state = opened(Settings(data=str(tmp_path), redis_url=redis.new_database()))
        await state.open_session("s", Session("", 100), "a", 10, 0)
        assert all([await state.count_call("a", 600, 0) for _ in range(100)])

        with outage(redis):
            # Were each call to wait for Redis, this would outlast the test's timeout.
            assert sum([await state.count_call("a", 600, 0) for _ in range(1000)]) == 500
            for attempt in (state.ping(), state.find_session("s")):
                with pytest.raises(UnavailableError, match="Try again"):
                    await attempt

        session = None
        while not session:
            await asyncio.sleep(0.05)
            with suppress(UnavailableError):
                session = await state.find_session("s")
        await state.ping()
        assert session == ("", 100)
        assert not await state.count_call("a", 600, 0)
        assert await state.count_call("b", 600, 0)


async def test_a_stall_of_our_own_event_loop_is_not_taken_for_an_outage(tmp_path, redis, opened, caplog):
    state = opened(Settings(data=str(tmp_path), redis_url=redis.new_database()))
    asyncio.get_running_loop().call_soon(time.sleep, 0.7)
    assert await state.count_call("a", 600, 0)
    assert await state.find_session("s") is None
    assert "unavailable" not in caplog.text
