"""Which places a listing is in."""

import csv
import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from matchai.listings.model import Listing
from matchai.search.places import Gazetteer, complete_place
from tests.support.needs import shared

PLACES = Gazetteer.shipped()
ON_THE_PLATEAU = {"latitude": 45.5302, "longitude": -73.5831}


def is_in(name, **fields):
    return PLACES.find(name).place in PLACES.locate(Listing(**fields)).places


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"city": "Chomedey"}, ("Laval", "Chomedey", "QC")),
        ({"city": "ST-JEROME", "province": "Qué."}, ("Saint-Jérôme", None, "QC")),
        ({"city": "Ville de Laval"}, ("Laval", None, "QC")),
        ({"city": "Kitchener, ON"}, ("Kitchener", None, "ON")),
        ({"city": "Toronto C01"}, ("Toronto", None, "ON")),
        ({"city": "Montréal (Rosemont/La Petite-Patrie)"}, ("Montréal", "Rosemont–La Petite-Patrie", "QC")),
        ({"city": "Montréal (Verdun/Île-des-Soeurs)"}, ("Montréal", "Verdun", "QC")),
        ({"city": "Gatineau (Gatineau)"}, ("Gatineau", None, "QC")),
        ({"city": "Jonquière (Arvida)"}, ("Saguenay", "Arvida", "QC")),
        ({"city": "Beaconsfield / Baie-D'Urfé"}, ("Beaconsfield / Baie-D'Urfé", None, "QC")),
        ({"city": "St-François", "region": "Laval"}, ("Laval", "Saint-François", "QC")),
        ({"city": "Montcalm", "region": "Québec Rive-Nord"}, ("Québec", "Montcalm", "QC")),
        ({"city": "Montcalm", "region": "Laurentides"}, ("Montcalm", None, "QC")),
        ({"city": "Vancouver", "neighbourhood": "Downtown"}, ("Vancouver", "Downtown Vancouver", "BC")),
        ({"neighbourhood": "Griffintown"}, ("Montréal", "Griffintown", "QC")),
        ({"city": "Windsor", "postal_code": "j1s 2l7"}, ("Windsor", None, "QC")),
        ({"city": "Windsor"}, ("Windsor", None, None)),
        ({"postal_code": "H7V 3Z5"}, ("Laval", "Chomedey", "QC")),
        ({"postal_code": "J0R 1R3"}, (None, None, "QC")),
        (
            {"postal_code": "J0R 1R3", "latitude": 45.8901, "longitude": -74.1712},
            ("Saint-Sauveur", None, "QC"),
        ),
        (ON_THE_PLATEAU, ("Montréal", "Le Plateau-Mont-Royal", "QC")),
        ({"city": "Laval", **ON_THE_PLATEAU}, ("Laval", None, "QC")),
        ({"city": "Montréal", "neighbourhood": "Verdun", **ON_THE_PLATEAU}, ("Montréal", "Verdun", "QC")),
        ({"city": "Granby", "latitude": 0, "longitude": 0}, ("Granby", None, "QC")),
        ({"city": "Hollywood", "province": "Floride"}, ("Hollywood", None, "FL")),
        ({"city": "N/A"}, (None, None, None)),
    ],
)
def test_what_is_shown(fields, shown):
    location = PLACES.locate(Listing(**fields))
    assert (location.city, location.neighbourhood, location.province) == shown


def test_a_listing_is_in_all_that_holds_it():
    location = PLACES.locate(Listing(city="Montreal", postal_code="H2T 1S4"))
    assert {place.name for place in location.places} == {
        "H2T", "Mile End", "Le Plateau-Mont-Royal", "Montréal", "Île de Montréal", "Grand Montréal", "Québec",
    }  # fmt: skip


def test_the_map_never_contradicts_the_file():
    assert not is_in("le Plateau", city="Montréal", neighbourhood="Verdun", **ON_THE_PLATEAU)
    assert not is_in("Montréal", city="Westmount", postal_code="H4A 1A1")


