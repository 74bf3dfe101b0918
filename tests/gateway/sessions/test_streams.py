from contextlib import ExitStack
from itertools import islice
from secrets import token_hex

from tests.support.gateway_session import PATH, STREAMS, Session, call, each_state, events
from tests.support.product import modern

CHANGED = "notifications/tools/list_changed"
SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId"


def progress(stream, count=None):
    """The token and step of the next reports, or of all until the stream ends."""
    reports = (each["params"] for each in stream if each["method"] == "notifications/progress")
    return [(report["progressToken"], report["progress"]) for report in islice(reports, count)]


def test_progress_comes_on_the_response_when_the_client_accepts_a_stream(cluster):
    with Session(cluster.a, cluster.key).follow(cluster.b, call("lab_count", token="t", to=3)) as stream:
        assert progress(stream, 3) == [("t", 1), ("t", 2), ("t", 3)]
        assert [reply["result"]["content"][0]["text"] for reply in stream] == ["counted"]


def test_without_progress_the_answer_is_plain_json(cluster):
    session = Session(cluster.a, cluster.key)
    for request in (call("lab_count", to=2), call("lab_count", token="t", to=0)):
        assert session.post(cluster.a, request, STREAMS).json()["result"]["content"][0]["text"] == "counted"


@each_state
def test_a_session_opened_on_one_process_and_used_on_a_second_gets_its_events_on_a_third(cluster):
    session = Session(cluster.a, cluster.key)
    with session.listen(cluster.c) as stream:
        assert stream.headers["x-accel-buffering"] == "no"
        assert "result" in session.post(cluster.b, call("lab_count", token="t", to=2)).json()
        assert progress(stream, 2) == [("t", 1), ("t", 2)]


@each_state
def test_a_stream_resumes_elsewhere_after_the_last_event_that_its_client_read(cluster):
    session = Session(cluster.a, cluster.key)
    with session.listen(cluster.a) as broken:
        session.post(cluster.a, call("lab_count", token="before", to=3))
        progress(broken, 1)
        with session.listen(cluster.b, after=broken.last_id) as resumed:
            assert progress(resumed, 2) == [("before", 2), ("before", 3)]
            list(broken)  # The server ends the old connection.
    session.post(cluster.a, call("lab_count", token="while away", to=1))
    with session.listen(cluster.c, after=resumed.last_id) as again:
        assert progress(again, 1) == [("while away", 1)]


@each_state
def test_an_unknown_event_id_opens_a_new_stream(cluster):
    session = Session(cluster.a, cluster.key)
    session.post(cluster.a, call("lab_count", token="t", to=1))
    with session.listen(cluster.b, after="9" * 500, headers={"MCP-Protocol-Version": "2025-11-25"}) as stream:
        assert progress(stream, 1) == [("t", 1)]


@each_state
def test_with_several_streams_each_message_goes_on_exactly_one(cluster):
    session = Session(cluster.a, cluster.key)
    with (
        session.listen(cluster.a) as one,
        session.listen(cluster.b) as two,
        session.listen(cluster.b) as three,
    ):
        session.post(cluster.c, call("lab_count", token="t", to=10))
        session.post(cluster.c, call("lab_count", to=25))
        session.delete(cluster.c)
        heard = progress(one) + progress(two) + progress(three)
    assert sorted(heard) == [("t", step) for step in range(1, 11)]


def test_a_ninth_stream_of_a_session_replaces_its_oldest(cluster):
    session = Session(cluster.a)
    with ExitStack() as stack:
        oldest, *_ = [stack.enter_context(session.listen(cluster.a)) for _ in range(9)]
        assert progress(oldest) == []


@each_state
def test_a_change_of_tools_reaches_sessions_and_subscriptions_on_every_process(cluster):
    listening, away = Session(cluster.a, cluster.key), Session(cluster.a, cluster.key)
    wanted = {"toolsListChanged": True, "promptsListChanged": True}
    request = modern("subscriptions/listen", {"notifications": wanted}, id=0)
    with listening.listen(cluster.b) as stream, events(cluster.c, "POST", **request) as subscription:
        assert next(subscription) == {
            "jsonrpc": "2.0",
            "method": "notifications/subscriptions/acknowledged",
            "params": {"notifications": {"toolsListChanged": True}, "_meta": {SUBSCRIPTION: 0}},
        }
        listening.post(cluster.a, call("lab_grow", name=f"new_{token_hex(4)}"))
        assert next(stream) == {"jsonrpc": "2.0", "method": CHANGED}
        assert next(subscription) == {
            "jsonrpc": "2.0",
            "method": CHANGED,
            "params": {"_meta": {SUBSCRIPTION: 0}},
        }
    with away.listen(cluster.a) as stream:
        assert next(stream)["method"] == CHANGED


def test_a_subscription_must_say_what_it_wants(cluster):
    reply = cluster.a.post(PATH, **modern("subscriptions/listen", id="s")).json()
    assert (reply["id"], reply["error"]["code"]) == ("s", -32602)
