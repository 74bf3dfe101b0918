"""What cannot wait: taking something down while an import writes, and a replica whose index is behind."""

import json
from contextlib import contextmanager, suppress

import pytest

from matchai.db.engine import open_database
from matchai.listings.model import Listing
from matchai.listings.store import reading
from matchai.search.index.folder import build_lock, changing
from matchai.search.live import Live
from matchai.settings import Settings
from tests.support.gateway_session import initialize
from tests.support.product import Site, eventually
from tests.support.upstream import new_key

BROKER = {"kind": "professional", "id": "b1", "name": "Hélène Exemple", "phone": "514-555-0101"}


def home(id, **fields):
    return {"kind": "listing", "id": id, "city": "Laval", "address": "12 rue Fictive"} | fields


def statuses(site, *options):
    listed = json.loads(site.run("listings", "list", "--json", *options).stdout)
    return {one["id"]: one.get("status", "published") for one in listed}


def shown(server):
    return {one["id"] for one in server.search()["listings"]}


@contextmanager
def import_under_way(site, *listings):
    """Holds the store as an import does, from its first row until its index is built."""
    engine = open_database(
        Settings(data=str(site.data), database_url=site.variables.get("MATCHAI_DATABASE_URL"))
    )
    try:
        with changing(engine, site.data) as edit:
            edit.save_listings("other", listings)
            edit.save_listings("records", [Listing(id="a", city="Laval", price=1, mls_number="77000001")])
            yield
    finally:
        engine.dispose()


def test_keys_and_takedowns_do_not_wait_for_an_import_and_outlast_it(site_on_each_database):
    site = site_on_each_database
    site.configure("rate_limit = 0")
    site.load(
        [BROKER | {"published": ["page", "card"]}, home("a", mlsNumber="77000001"), home("b"), home("c")]
    )
    leaked = new_key(site, "desk")
    with site.serve() as server:

        def has_phone():
            return (
                "phone" in server.call("get_professional", id="b1")["structuredContent"]["professionals"][0]
            )

        assert has_phone()
        with import_under_way(site, Listing(id="copy", mls_number="77000001"), Listing(id="new")):
            site.run("keys", "revoke", "desk", timeout=30)
            assert initialize(server, leaked).status_code == 401
            assert initialize(server, new_key(site, "desk")).status_code == 200

            assert site.run("listings", "withdraw", "a", timeout=30).stdout == "a: withdrawn\n"
            site.run("listings", "unpublish", "b", timeout=30)
            assert site.run("professionals", "unpublish", "b1", "card", timeout=30).stdout == "b1: page\n"
            eventually(lambda: shown(server) == {"c"} and not has_phone())
            assert statuses(site) == {"a": "withdrawn", "b": "draft", "c": "published"}
        assert eventually(lambda: "new" in (ids := shown(server)) and ids) == {"c", "new"}
        assert not has_phone()
    assert statuses(site, "--status", "withdrawn").keys() == {"a", "copy"}
    assert site.export()[0]["price"] == 1


def test_a_takedown_outlasts_a_failed_import_and_a_backup_but_not_a_later_command(site_on_each_database):
    site = site_on_each_database
    site.load([home("a"), home("b")])
    with suppress(KeyboardInterrupt), import_under_way(site):
        site.run("listings", "withdraw", "a", timeout=30)
        site.run("backup", "site.backup")
        raise KeyboardInterrupt
    restored = Site(site.folder / "restored")
    restored.run("restore", site.folder / "site.backup")
    for each in (site, restored):
        assert statuses(each, "--status", "withdrawn") == {"a": "withdrawn"}
        assert json.loads(each.run("search", "Laval", "--json").stdout)["total"] == 1
    site.run("listings", "publish", "a")
    assert json.loads(site.run("search", "Laval", "--json").stdout)["total"] == 2


@pytest.fixture
def office(postgres, tmp_path):
    return Site(tmp_path / "office", MATCHAI_DATABASE_URL=postgres.new_database())


@contextmanager
def replica_that_is_behind(office):
    """Gives a way to ask which of some listings and profiles it shows, once it has seen the store change."""
    settings = Settings(
        data=str(office.folder / "replica"), database_url=office.variables["MATCHAI_DATABASE_URL"]
    )
    engine = open_database(settings)
    live = Live(settings, engine)

    def showing(*ids):
        with reading(engine) as store:
            eventually(lambda: live.current.version == store.version())
        inventory = live.current
        return {id for id in ids if inventory.rows_with_id(id) or inventory.directory.profile_at(id)}

    # The lock stands for its next build, still under way.
    with build_lock(settings.folder), live.following():
        yield showing
    engine.dispose()


def test_a_replica_shows_nothing_that_a_restored_backup_does_not_publish(office):
    same = [home("same"), home("later"), BROKER | {"published": ["card"]}]
    shy, new = (BROKER | {"id": id, "published": ["card"]} for id in ("shy", "new"))
    office.load(
        [*same, home("draft", status="draft"), home("hidden", hideAddress=True), shy | {"published": []}]
    )
    office.run("backup", "site.backup")
    office.load([*same, home("draft"), home("hidden"), home("absent"), shy, new])
    ids = ("same", "later", "draft", "hidden", "absent", "b1", "shy", "new")
    with replica_that_is_behind(office) as showing:
        assert showing(*ids) == set(ids)
        office.run("restore", "site.backup", "--force")
        assert showing(*ids) == {"same", "later", "b1"}
        office.run("listings", "withdraw", "later")
        assert showing(*ids) == {"same", "b1"}


def test_a_replica_drops_a_listing_whose_copy_is_sold_or_hides_its_address(office):
    numbers = {"sold": "77000001", "hidden": "77000002", "plain": "77000003"}
    office.load([home("old", mlsNumber=numbers["sold"], updatedAt="2026-01-01")], name="board.jsonl")
    office.load([home(id, mlsNumber=number) for id, number in numbers.items()])
    with replica_that_is_behind(office) as showing:
        copies = [
            home("old", mlsNumber=numbers["sold"], status="sold"),
            home("new", mlsNumber=numbers["hidden"], hideAddress=True),
            home("other", mlsNumber=numbers["plain"]),
        ]
        office.load(copies, name="board.jsonl")
        assert showing(*numbers) == {"plain"}


def test_a_restored_backup_brings_back_no_revoked_key(site):
    new_key(site, "leaked"), new_key(site, "desk")
    site.run("backup", "site.backup")
    site.run("keys", "revoke", "leaked")
    site.run("restore", "site.backup", "--force")
    keys = json.loads(site.run("keys", "list", "--json").stdout)
    assert [key["name"] for key in keys if not key["revoked"]] == ["desk"]
