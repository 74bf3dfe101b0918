"""What the public server promises of its data, its order and its failures."""

import httpx
import pytest

from matchai.app.web import create_app
from matchai.search.index.snapshot import Snapshot
from matchai.settings import Settings
from tests.support.product import Site, message

CONTACTS = {"phone": "514-555-0101", "email": "courtier@example.com"}
PUBLICATIONS = {"site": ["site"], "page": ["page"], "card": ["card"], "nothing": []}


def listing(id, title, day, broker, **more):
    fields = {"id": id, "title": title, "updatedAt": f"2026-01-{day:02}T12:00:00Z", "professionals": [broker]}
    return {"kind": "listing", "city": "Laval"} | fields | more


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("published"))
    brokers = [
        {"kind": "professional", "id": id, "name": "Anne Exemple", "published": published} | CONTACTS
        for id, published in PUBLICATIONS.items()
    ]
    listings = [
        listing("1", "Avec verrière", 1, "card"),
        listing("2", "Avec mezzanine", 2, "site"),
        listing("3", "Avec verrière", 3, "nothing"),
        listing("4", "Avec mezzanine", 4, "page"),
        *(
            listing(status, "Avec verrière", 5, "card", status=status)
            for status in ("draft", "sold", "withdrawn")
        ),
    ]
    site.load(brokers + listings)
    return site


@pytest.fixture(scope="module")
def server(site):
    with site.serve() as server:
        yield server


def test_published_listings_come_by_relevance_then_by_last_update_whoever_lists_them(server):
    assert [one["id"] for one in server.search()["listings"]] == ["4", "3", "2", "1"]
    assert [one["id"] for one in server.search("verrière")["listings"]] == ["3", "1", "4", "2"]


def test_any_publication_gives_a_profile_and_only_a_card_gives_contact_details(server):
    found = server.call("get_professional", name="Anne Exemple")["structuredContent"]["professionals"]
    contacts = {one["id"]: {key: one[key] for key in CONTACTS if key in one} for one in found}
    assert contacts == {"site": {}, "page": {}, "card": CONTACTS}
    assert server.call("get_professional", id="nothing")["isError"]


@pytest.mark.anyio
async def test_a_failure_on_our_side_says_to_try_again_and_nothing_more(site, tmp_path, monkeypatch):
    def fail(*_arguments):
        raise OSError("a private detail")

    monkeypatch.setattr(Snapshot, "results", fail)
    transport = httpx.ASGITransport(create_app(Settings(data=str(site.data)), [], tmp_path))
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
        called = await client.post("/mcp", json=message("tools/call", {"name": "search_listings"}))
        plain = await client.get("/api/listings/search")
    assert (called.status_code, called.json()["result"]["isError"]) == (200, True)
    assert (plain.status_code, plain.headers["retry-after"]) == (503, "60")
    for response in (called, plain):
        assert "Try again shortly" in response.text
        assert "private" not in response.text
