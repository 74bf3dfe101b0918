import asyncio

import pytest
from redis import Redis

from matchai.errors import UsageError
from matchai.settings import Settings
from matchai.state import open_state
from matchai.state.base import EVENTS_KEPT, NoRoomError, Session

pytestmark = pytest.mark.anyio


async def add(state, id, *, key="", address="a", expires=100, cap=100, now=0):
    return await state.open_session(id, Session(key, expires), key or address, cap, now)


async def claimed(state, stream, after=0, session="s"):
    return [event.data for event in await state.claim_events(session, stream, after)]


async def test_a_session_is_seen_renewed_and_closed_from_another_process(state, peer):
    await add(state, "s", key="hélène", expires=100.25)
    assert await peer.find_session("s") == ("hélène", 100.25)
    assert await peer.renew_sessions(["s", "other"], 200) == ["other"]
    await peer.renew_sessions(["s"], 150)
    assert await state.find_session("s") == ("hélène", 200)
    await peer.close_session("s")
    assert await state.renew_sessions(["s"], 300) == ["s"]
    assert await state.find_session("s") is None


async def test_each_lapsed_session_is_closed_once(state, peer):
    await add(state, "old", expires=10)
    await add(state, "renewed", expires=10)
    await state.renew_sessions(["renewed"], 30)
    assert await state.close_lapsed(20) == ["old"]
    assert await peer.close_lapsed(20) == []


async def test_at_the_cap_a_lapsed_session_goes_first(state):
    await add(state, "keyless")
    await add(state, "lapsed", key="k", expires=5)
    assert await add(state, "new", cap=2, now=10) == "lapsed"


async def test_a_flood_displaces_only_its_own_idlest_sessions(state):
    await add(state, "staff", key="k", expires=10)
    await add(state, "visitor", address="b", expires=10)
    displaced = [await add(state, f"flood {n}", expires=20 + n, cap=5) for n in range(6)]
    assert displaced == [None, None, None, "flood 0", "flood 1", "flood 2"]
    assert await state.find_session("flood 0") is None


async def test_callers_without_a_key_give_way_and_never_displace_one(state):
    await add(state, "first", key="k", expires=10)
    await add(state, "second", key="k", expires=20)
    await add(state, "keyless", expires=999)
    assert await add(state, "third", key="other", cap=3) == "keyless"
    with pytest.raises(NoRoomError):
        await add(state, "refused", cap=3)
    assert await state.find_session("refused") is None
    assert await add(state, "fourth", key="another", cap=3) == "first"


async def test_an_event_goes_to_one_stream_which_alone_can_replay_it(state, peer):
    await add(state, "s")
    await state.append_event("s", b"1")
    await state.append_event("s", b"2")
    assert await peer.claim_events("s", "left", 0) == [(1, b"1"), (2, b"2")]
    await state.append_event("s", b"3")
    assert await claimed(state, "right") == [b"3"]
    await state.append_event("s", b"4")
    assert await claimed(state, "left", after=1) == [b"2", b"4"]
    assert await claimed(state, "left", session="another") == []


async def test_only_the_latest_events_are_kept(state):
    await add(state, "s")
    events = [b"%d" % n for n in range(EVENTS_KEPT + 5)]
    for data in events:
        await state.append_event("s", data)
    assert await claimed(state, "only") == events[5:]


async def test_a_broadcast_reaches_each_session_that_was_open_once(state, peer):
    await add(state, "s")
    await state.broadcast(b"replaced")
    await peer.broadcast(b"latest")
    await add(state, "later")
    assert await claimed(state, "left") == [b"latest"]
    assert await claimed(peer, "right") == []
    assert await claimed(state, "left", session="later") == []


async def test_a_closed_session_leaves_nothing_in_redis(tmp_path, redis, opened):
    url = redis.new_database()
    state = opened(Settings(data=str(tmp_path), redis_url=url))
    await add(state, "s")
    await state.append_event("s", b"1")
    await state.close_session("s")
    await state.append_event("s", b"late")
    assert await claimed(state, "late") == []
    with Redis.from_url(url) as client:
        assert client.keys() == []


async def test_signals_arrive_in_order_from_the_moment_of_listening(state, peer):
    await state.announce(b"before")
    signals = peer.listen()
    first = asyncio.ensure_future(anext(signals))
    while not first.done():
        await state.announce(b"hello")
        await asyncio.wait([first], timeout=0.1)
    for signal in (b"1", b"2"):
        await state.announce(signal)
    while (heard := await anext(signals)) == b"hello":
        pass
    assert [first.result(), heard, await anext(signals)] == [b"hello", b"1", b"2"]


def test_a_damaged_file_and_a_bad_url_are_explained(tmp_path):
    (tmp_path / "sessions.sqlite3").write_text("not a database" * 100)
    with pytest.raises(UsageError, match="may be deleted"):
        open_state(Settings(data=str(tmp_path)))
    with pytest.raises(UsageError, match="redis_url must look like"):
        open_state(Settings(data=str(tmp_path), redis_url="localhost:6379"))
