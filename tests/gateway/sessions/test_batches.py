from secrets import token_hex

import pytest

from tests.support.gateway_session import PATH, Session, call, notice
from tests.support.product import MODERN, message, modern


def test_fifty_calls_run_together_and_answer_by_id(cluster):
    name = token_hex(4)
    batch = [call("lab_meet", id, name=name, party=50) for id in range(50)]
    replies = Session(cluster.a, cluster.key).post(cluster.b, batch).json()
    assert [(r["id"], r["result"]["content"][0]["text"]) for r in replies] == [
        (id, "met") for id in range(50)
    ]


def test_each_faulty_element_gets_its_own_error_and_spoils_nothing(cluster):
    batch = [
        message("ping", id="first"),
        7,
        [message("ping")],
        {"id": "no version", "method": "ping"},
        message("nothing", id="unknown"),
        message("initialize", {"protocolVersion": "2025-03-26"}, id="opening"),
        call("lab_count", "private", to=1),
        notice("notifications/initialized"),
        message("ping", id=0),
    ]
    response = Session(cluster.a).post(cluster.a, batch)
    assert response.status_code == 200
    assert [(reply["id"], reply.get("error", {}).get("code")) for reply in response.json()] == [
        ("first", None),
        (None, -32600),
        (None, -32600),
        ("no version", -32600),
        ("unknown", -32601),
        ("opening", -32600),
        ("private", -31401),
        (0, None),
    ]


def test_a_batch_of_one_is_answered_as_a_batch_and_one_without_requests_is_not_answered(cluster):
    session = Session(cluster.a)
    assert session.post(cluster.a, [message("ping")]).json() == [{"jsonrpc": "2.0", "id": 1, "result": {}}]
    silent = session.post(
        cluster.a, [notice("notifications/initialized"), {"jsonrpc": "2.0", "id": 1, "result": {}}]
    )
    assert (silent.status_code, silent.content) == (202, b"")


@pytest.mark.parametrize(
    ("batch", "headers"),
    [
        ([], {}),
        ([message("ping", id=id) for id in range(51)], {}),
        ([message("ping"), modern("tools/list", id=2)["json"]], {}),
        ([message("ping")], {"MCP-Protocol-Version": MODERN}),
        ([message("ping")], {"MCP-Protocol-Version": "1999-01-01"}),
        ([message("ping")], {"Mcp-Session-Id": ""}),
    ],
    ids=["empty", "51", "modern element", "modern header", "unknown version", "no session"],
)
def test_a_batch_that_cannot_be_served_is_refused_whole(cluster, batch, headers):
    response = cluster.a.post(PATH, json=batch, headers=Session(cluster.a).headers | headers)
    assert (response.status_code, response.json()["error"]["code"]) == (400, -32600)


def test_the_progress_of_each_call_carries_its_own_token(cluster):
    batch = [call("lab_count", 1, token="one", to=1), call("lab_count", 2, token=0, to=2)]
    with Session(cluster.a, cluster.key).follow(cluster.a, batch) as stream:
        *reports, first, second = stream
    heard = sorted(
        (str(report["params"]["progressToken"]), report["params"]["progress"]) for report in reports
    )
    assert heard == [("0", 1), ("0", 2), ("one", 1)]
    assert (first["id"], second["id"]) == (1, 2)
