"""Data that each release wrote opens whole, and its backup restores.

An archive in `tests/data/releases` has a fictional site for each database, as that release left it: the data
folder with its index, `site.backup`, PostgreSQL's `dump.sql` (from `pg_dump --inserts`), and `expected.json`
with the keys and what some commands printed. Its history is two imports, a withdrawal, two edits to profiles,
a call with each of two keys, and a revocation.
"""

import json
import shutil
import tarfile
from pathlib import Path

import psycopg
import pytest

from tests.support.gateway_session import initialize

RELEASES = sorted((Path(__file__).parents[1] / "data" / "releases").glob("*.tar.xz"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name.removesuffix(".tar.xz"))
def old(request, site_on_each_database, tmp_path):
    """The folder of the old site that has the same kind of database."""
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path / "old")
    on_postgresql = "MATCHAI_DATABASE_URL" in site_on_each_database.variables
    return tmp_path / "old" / ("postgresql" if on_postgresql else "sqlite")


def assert_whole(site, old):
    expected = json.loads((old / "expected.json").read_text())
    with site.serve() as server:
        found = server.search("house with a pool in Laval")["listings"]
        assert {one["id"]: one["price"] for one in found} == {"reduced": 450_000, "hidden": 500_000}
        assert "Fictive" not in str(server.call("get_listing", id="hidden"))
        for id, phone in (("b1", "514-555-0199"), ("b2", None)):
            (profile,) = server.call("get_professional", id=id)["structuredContent"]["professionals"]
            assert profile.get("phone") == phone
        statuses = {name: initialize(server, key).status_code for name, key in expected["keys"].items()}
        assert statuses == {"desk": 200, "leaked": 401}
    assert {command: site.run(*command.split()).stdout for command in expected["printed"]} == expected[
        "printed"
    ]

    # The operator's withdrawal still outlasts an import.
    report = site.load([{"kind": "listing", "id": id} for id in ("withdrawn", "new")])
    assert (report["added"], report["published"]) == (1, 3)


def test_a_site_of_an_earlier_release_opens_whole(site_on_each_database, old):
    site = site_on_each_database
    shutil.copytree(old / "matchai-data", site.data)
    if url := site.variables.get("MATCHAI_DATABASE_URL"):
        with psycopg.connect(url) as database:
            database.execute((old / "dump.sql").read_text())
    assert_whole(site, old)


def test_a_backup_of_an_earlier_release_restores(site_on_each_database, old):
    site_on_each_database.run("restore", old / "site.backup")
    assert_whole(site_on_each_database, old)
