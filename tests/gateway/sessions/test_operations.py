"""Sessions and limits while servers stop, start, fill up and lose Redis."""

from contextlib import ExitStack

from tests.support.gateway_session import PATH, Session, call, events, initialize
from tests.support.product import Site, eventually, message, modern
from tests.support.services import Redis, running
from tests.support.upstream import new_key

SEARCH = {"name": "search_listings", "arguments": {}}
FRESH_CONNECTION = {"Connection": "close"}


def is_limited(reply):
    return "Too many requests" in reply["result"]["content"][0]["text"]


def test_a_graceful_stop_ends_streams_finishes_calls_and_keeps_sessions(cluster, hold):
    with cluster.site.serve() as server:
        session = Session(server, cluster.key)
        with (
            session.listen(server) as listening,
            events(server, "POST", **modern("subscriptions/listen", {"notifications": {}})) as subscribed,
            session.follow(server, call("lab_hold", token=1, name=hold.name)) as calling,
        ):
            server.process.terminate()
            list(listening)
            assert list(subscribed)[-1]["result"]["resultType"] == "complete"
            hold.release()
            assert list(calling)[-1]["result"]["content"][0]["text"] == "released"
    assert session.ping(cluster.a) == 200


def test_workers_share_sessions_their_cap_and_the_rate_limit_and_a_restart_keeps_them(tmp_path):
    site = Site(tmp_path, "rate_limit = 60\n[gateway]\nmax_sessions = 5")
    key = new_key(site, "staff")
    with site.serve("--workers", 2) as server:
        staff = Session(server, key, FRESH_CONNECTION)
        flood = [Session(server, None, FRESH_CONNECTION) for _ in range(12)]
        assert [session.ping(server) for session in flood] == [404] * 8 + [200] * 4

        batch = staff.post(server, [message("tools/call", SEARCH, id) for id in range(50)]).json()
        singles = [server.rpc("tools/call", SEARCH, headers=FRESH_CONNECTION) for _ in range(20)]
        assert list(map(is_limited, batch + singles)) == [False] * 60 + [True] * 10

    with site.serve() as server:
        assert staff.ping(server) == 200
        for _ in range(4):
            Session(server, key)
        refused = initialize(server)
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "2")


def test_replicas_hold_one_limit_and_ride_out_a_redis_restart(tmp_path):
    with running(Redis) as redis, ExitStack() as stack:
        url = redis.new_database()
        sites = [Site(tmp_path / name, "rate_limit = 30", MATCHAI_REDIS_URL=url) for name in "ab"]
        a, b = replicas = [stack.enter_context(site.serve()) for site in sites]
        assert sum(not is_limited(replica.rpc("tools/call", SEARCH)) for replica in replicas * 20) == 30

        session = Session(a)
        with session.listen(b) as stream:
            redis.stop()
            for refused in (session.post(b, message("ping")), initialize(a)):
                assert (refused.status_code, refused.headers["retry-after"]) == (503, "2")
                assert (refused.json()["id"], refused.json()["error"]["code"]) == (1, -31503)
            newcomer = {"X-Forwarded-For": "192.0.2.1"}
            assert sum(not is_limited(a.rpc("tools/call", SEARCH, headers=newcomer)) for _ in range(40)) == 30

            redis.start()
            eventually(lambda: all(session.ping(replica) == 200 for replica in replicas))
            assert a.delete(PATH, headers=session.headers).status_code == 200
            assert list(stream) == []
