"""Every property of a table gives a listing, and each of its offers, whatever id the rows share."""

import pytest


def pick(listings, *keys):
    return [tuple(listing.get(key) for key in keys) for listing in listings]


@pytest.mark.parametrize("column", ["Ref", "MLS #"])
def test_one_shared_id_in_a_long_table_loses_no_property(load, column):
    rows = "".join(f"{100_000 + n - (n == 1203)},{n} Elm St,Ottawa,{500_000 + n}\n" for n in range(1, 2101))
    listings = load(f"{column},Address,City,Price\n{rows}")
    assert [one["price"] for one in listings] == list(range(500_001, 502_101))
    assert listings[1201]["id"] == "101202"
    assert load.problems == [(1204, "id")]


@pytest.mark.parametrize(
    ("column", "id"), [("Ref", "{}"), ("MLS #", "{}"), ("Link", "https://example.com/building/{}")]
)
def test_dated_flats_of_a_long_table_are_no_versions_of_their_building(load, column, id):
    rows = "".join(
        f"{id.format(100_000 + n // 2)},{1 + n % 2}-{10 + n // 2} Elm St,Ottawa,1500,2026-11-0{1 + n % 2}\n"
        for n in range(2100)
    )
    assert len(load(f"{column},Address,City,Rent,Updated\n{rows}")) == 2100
    assert load.problems == []


@pytest.mark.parametrize(
    ("second", "prices"),
    [
        ("A1,Sale,1 Elm St,Barrie,600000,", [500_000, 600_000]),
        ("A1,Rent,1 Elm St,Ottawa,2000,", [2000, 500_000]),
        ("A1,Sale,2 Elm St,Ottawa,600000,2026-11-01", [500_000, 600_000]),
        ("A1,Sale,2 Elm St,Ottawa,600000,2026-11-02", [600_000]),
        ("A1,Sale,1 ELM ST.,,600000,", [600_000]),
    ],
    ids=["another city", "another offer", "same date", "a later correction", "the same property"],
)
@pytest.mark.parametrize(
    "gap", ["", "Ref,Transaction,Address,City,Asking price,Updated\n"], ids=["one", "two"]
)
def test_rows_with_one_id_are_merged_only_as_versions_of_one_listing(load, gap, second, prices):
    first = "Ref,Transaction,Address,City,Price,Updated\nA1,Sale,1 Elm St,Ottawa,500000,2026-11-01"
    assert [one["price"] for one in load(f"{first}\n{gap}{second}\n")] == prices


BOTH = [("A1L", "rent", 2400), ("A1", "sale", 549_000)]


@pytest.mark.parametrize(
    ("column", "cell", "rent_column", "offers"),
    [
        ("Transaction", "Vente/Location", "Loyer", BOTH),
        ("Transaction", "Les deux", "Loyer", BOTH),
        ("Statut", "À vendre ou à louer", "Loyer", BOTH),
        ("Type", "Triplex à vendre ou à louer", "Loyer", BOTH),
        ("Title", "Bright condo for sale or rent", "Rent", BOTH),
        ("Type", "Condo", "Loyer demandé", BOTH),
        ("Type", "Condo", "Loyer", BOTH[1:]),
        ("Type", "Triplex", "Loyer demandé", BOTH[1:]),
        ("Title", "Condo for sale, rent paid until July", "Rent", BOTH[1:]),
        ("Transaction", "Vente", "Loyer demandé", BOTH[1:]),
        ("Transaction", "Location", "Loyer", [("A1", "rent", 2400)]),
    ],
)
def test_a_row_both_for_sale_and_for_rent_is_two_listings(load, column, cell, rent_column, offers):
    listings = load(f"Réf.;Ville;{column};Prix;{rent_column}\nA1;Laval;{cell};549 000 $;2 400 $\n")
    assert pick(listings, "id", "transaction", "price") == offers
    assert load.problems == ([(2, rent_column)] if offers == BOTH[1:] else [])


@pytest.mark.parametrize("column", ["No Centris", "Note"])
def test_beside_rentals_a_rent_is_an_offer_and_a_later_file_can_end_it(load, column):
    table = f"{column},Adresse,Ville,Prix,Loyer\n90000002,2 rue A,Laval,,1500\n90000001,1 rue A,Laval,549000,"
    before = load(f"{table}2400\n")
    assert pick(before, "transaction", "price") == [("rent", 1500), ("rent", 2400), ("sale", 549_000)]
    after = load(f"{table}\n", "--snapshot")
    assert pick(after, "id") == pick(before, "id")
    assert pick(after, "status") == [(None,), ("withdrawn",), (None,)]
