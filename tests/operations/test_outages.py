"""A server outlives its database, its workers and its own parent. The resilience script tries more."""

import multiprocessing

from matchai.db.engine import open_database
from matchai.search.index.folder import build_lock
from matchai.search.live import Live, _build
from matchai.settings import Settings
from scripts.resilience.cluster import METRICS, Replica, errors_in, frozen, processes_of
from tests.support.gateway_session import initialize
from tests.support.product import Site, eventually
from tests.support.services import Postgres, running
from tests.support.upstream import new_key

BROKER = {"kind": "professional", "id": "b1", "name": "Hélène Exemple", "phone": "514-555-0101"}
HOMES = [{"kind": "listing", "id": str(number), "city": "Laval"} for number in range(3)]


def test_search_stays_right_without_postgresql_even_in_new_workers(tmp_path):
    with running(Postgres) as postgres:
        site = Site(tmp_path, "rate_limit = 0", MATCHAI_DATABASE_URL=postgres.new_database(), **METRICS)
        site.load([BROKER | {"published": ["card"]}, *HOMES])
        key = new_key(site, "desk")
        with Replica(site).serving() as replica:
            server = replica.client
            site.run("listings", "withdraw", "1")
            site.run("professionals", "set", "b1", "published=page")
            eventually(lambda: not any("phone" in str(profile(server)) for _ in range(20)))

            postgres.stop()
            replica.replace_workers()
            assert [home["id"] for home in server.search()["listings"]] == ["0", "2"]
            assert "phone" not in profile(server)
            assert server.get("/readyz").json()["database"] is False
            refusal = initialize(server, key)
            assert (refusal.status_code, refusal.headers["retry-after"]) == (503, "2")

            postgres.start()
            site.run("listings", "withdraw", "2")
            eventually(lambda: all(server.search()["total"] == 1 for _ in range(20)))
            eventually(lambda: initialize(server, key).status_code == 200)

            with frozen(*processes_of(postgres)):
                eventually(lambda: server.get("/readyz").json()["status"] == "degraded", seconds=30)
                assert server.search()["total"] == 1
            # Returns once the workers have let go of the port.
            replica.kill()
    assert errors_in(replica.log) == []


def test_a_replica_moves_on_when_imports_come_faster_than_it_can_index(postgres, tmp_path):
    url = postgres.new_database()
    office = Site(tmp_path / "office", MATCHAI_DATABASE_URL=url)
    replica = Settings(data=str(tmp_path / "replica"), database_url=url)
    live = Live(replica, open_database(replica))
    office.load(HOMES[:2])
    builder = multiprocessing.get_context("spawn").Process(target=_build, args=(replica,))
    builder.start()
    builder.join()
    office.load(HOMES[2:])
    office.run("listings", "withdraw", "1")
    # The lock stands for the next build, still under way.
    with build_lock(replica.folder), live.following():
        eventually(lambda: live.current.size)
    assert live.current.size == len(live.current.rows_with_id("0")) == 1


def test_a_stopped_server_succeeds_and_leaves_no_scratch_files(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    with Site(tmp_path, TMPDIR=str(scratch)).serve() as server:
        assert any(scratch.iterdir())
    assert (server.process.returncode, list(scratch.iterdir())) == (0, [])


def profile(server):
    return server.call("get_professional", id="b1")["structuredContent"]["professionals"][0]
