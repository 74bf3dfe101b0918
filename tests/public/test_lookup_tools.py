"""`get_listing` and `get_professional`."""

import pytest

from tests.support.product import Site

PLEX = {"kind": "listing", "transaction": "sale", "propertyType": "plex", "city": "Lévis", "areaSqft": 2000}
HELENE = {"kind": "professional", "id": "b1", "name": "Hélène Gagnon-Exemple", "published": ["site", "card"]}
RECORDS = [
    HELENE | {"domain": "helene.example.com", "phone": "514-555-0101", "languages": ["fr", "es"]},
    {"kind": "professional", "id": "b2", "name": "Luc Exemple", "published": ["page"], "languages": ["fr"]},
    {"kind": "professional", "id": "b3", "name": "Ana Exemple", "published": ["page"], "places": ["Laval"]},
    *(PLEX | {"id": f"p{n}", "price": n * 100_000, "professionals": ["b2"]} for n in (3, 4, 5, 9, 10)),
]
SUBJECT = PLEX | {
    "id": "L-1",
    "mlsNumber": "23456781",
    "title": "[Cliquez](javascript:x) <b>ici</b>",
    "description": {"fr": "Beau triplex.", "en": "Fine triplex."},
    "yearlyRevenue": 48_000,
    "yearlyTaxes": 6000,
    "monthlyFees": 100,
    "professionals": ["b1"],
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("lookup"))
    site.load([*RECORDS, SUBJECT | {"price": 650_000}])
    site.load([SUBJECT | {"price": 600_000}])
    site.load(
        [PLEX | {"id": "copy", "mlsNumber": "23456781", "updatedAt": "2020-01-01T00:00:00Z"}],
        name="other.jsonl",
    )
    with site.serve() as server:
        yield server


def test_a_listing_comes_with_its_market(server):
    result = server.call("get_listing", id="L-1", language="en")
    listing = result["structuredContent"]["listing"]
    assert listing["description"] == "Fine triplex."
    assert [change["price"] for change in listing["priceHistory"]] == [650_000, 600_000]
    assert (listing["pricePerSqft"], listing["localMedianPricePerSqft"]) == (300, 275)
    assert (listing["monthlyCharges"], listing["revenueMultiple"]) == (600, 12.5)
    assert [one["id"] for one in listing["similar"]] == ["p5", "p4", "p9"]
    for fact in (
        "$650,000",
        "Revenue multiple: 12.5",
        "514-555-0101",
        "Fine triplex.",
        r"\[Cliquez\](javascript:x) \<b>",
    ):
        assert fact in result["content"][0]["text"]


def test_similar_listings_are_of_the_smallest_place_that_has_enough(site):
    def plexes(name, count, **place):
        return [PLEX | {"id": f"{name}{n}", "price": 500_000 + n} | place for n in range(count)]

    site.load(
        plexes("verdun", 4, city="Montréal", neighbourhood="Verdun")
        + plexes("anjou", 1, city="Montréal", neighbourhood="Anjou")
        + plexes("levis", 4)
        + plexes("region", 1, city=None, region="Chaudière-Appalaches")
    )
    with site.serve() as server:
        for id, place in (("verdun0", "verdun"), ("anjou0", "verdun"), ("region0", "levis")):
            similar = server.call("get_listing", id=id)["structuredContent"]["listing"]["similar"]
            assert [one["id"][:-1] for one in similar] == [place] * 3


@pytest.mark.parametrize(
    "lookup",
    [
        {"id": 23456781},
        {"id": "copy"},
        {"url": "https://elsewhere.example/listings/plex-levis-l1.md?lang=en"},
        {"id": "/listings/plex-levis-l1"},
    ],
)
def test_any_of_its_names_opens_it(server, lookup):
    assert server.call("get_listing", **lookup)["structuredContent"]["listing"]["id"] == "L-1"


def test_one_mls_number_from_two_sources_shows_once(server):
    assert server.search()["total"] == 6


@pytest.mark.parametrize("lookup", [{}, {"id": "nothing"}, {"id": "p3", "url": "/listings/plex-levis-l1"}])
def test_nothing_or_two_things_is_an_error(server, lookup):
    assert server.call("get_listing", **lookup)["isError"]


@pytest.mark.parametrize(
    ("lookup", "expected"),
    [
        ({"name": "helene gagnon"}, ["b1"]),
        ({"name": "Helen Gangon"}, ["b1"]),
        ({"id": "b2"}, ["b2"]),
        ({"url": "https://helene.example.com/"}, ["b1"]),
        ({"url": "/brokers/luc-exemple-b2"}, ["b2"]),
        ({"place": "Chaudière-Appalaches"}, ["b2", "b1"]),
        ({"place": "Chomedey"}, ["b3"]),
        ({"place": "Lévis", "speaks": "Spanish"}, ["b1"]),
    ],
)
def test_brokers_are_found_best_first(server, lookup, expected):
    found = server.call("get_professional", **lookup)["structuredContent"]["professionals"]
    assert [one["id"] for one in found] == expected


def test_a_profile_has_current_listings(server):
    (luc,) = server.call("get_professional", name="Luc")["structuredContent"]["professionals"]
    assert (luc["listingCount"], len(luc["listings"])) == (5, 5)


@pytest.mark.parametrize(
    "lookup", [{}, {"name": "Tremblay"}, {"place": "Zorglubville"}, {"speaks": "Klingon"}]
)
def test_finding_no_broker_says_what_to_try(server, lookup):
    result = server.call("get_professional", **lookup)
    assert result["isError"]
    assert any(word in result["content"][0]["text"] for word in ("Try", "Give"))
