"""Odoo as a client of the gateway meets it."""

import uuid

import jsonschema
import pytest

from tests.support.gateway_session import PATH, Session, bearer, call
from tests.support.odoo_tools import server_table
from tests.support.product import Site, message
from tests.support.upstream import new_key

READING = {
    "search_read",
    "read",
    "search_count",
    "read_group",
    "name_search",
    "list_models",
    "describe_fields",
}
EXAMPLE = {
    "model": "res.partner",
    "domain": [["is_company", "=", True]],
    "fields": ["name", "email"],
    "limit": 10,
}


def tools_of(gateway, key, prefix):
    tools = Session(gateway, key).post(gateway, message("tools/list")).json()["result"]["tools"]
    return {tool["name"].removeprefix(prefix): tool for tool in tools if tool["name"].startswith(prefix)}


def test_the_documented_exchange(gateway, real_odoo):
    hello = {
        "protocolVersion": "2025-03-26",
        "capabilities": {},
        "clientInfo": {"name": "mon-client", "version": "1.0.0"},
    }
    opened = gateway.post(PATH, json=message("initialize", hello), headers=bearer(gateway.key))
    headers = bearer(gateway.key) | {"Mcp-Session-Id": str(uuid.UUID(opened.headers["mcp-session-id"]))}
    listed = gateway.post(PATH, json=message("tools/list", id=2), headers=headers).json()["result"]["tools"]
    assert "odoo_search_read" in [tool["name"] for tool in listed]

    reply = gateway.post(PATH, json=call("odoo_search_read", 3, **EXAMPLE), headers=headers).json()
    direct = real_odoo.call(method="search_read", **EXAMPLE)
    assert reply["id"] == 3
    assert len(direct) > 5
    assert reply["result"]["structuredContent"]["records"] == [
        record | {"email": record["email"] or None} for record in direct
    ]
    assert gateway.delete(PATH, headers=headers).status_code == 200


def test_writing_tools_need_both_the_setting_and_the_key(gateway):
    reader = new_key(gateway.site, "reader")
    tools = tools_of(gateway, gateway.key, "odoo_")
    assert {name for name, tool in tools.items() if tool["annotations"]["readOnlyHint"]} == READING
    assert {name for name, tool in tools.items() if tool["annotations"]["destructiveHint"]} == {
        "write",
        "delete",
    }
    assert set(tools) == READING | {"create", "write", "delete"}
    assert set(tools_of(gateway, gateway.key, "tuned_")) == set(tools_of(gateway, reader, "odoo_")) == READING
    assert tools_of(gateway, None, "odoo_") == {}
    assert Session(gateway).post(gateway, call("odoo_search_read", **EXAMPLE)).status_code == 401


def test_schemas_are_portable_and_admit_real_domains(gateway):
    def check(schema):
        assert isinstance(schema.get("type"), str) or schema["anyOf"]
        assert ("items" in schema) == (schema.get("type") == "array")
        parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
        for part in parts + ([schema["items"]] if "items" in schema else []):
            check(part)

    tools = tools_of(gateway, gateway.key, "odoo_")
    for tool in tools.values():
        check(tool["inputSchema"])
    nested = ["|", ["id", "in", [1, 2]], ["child_ids", "any", [["type", "in", ["invoice"]]]]]
    for arguments in (EXAMPLE, EXAMPLE | {"domain": nested}):
        jsonschema.validate(arguments, tools["search_read"]["inputSchema"])


def test_a_batch_answers_each_call_by_id(admin):
    batch = [admin.request("read", id, model="res.country", ids=[id], fields=["code"]) for id in range(1, 50)]
    replies = admin.session.post(
        admin.server, [*batch, admin.request("read", 50, model="nope", ids=[1])]
    ).json()
    results = {reply["id"]: reply["result"] for reply in replies}
    assert results.pop(50)["isError"]
    assert [result["structuredContent"]["records"][0]["id"] for result in results.values()] == list(results)


def test_check_reports_each_server_with_a_remedy(real_odoo, tmp_path):
    url, database = real_odoo.url, real_odoo.database
    tables = {
        "Odoo 19.0 over JSON-2": server_table("a", url + "/odoo/", database),
        "Odoo 19.0 over /jsonrpc": server_table("b", url, database, "PASSWORD", login="admin"),
        "may have expired": server_table("c", url, database, "WRONG"),
        "and `login`": server_table("d", url, database, login="nobody", protocol="jsonrpc"),
        "must check `url`, `database`": server_table("e", url, "absent"),
        "must check `database`": server_table("f", url, "absent", login="admin", protocol="jsonrpc"),
        "Did you mean `res.partner`": server_table("g", url, database, writable_models=["res.partners"]),
        "nothing with: res.partner:vta": server_table(
            "h", url, database, deny=["res.bank", "res.partner:vta"]
        ),
        "grants rights": server_table("i", url, database, writable_models=["res.users"]),
        "writable: res.users": server_table(
            "j", url, database, writable_models=["res.users"], allow=["res.users"]
        ),
    }
    site = Site(
        tmp_path, "".join(tables.values()), ODOO_KEY=real_odoo.keys["admin"], PASSWORD="admin", WRONG="f" * 40
    )
    done = site.run("check", fails=True)
    report = " ".join((done.stdout + done.stderr).split())
    for expected, finding in zip(tables, report.split("servers.")[1:], strict=True):
        assert expected in finding
    assert real_odoo.keys["admin"] not in report


@pytest.mark.parametrize("url", ["erp.example.com", "https://admin:secret@erp.example.com"])
def test_an_unusable_address_stops_the_start(site, url):
    site.configure(server_table("odoo", url))
    assert "url must look like" in site.run("keys", "list", fails=True).stderr
