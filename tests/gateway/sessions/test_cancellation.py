import json
from http.client import HTTPConnection

import pytest

from tests.support.gateway_session import PATH, STREAMS, Session, bearer, call, each_state, events, notice
from tests.support.product import message, modern
from tests.support.upstream import new_key


def cancel(id):
    return notice("notifications/cancelled", requestId=id)


@pytest.mark.parametrize("where", ["a", "b"])
@each_state
def test_a_cancellation_reaches_the_upstream_wherever_it_lands(cluster, hold, background, where):
    session = Session(cluster.a, cluster.key)
    batch = [call("lab_hold", 5, name=hold.name), message("ping", id=6)]
    running = background(session.post, cluster.a, batch)
    hold.becomes("running")
    assert session.post(getattr(cluster, where), cancel(5)).status_code == 202
    hold.becomes("cancelled")
    held, other = running.result().json()
    assert (held["error"]["code"], other["result"]) == (-32800, {})


@each_state
def test_a_cancellation_touches_no_other_request_or_session(cluster, hold, background):
    session = Session(cluster.a, cluster.key)
    running = background(session.post, cluster.a, call("lab_hold", 1, name=hold.name))
    hold.becomes("running")
    for id in ("1", True, 2):
        session.post(cluster.a, cancel(id))
    Session(cluster.a, cluster.key).post(cluster.a, cancel(1))
    hold.release()
    assert running.result().json()["result"]["content"][0]["text"] == "released"


@each_state
def test_deleting_a_session_ends_its_calls_and_streams_everywhere(cluster, hold, background):
    session = Session(cluster.a, cluster.key)
    with session.listen(cluster.c) as stream:
        running = background(session.post, cluster.a, call("lab_hold", name=hold.name))
        hold.becomes("running")
        session.delete(cluster.b)
        assert [each for each in stream if "list_changed" not in each["method"]] == []
    assert running.result().json()["error"]["code"] == -32800
    hold.becomes("cancelled")


@pytest.mark.parametrize("meta", [{}, {"progressToken": 1}], ids=["json", "stream"])
def test_a_modern_client_cancels_by_closing_its_connection(cluster, hold, meta):
    request = modern("tools/call", {"name": "lab_hold", "arguments": {"name": hold.name}, "_meta": meta})
    request["headers"] |= bearer(cluster.key) | STREAMS
    connection = HTTPConnection("127.0.0.1", cluster.a.port)
    connection.request("POST", PATH, json.dumps(request["json"]), request["headers"])
    hold.becomes("running")
    connection.close()
    assert hold.becomes("cancelled")


def test_in_a_session_a_lost_connection_is_not_a_cancellation(cluster, hold):
    session = Session(cluster.a, cluster.key)
    with session.follow(cluster.a, call("lab_hold", token=1, name=hold.name)) as stream:
        next(stream)
    session.post(cluster.a, call("lab_count", 2, to=15))
    assert hold.becomes("running")
    hold.release()


def test_revoking_a_key_ends_its_streams_and_the_call_behind_one(cluster, hold):
    key = new_key(cluster.site, "leaver")
    session = Session(cluster.a, key)
    subscription = modern("subscriptions/listen", {"notifications": {}})
    subscription["headers"] |= bearer(key)
    with (
        session.listen(cluster.a) as listening,
        events(cluster.b, "POST", **subscription) as subscribed,
        session.follow(cluster.c, call("lab_hold", token=1, name=hold.name)) as calling,
    ):
        cluster.site.run("keys", "revoke", "leaver")
        list(listening)
        assert "result" in list(subscribed)[-1]
        assert list(calling)[-1]["id"] == 1
    hold.becomes("cancelled")
    assert session.ping(cluster.a) == 401
