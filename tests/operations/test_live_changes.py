"""A running server follows imports and the operator's commands."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import psutil

from tests.support.product import Site, eventually

BROKER = {
    "kind": "professional",
    "id": "b1",
    "name": "Hélène Exemple",
    "published": ["card"],
    "phone": "514-555-0101",
}


def homes(numbers, **more):
    return [
        {"kind": "listing", "id": str(number), "city": "Laval", "professionals": ["b1"]} | more
        for number in numbers
    ]


def test_an_import_appears_whole_and_no_request_fails(site_on_each_database):
    site, done, totals = site_on_each_database, Event(), set()
    site.configure("rate_limit = 0")
    site.load(homes(range(100)))
    with site.serve("--workers", 2) as server, ThreadPoolExecutor(1) as pool:

        def keep_searching():
            while not done.is_set():
                totals.add(server.search("Laval")["total"])

        url = server.search(listingIds=["50"])["listings"][0]["url"]
        searching = pool.submit(keep_searching)
        try:
            site.load(homes(range(20, 2020), price=500_000), "--snapshot")
            eventually(lambda: 2000 in totals)
        finally:
            done.set()
        searching.result()
        assert totals == {100, 2000}
        assert server.search(listingIds=["50"])["listings"][0]["url"] == url


def test_the_operators_commands_reach_a_replica_and_outlast_imports(site_on_each_database, tmp_path):
    site = replica = site_on_each_database
    if url := site.variables.get("MATCHAI_DATABASE_URL"):
        replica = Site(tmp_path / "replica", MATCHAI_DATABASE_URL=url)
    replica.configure("rate_limit = 0")
    site.load([BROKER, *homes(range(3))])
    with replica.serve() as server:

        def profile():
            return server.call("get_professional", id="b1")["structuredContent"]["professionals"][0]

        assert profile()["phone"] == "514-555-0101"
        site.run("listings", "withdraw", "1")
        site.run("professionals", "set", "b1", "published=page", "--agency", "Agence Exemple")
        eventually(lambda: "phone" not in profile() and profile()["listingCount"] == 2)

        site.load([BROKER, *homes(range(4))])
        eventually(lambda: server.search(listingIds=["3"])["total"], seconds=60)
        assert server.call("get_listing", id="1")["isError"]
        assert "phone" not in profile()
        assert server.search()["listings"][0]["agency"] == "Agence Exemple"

        site.run("listings", "publish", "1")
        eventually(lambda: server.search()["total"] == 4, seconds=60)


def test_a_cursor_keeps_its_place_when_the_data_moves(site):
    site.load(homes(range(6), updatedAt="2026-01-01T00:00:00Z"))
    with site.serve() as server:
        cursor = server.search(limit=3)["nextCursor"]
        site.load(homes(range(6, 8)))
        eventually(lambda: server.search()["total"] == 8)
        assert [one["id"] for one in server.search(cursor=cursor)["listings"]] == ["3", "4", "5"]


def test_a_replaced_index_gives_its_disk_space_back(site):
    site.load(homes(range(3)))
    with site.serve() as server:
        (old,) = site.data.glob("index/*")
        assert server.search("Laval lumineux")["total"] == 3
        site.load(homes(range(4)))
        eventually(lambda: server.search()["total"] == 4)
        eventually(
            lambda: not any(old.name in one.path for one in psutil.Process(server.process.pid).memory_maps())
        )
