import json
import re
from datetime import UTC, datetime, timedelta
from html import unescape
from xml.etree import ElementTree

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from matchai.db.engine import open_database
from matchai.public.pages import crawlers, page_routes
from matchai.search.live import Live
from matchai.settings import Settings
from matchai.transports.front_door import FrontDoor
from tests.support.product import Site

MAIN = "https://homes.example.com"
OWN_SITE = {"Host": "anne.example.com"}
YESTERDAY = datetime.now(UTC) - timedelta(days=1)
CONDO = {"kind": "listing", "transaction": "sale", "propertyType": "condo", "city": "Laval", "province": "QC"}
RECORDS = [
    {
        "kind": "professional",
        "id": "anne",
        "name": "Anne Exemple",
        "title": "Courtier immobilier résidentiel",
        "agency": "Exemple, agence immobilière",
        "published": ["site", "page", "card"],
        "domain": "anne.example.com",
        "phone": "514-555-0101 poste 22",
    },
    {"kind": "professional", "id": "paul", "name": "Paul Exemple", "published": ["page"]},
    CONDO
    | {
        "id": "1",
        "title": {"fr": "Condo lumineux", "en": "Bright condo"},
        "price": 549_000,
        "bedrooms": 3,
        "address": "1200, boul. des Érables",
        "photos": ["https://photos.example.com/1.jpg"],
        "priceHistory": [
            {"at": "2026-03-01T12:00:00Z", "price": 560_000},
            {"at": YESTERDAY.isoformat(), "price": 549_000},
        ],
        "openHouses": [{"start": "2099-01-03T19:00:00Z", "end": "2099-01-03T21:00:00Z"}],
        "professionals": ["anne"],
    },
    CONDO | {"id": "2", "price": 400_000, "bedrooms": 1, "professionals": ["paul"]},
    CONDO | {"id": "3", "transaction": "rent", "price": 1800, "professionals": ["anne", "paul"]},
    CONDO | {"id": "4", "status": "withdrawn"},
    {"kind": "listing", "id": "5"},
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("pages"), f'public_url = "{MAIN}"')
    site.load(RECORDS)
    return site


@pytest.fixture(scope="module")
def server(site):
    with site.serve() as server:
        yield server


def listing_ids(page):
    return sorted(set(re.findall(r"/listings/(?:[a-z-]*)(\d+)", page.text)))


def linked_data(page):
    return json.loads(re.search(r'ld\+json">(.*?)</script>', page.text)[1])


def locations(sitemap):
    return [entry[0].text for entry in ElementTree.fromstring(sitemap.text)]


def test_every_url_that_a_tool_returns_opens_and_has_a_markdown_twin(server):
    found = server.search()["listings"]
    brokers = server.call("get_professional", name="Exemple")["structuredContent"]["professionals"]
    paths = [one["url"].removeprefix(MAIN) for one in found + brokers]
    assert len(paths) == 6
    for path in [*paths, "/brokers/anne-exemple-anne/card"]:
        page, twin = server.get(path), server.get(f"{path}.md")
        assert (page.status_code, page.headers["content-type"]) == (200, "text/html; charset=utf-8")
        assert (twin.status_code, twin.headers["content-type"]) == (200, "text/markdown; charset=utf-8")
        assert server.get(path, headers={"Accept": "text/markdown, text/html;q=0.9"}).text == twin.text
        assert server.get(path, headers={"Accept": "text/markdown;q=0.5, text/html"}).text == page.text
        assert "None" not in page.text + twin.text


def test_the_language_is_the_links_then_the_browsers_then_the_sites(server):
    def title(query="", accepted=""):
        return server.get(f"/listings/1.md{query}", headers={"Accept-Language": accepted}).text.split("\n")[0]

    assert title() == title(accepted="de") == title("?lang=fr", "en") == "# Condo lumineux"
    assert title("?lang=en") == title(accepted="de, fr;q=0.5, en-CA;q=0.8") == "# Bright condo"


def test_a_listing_page_names_its_broker_and_gives_local_times(server):
    page = server.get("/listings/condo-laval-1?lang=en")
    for expected in (
        "Anne Exemple",
        "Courtier immobilier résidentiel",
        "Exemple, agence immobilière",
        'href="tel:5145550101"',
        "Saturday, January 3 · 2:00\u00a0p.m. – 4:00\u00a0p.m.",
        ">Reduced<",
        "−$11,000",
        '<meta property="og:image" content="https://photos.example.com/1.jpg">',
        f'<meta property="og:url" content="{MAIN}/listings/condo-laval-1">',
    ):
        assert expected in page.text
    policy = page.headers["content-security-policy"]
    assert policy.startswith("default-src 'none';")
    assert policy.endswith("img-src 'self' https://photos.example.com")


def test_a_page_suggests_the_same_similar_listings_as_the_tool(demo):
    listing = demo.call("get_listing", id=demo.search("condo Laval")["listings"][0]["id"])[
        "structuredContent"
    ]
    expected = [listing["listing"], *listing["listing"]["similar"]]
    assert listing_ids(demo.get(listing["listing"]["url"])) == sorted(one["id"] for one in expected)


