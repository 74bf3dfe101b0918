"""The widget under the official AppBridge, with its declared CSP enforced."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, Tab, accessibility_faults, overflows

LAVAL = "3 bedroom condo in Laval under 600k"


@pytest.fixture
def tab(browser, demo):
    with Tab(browser, demo, width=760) as tab:
        yield tab


@pytest.mark.parametrize(("width", "theme", "language"), [(PHONE, "dark", "fr"), (1000, "light", "en")])
def test_every_state_fits_and_is_accessible(browser, demo, full_listing, width, theme, language):
    states = [
        ("search_listings", {"query": LAVAL, "summary": True}, ".facts"),
        ("search_listings", {"query": "maison à Laval moins de 90 000 $"}, ".empty button"),
        ("get_listing", {"id": full_listing["id"]}, ".history"),
        ("get_listing", {"id": "unknown"}, ".empty"),
        ("get_professional", {"name": "Hélène Exemple"}, ".profile"),
        ("get_professional", {"place": "Laval"}, "article + article"),
    ]
    with Tab(browser, demo, width, theme) as tab:
        frame = tab.mount_widget(locale=language)
        expect(frame.locator(".skeleton")).to_be_visible()
        for tool, arguments, mark in states:
            tab.show(tool, language=language, **arguments)
            expect(frame.locator(mark).first).to_be_visible()
            assert not overflows(frame), tool
            assert accessibility_faults(frame) == []
        expect(frame.locator("html")).to_have_attribute("lang", language)


def test_a_card_shows_its_photo_price_and_broker_and_the_frame_gets_its_height(tab):
    frame = tab.mount_widget()
    first = tab.show("search_listings", query=LAVAL)["listings"][0]
    card = frame.locator(".card").first
    for field in ("priceText", "title", "city", "broker", "brokerTitle", "agency"):
        expect(card).to_contain_text(first[field])
    expect(card).to_contain_text("3 bed")
    expect(card.locator("img")).to_have_js_property("naturalWidth", 900)
    expect(tab.page.locator("iframe")).to_have_css(
        "height", f"{frame.evaluate('Math.ceil(document.documentElement.getBoundingClientRect().height)')}px"
    )


def test_more_adds_each_page_until_the_last(tab):
    frame = tab.mount_widget()
    total = tab.show("search_listings", query=LAVAL)["total"]
    for shown in range(10, total, 10):
        expect(frame.locator(".card")).to_have_count(shown)
        frame.get_by_role("button", name="Show more").click()
    everything = tab.server.search(LAVAL, limit=50)["listings"]
    expect(frame.locator(".card-title")).to_have_text([row["title"] for row in everything])
    expect(frame.locator(".more")).to_have_count(0)


def test_removing_a_chip_searches_again_without_it(tab):
    frame = tab.mount_widget()
    tab.show("search_listings", query="sunny condo with a garage in Laval or Brossard")
    frame.get_by_role("button", name="Remove Laval").click()
    expect(frame.locator("h1")).to_have_text(
        f"{tab.server.search('condo garage Brossard')['total']} listings"
    )
    (call,) = tab.seen("calls")
    assert call["arguments"].items() >= {"places": ["Brossard"], "query": "sunny", "language": "en"}.items()


def test_a_suggestion_finds_what_it_promised(tab):
    frame = tab.mount_widget()
    suggestion = tab.show("search_listings", query="house in Laval under 90k")["suggestions"][0]
    frame.get_by_role("button", name=suggestion["text"]).click()
    expect(frame.locator("h1")).to_contain_text(f"{suggestion['count']} listing")


def test_the_keyboard_opens_a_listing_and_comes_back_to_its_card(tab):
    frame = tab.mount_widget()
    second = tab.show("search_listings", query=LAVAL)["listings"][1]
    card = frame.locator(".card button").nth(1)
    card.press("Enter")
    expect(frame.locator("h1")).to_have_text(second["title"])
    frame.get_by_role("link", name="View listing").press("Enter")
    frame.locator(".gallery").get_by_role("button", name="Next").press("Enter")
    expect(frame.locator(".counter")).to_have_text("2 / 4")
    assert tab.seen("links") == [second["url"]]
    assert second["url"] in tab.seen("contexts")[0]["content"][0]["text"]
    frame.get_by_role("button", name="Back").press("Enter")
    expect(card).to_be_focused()


def test_a_failed_call_keeps_the_cards_under_a_warning(tab):
    frame = tab.mount_widget()
    tab.show("search_listings", query=LAVAL)
    tab.page.evaluate("() => { bridge.oncalltool = () => Promise.reject(new Error('offline')) }")
    frame.get_by_role("button", name="Remove Laval").click()
    expect(frame.get_by_role("alert")).to_contain_text("try again")
    expect(frame.locator(".card")).to_have_count(10)


def test_a_host_that_lends_no_tools_gets_links_in_place_of_buttons(tab):
    frame = tab.mount_widget(capabilities=["openLinks"])
    first = tab.show("search_listings", query=LAVAL)["listings"][0]
    frame.locator(".card a").first.click()
    expect(frame.locator("button.chip, .more")).to_have_count(0)
    tab.page.wait_for_function("seen.links.length")
    assert tab.seen("links") == [first["url"]]


def test_it_follows_the_hosts_theme_and_display_mode_and_answers_its_teardown(tab):
    frame = tab.mount_widget()
    tab.show("search_listings", query=LAVAL)
    expect(frame.locator(".card").first).to_have_css("background-color", "rgb(255, 255, 255)")
    tab.page.evaluate("bridge.sendHostContextChange({theme: 'dark'})")
    expect(frame.locator(".card").first).to_have_css("background-color", "rgb(30, 33, 35)")
    frame.get_by_role("button", name="Expand").click()
    expect(frame.locator(".cards")).to_have_css("grid-auto-flow", "row")
    assert tab.page.evaluate("bridge.teardownResource({})") == {}
