"""A doubt about some rows makes their value unknown. A doubt about the whole file stops the import."""

import pytest

PLAIN = "Address,City,Price\n1 A St,Guelph,1500\n2 B St,Guelph,1700\n"
SALES = "Address,City,Price,{}\n1 A St,Guelph,500000,{}\n2 B St,Guelph,600000,{}\n"


@pytest.mark.parametrize(
    ("content", "option", "key", "values"),
    [
        (PLAIN, "--set transaction=rent", "transaction", ["rent", "rent"]),
        (
            SALES.format("Available on", "01/02/2027", "03/02/2027"),
            "--set dateOrder=dmy",
            "availableDate",
            ["2027-02-01", "2027-02-03"],
        ),
        (SALES.format("Living area", 300, 320), "--set areaUnit=sqm", "areaSqft", [3229, 3444]),
        (SALES.format("Status", "", "Sold"), "--set status=published", "status", [None, "sold"]),
        (SALES.format("Status", "Z9", "Q4"), "--map status=", "status", [None, None]),
        (
            "Address,Beds,Tag\n1 A St,2,$500000\n2 B St,3,$600000\n",
            "--map price=Tag",
            "price",
            [500_000, 600_000],
        ),
    ],
)
def test_the_import_stops_and_names_the_option_that_settles_it(load, content, option, key, values):
    assert option in load.refusal(content).replace("'", "")
    assert load.site.export() == []
    assert [listing.get(key) for listing in load(content, *option.split())] == values


def test_a_files_name_is_evidence_that_its_prices_can_overrule(load):
    assert {one["transaction"] for one in load(PLAIN, name="à louer.csv")} == {"rent"}
    sales = load(SALES.format("Beds", 2, 3), name="by location.csv")[2:]
    assert {one["transaction"] for one in sales} == {"sale"}


def test_doubtful_cells_are_unknown_and_reported_by_row_and_column(load):
    listings = load("""
        Id,Transaction,City,Price,Bedrooms,Status
        a,Sale,Guelph,1,3,Active
        b,Sale,Guelph,"$500,000 - $550,000",many,Active
        c,Rent,Guelph,450000,2,Active
        d,Sale,Guelph,$2000/month,2,Maybe
        e,Sale,Guelph,€300000,2,
        f,Sale,Guelph,300000,2,Active
    """)
    assert [(one["id"], one["price"]) for one in listings if "price" in one] == [("f", 300_000)]
    assert {one["id"] for one in listings if one.get("status") == "draft"} == {"d", "e"}
    assert sorted(load.problems) == [
        (2, "Price"), (3, "Bedrooms"), (3, "Price"), (4, "Price"), (5, "Price"), (5, "Status"), (6, "Price"),
        (6, "Status"),
    ]  # fmt: skip


def test_a_small_price_among_sales_is_not_taken_for_a_rent(load):
    listings = load("Address,City,Price\n1 A St,Guelph,1500\n2 B St,Guelph,600000\n")
    assert [(one.get("transaction"), one.get("price")) for one in listings] == [
        (None, None),
        ("sale", 600_000),
    ]
    assert load.problems == [(2, "Price")]


def test_a_list_of_people_is_not_published(load):
    assert "--map" in load.refusal("Name,Address,City,Phone\nJo Example,1 A St,Guelph,555-0101\n")


def test_set_fills_only_what_the_file_lacks(load):
    content = "Address,City,Rent\n1 A St,,1500\n2 B St,Guelph,1700\n"
    listings = load(
        content, "--set", "city=Barrie", "--set", "propertyType=Appartement", "--set", "agency=Ex Inc."
    )
    assert [(one["city"], one["propertyType"]) for one in listings] == [
        ("Barrie", "apartment"),
        ("Guelph", "apartment"),
    ]
    assert [broker["name"] for broker in load.brokers.values()] == ["Ex Inc."]


@pytest.mark.parametrize(
    ("option", "advice"),
    [
        ("--map prize=Price", "“price”"),
        ("--map price=Pryce", "“Price”"),
        ("--set transacton=rent", "“transaction”"),
        ("--set transaction=rant", "“rent”"),
        ("--set features=pool,moat", "cannot be"),
        ("--set bedrooms=-3", "cannot be"),
    ],
)
def test_a_mistyped_option_is_refused_with_the_nearest_name(load, option, advice):
    assert advice in load.refusal(PLAIN, *option.split())
