import pytest

from tests.support.gateway_session import PATH, Session, bearer, call, each_state, initialize, notice
from tests.support.product import message, modern


def statuses(server, headers):
    """Of a POST, a GET and a DELETE."""
    posted = server.post(PATH, json=message("ping", id=7), headers=headers)
    assert posted.json()["id"] == 7
    return {
        posted.status_code,
        *(server.request(m, PATH, headers=headers).status_code for m in ("GET", "DELETE")),
    }


@each_state
def test_a_session_opened_on_one_process_is_used_on_a_second_and_deleted_on_a_third(cluster):
    session = Session(cluster.a)
    assert session.ping(cluster.b) == 200
    assert session.delete(cluster.c).status_code == 200
    assert statuses(cluster.a, session.headers) == statuses(cluster.b, session.headers) == {404}


@pytest.mark.parametrize(
    ("id", "status"), [(None, 400), ("", 400), ("0" * 36, 404), ("x" * 5000, 404), ("é*'".encode(), 404)]
)
@each_state
def test_a_missing_session_gets_400_and_an_unknown_one_404(cluster, id, status):
    assert statuses(cluster.a, {} if id is None else {"Mcp-Session-Id": id}) == {status}


@each_state
def test_a_session_serves_only_the_identity_that_opened_it(cluster):
    keyed, keyless = Session(cluster.a, cluster.key), Session(cluster.a)
    for session, key in ((keyed, None), (keyed, cluster.other_key), (keyless, cluster.key)):
        assert statuses(cluster.b, {"Mcp-Session-Id": session.id} | bearer(key)) == {404}
    assert keyed.ping(cluster.b) == keyless.ping(cluster.b) == 200


def test_a_bad_key_or_a_private_tool_without_one_gets_a_challenge(cluster):
    session = Session(cluster.a)
    assert statuses(cluster.a, session.headers | bearer("wrong")) == {401}
    assert (
        "invalid_token"
        in session.post(cluster.a, message("ping"), bearer("wrong")).headers["www-authenticate"]
    )
    refused = session.post(cluster.a, call("lab_count", token=1, to=1), {"Accept": "text/event-stream"})
    assert (refused.status_code, refused.headers["www-authenticate"]) == (401, 'Bearer realm="matchai"')


def test_only_a_successful_initialize_opens_a_session_and_it_is_always_a_new_one(cluster):
    failed = cluster.a.post(PATH, json=message("initialize", {}))
    assert failed.json()["error"]["code"] == -32602
    assert "mcp-session-id" not in failed.headers
    session = Session(cluster.a)
    assert initialize(cluster.a, headers=session.headers).headers["mcp-session-id"] != session.id


@each_state
def test_notifications_and_responses_are_accepted_without_a_body(cluster):
    session = Session(cluster.a)
    cancellations = [notice("notifications/cancelled", requestId=id) for id in (404, None, [1], "x" * 99_999)]
    for body in (
        notice("notifications/initialized"),
        {"jsonrpc": "2.0", "id": 1, "result": {}},
        *cancellations,
    ):
        response = session.post(cluster.b, body)
        assert (response.status_code, response.content) == (202, b"")


def test_the_modern_revision_needs_no_session_and_is_given_none(cluster):
    request = modern("tools/list")
    response = cluster.a.post(
        PATH, json=request["json"], headers=request["headers"] | {"Mcp-Session-Id": "x"}
    )
    assert response.json()["result"]["cacheScope"] == "private"
    assert "mcp-session-id" not in response.headers
    assert cluster.a.post(PATH, **modern("ping")).status_code == 404


def test_malformed_requests_get_their_own_status(cluster):
    server, session = cluster.a, Session(cluster.a)
    assert statuses(server, session.headers | {"MCP-Protocol-Version": "1999-01-01"}) == {400}
    broken = server.post(PATH, content="{", headers=session.headers)
    assert (broken.status_code, broken.json()["error"]["code"]) == (400, -32700)
    assert server.post(PATH, content=" " * 300_000, headers=session.headers).status_code == 413
    unknown = session.post(server, message("subscriptions/listen"))
    assert (unknown.status_code, unknown.json()["error"]["code"]) == (200, -32601)
    put = server.put(PATH)
    assert (put.status_code, put.headers["allow"]) == (405, "GET, POST, DELETE, OPTIONS")


@pytest.mark.parametrize(
    "origin", ["https://intranet.example.com", "http://localhost:5173", "http://[::1]:1"]
)
def test_an_allowed_page_can_read_replies_and_refusals(cluster, origin):
    headers = {"Origin": origin}
    preflight = cluster.a.options(f"{PATH}/staff", headers=headers)
    assert preflight.status_code == 204
    assert "Mcp-Session-Id" in preflight.headers["access-control-allow-headers"]
    for response in (
        preflight,
        initialize(cluster.a, None, headers),
        initialize(cluster.a, "wrong", headers),
    ):
        assert response.headers["access-control-allow-origin"] == origin
        assert "Mcp-Session-Id" in response.headers["access-control-expose-headers"]
        assert response.headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    "origin",
    ["null", "http://intranet.example.com", "http://localhost.example.com", "http://127.0.0.1.example"],
)
def test_any_other_page_is_refused(cluster, origin):
    response = initialize(cluster.a, cluster.key, {"Origin": origin})
    assert response.status_code == 403
    assert "allowed_origins" in response.json()["error"]["message"]
    assert "access-control-allow-origin" not in response.headers
