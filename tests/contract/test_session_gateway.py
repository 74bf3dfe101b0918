"""The gateway's specification, sentence by sentence. Its Odoo exchange and Swagger are tested with those."""

import time
from uuid import UUID

import pytest

from matchai.settings import Settings
from tests.support.gateway_session import PATH, Session, call
from tests.support.product import Site, message

INITIALIZE = """{
  "jsonrpc": "2.0",
  "id": 1,
  "method": "initialize",
  "params": {
    "protocolVersion": "2025-03-26",
    "capabilities": {},
    "clientInfo": {"name": "mon-client", "version": "1.0.0"}
  }
}"""


def test_initialize_speaks_2025_03_26_and_returns_a_uuid_in_a_header(demo):
    response = demo.post(PATH, content=INITIALIZE, headers={"Content-Type": "application/json"})
    assert (response.status_code, response.headers["content-type"]) == (200, "application/json")
    reply, id = response.json(), response.headers["mcp-session-id"]
    assert (reply["jsonrpc"], reply["id"], reply["result"]["protocolVersion"]) == ("2.0", 1, "2025-03-26")
    assert (str(UUID(id)), UUID(id).version) == (id, 4)
    assert Session(demo).id != id


def test_the_session_header_is_required_after_initialize(demo):
    Session(demo)
    assert demo.post(PATH, json=message("tools/list", id=2)).status_code == 400


@pytest.mark.parametrize("path", [PATH, f"{PATH}/"])
def test_tools_list_gives_the_tools_of_the_session(demo, path):
    reply = demo.post(path, json=message("tools/list", id=2), headers=Session(demo).headers).json()
    names = {tool["name"] for tool in reply["result"]["tools"]}
    assert (reply["id"], names) == (2, {"search_listings", "get_listing", "get_professional"})


def test_tools_call_runs_a_tool(demo):
    reply = Session(demo).post(demo, call("search_listings", 3, query="condo", limit=2)).json()
    assert reply["id"] == 3
    assert reply["result"]["structuredContent"] == demo.search("condo", limit=2)
    assert len(reply["result"]["structuredContent"]["listings"]) == 2


def test_a_batch_holds_up_to_fifty_requests(demo):
    session, batch = Session(demo), [call("search_listings", id, limit=id) for id in range(1, 52)]
    replies = session.post(demo, batch[:50]).json()
    sizes = {reply["id"]: len(reply["result"]["structuredContent"]["listings"]) for reply in replies}
    assert sizes == {id: id for id in range(1, 51)}
    assert session.post(demo, batch).status_code == 400


def test_get_is_an_event_stream_and_delete_ends_it_with_the_session(demo):
    session = Session(demo)
    with session.listen(demo) as stream:
        assert session.delete(demo).status_code == 200
        assert list(stream) == []
    assert session.ping(demo) == 404


def test_delete_requires_the_session_header(demo):
    assert demo.delete(PATH).status_code == 400


def test_a_session_lapses_when_idle_by_default_after_thirty_minutes(tmp_path):
    assert Settings().gateway.session_ttl == 30 * 60
    with Site(tmp_path, "[gateway]\nsession_ttl = 1").serve() as server:
        busy, idle = Session(server), Session(server)
        for _ in range(8):
            time.sleep(0.2)
            assert busy.ping(server) == 200
        assert idle.ping(server) == 404


def test_the_catalogue_needs_no_authentication(demo):
    response = demo.get(f"{PATH}/catalog")
    assert response.status_code == 200
    assert [server["name"] for server in response.json()["servers"]] == ["listings"]