def test_a_brokers_site_finds_similar_listings_among_their_own(demo):
    own = demo.search(
        professional="b1", propertyTypes=["condo"], transaction="sale", sort="price_asc", limit=50
    )
    ids = [one["id"] for one in own["listings"]]
    shown = listing_ids(demo.get(f"/listings/{ids[len(ids) // 2]}", headers={"Host": "helene.example.com"}))
    assert len(shown) == 4
    assert set(shown) <= set(ids)


def test_linked_data_tells_a_price_from_a_rent(server):
    sale, rental = linked_data(server.get("/listings/1")), linked_data(server.get("/listings/3"))
    assert (sale["@type"], sale["offers"]["price"]) == ("RealEstateListing", 549_000)
    assert sale["mainEntity"]["numberOfBedrooms"] == 3
    assert sale["mainEntity"]["address"]["streetAddress"] == "1200, boul. des Érables"
    assert "price" not in rental["offers"]
    assert rental["offers"]["priceSpecification"].items() >= {"price": 1800, "unitCode": "MON"}.items()


def test_a_withdrawn_listing_gets_the_same_friendly_404_as_one_that_never_was(server):
    withdrawn, unknown = server.get("/listings/4.md"), server.get("/listings/9.md")
    assert withdrawn.status_code == server.get("/listings/4").status_code == 404
    assert withdrawn.text == unknown.text
    assert "n’est pas disponible" in withdrawn.text
    assert server.get("/elsewhere").text == "Not Found"


def test_the_home_page_connects_assistants_to_this_server(server):
    for path in ("/?utm_source=newsletter", "/index.md"):
        text = unescape(server.get(path).text)
        assert f"{MAIN}/mcp/claude" in text
        assert f"claude mcp add --transport http matchai {MAIN}/mcp" in text


def test_the_search_is_the_tools_and_refuses_what_it_cannot_read(server):
    assert listing_ids(server.get("/", params={"q": "condo 3 chambres à Laval"})) == ["1"]
    assert listing_ids(server.get("/index.md?transaction=rent")) == ["3"]
    for path in ("/?priceMax=cheap", "/?q=condo&cursor=1", "/index.md?maxPrice=5", f"/?q={'a' * 1001}"):
        assert server.get(path).status_code == 400, path


def test_searches_count_against_the_rate_limit(tmp_path):
    with Site(tmp_path, "rate_limit = 2").serve() as server:
        assert not server.call("search_listings").get("isError")
        assert server.get("/?q=condo").status_code == 200
        refused = server.get("/?q=condo")
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "60")
        assert server.get("/").status_code == 200


def test_a_brokers_site_shows_their_listings_alone_and_points_at_the_main_server(server):
    for path in ("/", "/?q=condo", "/index.md?professional=paul", "/sitemap.xml"):
        assert listing_ids(server.get(path, headers=OWN_SITE)) == ["1", "3"], path
    assert "2" not in listing_ids(server.get("/listings/1", headers=OWN_SITE))
    assert f'href="{MAIN}/brokers/paul-exemple-paul"' in server.get("/listings/3", headers=OWN_SITE).text
    for path in ("/listings/2", "/brokers/paul", "/brokers/paul/llms.txt"):
        assert server.get(path, headers=OWN_SITE).status_code == 404
    for guide in (server.get("/llms.txt", headers=OWN_SITE), server.get("/brokers/anne/llms.txt")):
        assert guide.text.startswith("# Anne Exemple\n\n> ")
        assert f"({MAIN}/mcp)" in guide.text
    assert "Sitemap: https://anne.example.com/sitemap.xml" in server.get("/robots.txt", headers=OWN_SITE).text


def test_only_a_published_card_has_a_page_and_a_contact_file(server):
    lines = server.get("/brokers/anne/card.vcf").text.split("\r\n")
    assert {"N:Exemple;Anne;;;", "ORG:Exemple\\, agence immobilière", "END:VCARD"} <= set(lines)
    assert {server.get(f"/brokers/paul/card{end}").status_code for end in ("", ".md", ".vcf")} == {404}


def test_every_link_in_llms_txt_and_the_sitemap_answers(server):
    guide = server.get("/llms.txt")
    assert guide.headers["content-type"] == "text/plain; charset=utf-8"
    urls = locations(server.get("/sitemap.xml"))
    assert len(urls) == 7
    for url in urls + re.findall(r"\]\((.*?)\)", guide.text):
        path = url.removeprefix(MAIN)
        assert server.get(path).status_code == (405 if path in ("/mcp", "/mcp/claude") else 200), url


@pytest.mark.parametrize("most", [2, 4, 6])
def test_a_long_sitemap_splits_into_parts_that_miss_nothing(site, server, monkeypatch, most):
    async def admit(_caller):
        return True

    monkeypatch.setattr(crawlers, "URLS_PER_SITEMAP", most)
    settings = Settings(data=str(site.data), public_url=MAIN)
    app = Starlette(routes=page_routes(settings, Live(settings, open_database(settings)), admit))
    client = TestClient(FrontDoor(app, settings, lambda _host: False, shortcuts={}), base_url=MAIN)
    parts = [locations(client.get(url)) for url in locations(client.get("/sitemap.xml"))]
    assert max(map(len, parts)) == most
    assert [url for part in parts for url in part] == locations(server.get("/sitemap.xml"))
    assert client.get(f"/sitemap-{len(parts) + 1}.xml").status_code == 404
