"""Health, metrics, logs, checks, backups, and data that is damaged or too new."""

import json
import sqlite3
from contextlib import closing

import httpx
import pytest
from alembic.autogenerate import compare_metadata
from alembic.command import upgrade
from alembic.config import Config
from alembic.migration import MigrationContext
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import create_engine, text

from matchai.db import tables
from matchai.db.engine import open_database, open_single_file
from matchai.listings.store import reading
from matchai.settings import Settings
from tests.support.product import Site, eventually, free_port, message

HOMES = [{"kind": "listing", "id": str(n), "city": "Laval", "description": "Très lumineux"} for n in range(3)]


def test_metrics_need_a_token_and_sum_the_workers(tmp_path):
    site = Site(tmp_path, 'metrics_token_env = "TOKEN"', TOKEN="sesame")
    site.load(HOMES)
    with site.serve("--workers", 2) as server:

        def samples():
            text = server.get("/metrics", headers={"Authorization": "Bearer sesame"}).text
            families = text_string_to_metric_families(text)
            return {
                (one.name, *one.labels.values()): one.value for family in families for one in family.samples
            }

        eventually(lambda: samples()["matchai_workers",] == 2, seconds=60)
        for query in ["Laval", "Ottawa"] * 10:
            call = message("tools/call", {"name": "search_listings", "arguments": {"query": query}})
            httpx.post(f"{server.url}/mcp", json=call, trust_env=False)
        eventually(lambda: samples().get(("matchai_tool_seconds_count", "search_listings")) == 20)
        assert samples()["matchai_tool_calls_total", "ok", "search_listings"] == 20
        assert samples()["matchai_empty_searches_total",] == 10
        assert samples()["matchai_listings",] == 3
        assert server.get("/metrics").status_code == 401
        assert server.get("/readyz").json() == {
            "status": "ok",
            "database": True,
            "state": True,
            "listings": 3,
        }


def test_without_a_token_setting_metrics_are_closed(demo):
    assert demo.get("/metrics", headers={"Authorization": "Bearer None"}).status_code == 401


def test_a_failure_is_logged_without_the_search_and_answered_with_a_fixed_sentence(site):
    site.load([HOMES[0] | {"address": "12 rue Zzsecret"}])
    with site.serve() as server:
        (listings,) = site.data.glob("index/*/listings")
        with listings.open("r+b") as file:
            file.write(b"\xff" * listings.stat().st_size)
        result = server.call("search_listings", query="12 rue zzsecret")
    assert result["isError"]
    assert result["content"][0]["text"] == "Something went wrong on our side. Try again shortly."
    (entry,) = (json.loads(line) for line in server.log.read_text().splitlines() if line.startswith("{"))
    assert (entry["level"], entry["error"]) == ("error", "ValidationError")
    assert "zzsecret" not in server.log.read_text()


@pytest.mark.parametrize("name", ["manifest.msgpack", "sets", "price.values.npy"])
def test_a_damaged_index_is_rebuilt(site, name):
    site.load(HOMES)
    (path,) = site.data.glob(f"index/*/{name}")
    path.write_bytes(bytes(path.stat().st_size))
    assert json.loads(site.run("search", "Laval", "--json").stdout)["total"] == 3


def test_data_from_a_newer_release_is_refused_untouched(site):
    site.load(HOMES)
    with closing(sqlite3.connect(site.data / "matchai.sqlite3")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (site.data / "matchai.sqlite3").read_bytes()
    for command in (("serve", "--port", free_port()), ("import", "records.jsonl")):
        assert "newer release" in site.run(*command, fails=True).stderr
    assert (site.data / "matchai.sqlite3").read_bytes() == before


def test_the_migrations_make_the_tables_that_the_code_expects(site_on_each_database):
    site = site_on_each_database
    if url := site.variables.get("MATCHAI_DATABASE_URL"):
        engine = open_database(Settings(data=str(site.data), database_url=url))
    else:
        engine = open_single_file(site.folder / "whole.sqlite3")
    with engine.connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), tables.metadata)
    engine.dispose()
    # SQLite does not report the direction of an index's column.
    assert [one for one in differences if one[1].name != "listings_by_recency"] == []


