"""Plants marked private values, then looks for them in everything that the public can get."""

import json
import re

import pytest

from tests.support.product import Site, message

HOME = {
    "kind": "listing",
    "transaction": "sale",
    "propertyType": "house",
    "city": "Laval",
    "province": "QC",
    "bedrooms": 3,
}
RECORDS = [
    {
        "kind": "professional",
        "id": "paged",
        "name": "Paule Exemple",
        "agency": "Agence Exemple 450 555-0190",
        "published": ["page", "site"],
        "domain": "paule.example.com",
        "phone": "514-555-0191",
        "email": "zzpaged@example.com",
        "bio": "Appelez-moi au (514) 555-0191 ou écrivez à zzpaged@example.com.",
    },
    {
        "kind": "professional",
        "id": "silent",
        "name": "Silvain Exemple",
        "phone": "514-555-0192",
        "bio": "zzsilentbio",
        "domain": "zzsilent.example.com",
    },
    {"kind": "professional", "id": "unseen", "name": "Zzunseen Exemple"},
    {
        "kind": "professional",
        "id": "carded",
        "name": "Carole Exemple",
        "published": ["card"],
        "phone": "514-555-0100",
    },
    HOME
    | {
        "id": "1",
        "price": 500_000,
        "areaSqft": 1000,
        "professionals": ["paged", "carded"],
        "notes": "zzunknownkey",
    },
    HOME
    | {
        "id": "2",
        "price": 510_000,
        "title": "Info: 514.555.0193",
        "description": {
            "fr": "Appelez 1 (438) 555 0194 ou zzseller@example.com",
            "en": "Text 5145550195, or 555-0196",
        },
        "professionals": ["silent"],
    },
    HOME
    | {
        "id": "3",
        "price": 520_000,
        "hideAddress": True,
        "address": "98761, rue des Zzérables",
        "postalCode": "H7V 9Z9",
        "latitude": 45.543219,
        "longitude": -73.739876,
        "title": "Bijou au 98761 des ZZERABLES",
        "description": "Sur la rue des Zzérables (H7V 9Z9), à deux pas du parc.",
        "photos": ["https://photos.example.com/98761-zzerables.jpg", "https://photos.example.com/3.jpg"],
        "sourceUrl": "https://portal.example.com/98761-rue-des-zzerables",
        "professionals": ["paged"],
    },
    *(
        HOME
        | {
            "id": id,
            "status": status,
            "price": 487_651,
            "areaSqft": 1000,
            "title": f"zz{status}",
            "city": "Zzville",
            "photos": ["https://zzphotos.example.com/1.jpg"],
            "professionals": ["paged", "unseen"],
        }
        for id, status in (("4", "draft"), ("5", "sold"), ("6", "withdrawn"))
    ),
    HOME
    | {
        "id": "7",
        "price": 487_651,
        "title": "zzlate",
        "neighbourhood": "Zzlatewood",
        "photos": ["https://zzlate.example.com/1.jpg"],
        "professionals": ["paged"],
    },
]
PRIVATE = re.compile(r"zz[a-zé]{4}|555\W{0,2}019\d|98761|9Z9|45\.5432|73\.7398|487\W?651", re.I)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("private"))
    site.load(RECORDS)
    site.run("listings", "withdraw", "7")
    return site


@pytest.fixture(scope="module")
def server(site):
    with site.serve() as server:
        yield server


def tool_calls():
    for language in ("fr", "en"):
        searches = [
            {},
            {"summary": True},
            {"sort": "price_asc"},
            {"priceMax": 400_000},
            {"professional": "paged"},
        ]
        for arguments in searches:
            yield "search_listings", arguments | {"language": language}
        for id in "1234567":
            yield "get_listing", {"id": id, "language": language}
        for arguments in (
            {"name": "Exemple"},
            {"place": "Laval"},
            *({"id": id} for id in ("paged", "silent", "unseen")),
        ):
            yield "get_professional", arguments | {"language": language}


def requests():
    calls = [
        message("tools/call", {"name": name, "arguments": arguments}) for name, arguments in tool_calls()
    ]
    return [*calls, message("tools/list"), message("resources/list")]


def assert_clean(text):
    assert text
    assert PRIVATE.findall(text) == []


def test_no_tool_shows_a_private_value(server):
    answers = "".join(server.post("/mcp", json=request).text for request in requests())
    assert_clean(answers)
    assert "514-555-0100" in answers
    assert "Silvain Exemple" in answers


def test_nor_does_the_gateway(server):
    opened = server.post("/api/v1/mcp", json=message("initialize", {"protocolVersion": "2025-03-26"}))
    batch = [request | {"id": id} for id, request in enumerate(requests())]
    answers = server.post(
        "/api/v1/mcp", json=batch, headers={"Mcp-Session-Id": opened.headers["mcp-session-id"]}
    )
    assert len(answers.json()) == len(batch)
    assert_clean(answers.text)


def test_nor_do_stdio_and_the_command_line(site):
    answers = site.run("stdio", input="\n".join(map(json.dumps, requests()))).stdout
    assert len(answers.splitlines()) == len(requests())
    assert_clean(answers)
    assert_clean(site.run("search", "maison", "--summary").stdout)


def test_nor_does_any_page_or_document(server):
    listings = [f"/listings/house-laval-{id}" for id in "1234567"]
    brokers = [
        f"/brokers/{slug}"
        for slug in ("paule-exemple-paged", "silvain-exemple-silent", "x-unseen", "carole-exemple-carded")
    ]
    pages = ["/", "/?q=maison", *listings, *brokers, *(f"{broker}/card" for broker in brokers)]
    documents = [
        "/llms.txt",
        "/sitemap.xml",
        "/openapi.json",
        "/.well-known/mcp.json",
        "/api/listings/search?summary=true",
    ]
    assert server.get(listings[2]).status_code == server.get(brokers[0]).status_code == 200
    for host in ("localhost", "paule.example.com"):
        for accept in ("text/html", "text/markdown"):
            for path in pages + documents:
                assert_clean(
                    server.get(path, headers={"Host": host, "Accept": accept}, follow_redirects=False).text
                    or "-"
                )


def test_a_hidden_street_cannot_be_found_by_asking_for_it(server):
    for query in ("Zzérables", "98761 rue des Zzérables"):
        found = server.search(query, language="en")
        assert [listing["id"] for listing in found["listings"]] == ["1", "2", "3"][: found["total"]]
        assert "listingIds" not in found["interpreted"]["filters"]
    assert server.search(latitude=45.543219, longitude=-73.739876, radiusKm=0.1)["total"] == 0
    assert server.search(latitude=45.543219, longitude=-73.739876, radiusKm=2)["total"] == 1


def test_a_withdrawn_listings_place_is_forgotten(server):
    assert "Zzlatewood" not in json.dumps(server.search(places=["Zzlatewod"]))


def test_a_broker_with_no_public_listing_or_profile_cannot_be_told_from_nobody(server):
    def notes(name):
        return server.search(professional=name)["interpreted"]["notes"]

    assert notes("Zzunseen") == notes("Nobody")
    assert server.get("/", headers={"Host": "zzsilent.example.com"}).status_code == 403
