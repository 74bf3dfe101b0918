import asyncio
import random
import subprocess
import sys
from bisect import bisect_right
from fcntl import LOCK_EX, flock

import pytest
from msgspec.json import encode
from redis import Redis

from matchai.protocol.caller import Caller
from matchai.settings import Settings
from matchai.state.rate import RateLimit

pytestmark = pytest.mark.anyio

# The start of a minute.
NOON = 1_800_000_000.0


async def passed(state, calls, at, address="192.0.2.1", limit=600):
    rate = RateLimit(state, limit, lambda: NOON + at)
    return sum([await rate.admit(Caller(address, "")) for _ in range(calls)])


async def test_exactly_the_limit_passes_and_other_addresses_are_not_held_back(state):
    assert await passed(state, 600, at=0) == 600
    assert await passed(state, 1, at=0) == 0
    assert await passed(state, 1, at=0, address="192.0.2.2") == 1


async def test_a_burst_across_a_minute_boundary_and_two_processes_gets_one_allowance(state, peer):
    assert await passed(state, 400, at=59.9) == 400
    assert await passed(peer, 400, at=60.1) == 200


async def test_calls_pass_again_a_minute_later_however_many_were_refused(state):
    assert await passed(state, 9, at=1.5, limit=5) == 5
    for at in (20, 40, 61.4):
        assert await passed(state, 9, at, limit=5) == 0
    assert await passed(state, 9, at=61.5, limit=5) == 5


async def test_a_limit_of_zero_is_off(state):
    assert await passed(state, 700, at=0, limit=0) == 700


async def test_a_clock_set_back_does_not_hold_a_refusal(state):
    await passed(state, 5, at=3600, limit=5)
    assert await passed(state, 9, at=0, limit=5) == 5


async def test_no_minute_holds_more_than_the_limit_and_no_call_is_refused_without_cause(state):
    chance, now, admitted = random.Random(1), 0, []
    for _ in range(2000):
        now += chance.choice([0, 0, 0.25, 0.5, 1, 3]) if chance.random() < 0.99 else chance.randrange(200)
        if await passed(state, 1, now, limit=20):
            admitted.append(now)
            assert len(admitted) - bisect_right(admitted, now - 60) <= 20
        else:
            assert len(admitted) - bisect_right(admitted, now - 62) >= 20
    assert 400 < len(admitted) < 1600


async def test_processes_racing_for_one_allowance_share_it_exactly(peers):
    racer = """
import asyncio, sys, msgspec
from matchai.settings import Settings
from matchai.state import open_state
async def race(state):
    print(flush=True)
    input()
    print(sum([await state.count_call("192.0.2.1", 3000, 1000.0) for _ in range(2500)]))
    await state.aclose()
asyncio.run(race(open_state(msgspec.json.decode(sys.argv[1], type=Settings))))
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-c", racer, encode(each)], **pipes) for each in peers]
    for process in racers:
        process.stdout.readline()
    for process in racers:
        print(file=process.stdin, flush=True)
    assert sum(int(process.communicate()[0]) for process in racers) == 3000


async def test_a_flood_of_addresses_takes_no_room_and_neither_locks_out_nor_frees_anyone(tmp_path, opened):
    state = opened(Settings(data=str(tmp_path)))
    size = (tmp_path / "rate-counts").stat().st_size
    await passed(state, 600, at=0)
    assert all([await state.count_call(f"flood {n}", 600, NOON) for n in range(60_000)])
    assert await passed(state, 1, at=1) == 0
    assert await passed(state, 601, at=1, address="192.0.2.2") == 600
    assert (tmp_path / "rate-counts").stat().st_size == size


async def test_redis_keeps_a_bounded_number_of_addresses(tmp_path, redis, opened, monkeypatch):
    monkeypatch.setattr("matchai.state.redis.ADDRESSES_KEPT", 20)
    url = redis.new_database()
    state = opened(Settings(data=str(tmp_path), redis_url=url))
    assert all(await asyncio.gather(*(state.count_call(f"flood {n}", 600, NOON) for n in range(300))))
    with Redis.from_url(url) as client:
        assert len(client.keys("matchai:calls:*")) == 20
        assert all(client.ttl(key) > 0 for key in client.scan_iter())


async def test_a_worker_frozen_with_the_lock_does_not_stop_the_others(tmp_path, opened):
    state = opened(Settings(data=str(tmp_path)))
    with (tmp_path / "rate-counts").open() as frozen:
        flock(frozen, LOCK_EX)
        assert await passed(state, 2, at=0, limit=1) == 1
