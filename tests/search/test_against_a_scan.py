"""For random listings and filters, the index gives what a plain scan of the records gives."""

import random
import statistics
from collections import Counter
from datetime import UTC, datetime, timedelta
from math import asin, cos, radians, sin, sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.product import Site

CITIES = {
    "Laval": (45.57, -73.69),
    "Brossard": (45.45, -73.46),
    "Granby": (45.40, -72.73),
    "Ottawa": (45.41, -75.70),
}
PLACES = {city: {city} for city in CITIES} | {"QC": {"Laval", "Brossard", "Granby"}, "Ontario": {"Ottawa"}}
TYPES = ["house", "condo", "plex", "land"]
FEATURES = ["pool", "fireplace", "balcony"]
BOUNDS = {
    "price": ("priceMin", "priceMax"),
    "bedrooms": ("bedroomsMin", "bedroomsMax"),
    "bathrooms": ("bathroomsMin", None),
    "areaSqft": ("areaMinSqft", "areaMaxSqft"),
    "yearBuilt": ("yearBuiltMin", "yearBuiltMax"),
}


def random_listing(rng, number):
    city, transaction = rng.choice(list(CITIES)), rng.choice(["sale", "sale", "rent"])
    round_price = rng.randrange(30, 90) * 10_000
    facts = {
        "price": rng.randrange(500, 3000)
        if transaction == "rent"
        else round_price - rng.choice([0, rng.randrange(9999)]),
        "propertyType": rng.choice(TYPES),
        "bedrooms": rng.randrange(6),
        "bathrooms": rng.choice([1, 1.5, 2, 3]),
        "areaSqft": rng.randrange(400, 3000),
        "yearBuilt": rng.randrange(1950, 2026),
    }
    return {name: value for name, value in facts.items() if rng.random() < 0.9} | {
        "kind": "listing",
        "id": str(number),
        "status": "published" if rng.random() < 0.9 else rng.choice(["draft", "sold", "withdrawn"]),
        "transaction": transaction,
        "city": city,
        "province": "ON" if city == "Ottawa" else "QC",
        "latitude": round(CITIES[city][0] + rng.uniform(-0.02, 0.02), 5),
        "longitude": round(CITIES[city][1] + rng.uniform(-0.02, 0.02), 5),
        "features": rng.sample(FEATURES, rng.randrange(3)),
        "updatedAt": (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=rng.randrange(500))).isoformat(),
    }


@pytest.fixture(scope="module", params=[64, 3000])
def world(request, tmp_path_factory):
    """A server and its visible records, the newest first. Some are withdrawn after the index is built."""
    rng = random.Random(request.param)
    records = [random_listing(rng, number) for number in range(request.param)]
    site = Site(tmp_path_factory.mktemp("scan"), "rate_limit = 0")
    site.load(records)
    site.run("listings", "withdraw", *range(0, 60, 7))
    shown = [one for one in records if one["status"] == "published" and int(one["id"]) not in range(0, 60, 7)]
    with site.serve() as server:
        yield server, sorted(shown, key=lambda one: one["updatedAt"], reverse=True)


def some(values):
    return st.lists(st.sampled_from(values), min_size=1, max_size=2, unique=True)


sale_prices = st.integers(30, 90).map(lambda tens: tens * 10_000) | st.integers(290_000, 900_000)
PARTS = [
    *(
        st.fixed_dictionaries({name: values})
        for name, values in {
            "transaction": st.sampled_from(["sale", "rent"]),
            "propertyTypes": some(TYPES),
            "excludePropertyTypes": some(TYPES),
            "places": some(list(PLACES)),
            "excludePlaces": some(list(CITIES)),
            "priceMin": sale_prices,
            "priceMax": sale_prices | st.integers(400, 3100),
            "bedroomsMin": st.integers(0, 6),
            "bedroomsMax": st.integers(0, 6),
            "bathroomsMin": st.sampled_from([1, 1.5, 2.5]),
            "areaMinSqft": st.integers(300, 3100),
            "areaMaxSqft": st.integers(300, 3100),
            "yearBuiltMin": st.integers(1940, 2030),
            "yearBuiltMax": st.integers(1940, 2030),
            "features": some(FEATURES),
            "excludeFeatures": some(FEATURES),
        }.items()
    ),
    st.fixed_dictionaries(
        {
            "latitude": st.floats(45.4, 45.6),
            "longitude": st.floats(-73.7, -73.4),
            "radiusKm": st.floats(1, 80),
        }
    ),
]
SORTS = st.sampled_from(["relevance", "newest", "price_asc", "price_desc", "area_desc"])
FILTERS = st.lists(st.one_of(PARTS), max_size=4).map(
    lambda parts: {k: v for part in parts for k, v in part.items()}
)


