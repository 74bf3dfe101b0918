"""The gateway's specification, sentence by sentence. Its Odoo exchange is in tests/odoo."""

import time
from uuid import UUID

import pytest

from matchai.settings import Settings
from tests.support.gateway_session import PATH, Session, bearer, call, initialize
from tests.support.product import Site, message, modern
from tests.support.upstream import new_key, server_table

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


@pytest.mark.parametrize("version", ["2025-03-26", "2025-06-18", "2025-11-25"])
def test_each_revision_with_sessions_is_spoken(demo, version):
    assert initialize(demo, version=version).json()["result"]["protocolVersion"] == version


def test_swagger_is_on_port_6655_and_documents_each_route_of_the_gateway(demo):
    assert Settings().port == 6655
    assert "swagger" in demo.get("/api-docs").text.lower()
    paths = demo.get("/openapi.json").json()["paths"]
    assert (paths[PATH].keys(), paths[f"{PATH}/catalog"].keys()) == ({"post", "get", "delete"}, {"get"})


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


def test_a_compulsory_key_closes_both_endpoints_but_not_the_catalogue_which_keeps_its_secrets(tmp_path):
    settings = "[gateway]\nrequire_key = true\n"
    settings += server_table("files", command=["zzprogram"], secrets_env={"KEY": "ZZVARIABLE"})
    settings += server_table(
        "odoo", kind="odoo", url="http://127.0.0.1/zzpath", database="zzbase", api_key_env="ZZVARIABLE"
    )
    site = Site(tmp_path, settings, ZZVARIABLE="zzsecret")
    key, request = new_key(site, "desk"), modern("server/discover")
    with site.serve() as server:
        for path in (PATH, f"{PATH}/staff"):
            assert server.post(path, **request).status_code == 401
            reply = server.post(path, json=request["json"], headers=request["headers"] | bearer(key)).json()
            assert "2026-07-28" in reply["result"]["supportedVersions"]
        catalogue = server.get(f"{PATH}/catalog")
    needs_key = {one["name"]: one["requiresKey"] for one in catalogue.json()["servers"]}
    assert needs_key == {"listings": False, "files": True, "odoo": True}
    assert "zz" not in catalogue.text.lower()
