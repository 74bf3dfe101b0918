from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, Tab, accessibility_faults, overflows


@pytest.mark.parametrize(
    ("width", "theme", "locale"), [(PHONE, "dark", "fr-CA"), (DESKTOP, "light", "en-CA")]
)
def test_every_page_fits_and_is_accessible(browser, demo, full_listing, width, theme, locale):
    searches = ("/?q=condo+lumineux+Laval&limit=4", "/?q=maison+Laval+moins+de+90k")
    with Tab(browser, demo, width, theme, locale=locale) as tab:
        for path in ("/", *searches, full_listing["url"], "/brokers/b1", "/brokers/b1/card"):
            tab.page.goto(path)
            expect(tab.page.locator("html")).to_have_attribute("lang", locale[:2])
            assert not overflows(tab.page), path
            assert accessibility_faults(tab.page) == []


def test_a_visitor_without_javascript_searches_refines_and_opens_a_listing(browser, demo):
    with Tab(browser, demo, java_script_enabled=False, locale="fr-CA") as tab:
        page = tab.page
        page.goto("/")
        page.get_by_role("link", name="English").click()
        page.get_by_role("textbox").fill("3 bedroom condo in Laval under 600k")
        page.get_by_role("button", name="Search").click()
        page.get_by_role("link", name="Remove Laval").click()
        page.get_by_role("link", name="Highest price").click()
        page.get_by_role("link", name="Show more").click()

        found = demo.search("3 bedroom condo under 600k", sort="price_desc", limit=48)
        expect(page.locator("h1")).to_have_text(f"{found['total']} listings")
        expect(page.locator(".card-title")).to_have_text([row["title"] for row in found["listings"][24:]])
        page.locator(".card:has(img) a").first.click()
        page.get_by_role("link", name="Photo 3").click()
        expect(page.locator("#photo-3")).to_be_in_viewport(ratio=0.9)


def test_a_picture_that_fails_to_load_leaves_only_what_lies_under_it(browser, demo, full_listing):
    with Tab(browser, demo) as tab:
        tab.page.route("**/demo/**", lambda route: route.fulfill(body="not an image"))
        tab.page.goto(full_listing["url"], wait_until="networkidle")
        failed = tab.page.locator("article").screenshot()
        tab.page.locator("article img").evaluate_all("images => images.forEach(image => image.remove())")
        assert failed == tab.page.locator("article").screenshot()


def test_badges_cover_no_text_on_a_card_without_a_photo(browser, site):
    now = datetime.now(UTC)
    home = {"kind": "listing", "id": "1", "city": "Laval", "listedAt": (now - timedelta(days=2)).isoformat()}
    site.load([home | {"price": 500_000}])
    site.load([home | {"price": 480_000, "openHouses": [{"start": "2099-09-20T18:00:00Z"}]}])
    with site.serve() as server, Tab(browser, server, DESKTOP, locale="fr-CA") as tab:
        tab.page.goto("/")
        expect(tab.page.locator(".card .badge")).to_have_count(3)
        expect(tab.page.locator(".photo > .small")).to_have_css("visibility", "hidden")


def test_a_suggestion_keeps_its_amount_on_one_line(browser, demo):
    with Tab(browser, demo, PHONE, locale="fr-CA") as tab:
        tab.page.goto("/?q=maison+Laval+moins+de+90k")
        assert "\u00a0000\u00a0$" in "".join(tab.page.locator("a.button").all_text_contents())


def test_swagger_ui_lists_the_endpoints_and_runs_a_search(browser, demo):
    with Tab(browser, demo) as tab:
        page = tab.page
        page.goto("/api-docs")
        expect(page.locator('[data-path="/api/v1/mcp"]').first).to_be_visible()
        assert accessibility_faults(page) == []
        page.locator('[data-path="/api/listings/search"]').click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("200")