def test_the_stated_region_counts_beside_the_official_one():
    assert is_in("Montérégie", city="Granby", region="Montérégie")
    assert is_in("Estrie", city="Granby", region="Montérégie")
    assert not is_in("Waterloo, ON", city="Kitchener", region="Waterloo")


def test_a_town_with_namesakes_and_no_clue_is_found_under_each_but_in_no_province():
    assert [is_in(name, city="Windsor") for name in ("Windsor, ON", "Windsor, QC", "Ontario")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "clue",
    [
        {"country": "UK"},
        {"province": "KY"},
        {"region": "Floride"},
        {"postal_code": "40741"},
        {"latitude": 51.5, "longitude": -0.12},
    ],
)
def test_a_foreign_listing_lands_in_no_canadian_namesake(clue):
    location = PLACES.locate(Listing(city="London", **clue))
    assert location.city == "London"
    assert "ON" not in {place.province for place in location.places}


def test_only_a_small_place_lends_its_centre():
    assert PLACES.locate(Listing(city="Montréal")).spread_km == 15
    assert PLACES.locate(Listing(postal_code="J0R 1R3")).latitude is None
    assert PLACES.locate(Listing(postal_code="H2J 1A1")).latitude == pytest.approx(45.53, abs=0.005)
    assert PLACES.locate(Listing(city="Sutton", province="QC")).latitude == pytest.approx(45.1, abs=0.02)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("Chomedey", None, None), ("Laval", "Chomedey", "QC")),
        (("Chomedey", "Renaud", None), ("Chomedey", "Renaud", "QC")),
        (("Montréal (Îlot Fictif)", None, "Quebec"), ("Montréal", "Îlot Fictif", "Quebec")),
        (("Sutton (Canton)", None, "QC"), ("Sutton (Canton)", None, "QC")),
    ],
)
def test_completing_keeps_what_the_source_said(before, after):
    listing = Listing(city=before[0], neighbourhood=before[1], province=before[2])
    complete_place(listing, PLACES)
    assert (listing.city, listing.neighbourhood, listing.province) == after


NAMES = [
    None, "Montréal", "Laval", "Chomedey", "Verdun", "Mile End", "Windsor", "Westmount", "Québec",
    "Nulle-Part", "Montréal (Ahuntsic)", "Saint-Isidore", "Estrie", "Dorval / L'Île Dorval",
    "Saint-Donat (Lanaudière)",
]  # fmt: skip
POINTS = [(None, None), (45.5302, -73.5831), (45.5431, -73.7392), (46.3, -74.3), (26.0, -80.1)]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    listing=st.builds(
        Listing,
        city=st.sampled_from(NAMES),
        neighbourhood=st.sampled_from(NAMES) | st.none(),
        region=st.sampled_from([None, None, "Laval", "Montérégie", "Le Grand Nord"]),
        province=st.sampled_from([None, None, "QC", "Ontario", "FL"]),
        postal_code=st.sampled_from([None, None, "H2T 1S4", "H7V3Z5", "J0R 1R3", "33019"]),
    ),
    point=st.sampled_from(POINTS),
)
def test_completing_a_listing_does_not_move_it(listing, point):
    listing = replace(listing, latitude=point[0], longitude=point[1])
    first = PLACES.locate(listing)
    complete_place(listing, PLACES)
    assert PLACES.locate(listing) == first


def test_real_listings_land_in_known_towns():
    with shared("data/listings/duproprio-quebec-sales.csv").open(encoding="utf-8-sig") as file:
        listings = [
            Listing(city=html.unescape(row["Ville"]), region=row["Région"]) for row in csv.DictReader(file)
        ]
    known = [
        any(place.kind == "city" and place.key in PLACES.places for place in PLACES.locate(listing).places)
        for listing in listings
    ]
    assert sum(known) / len(known) > 0.995
