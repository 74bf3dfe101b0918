"""Markup, Markdown and script links in every field of a listing and a broker stay text everywhere."""

import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tests.support.browser import PHONE, Tab, overflows
from tests.support.product import Site

MARKUP = "\"'></script><img class=planted src=x onerror=alert(1)>"
TEXT = f"{MARKUP} [a](javascript:alert(1)) ![b](//x.example.com) **c** _d_ ~~e~~ `f` &lt; {{{{7*7}}}}"
BLOCKS = f"# g\n\n- h\n\n1. i\n\n> j\n\nk\n===\n\n    l\n\n```\n{TEXT}\n{'w' * 200}"
SCRIPT = "javascript:alert(1)"
BROKER = (
    {"kind": "professional", "id": "b1", "published": ["page", "card"], "bio": BLOCKS, "photo": SCRIPT}
    | dict.fromkeys(("name", "title", "agency", "licence", "phone", "email"), TEXT)
    | {"languages": [TEXT, "constructor"], "places": [TEXT]}
)
LISTING = (
    {
        "kind": "listing",
        "price": 500_000,
        "propertyType": "condo",
        "transaction": "sale",
        "description": BLOCKS,
    }
    | dict.fromkeys(("title", "address", "city", "neighbourhood", "postalCode"), TEXT)
    | {"photos": [SCRIPT], "sourceUrl": SCRIPT, "attribution": {"text": TEXT, "url": SCRIPT}}
    | {"professionals": ["b1"]}
)
AWKWARD_LINK = 'https://portal.example.com/a)[b](javascript:alert(1))"<c>'
PAGES = ("/", "/listings/1", "/listings/2", "/brokers/b1", "/brokers/b1/card")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("hostile"))
    site.load([BROKER, LISTING | {"id": "1"}, LISTING | {"id": "2", "sourceUrl": AWKWARD_LINK}])
    with site.serve() as server:
        yield server


def assert_inert(frame):
    expect(frame.locator("main")).to_contain_text(MARKUP)
    expect(frame.locator('.planted, [href^="javascript" i], [src^="javascript" i]')).to_have_count(0)
    assert not overflows(frame)


def test_in_the_widget(browser, server):
    with Tab(browser, server, PHONE) as tab:
        frame = tab.mount_widget()
        for tool, arguments, mark in (
            ("search_listings", {"query": MARKUP}, ".card:has(button)"),
            ("get_listing", {"id": "1", "language": "en"}, ".gallery:has-text('No photo')"),
            ("get_professional", {"id": "b1"}, ".profile"),
        ):
            tab.show(tool, **arguments)
            expect(frame.locator(mark).first).to_be_visible()
            assert_inert(frame)


def test_in_pages_and_their_linked_data(browser, server):
    with Tab(browser, server, PHONE) as tab:
        for path in (f"/?q={MARKUP}", *PAGES):
            tab.page.goto(path)
            assert_inert(tab.page)
        assert json.loads(tab.page.locator("script").text_content())["name"] == TEXT


@pytest.mark.parametrize("path", [*PAGES, f"/?q={MARKUP}", "/brokers/b1/llms.txt"])
def test_in_markdown(server, path):
    twin = server.get(path, headers={"Accept": "text/markdown"}).text
    html = MarkdownIt("commonmark").enable(["strikethrough", "table"]).render(twin)
    page = ElementTree.fromstring(f"<div>{html}</div>")
    assert TEXT in "".join(page.itertext())
    assert {node.tag for node in page.iter()}.isdisjoint({"img", "script", "em", "s", "ol", "pre"})
    assert {node.text for node in page.iter() if node.tag != "p"}.isdisjoint(set("abcdefghijk"))
    assert all(link.get("href").startswith((server.url, "https://portal.")) for link in page.iter("a"))


def test_in_the_contact_file(server):
    unfolded = server.get("/brokers/b1/card.vcf").text.replace("\r\n ", "")
    fields = [line.partition(":")[0].partition(";")[0] for line in unfolded.splitlines()]
    assert fields == ["BEGIN", "VERSION", "N", "FN", "TITLE", "ORG", "TEL", "EMAIL", "URL", "END"]
