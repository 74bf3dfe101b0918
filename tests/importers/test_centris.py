"""Centris Passerelle, with two invented drops."""

import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.support.needs import ROOT, shared

FIRST, SECOND = sorted((ROOT / "tests/data/centris").glob("*.zip"))


def by_id(site):
    return {one["id"][-2:]: one for one in site.export()}


def fields(record, *keys):
    return [record.get(key) for key in keys]


@pytest.fixture
def folder(tmp_path):
    with ZipFile(SECOND) as archive:
        archive.extractall(tmp_path / SECOND.stem)
    return tmp_path / SECOND.stem


def rewrite(folder, change):
    path = folder / "INSCRIPTIONS.TXT"
    path.write_bytes(change(path.read_bytes()))


def test_a_drop_gives_its_listings_and_brokers_without_code_tables(site):
    assert json.loads(site.run("import", FIRST, "--json").stdout)["published"] == 8
    found = by_id(site)
    condo, house = found["01"], found["02"]
    assert fields(condo, "propertyType", "city", "price", "bedrooms") == ["condo", "Laval", 575_000, 3]
    assert fields(condo, "areaSqft", "monthlyFees", "yearlyTaxes", "units") == [1140, 410, 3652, None]
    assert "balcons.\nPrès du métro" in condo["description"]["fr"]
    assert "two balconies" in condo["description"]["en"]
    assert [photo[-6] for photo in condo["photos"]] == ["1", "2"]
    assert fields(house, "areaSqft", "features", "professionals") == [1276, ["pool"], ["100001", "100002"]]
    assert house["openHouses"] == [{"start": "2027-06-13T14:00:00-04:00", "end": "2027-06-13T16:00:00-04:00"}]
    assert fields(found["03"], "propertyType", "units", "yearlyRevenue") == ["plex", 3, 61_200]
    assert fields(found["04"], "transaction", "price", "absentFeatures") == ["rent", 2350, ["pets_allowed"]]
    assert fields(found["05"], "status", "price") == ["sold", None]
    assert fields(found["06"], "price", "priceUnit") == [4.25, "sqft"]
    assert found["07"]["status"] == "draft"
    assert fields(found["08"], "price", "priceUnit") == [21.5, "sqft_year"]
    assert fields(found["09"], "country", "province") == ["US", None]
    broker = site.export("professional")[0]
    assert broker["title"]["fr"] == "Courtier immobilier résidentiel"
    assert fields(broker, "agency", "published") == ["IMMEUBLES EXEMPLE INC., Agence immobilière", None]


def test_each_drop_is_a_snapshot_and_an_older_one_is_refused(site, folder):
    site.run("import", FIRST)
    report = json.loads(site.run("import", folder, "--json").stdout)
    assert fields(report, "added", "updated", "withdrawn", "published") == [1, 2, 1, 7]
    found = by_id(site)
    assert [change["price"] for change in found["01"]["priceHistory"]] == [575_000, 549_000]
    assert [found["10"]["status"], found["03"]["status"], found["11"]["taxesExtra"]] == [
        "withdrawn",
        "sold",
        True,
    ]
    assert "older" in site.run("import", FIRST, fails=True).stderr
    site.run("import", SECOND, FIRST)
    assert by_id(site) == found


def test_the_operator_s_code_tables_name_the_places(site):
    site.run("import", FIRST, "--codes", shared("data/listings/reference/centris"))
    site.run("import", SECOND)
    found = by_id(site)
    assert fields(found["11"], "city", "neighbourhood") == ["Laval", "Chomedey"]
    assert found["06"]["city"] == "Saint-Sauveur"


def test_a_property_both_for_sale_and_for_rent_shows_as_each(site, folder):
    rewrite(folder, lambda rows: rows.replace(b'549000,,"CAN",,,', b'549000,,"CAN",2400,,"CAN"'))
    site.run("import", folder)
    found = json.loads(site.run("search", "condo Laval", "--json").stdout)["listings"]
    assert {one["id"]: one["price"] for one in found}.items() >= {
        "90000001": 549_000,
        "90000001L": 2400,
    }.items()
    assert [one["id"] for one in site.export() if one["mlsNumber"] == "90000001"] == ["90000001", "90000001L"]


def test_a_damaged_drop_changes_nothing(site, folder, tmp_path):
    site.run("import", FIRST)
    before = site.run("export").stdout
    whole = (folder / "INSCRIPTIONS.TXT").read_bytes()
    for rows, reason in [
        (whole[:-100], "cut off"),
        (whole.replace(b"90000002,", b"90000002,,"), "shifted"),
        (b"", "withdraw 8 of the 8"),
    ]:
        (folder / "INSCRIPTIONS.TXT").write_bytes(rows)
        assert reason in site.run("import", folder, fails=True).stderr

    path = tmp_path / SECOND.name
    path.write_bytes(SECOND.read_bytes()[:-500])
    assert "cut off" in site.run("import", path, fails=True).stderr
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("INSCRIPTIONS.TXT", bytes(2**25))
    assert "too large" in site.run("import", path, fails=True).stderr
    assert site.run("export").stdout == before
