"""Tables as brokers lay them out and as scrapers leave them. Every value is invented."""

import pytest

ROWS = [["1 Elm St", "Ottawa", 500_000], ["2 Elm St", "Barrie", 600_000]]
HEADER = ["address", "city", "price"]
COLUMNS = dict(zip(HEADER, zip(*ROWS, strict=True), strict=True))


def pick(listings, *keys):
    return [[listing.get(key) for key in keys] for listing in listings]


@pytest.mark.parametrize(
    "document",
    [
        [["My listings"], HEADER, *ROWS],
        {"range": "A1:C3", "values": [HEADER, *ROWS]},
        {"columns": HEADER, "index": [0, 1], "data": ROWS},
        COLUMNS,
        {name: dict(enumerate(cells)) for name, cells in COLUMNS.items()},
    ],
)
def test_json_may_hold_arrays_or_columns(load, document):
    assert pick(load(document), *HEADER) == ROWS


def test_groups_above_the_header_name_its_columns_and_keep_the_owners_private(load):
    listings = load("""
        Owner,,Property,,Price,,Agent
        Name,Address,Address,City,List,Sold,Name
        Jo Secret,9 Secret Rd,1 Elm St,Ottawa,500000,,Amy Example
        Al Secret,8 Secret Rd,2 Elm St,Barrie,600000,590000,Amy Example
    """)
    assert pick(listings, *HEADER, "status") == [[*ROWS[0], None], [*ROWS[1], "sold"]]
    assert [broker["name"] for broker in load.brokers.values()] == ["Amy Example"]
    assert "Secret" not in load.exported


def test_units_may_be_under_the_header(load):
    listings = load("Adresse,Prix,Superficie\n,(k$),m²\n1 rue A,549,300\n")
    assert pick(listings, "price", "areaSqft") == [[549_000, 3229]]


def test_stacked_tables_each_have_their_own_header_and_heading(load):
    listings = load("""
        Inscriptions de Julie Exemple pour la saison
        Vendus 2026
        Adresse,Ville,Prix,Ch.
        1 rue A,Laval,450 000 $,3
        À LOUER
        Adresse,Ville,Ch.,Prix
        3 rue B,Laval,2,1500
        TERRAINS
        Adresse,Ville,Superficie,Prix,Zonage
        Lot 9 rang C,Mirabel,25 000 pi²,129 000 $,Blanc
    """)
    assert pick(listings, "price", "transaction", "status", "bedrooms", "propertyType", "lotAreaSqft") == [
        [1500, "rent", None, 2, None, None],
        [129_000, "sale", None, None, "land", 25_000],
        [450_000, "sale", "sold", 3, None, None],
    ]


def test_a_rent_roll_shows_its_vacant_flats_under_their_building(load):
    listings = load("""
        Immeuble,App.,Grandeur,Loyer,Vacant,Chats,Chiens
        "100 rue A, Laval",1,3½,950,non,non,non
        ,2,4½,1200,oui,oui,non
    """)
    assert pick(listings, "address", "city", "status", "features") == [
        ["1-100 rue A", "Laval", "sold", None],
        ["2-100 rue A", "Laval", None, ["pets_allowed"]],
    ]


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ("1 rue A,450 000 $ (vendu),Belle maison", "sold"),
        ("1 rue A - VENDU,450 000 $,Belle maison", "sold"),
        ("1 rue A,450 000 $,VENDU! Belle maison", "sold"),
        ("1 rue A,450 000 $ (prix réduit),Vendu sans garantie", None),
    ],
)
def test_sold_may_be_typed_beside_a_value(load, row, status):
    assert pick(load(f"Adresse,Prix,Description\n{row}\n"), "status") == [[status]]


def test_prices_in_thousands_need_a_caption_or_an_option(load):
    table = "Address,City,Transaction,Price\n1 Elm St,Ottawa,Sale,500\n2 Elm St,Barrie,Sale,600\n"
    assert "--set priceScale=1000" in load.refusal(table)
    assert pick(load(f"Prices in thousands\n{table}"), *HEADER) == ROWS
    assert pick(load(table, "--set", "priceScale=1000"), *HEADER) == ROWS