def test_older_data_keeps_its_keys_audit_log_and_withdrawals(site_on_each_database):
    site = site_on_each_database
    site.data.mkdir()
    url = site.variables.get("MATCHAI_DATABASE_URL")
    old = create_engine(url.replace(":", "+psycopg:", 1) if url else f"sqlite:///{site.data}/matchai.sqlite3")
    with old.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "matchai.db:migrations")
        upgrade(config, "0002")
        for table, values in {
            "listings": "7, 'a', '1', '1', NULL, 'withdrawn', 0, 3, :record",
            "gateway_keys": f"'{'0' * 64}', 'desk', '[\"*\"]', false, 1, NULL",
            "gateway_audit": "'b', 0, 1, 'desk', 'key:0', '', 'odoo_read', 'ok', 5",
        }.items():
            record = b'{"kind": "listing", "id": "1", "status": "withdrawn"}'
            connection.execute(text(f"INSERT INTO {table} VALUES ({values})"), {"record": record})
    old.dispose()

    assert "already named" in site.run("keys", "create", "desk", fails=True).stderr
    assert "odoo_read" in site.run("audit").stdout
    engine = open_database(Settings(data=str(site.data), database_url=url))
    with reading(engine) as store:
        assert [one.status for one in store.listings()] == ["withdrawn"]
        assert (store.retracted_since(2), store.retracted_since(3)) == ([7], [])
    engine.dispose()


def test_a_backup_restores_listings_and_keys_into_either_database(site_on_each_database, tmp_path):
    old, new, backup = Site(tmp_path / "old"), site_on_each_database, tmp_path / "site.backup"
    old.load(HOMES)
    old.run("listings", "withdraw", "1")
    old.run("keys", "create", "desk")
    old.run("backup", backup)
    new.run("restore", backup)
    assert new.export() == old.export()
    assert "desk" in new.run("keys", "list").stdout
    assert new.load([{"kind": "listing", "id": "9"}])["added"] == 1

    new.run("backup", tmp_path / "again.backup")
    assert "--force" in old.run("restore", tmp_path / "again.backup", fails=True).stderr
    old.run("restore", tmp_path / "again.backup", "--force")
    assert json.loads(old.run("search", "", "--json").stdout)["total"] == 3


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_cut_off_backup_changes_nothing(site, kept):
    site.load(HOMES)
    backup = site.folder / "site.backup"
    site.run("backup", backup)
    backup.write_bytes(backup.read_bytes()[: int(backup.stat().st_size * kept)])
    assert "not a whole" in site.run("restore", backup, "--force", fails=True).stderr
    assert len(site.export()) == 3


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ('redis_url = "nonsense"', "redis_url must"),
        (
            '[servers.a]\nkind = "mcp"\ncommand = ["true"]\nsecrets_env = { KEY = "UNSET" }',
            "UNSET is not set",
        ),
        (
            '[servers.a]\nkind = "odoo"\nurl = "http://127.0.0.1"\ndatabase = "a"\napi_key_env = "PATH"\n'
            'writable_models = ["res.users"]',
            "grants rights",
        ),
    ],
)
def test_a_setting_that_no_worker_could_start_with_stops_the_server(site, settings, reason):
    site.configure(settings)
    assert reason in site.run("serve", "--port", free_port(), "--workers", 2, fails=True, timeout=60).stderr


def test_check_gives_a_remedy_for_each_fault_and_no_secret(site):
    assert site.run("check").stdout.count("ok  ") == 3
    nowhere = f"127.0.0.1:{free_port()}"
    site.configure(f"""
        database_url = "postgresql://user:zzsecret@{nowhere}/db"
        redis_url = "redis://:zzsecret@{nowhere}"
        [servers.files]
        kind = "mcp"
        url = "http://{nowhere}/mcp"
    """)
    report = site.run("check", fails=True)
    faults = [line for line in report.stdout.splitlines() if line.startswith("FAIL")]
    assert len(faults) == 3
    assert "database_url" in faults[0]
    assert "redis_url" in faults[1]
    assert "zzsecret" not in report.stdout + report.stderr