def distance(listing, filters):
    north, east, to_north, to_east = (
        radians(one[key]) for one in (listing, filters) for key in ("latitude", "longitude")
    )
    haversine = sin((to_north - north) / 2) ** 2 + cos(north) * cos(to_north) * sin((to_east - east) / 2) ** 2
    return 2 * 6371.0088 * asin(sqrt(haversine))


def passes(listing, filters):
    for field, (low, high) in BOUNDS.items():
        value = listing.get(field)
        if low in filters and (value is None or value < filters[low]):
            return False
        if high in filters and (value is None or value > filters[high]):
            return False
    return (
        listing["transaction"] == filters.get("transaction", listing["transaction"])
        and listing.get("propertyType") in filters.get("propertyTypes", [listing.get("propertyType")])
        and listing.get("propertyType") not in filters.get("excludePropertyTypes", [])
        and any(listing["city"] in PLACES[place] for place in filters.get("places", CITIES))
        and listing["city"] not in filters.get("excludePlaces", [])
        and set(listing["features"]) >= set(filters.get("features", []))
        and not set(listing["features"]) & set(filters.get("excludeFeatures", []))
        and ("radiusKm" not in filters or distance(listing, filters) <= filters["radiusKm"])
    )


def scan(records, filters, sort="newest"):
    if bound := filters.get("priceMax") or filters.get("priceMin"):
        is_sale = bound > 25_000 or filters.get("propertyTypes") == ["land"]
        filters = {"transaction": "sale" if is_sale else "rent"} | filters
    found = [listing for listing in records if passes(listing, filters)]
    if sort == "relevance":
        if "radiusKm" in filters:
            found.sort(key=lambda one: distance(one, filters))
        if "bedroomsMin" in filters and "bedroomsMax" not in filters:
            found.sort(key=lambda one: one["bedrooms"] != filters["bedroomsMin"])
    elif sort != "newest":
        field, sign = "areaSqft" if sort == "area_desc" else "price", 1 if sort == "price_asc" else -1
        found.sort(key=lambda one: (field not in one, sign * one.get(field, 0)))
    return found


@settings(max_examples=120)
@given(filters=FILTERS, sort=SORTS, transaction=st.sampled_from(["sale", "rent"]))
def test_results_order_and_total_equal_a_scan_and_paging_yields_each_match_once(
    world, filters, sort, transaction
):
    server, records = world
    if sort.startswith("price"):
        filters = {"transaction": transaction} | filters
    expected = [listing["id"] for listing in scan(records, filters, sort)]
    ids, cursor = [], None
    while True:
        page = server.search(**filters, sort=sort, limit=50 if len(expected) > 60 else 7, cursor=cursor)
        assert page["total"] == len(expected)
        ids += [listing["id"] for listing in page["listings"]]
        if not (cursor := page.get("nextCursor")):
            break
    assert ids == expected


@pytest.mark.parametrize("centre", [(45.57, -73.69), (45.55, -73.64), (45.5, -73.57), (45.5, -74.4)])
@pytest.mark.parametrize("limit", [3, 50])
def test_the_nearest_of_thousands_come_first(world, centre, limit):
    server, records = world
    circle = {"latitude": centre[0], "longitude": centre[1], "radiusKm": 200}
    page = server.search(**circle, limit=limit)["listings"]
    nearest = [listing["id"] for listing in scan(records, circle, "relevance")]
    assert [listing["id"] for listing in page] == nearest[:limit]


@given(filters=FILTERS)
def test_the_summary_equals_a_scan(world, filters):
    server, records = world
    summary, found = server.search(**filters, summary=True)["summary"], scan(records, filters)
    for key, transaction in (("sales", "sale"), ("rents", "rent")):
        prices = [one["price"] for one in found if one["transaction"] == transaction and "price" in one]
        figures = prices and {
            "count": len(prices),
            "lowest": min(prices),
            "median": statistics.median(prices),
            "highest": max(prices),
        }
        assert summary.get(key, []) == figures, filters
    types = Counter(one["propertyType"] for one in found if "propertyType" in one)
    assert {one["propertyType"]: one["count"] for one in summary["byType"]} == types
    if len(cities := Counter(one["city"] for one in found)) > 1:
        assert {one["place"]: one["count"] for one in summary["byPlace"]} == cities


@given(
    filters=FILTERS,
    impossible=st.sampled_from([{"bedroomsMin": 9}, {"priceMax": 100}, {"places": ["Gaspé"]}]),
)
def test_each_suggestion_finds_what_it_promises(world, filters, impossible):
    server, _ = world
    found = server.search(**filters | impossible)
    assert found["total"] == 0
    assert found["suggestions"]
    for suggestion in found["suggestions"]:
        assert server.search(**suggestion["filters"])["total"] == suggestion["count"] > 0
