"""Real exports, with no option, against figures that were computed from them with plain readers."""

import json
from collections import Counter
from statistics import median

from tests.support.needs import shared


def read(load, name):
    return load.path(shared(f"data/listings/{name}"))


def tally(listings, key):
    return Counter(listing.get(key) for listing in listings)


def price_range(listings):
    return listings[0]["price"], listings[-1]["price"]


def test_duproprio_sales(load):
    listings = read(load, "duproprio-quebec-sales.csv")
    assert len(listings) == 6992
    assert tally(listings, "transaction") == {"sale": 6992}
    assert tally(listings, "province") == {"QC": 6992}
    assert min(one["price"] for one in listings if "price" in one and "priceUnit" not in one) >= 5000
    assert (listings[-1]["price"], "priceUnit" in listings[-1]) == (99_999_999.99, False)
    # The file's own figures, once its exact duplicates are merged.
    assert tally(listings, "bedrooms")[None] == 1620
    laval = [one for one in listings if one["region"] == "Laval"]
    assert tally(laval, "city") == {"Laval": 190}
    assert tally(laval, "neighbourhood")["Chomedey"] == 50
    affordable = [one for one in laval if one.get("price", 10**9) < 600_000]
    assert tally(affordable, "bedrooms")[3] == 25
    land = next(one for one in listings if one.get("address") == "chemin des Chatons")
    assert (land["price"], land["priceUnit"], land["lotAreaSqft"]) == (0.25, "sqft", 3_700_000)
    # A listing is in the region that the file names and in its town's own. The file's 235 leave out 4 in
    # La Matapédia, which it files under Gaspésie, and its 637 leave out 2 in Courcelles, under Estrie.
    for region, total in (
        ("Bas-Saint-Laurent", 235 + 4),
        ("Gaspésie-Îles-de-la-Madeleine", 74),
        ("Chaudière-Appalaches", 637 + 2),
        ("Estrie", 568),
    ):
        assert json.loads(load.site.run("search", region, "--json").stdout)["total"] == total


def test_kijiji_rentals(load):
    listings = read(load, "kijiji-quebec-city-rentals.csv")
    assert tally(listings, "transaction") == {"rent": 1728}
    assert median(one["price"] for one in listings) == 765
    assert tally(listings, "bedrooms") == {1: 426, 2: 972, 3: 290, 4: 40}
    assert sum(one["bedrooms"] == 2 and one["price"] <= 800 for one in listings) == 632
    points = [(one["latitude"], one["longitude"]) for one in listings if "latitude" in one]
    assert len(points) == 1702
    assert sum(not (46.5 <= north <= 47.2 and -71.8 <= west <= -70.7) for north, west in points) == 51
    assert sum("½" in one["title"] for one in listings) == 415
    assert {one["listedAt"][:7] for one in listings} == {"2017-03", "2017-04", "2017-05"}


def test_centris_rentals_in_french(load):
    listings = read(load, "centris-montreal-rentals-fr.json")
    assert len(tally(listings, "mlsNumber")) == 751
    assert price_range(listings) == (110, 1750)
    assert tally(listings, "city") == {"Montréal": 751}
    assert sum("description" in one for one in listings) == 633
    assert tally(listings, "propertyType")["land"] == 30
    assert sum(one.get("bedrooms") == 2 and one["price"] <= 1400 for one in listings) == 23
    assert sum("Le Plateau-Mont-Royal" in one["neighbourhood"] for one in listings) == 20


def test_centris_rentals_in_english(load):
    listings = read(load, "centris-montreal-rentals-en.csv")
    assert tally(listings, "transaction") == {"rent": 67}
    assert price_range(listings) == (150, 1000)
    # The 7 lofts and studios are apartments too.
    assert tally(listings, "propertyType") == {"apartment": 34 + 7, "land": 26}
    assert tally(listings, "bedrooms")[1] == 30
    assert sum("/condos-apartments~" in one["sourceUrl"] and one["price"] < 900 for one in listings) == 18


def test_centris_commercial(load):
    listings = read(load, "centris-trois-rivieres-commercial.json")
    assert tally(listings, "transaction") == {"rent": 71, "sale": 47}
    assert tally(listings, "city") == {"Trois-Rivières": 116, "Bécancour": 2}
    assert all("latitude" in one for one in listings)
    assert sum("areaSqft" in one for one in listings) == 104
    assert tally(listings, "priceUnit")["sqft"] == 47
    assert sum(one["transaction"] == "sale" and one["price"] < 500_000 for one in listings) == 23
    assert ("Gaillardetz", "Agence immobilière") in {
        (one["name"], one.get("title")) for one in load.brokers.values()
    }


def test_realtor_search_results(load):
    listings = read(load, "realtor-kitchener-waterloo.json")
    assert price_range(listings) == (256_852, 600_000)
    assert tally(listings, "city") == {"Kitchener": 250, "Waterloo": 208, "Cambridge": 1}
    affordable = [one for one in listings if one["city"] == "Waterloo" and one["price"] < 400_000]
    assert tally(affordable, "bedrooms")[3] == 32
    assert len(load.brokers) == 402
    assert load.brokers["9000000"]["phone"] == "800-555-0122"
    assert sum("areaSqft" in one for one in listings) == 365
    visits = [one["openHouses"][0]["start"] for one in listings if "openHouses" in one]
    assert (len(visits), {start[:7] for start in visits}) == (125, {"2017-06", "2017-07"})


def test_realtor_workbook(load):
    listings = read(load, "realtor-victoria-condos.xlsx")
    assert price_range(listings) == (195_000, 347_500)
    assert tally(listings, "bedrooms") == {0: 7, 1: 37, 2: 16, 3: 1}
    assert tally(listings, "city") == {
        "Saanich": 29, "Victoria": 19, "Esquimalt": 6, "Langford": 4, "View Royal": 2, "Colwood": 1,
    }  # fmt: skip
    assert (listings[0]["id"], listings[0]["mlsNumber"], listings[0]["monthlyFees"]) == (
        "22341425",
        "851544",
        294.29,
    )
