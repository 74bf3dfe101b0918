"""The discovery documents, and the plain HTTP search that they describe."""

import subprocess
import sys

import pytest

from tests.support.product import Site
from tests.support.schemas import published_schema, validate, validate_as

DOCUMENTS = [
    "/mcp/server-card",
    "/.well-known/mcp/server-card.json",
    "/.well-known/mcp.json",
    "/.well-known/ai-catalog.json",
    "/.well-known/api-catalog",
    "/openapi.json",
]
BROKER = {"kind": "professional", "id": "b1", "name": "Hélène Exemple", "published": ["site", "page"]}


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("hosted"))
    site.load(
        [
            BROKER | {"domain": "helene.example.com"},
            {"kind": "professional", "id": "b2", "name": "Luc Exemple"},
        ]
    )
    with site.serve("--public-url", "https://matchai.co") as server:
        yield server


@pytest.mark.parametrize("path", DOCUMENTS)
def test_each_document_is_json_that_revalidates_from_any_origin(hosted, path):
    response = hosted.get(path)
    etag = response.headers["etag"]
    assert response.json()
    assert response.headers["access-control-allow-origin"] == "*"
    assert response.headers["access-control-expose-headers"] == "ETag"
    for held in (etag, f"W/{etag}", f'"other", W/{etag}', "*"):
        again = hosted.get(path, headers={"If-None-Match": held})
        assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", etag)
    assert hosted.get(path, headers={"If-None-Match": '"other"'}).status_code == 200
    head = hosted.head(path)
    assert (head.status_code, head.content, head.headers["etag"]) == (200, b"", etag)
    assert "If-None-Match" in hosted.options(path).headers["access-control-allow-headers"]


def test_the_server_card_is_named_after_the_public_host(hosted, demo):
    card = hosted.get("/mcp/server-card").json()
    assert card == hosted.get("/.well-known/mcp/server-card.json").json()
    assert card["name"] == "co.matchai/listings"
    info = hosted.rpc("initialize", {"protocolVersion": "x"})["result"]["serverInfo"]
    assert (card["version"], card["description"]) == (info["version"], info["description"])
    assert info["websiteUrl"] == "https://matchai.co"
    assert card["remotes"][0]["url"] == "https://matchai.co/mcp"
    assert {"2025-11-25", "2025-06-18", "2025-03-26"} <= set(card["remotes"][0]["supportedProtocolVersions"])
    assert demo.get("/mcp/server-card").json()["name"] == "localhost/listings"
    validate_as(card, "server-card", "ServerCard")


def test_the_full_description_is_made_from_the_live_definitions(hosted):
    described = hosted.get("/.well-known/mcp.json").json()
    assert described["authentication"] == {"required": False}
    assert [one["url"] for one in described["endpoints"]] == [
        "https://matchai.co/mcp",
        "https://matchai.co/mcp/claude",
    ]
    assert described["tools"] == hosted.rpc("tools/list")["result"]["tools"]
    assert described["resources"] == hosted.rpc("resources/list")["result"]["resources"]


def test_the_api_catalogue_lists_the_public_endpoints(hosted):
    response = hosted.get("/.well-known/api-catalog")
    assert response.headers["content-type"].startswith("application/linkset+json; profile=")
    assert 'rel="api-catalog"' in hosted.head("/.well-known/api-catalog").headers["link"]
    items = [
        item["href"].removeprefix("https://matchai.co") for item in response.json()["linkset"][0]["item"]
    ]
    assert items == ["/mcp", "/mcp/claude", "/api/listings/search"]


@pytest.mark.parametrize(
    ("host", "prefix", "base"),
    [
        ("matchai.co", "", "https://matchai.co"),
        ("helene.example.com", "", "https://helene.example.com"),
        ("matchai.co", "/brokers/helene-exemple-b1", "https://matchai.co/brokers/helene-exemple-b1"),
    ],
)
def test_each_copy_points_at_the_main_server_and_its_own_host(hosted, host, prefix, base):
    def get(path):
        return hosted.get(prefix + path, headers={"Host": host})

    catalogue = get("/.well-known/ai-catalog.json").json()
    urls = [entry["url"] for entry in catalogue["entries"]]
    assert urls == ["https://matchai.co/mcp/server-card", f"{base}/openapi.json", f"{base}/llms.txt"]
    assert {get(path).status_code for path in (*DOCUMENTS, "/llms.txt")} == {200}
    assert get("/mcp/server-card").json()["remotes"][0]["url"] == "https://matchai.co/mcp"
    validate(catalogue, published_schema("ai-catalog.ard"))


def test_a_broker_with_no_page_has_no_documents(hosted):
    assert hosted.get("/brokers/luc-exemple-b2/openapi.json").status_code == 404


def test_the_http_search_is_the_tool(demo):
    asked = {
        "q": "condo lumineux",
        "places": ["Laval", "Québec"],
        "priceMax": "700000",
        "limit": 3,
        "summary": "true",
    }
    found = demo.get("/api/listings/search", params=asked).json()
    assert found["total"] > 3
    assert found == demo.search(
        "condo lumineux", places=["Laval", "Québec"], priceMax=700_000, limit=3, summary=True
    )


@pytest.mark.parametrize(
    "query", ["priceMax=cheap", "priceMax=", "price_max=5", "limit=1&limit=2", "features=moat"]
)
def test_the_http_search_refuses_what_it_cannot_read(demo, query):
    response = demo.get(f"/api/listings/search?{query}")
    assert (response.status_code, response.headers["content-type"]) == (400, "application/problem+json")
    assert query.partition("=")[0] in response.json()["detail"]


def test_schemathesis_finds_no_fault(demo, tmp_path):
    document = demo.get("/openapi.json").json()
    assert document["openapi"] == "3.1.0"
    assert document["paths"]["/api/v1/mcp"].keys() == {"get", "post", "delete"}
    # Some requests that fit the schema are rightly refused: a radius with no centre, a made-up cursor.
    options = (
        "--seed 1 --max-examples 20 --exclude-checks positive_data_acceptance --generation-database none"
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{demo.url}/openapi.json", *options.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
