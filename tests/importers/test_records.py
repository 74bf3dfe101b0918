"""The record format, through `matchai import` and `matchai export`."""

import json

import msgspec
from hypothesis import example, given, settings
from hypothesis import strategies as st

from matchai.importers.records import read_records
from matchai.listings.model import Listing, Professional, Record

BROKER = {"kind": "professional", "id": "b1", "name": "Hélène Exemple", "phone": "514-555-0101"}


def listing(id, **fields):
    return {"kind": "listing", "id": id, "transaction": "sale", "city": "Laval", "price": 500_000} | fields


def places(report):
    return [(problem["row"], problem["column"]) for problem in report["problems"]]


def test_records_as_people_type_them_equal_clean_ones(site):
    clean = listing(
        "9001",
        propertyType="mobile_home",
        description={"fr": "Jolie"},
        postalCode="33009",
        bedrooms=3,
        hideAddress=True,
        features=["pool", "air_conditioning"],
        professionals=["7"],
        openHouses=[{"start": "2027-06-13T14:00:00-04:00"}],
        availableDate="2027-02-01",
        updatedAt="2026-12-12T00:00:00Z",
    )
    typed = {
        "ID": 9001,
        "Transaction": "Sale",
        "status": " PUBLISHED",
        "city": "Laval",
        "price": "500 000 $",
        "property_type": "Mobile home",
        "description": {"FR": "Jolie"},
        "postal code": 33009,
        "bedrooms": "3",
        "bathrooms": None,
        "yearBuilt": "",
        "hideAdress": "oui",
        "features": "Pool, air conditioning",
        "professionals": 7,
        "openHouses": {"start": "2027-06-13T14:00-04:00"},
        "availableDate": "2027-02-01T00:00:00Z",
        "updatedAt": "2026-12-12",
    }
    site.load([clean, BROKER])
    report = site.load([typed, {key: BROKER[key] for key in ("id", "name", "phone")} | {"hideAddress": None}])
    assert (report["unchanged"], report["professionals"]["unchanged"], report["problems"]) == (1, 1, [])


def test_a_bad_value_is_located_and_a_doubt_never_publishes(site):
    report = site.load(
        [
            listing("1", bedrooms=-2, features=["pool", "moat"], lockBox="4321"),
            listing("2", status="maybe"),
            listing("3", hideAddress="perhaps"),
            listing("4", priceUnit="per furlong"),
            {"kind": "boat", "id": "5"},
            {"kind": "professional", "id": "6"},
            listing("7", updatedAt="0001-01-01T00:00:00Z"),
            listing("8", statut="sold"),
        ]
    )
    columns = ["features", "bedrooms", "status", "hideAddress", "priceUnit", "kind", "name", "updatedAt"]
    assert places(report) == list(zip([1, 1, 2, 3, 4, 5, 6, 7], columns, strict=True))
    assert (report["added"], report["skipped"], report["unusedColumns"]) == (6, 2, ["lockBox"])
    first, second, third, fourth, _, last = site.export()
    assert first["features"] == ["pool"]
    assert "4321" not in str(first)
    assert (second["status"], third["hideAddress"], last["status"]) == ("draft", True, "sold")
    assert "price" not in fourth


KEYS = sorted({"kind", "other", *Listing.__struct_encode_fields__, *Professional.__struct_encode_fields__})
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["fr", "start", "x"]), inner),
    max_leaves=3,
)


@settings(max_examples=300)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=5))
@example({"price": "9" * 5000, "bedrooms": 1e308, "name": 10**400})
def test_any_object_gives_a_valid_record_or_is_reported(row):
    batch = read_records([(1, row)], {})
    records = list(batch.records)
    assert len(records) + batch.findings.skipped == 1
    for record in records:
        assert msgspec.json.decode(msgspec.json.encode(record), type=Record) == record


def test_an_array_on_standard_input_is_read_and_set_fills_only_gaps(site):
    records = json.dumps([listing("1"), {"id": "2", "price": 1500, "city": "Laval"}], indent=2)
    site.run("import", "-", "--set", "transaction=rent", input=records)
    assert [(one["source"], one["transaction"]) for one in site.export()] == [
        ("stdin", "sale"),
        ("stdin", "rent"),
    ]


def test_an_export_imports_as_the_same_site(site_on_each_database, tmp_path):
    site = site_on_each_database
    site.load([BROKER, listing("1", professionals=["b1"]), listing("2"), listing(None)], "--publish", "pages")
    site.load([listing("1", city="Lévis")], name="other.jsonl")
    site.load([BROKER, listing("1", price=480_000), listing("2"), listing("3")], "--snapshot")
    site.run("listings", "withdraw", "2")
    exported = site.run("export").stdout
    assert all(key in exported for key in ("priceHistory", "sourceStatus", '"pages"', '"withdrawn"'))

    copy = type(site)(tmp_path / "copy")
    copy.run("import", "-", input=exported)
    assert copy.run("export").stdout == exported
    assert (
        json.loads(copy.run("import", "-", "--snapshot", "--json", input=exported).stdout)["unchanged"] == 5
    )


def test_the_report_shows_a_file_s_text_as_it_is_and_inert(site):
    path = site.write([listing("1", city="[bold]La\x1b[2Jval", **{"[/x]\x1b]0;title\x07": 1})])
    printed = site.run("import", path).stdout
    assert "[/x]" in printed
    assert "\x1b" not in printed
    assert "1 added" in printed


def test_an_empty_text_and_a_point_at_zero_are_unknown(site):
    site.load([{"kind": "listing", "id": "a", "price": 500_000, "title": "", "latitude": 0, "longitude": 0}])
    assert site.export()[0].keys().isdisjoint(("title", "latitude", "longitude"))
