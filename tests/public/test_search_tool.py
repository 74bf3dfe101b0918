"""What `search_listings` answers, on a catalogue small enough to check by eye."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.product import Site


def listing(id, kind, transaction, price, city, **more):
    facts = {
        "id": id,
        "propertyType": kind,
        "transaction": transaction,
        "price": price,
        "city": city,
        "province": "QC",
    }
    return (
        {"kind": "listing", "updatedAt": "2026-06-01T00:00:00Z"}
        | {k: v for k, v in facts.items() if v}
        | more
    )


def visit(days):
    return [{"start": (datetime.now(UTC) + timedelta(days=days)).isoformat()}]


RECORDS = [
    {
        "kind": "professional",
        "id": "b1",
        "name": "Hélène Gagnon-Exemple",
        "title": "Courtier immobilier",
        "agency": "Agence Exemple",
    },
    listing(
        "dark",
        "condo",
        "sale",
        450_000,
        "Laval",
        bedrooms=4,
        description="Condo au demi-sous-sol, près de la piscine municipale.",
    ),
    listing(
        "bright",
        "condo",
        "sale",
        620_000,
        "Chomedey",
        bedrooms=3,
        description="Très lumineux, cuisine rénovée, piscine creusée.",
        professionals=["b1"],
        address="1200, boul. des Érables",
        postalCode="H7V 3Z5",
        mlsNumber="23456781",
    ),
    listing("vague", "condo", "sale", 480_000, "Laval", openHouses=visit(-3)),
    listing(
        "unpriced",
        "house",
        "sale",
        None,
        "Brossard",
        bedrooms=3,
        bathrooms=2,
        powderRooms=1,
        features=["garage"],
        openHouses=visit(3),
    ),
    listing("lot", "land", "sale", 4.25, "Granby", priceUnit="sqft"),
    listing(
        "flat",
        "apartment",
        "rent",
        1400,
        "Montréal",
        bedrooms=2,
        description="Pas d'animaux. Bright and renovated.",
        latitude=45.5275,
        longitude=-73.587,
    ),
    listing(
        "let",
        "condo",
        "rent",
        2100,
        "Montréal",
        bedrooms=2,
        description="Animaux acceptés.",
        latitude=45.46,
        longitude=-73.57,
    ),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("search"))
    site.load(RECORDS)
    with site.serve() as server:
        yield server


def ids(found):
    return [one["id"] for one in found["listings"]]


def notes(found):
    return " ".join(found["interpreted"]["notes"])


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("condo à Laval 3 chambres", ["bright", "dark"]),
        ("Montérégie", ["unpriced"]),
        ("under 600k", ["dark", "vague"]),
        ("moins de 2500 $", ["flat", "let"]),
        ("apartment for rent", ["flat", "let"]),
        ("appartement à louer, pas de condo", ["flat"]),
        ("avec piscine", ["bright"]),
        ("animaux acceptés", ["let"]),
        ("avec stationnement", ["unpriced"]),
        ("2.5 bathrooms", ["unpriced"]),
        ("visite libre", ["unpriced"]),
        ("cheapest condo", ["dark", "vague", "bright"]),
        ("près du métro Laurier", ["flat"]),
        ("MLS 23456781", ["bright"]),
        ("1200 boulevard des Erables", ["bright"]),
        ("H7V 3Z5", ["bright"]),
    ],
)
def test_a_sentence_finds_these_and_its_filters_find_them_again(server, query, expected):
    found = server.search(query)
    assert ids(found) == expected
    assert ids(server.search(**found["interpreted"]["filters"])) == expected


@pytest.mark.parametrize("query", ["bright", "lumineuse", "rénovées", "renovated"])
def test_keywords_rank_across_languages_without_filtering(server, query):
    found = server.search(query)
    assert (set(ids(found)[:2]), found["total"]) == ({"bright", "flat"}, 7)


def test_a_keyword_that_no_match_has_is_reported(server):
    found = server.search("condo in Laval with a sauna")
    assert (found["total"], notes(found)) == (3, "None of these listings mentions: sauna.")


def test_assumptions_and_unknown_values_are_told(server):
    assert "Sales only" in notes(server.search("under 600k"))
    assert (
        notes(server.search("3 bedrooms in Laval"))
        == "1 listing left out for lack of a known value: bedrooms."
    )
    assert "Default radius" in notes(server.search(near="Laval", language="en"))


def test_an_unknown_place_is_reported_and_never_widened(server):
    found = server.search(places=["Brosard"], language="en")
    assert found["total"] == 0
    assert 'Unknown place: "Brosard". Did you mean Brossard' in notes(found)
    assert found["suggestions"][0]["filters"] == {"places": ["Brossard"]}


def test_no_match_suggests_the_nearest_bound(server):
    found = server.search("condo with pool in Laval under 600k")
    assert {one["text"] for one in found["suggestions"]} == {
        "≤ $620,000: 1 listing",
        'Drop "pool": 2 listings',
    }


def test_an_empty_catalogue_is_told_from_a_narrow_search(site):
    assert "no published listings yet" in site.run("search", "house for sale").stdout


def test_arguments_win_over_the_text(server):
    found = server.search("condo Laval 4 chambres", places=["montreal"], bedroomsMin=0)
    assert found["interpreted"]["filters"] == {
        "propertyTypes": ["condo"],
        "places": ["Montréal"],
        "bedroomsMin": 0,
    }
    assert ids(found) == ["let"]


def test_arguments_sent_as_strings_are_understood(server):
    loose = server.search(
        bedroomsMin="3", propertyTypes='["Condo"]', places="Laval", summary="true", near="", sort=None
    )
    assert loose == server.search(bedroomsMin=3, propertyTypes=["condo"], places=["Laval"], summary=True)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"max_price": 5}, "The arguments are: transaction"),
        ({"pricemax": 5}, "Did you mean `priceMax`?"),
        *(
            ({"priceMax": value}, "Invalid `priceMax`")
            for value in ("cheap", "nan", "null", -1, True, [5], 10**400)
        ),
        ({"propertyTypes": ["castle"]}, "Choose from: apartment"),
        ({"places": '["Laval"'}, "Invalid `places`"),
        ({"latitude": 45}, "`longitude`"),
        ({"radiusKm": 2}, "`near`"),
        ({"cursor": "1-1-1"}, "`cursor`"),
        ({"query": "a" * 1001}, "1000"),
    ],
)
def test_an_unreadable_argument_is_refused_with_advice(server, arguments, advice):
    result = server.call("search_listings", **arguments)
    assert result["isError"]
    assert advice in result["content"][0]["text"]


def test_a_cursor_serves_only_its_own_search(server):
    first = server.search("condo under 700k", limit=1)
    assert ids(server.search(**first["interpreted"]["filters"], cursor=first["nextCursor"])) == [
        "bright",
        "vague",
    ]
    assert server.call("search_listings", query="house", cursor=first["nextCursor"])["isError"]


def test_a_rate_per_area_is_not_a_price(server):
    (lot,) = server.search("land", language="en")["listings"]
    assert (lot["priceText"], lot.get("price")) == ("$4.25/sq ft", None)
    assert server.search("land under 100k")["total"] == 0


def test_the_text_is_complete_alone(server):
    text = server.call("search_listings", professional="helene gagnon", language="fr")["content"][0]["text"]
    for fact in (
        "620 000 $",
        "3 ch.",
        "Laval (Chomedey)",
        "Hélène Gagnon-Exemple, Courtier immobilier, Agence Exemple",
        "/listings/",
    ):
        assert fact in text


def test_ten_results_stay_under_4000_characters_however_wordy_the_listings(site):
    broker = {
        "kind": "professional",
        "id": "b",
        "name": "Nom " * 40,
        "title": "Titre " * 40,
        "agency": "Agence " * 40,
    }
    wordy = {
        "title": "Mot " * 99,
        "neighbourhood": "Côte-des-Neiges–Notre-Dame-de-Grâce",
        "bedrooms": 3,
        "bathrooms": 2,
        "areaSqft": 1200,
        "professionals": ["b"],
    }
    site.load(
        [
            broker,
            *(listing(f"2345678{n}", "townhouse", "sale", 1_549_000, "Montréal", **wordy) for n in range(11)),
        ]
    )
    site.configure('public_url = "https://inscriptions.immeubles-exemple.example.com"')
    text = site.run("search", "maison de ville à Montréal 3 chambres moins de 2 M$").stdout
    assert text.count("\n- ") == 10
    assert len(text) < 4000


@pytest.mark.parametrize(
    ("query", "arguments", "filters"),
    [
        ("4½ Laval", {"bedroomsMin": 3}, {"places": ["Laval"], "bedroomsMin": 3}),
        ("condo pas à Laval", {"places": ["laval"]}, {"propertyTypes": ["condo"], "places": ["Laval"]}),
        ("avec piscine", {"excludeFeatures": ["pool"] * 9000}, {"excludeFeatures": ["pool"]}),
    ],
)
def test_what_the_text_says_against_an_argument_gives_way(server, query, arguments, filters):
    assert server.search(query, **arguments)["interpreted"]["filters"] == filters


def test_an_exclusion_that_cannot_be_applied_is_refused(server):
    result = server.call("search_listings", excludePlaces=["Lavall"])
    assert result["isError"]
    assert "Did you mean Laval" in result["content"][0]["text"]


def test_a_listing_without_coordinates_is_in_a_circle_that_holds_its_whole_town(server):
    assert "unpriced" in ids(server.search(near="Montréal", radiusKm=50))
    tight = server.search(near="Brossard", radiusKm=1, language="en")
    assert (tight["total"], notes(tight)) == (
        0,
        "1 listing left out for lack of a known value: exact position.",
    )
    assert notes(server.search(near="Vancouver", radiusKm=1)) == ""


def test_no_match_in_a_town_suggests_the_nearest_that_have_one(server):
    assert server.search("house in Chambly")["suggestions"][0]["text"] == "Brossard: 1 listing"
