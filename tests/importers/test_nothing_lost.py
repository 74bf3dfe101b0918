"""Snapshots that are refused, and imports that fail part-way."""

import json
import resource
import subprocess

import pytest

from tests.support.product import eventually


def homes(count, **fields):
    return [
        {"kind": "listing", "id": f"h{n}", "city": "Laval", "address": f"{n} rue Fictive", "price": 500_000}
        | fields
        for n in range(count)
    ]


def found(site):
    return json.loads(site.run("search", "Laval", "--json").stdout)["total"]


def test_a_doubtful_snapshot_is_refused_unless_forced(site):
    good = homes(10, updatedAt="2026-12-10T00:00:00Z")
    site.load(good, name="homes-2026-12-10.jsonl")
    before = site.run("export").stdout
    cut = site.write(good, "homes (2).jsonl")
    cut.write_text(cut.read_text()[:-20])
    renumbered = [one | {"id": f"h{(n + 1) % 10}"} for n, one in enumerate(good)]
    for path, reason in [
        (site.write([], "homes (1).jsonl"), "empty"),
        (cut, "cut off"),
        (site.write(good[:4], "homes (3).jsonl"), "withdraw 6 of the 10"),
        (site.write(renumbered, "homes (4).jsonl"), "shifted"),
        (site.write(good[:9], "homes-2026-12-01.jsonl"), "older"),
        (site.write(homes(10, price=490_000, updatedAt="2026-12-01"), "homes (5).jsonl"), "older"),
    ]:
        assert reason in site.run("import", path, "--snapshot", fails=True).stderr
    assert site.run("export").stdout == before

    assert site.load(good[:4], "--snapshot", "--force", name="homes.jsonl")["withdrawn"] == 6
    assert site.load([], "--snapshot", "--force", name="homes.jsonl")["withdrawn"] == 4
    assert site.load(good, "--snapshot", name="homes.jsonl")["published"] == 10


def test_selling_the_newest_listing_does_not_make_a_snapshot_older(site):
    rest = homes(3, updatedAt="2026-12-01")
    site.load([*rest, rest[0] | {"id": "newest", "updatedAt": "2026-12-20"}])
    assert site.load(rest, "--snapshot")["withdrawn"] == 1


def test_a_broker_gone_from_a_snapshot_loses_the_profile(site):
    brokers = [{"kind": "professional", "id": id, "name": f"Exemple {id}"} for id in ("stays", "leaves")]
    site.load([*brokers, *homes(1)], "--publish", "cards")
    site.load([brokers[0], *homes(1)], "--snapshot")
    assert [one.get("published") for one in site.export("professional")] == [["page", "card"], None]


def test_several_files_are_one_snapshot_and_all_or_nothing(site):
    parts = site.write(homes(4)[:2], "homes (1).jsonl"), site.write(homes(4)[2:], "homes (2).jsonl")
    assert "absent.csv" in site.run("import", *parts, "absent.csv", fails=True).stderr
    assert site.export() == []
    for outcome in ("added", "unchanged"):
        assert json.loads(site.run("import", *parts, "--snapshot", "--json").stdout)[outcome] == 4


def test_a_dry_run_stores_nothing(site):
    assert site.load(homes(2), "--dry-run")["added"] == 2
    assert not site.data.exists()
    site.load(homes(3))
    before = site.run("export").stdout
    report = site.load(homes(2, price=450_000), "--dry-run", "--snapshot")
    assert (report["updated"], report["withdrawn"]) == (2, 1)
    assert site.run("export").stdout == before


def test_an_import_killed_before_it_commits_leaves_the_earlier_data(site_on_each_database):
    site = site_on_each_database
    site.load(homes(3))
    with site.start("import", site.write(homes(5000, price=1)), stdout=subprocess.DEVNULL) as process:
        eventually((site.data / "index" / "draft").exists, seconds=120)
        process.kill()
    assert [one["price"] for one in site.export()] == [500_000] * 3
    assert site.load(homes(4))["added"] == 1
    assert found(site) == 4


@pytest.mark.parametrize("room", [100_000, 600_000], ids=["while reading", "while storing"])
def test_a_full_disk_leaves_the_earlier_data(site, room):
    site.load(homes(3))
    path = site.write(homes(3000))
    done = site.run(
        "import", path, fails=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert done.stderr.startswith("Error:")
    assert found(site) == len(site.export()) == 3


def test_two_imports_at_once_take_turns(site_on_each_database):
    site = site_on_each_database
    paths = [site.write(homes(1000, price=price), f"homes ({price}).jsonl") for price in (400_000, 450_000)]
    processes = [site.start("import", path, "--json", stdout=subprocess.PIPE) for path in paths]
    reports = [json.loads(process.communicate()[0]) for process in processes]
    assert sorted((report["added"], report["updated"]) for report in reports) == [(0, 1000), (1000, 0)]
    assert len({one["price"] for one in site.export()}) == 1
    assert found(site) == 1000
