"""Sources: their names, their remembered options, and the ids of their listings."""

import pytest

from matchai.importers.sources import name_and_date


@pytest.mark.parametrize(
    ("stem", "name", "date"),
    [
        ("EXEMPLE20261201", "exemple", "2026-12-01 00:00"),
        ("Inscriptions 2026-12-15 (2)", "inscriptions", "2026-12-15 00:00"),
        ("export_2026-12-15T09-30-12", "export", "2026-12-15 09:30"),
        ("2026-11 ventes", "ventes", "2026-11-01 00:00"),
        ("Ventes décembre 2026 - Copie", "ventes", "2026-12-01 00:00"),
        ("rentals Dec 3, 2026", "rentals", "2026-12-03 00:00"),
        ("Copy of rentals 01-02-2026", "rentals", None),
        ("rentals copy 2", "rentals", None),
        ("ventes-janvier", "ventes", None),
        ("bureau-2", "bureau-2", None),
        ("maisons-marseille", "maisons-marseille", None),
        ("2026-02-31", "listings", None),
    ],
)
def test_a_source_is_named_without_its_date_or_copy_number(stem, name, date):
    found, moment = name_and_date(stem)
    assert (found, moment and f"{moment:%F %R}") == (name, date)


def home(**fields):
    return {"kind": "listing", "address": "1 rue Fictive", "city": "Laval", "price": 1000} | fields


def test_options_are_remembered_until_forgotten(site):
    broker = {"kind": "professional", "id": "b1", "name": "Hélène Exemple"}
    assert "--publish" in site.load([broker], name="brokers.jsonl")["notes"][0]
    path = site.write([home(id="1")], "homes-2026-11.jsonl")
    assert "b2" in site.run("import", path, "--set", "professionals=b2", fails=True).stderr
    site.run("import", path, "--set", "professionals=b1", "--set", "transaction=rent")

    report = site.load([home(id="2")], name="homes-2026-12.jsonl")
    assert "--set transaction=rent" in report["assumptions"][0]
    assert (report["missing"], report["withdrawn"]) == (1, 0)
    site.load([home(id="3")], "--forget", name="homes.jsonl")
    found = [(one.get("transaction"), one.get("professionals")) for one in site.export()]
    assert found == [("rent", ["b1"]), ("rent", ["b1"]), (None, None)]


def test_rows_without_an_id_keep_theirs_through_new_prices_and_a_new_order(site):
    upstairs, downstairs, other = (
        home(description="Haut"),
        home(description="Bas"),
        home(address="2 rue Fictive"),
    )
    report = site.load([upstairs, downstairs, other, upstairs, downstairs])
    assert (report["added"], report["duplicates"]) == (3, 2)
    ids = [one["id"] for one in site.export()]

    report = site.load([other | {"price": 900}, downstairs | {"price": 950}, upstairs], "--snapshot")
    assert (report["added"], report["updated"], report["unchanged"]) == (0, 2, 1)
    report = site.load([downstairs | {"price": 950}, other | {"price": 900}], "--snapshot")
    assert (report["unchanged"], report["withdrawn"]) == (2, 1)
    found = [(one["id"], one["price"], one.get("status")) for one in site.export()]
    assert found == list(zip(ids, [1000, 950, 900], ["withdrawn", None, None], strict=True))


def test_a_repeated_id_is_reported_and_what_either_row_hides_stays_hidden(site):
    newer = home(id="2", price=2, updatedAt="2026-12-02T00:00:00Z")
    rows = [home(id="1", status="sold"), home(id="1"), newer, newer | {"price": 1, "updatedAt": "2026-12-01"}]
    assert [problem["row"] for problem in site.load(rows)["problems"]] == [2, 4]
    assert site.load(rows)["unchanged"] == 2
    assert [(one.get("status"), one["price"]) for one in site.export()] == [("sold", 1000), (None, 2)]


def test_copies_of_a_listing_are_withdrawn_together_however_the_province_is_spelt(site):
    site.load([home(id="a", mlsNumber="77000001", province="Québec")], name="one.jsonl")
    site.load(
        [home(id="b", mlsNumber="77000001"), home(id="c", mlsNumber="77000001", city="Ottawa")],
        name="two.jsonl",
    )
    site.run("listings", "withdraw", "a")
    assert [one.get("status") for one in site.export()] == ["withdrawn", "withdrawn", None]


def test_a_hidden_address_cannot_be_found_by_guessing_it(site):
    site.load([home(hideAddress=True)])
    (stored,) = site.export()
    assert stored["id"] not in stored["publicId"] + stored["slug"]
