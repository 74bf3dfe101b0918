"""Settings, and the commands that manage listings and brokers."""

import csv
import json
import os
import socket
import subprocess
import sys

import pytest

from tests.support.needs import shared
from tests.support.product import Site, eventually, message

HOME = {"kind": "listing", "id": "1", "city": "Laval"}


def first_url(site, *options):
    return json.loads(site.run("search", "Laval", "--json", *options).stdout)["listings"][0]["url"]


def test_options_win_over_variables_which_win_over_the_file(tmp_path):
    site = Site(tmp_path, 'public_url = "https://file.example"\ndata = "from-file"')
    site.load([HOME])
    assert first_url(site).startswith("https://file.example/")
    site.variables |= {"MATCHAI_PUBLIC_URL": "https://variable.example/", "MATCHAI_DATA": "from-variable"}
    assert first_url(site, "--data", "from-file").startswith("https://variable.example/listings/")


@pytest.mark.parametrize(
    ("settings", "variables", "advice"),
    [
        ("rate_limt = 5", {}, "rate_limt. Did you mean rate_limit?"),
        ("[gateway]\nsesion_ttl = 5", {}, "gateway.sesion_ttl. Did you mean session_ttl?"),
        ('[servers.a]\nkind = "odoo"\ndatabse = "x"', {}, "servers.a.databse. Did you mean database?"),
        ("", {"MATCHAI_RATELIMIT": "5"}, "Did you mean MATCHAI_RATE_LIMIT?"),
        ('port = "high"', {}, "port"),
        ('public_url = "homes.example.com"', {}, "https://homes.example.com"),
        ('metrics_token_env = "NOT_SET_ANYWHERE"', {}, "NOT_SET_ANYWHERE is not set"),
        ("port = ", {}, "matchai.toml"),
        (
            '[servers.a]\nkind = "mcp"\ncommand = ["true"]\n[servers.b]\nkind = "mcp"\ncommand = "true"',
            {},
            "`servers.b.command`",
        ),
        ('[feeds.board]\nurl = "nowhere"', {}, "`feeds.board`"),
    ],
)
def test_a_wrong_setting_stops_the_start(tmp_path, settings, variables, advice):
    assert advice in Site(tmp_path, settings, **variables).run("serve", fails=True, timeout=60).stderr


def test_a_secret_given_in_place_of_its_variable_is_not_printed(tmp_path):
    secret = "0a1b2c3d4e" * 4
    report = Site(tmp_path, f'metrics_token_env = "{secret}"').run("check", fails=True)
    assert "the secret itself" in report.stdout
    assert secret not in report.stdout + report.stderr


def test_an_import_gives_way_to_a_server(site):
    own = os.nice(0)
    with site.start("import", "-", "--source", "piped", stdin=subprocess.PIPE) as process:
        eventually(lambda: os.getpriority(os.PRIO_PROCESS, process.pid) == min(own + 10, 19))
        process.stdin.write(json.dumps(HOME).encode())
    assert process.returncode == 0


def test_a_port_in_use_is_explained(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in site.run("serve", "--port", taken.getsockname()[1], fails=True).stderr


def test_help_loads_none_of_the_heavy_libraries():
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import sys, matchai.cli; print(*sys.modules)"], text=True
    )
    assert not {"numpy", "sqlalchemy", "starlette", "rich"} & set(loaded.split())


def test_the_demo_never_mixes_with_real_data(site):
    site.load([HOME])
    assert json.loads(site.run("search", "Laval", "--demo", "--json").stdout)["total"] > 50
    assert [one["id"] for one in site.export()] == ["1"]
    assert "--demo" in site.run("serve", "--demo", "records.jsonl", fails=True).stderr


def test_the_sites_keys_work_on_the_demo(site):
    key = site.run("keys", "create", "desk").stdout.strip()
    with site.serve("--demo") as server:
        hello = message("initialize", {"protocolVersion": "2025-11-25"})
        assert server.post(
            "/api/v1/mcp/staff", json=hello, headers={"Authorization": f"Bearer {key}"}
        ).is_success


