"""Every tool against exchanges recorded from Odoo 14 and 19, which need no Odoo to run."""

import os
from contextlib import ExitStack

import pytest

from tests.support.odoo_recordings import DATABASE, KEY, Recording, stand_in
from tests.support.odoo_tools import Tools, gateway_of, server_table
from tests.support.product import Site

RECORDINGS = {"odoo14": {}, "odoo19-json2": {}, "odoo19-jsonrpc": {"protocol": "jsonrpc"}}


@pytest.fixture(scope="module")
def replaying(tmp_path_factory):
    recordings = {name: Recording(name) for name in RECORDINGS}
    with ExitStack() as stack:
        urls = {name: stack.enter_context(stand_in(recording)) for name, recording in recordings.items()}
        tables = "".join(
            server_table(
                name, urls[name], DATABASE, login="admin", writable_models=["res.partner"], **settings
            )
            for name, settings in RECORDINGS.items()
        )
        with gateway_of(Site(tmp_path_factory.mktemp("recorded"), tables, ODOO_KEY=KEY)) as server:
            yield server, recordings


@pytest.mark.parametrize("name", RECORDINGS)
def test_every_tool(replaying, name):
    server, recordings = replaying
    if live := os.environ.get("RECORD_ODOO"):
        recordings[name].start_over(*live.split())
    odoo = Tools(server, server.key, name)
    check_reading(odoo)
    check_grouping(odoo)
    check_writing(odoo)


def check_reading(odoo):
    companies = [["is_company", "=", True]]
    found = odoo.search_read("res.partner", domain=companies, fields=["name", "email"], limit=10)
    assert "Azure Interior" in [record["name"] for record in found["records"]]
    assert all(set(record) == {"id", "name", "email"} for record in found["records"])
    assert odoo.search_count("res.partner", domain="[('is_company', '=', True)]")["total"] == found["total"]
    named = odoo.name_search("res.partner", name="Azure", domain=companies)["records"]
    assert [record["display_name"] for record in named] == ["Azure Interior"]
    (record,) = odoo.read("res.partner", ids=[named[0]["id"]], fields=["country_id", "image_128"])["records"]
    assert record["country_id"][1] == "United States"
    assert record["image_128"].startswith("[file, ")
    assert "res.country" in [row["model"] for row in odoo.list_models(query="country")["models"]]
    assert (
        odoo.describe_fields("res.partner", fields=["country_id"])["fields"][0]["relation"] == "res.country"
    )

    assert "Did you mean `res.partner`" in odoo.error("search_read", model="res.partners")
    assert "Did you mean `email`" in odoo.error("search_read", model="res.partner", fields=["emial"])
    assert "cannot search" in odoo.error(
        "search_count", model="res.partner", domain=[["contact_address", "=", "z"]]
    )
    assert "denied" in odoo.error("search_read", model="res.users", fields=["password"])


def check_grouping(odoo):
    top = odoo.read_group(
        "res.country.state",
        domain=[["country_id.code", "in", ["AU", "CA", "US"]]],
        groupby=["country_id"],
        aggregates=["code:min", "code:max"],
        order="__count desc",
    )["groups"]
    assert [group["country_id"][1] for group in top] == ["United States", "Canada", "Australia"]
    assert [top[1][key] for key in ("code:min", "code:max", "__count")] == ["AB", "YT", 13]
    recent = [["create_date", ">", "2020-01-01T00:00:00Z"], ["create_date", ">=", "2020-01-01"]]
    by_year = odoo.read_group(
        "res.country", domain=recent, groupby=["create_date:year"], context={"tz": "Asia/Tokyo"}
    )
    start, label = by_year["groups"][0]["create_date:year"]
    assert start == f"{int(label) - 1}-12-31T15:00:00Z"
    assert odoo.read_group("res.country")["groups"] == [{"__count": by_year["groups"][0]["__count"]}]


def check_writing(odoo):
    id = odoo.create("res.partner", values={"name": "Fictional", "child_ids": [[0, 0, {"name": "Child"}]]})[
        "id"
    ]
    change = {"ids": [id], "values": {"city": "Laval"}}
    assert odoo.write("res.partner", dryRun=True, **change)["current"][0]["city"] is None
    odoo.write("res.partner", **change)
    (record,) = odoo.read("res.partner", ids=[id], fields=["city", "child_ids"])["records"]
    assert record["city"] == "Laval"
    assert odoo.delete("res.partner", ids=[id, *record["child_ids"]])["deletedIds"] == [
        id,
        *record["child_ids"],
    ]
    assert "no visible record" in odoo.error("delete", model="res.partner", ids=[id])
    assert "ValidationError" in odoo.error("create", model="res.partner", values={"email": "a@example.com"})