def test_homes_at_a_few_thousand_dollars_are_for_rent(load):
    listings = load('Address,Beds,Price\n1 Elm St,2,"$2,450.00"\n2 Elm St,1,$950\n')
    assert pick(listings, "transaction", "price") == [["rent", 950], ["rent", 2450]]


def test_one_sale_price_does_not_cost_the_other_rows_theirs(load):
    table = "Address,Price\n1 Elm St,1500\n2 Elm St,1600\n3 Elm St,500000\n"
    assert "--set transaction" in load.refusal(table)


def test_two_properties_with_one_id_are_both_kept(load):
    listings = load("Ref,Address,City,Price\nA1,1 Elm St,Ottawa,500000\nA1,2 Elm St,Barrie,600000\n")
    assert pick(listings, *HEADER) == ROWS
    assert load.problems == [(3, "id")]


def test_a_citys_coordinates_are_not_a_propertys(load):
    rows = (
        f"1 {street} St,Toronto,500000,43.7417,-79.3733\n" for street in ("Elm", "Oak", "Ash", "Fir", "Yew")
    )
    listings = load("Address,City,Price,Lat,Long\n" + "".join(rows))
    assert pick(listings, "latitude", "neighbourhood") == [[None, None]] * 5


@pytest.mark.parametrize(
    ("table", "key", "value"),
    [
        ("City,Region,Price\nLanaudière,Mascouche,500000", "city", "Mascouche"),
        ('Location,Rent\n"Made-up Park, Prince George",1500', "city", "Prince George"),
        ("Title,Price\nTwo Bedroom Apartment for Rent,1500", "propertyType", "apartment"),
        ("City,Price,Baths\nLaval,500000,2 bathrooms and 1 powder room", "powderRooms", 1),
        ('City,Price,Number of units\nLaval,500000,"Residential (2), Commercial (1)"', "units", 3),
        ("City,Price,Garage,Parking\nLaval,500000,Yes,No", "absentFeatures", None),
    ],
)
def test_values_as_listing_sites_write_them(load, table, key, value):
    assert pick(load(f"{table}\n"), key) == [[value]]


def test_a_total_is_no_listing_however_it_is_worded(load):
    listings = load("""
        Adresse,Prix,Ch
        1 rue A,450 000,3
        Total (1),450 000,3
        Sous-total Laval,450 000,3
        Prix moyen,450 000,
    """)
    assert pick(listings, "address") == [["1 rue A"]]


@pytest.mark.parametrize(
    ("column", "gone", "available"),
    [
        ("Notes", "Retiré du marché", "loué à 1500 jusqu'en juin"),
        ("Comments", "Do not publish", "Expired listing last year"),
        ("Rented", "Rented", "Not-Rented"),
        ("Availability", "https://schema.org/SoldOut", "https://schema.org/InStock"),
    ],
)
def test_other_columns_may_take_a_row_off_the_market(load, column, gone, available):
    listings = load(f"Address,Price,{column}\n1 Elm St,500000,{gone}\n2 Elm St,600000,{available}\n")
    assert ["status" in listing for listing in listings] == [True, False]


def test_rents_in_cents_are_not_taken_for_sales(load):
    table = "Address,Price,Agreement type\n" + "".join(f"{n} Elm St,210000,1 year\n" for n in (1, 2, 3))
    assert "--set priceScale=0.01" in load.refusal(table)
    assert pick(load(table, "--set", "priceScale=0.01"), "transaction", "price") == [["rent", 2100]] * 3


def test_a_first_row_without_figures_is_not_part_of_the_header(load):
    listings = load("Adresse,Ville,Prix,\nRue des Pins,Laval,Sur demande,note\n1 rue A,Laval,500000,\n")
    assert pick(listings, "address") == [["Rue des Pins"], ["1 rue A"]]