def test_a_broker_is_added_attached_and_published_by_command(site):
    id = site.run(
        "professionals", "add", "Hélène Exemple", "phone=514-555-0101", "--languages", "fr, en"
    ).stdout.strip()
    site.load([HOME], "--set", f"professionals={id}")
    assert "Hélène Exemple" in site.run("search", "Laval").stdout
    assert site.run("professionals", "publish", id, "page", "card").stdout == f"{id}: page, card\n"
    site.run("professionals", "unpublish", id, "card")
    (broker,) = json.loads(site.run("professionals", "list", "--json").stdout)
    assert (broker["published"], broker["languages"]) == (["page"], ["fr", "en"])
    assert "phone" in site.run("professionals", "set", id, "fone=1", fails=True).stderr
    assert "already" in site.run("professionals", "add", "Helene Exemple", fails=True).stderr


def test_a_broker_goes_by_a_name_that_nobody_shares(site):
    names = {"b1": "Hélène Exemple", "b2": "Luc Exemple", "b3": "Luc Exemple"}
    site.load([{"kind": "professional", "id": id, "name": name} for id, name in names.items()])
    assert site.run("professionals", "publish", "helene exemple").stdout == "b1: page\n"
    assert site.run("professionals", "set", "Hélène Exemple", "published=card").stdout == "b1: card\n"
    assert site.run("professionals", "unpublish", "Hélène Exemple").stdout == "b1: no profile\n"
    assert "b2, b3" in site.run("professionals", "publish", "Luc Exemple", fails=True).stderr
    assert "professionals list" in site.run("professionals", "publish", "Exemple", fails=True).stderr


def test_publishing_a_broker_gives_the_address_and_says_what_is_missing(site):
    site.load([{"kind": "professional", "id": "b1", "name": "Hélène Exemple"}])
    advice = site.run("professionals", "publish", "b1", "card", "site").stderr
    assert "/brokers/helene-exemple-b1" in advice
    assert "phone=" in advice
    assert "domain=" in advice
    site.run("professionals", "set", "b1", "phone=514-555-0101", "domain=helene.example.com")
    assert "professionals set" not in site.run("professionals", "publish", "b1", "card", "site").stderr


def test_publishing_a_sold_listing_says_that_it_was_sold(site):
    site.load([HOME | {"status": "sold"}, HOME | {"id": "2", "status": "draft"}])
    (warning,) = site.run("listings", "publish", "1", "2").stderr.splitlines()
    assert warning.startswith("1 was marked sold")


def test_a_backup_says_what_it_holds_and_is_never_empty(site):
    site.load([HOME])
    assert "elsewhere" in site.run("backup", "site.backup", "--data", "elsewhere", fails=True).stderr
    assert site.run("backup", "site.backup").stdout == "Saved site.backup (listings: 1).\n"
    assert "(listings: 1)" in site.run("restore", "site.backup", "--data", "elsewhere").stdout


def test_listings_are_listed_by_status_and_an_unknown_id_changes_nothing(site):
    site.load([HOME, HOME | {"id": "2"}])
    site.run("listings", "withdraw", "1", "404", fails=True)
    site.run("listings", "unpublish", "2")
    assert site.run("listings", "list", "--status", "published").stdout.startswith("1\tpublished\trecords\t")
    assert [
        one["status"]
        for one in json.loads(site.run("listings", "list", "--status", "draft", "--json").stdout)
    ] == ["draft"]


def test_stdio_survives_bad_and_oversized_lines(site):
    lines = [
        "{",
        "",
        "x" * 600_000,
        json.dumps({"jsonrpc": "2.0", "method": "n"}),
        json.dumps(message("ping")),
    ]
    replies = [json.loads(line) for line in site.run("stdio", input="\n".join(lines)).stdout.splitlines()]
    assert [reply.get("error", {}).get("code") for reply in replies] == [-32700, -32600, None]


def test_one_command_serves_a_real_export(site):
    path = shared("data/listings/duproprio-quebec-sales.csv")
    with path.open(encoding="utf-8") as file:
        laval = {tuple(row.values()): row for row in csv.DictReader(file) if row["Région"] == "Laval"}
    prices = [
        int(row["Prix"][:-1])
        for row in laval.values()
        if int(row["Chambres"]) >= 3 and row["Prix"][0].isdigit()
    ]
    with site.serve(path) as server:
        found = server.search("3 chambres à Laval moins de 600 000 $", limit=50)
    assert found["total"] == 41
    assert sorted(one["price"] for one in found["listings"]) == sorted(
        price for price in prices if price <= 600_000
    )
