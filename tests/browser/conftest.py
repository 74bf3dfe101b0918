import pytest

from tests.support.browser import chromium


# Playwright keeps an event loop running, which must end before other modules' async tests start.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def full_listing(demo):
    """A demo listing with photos, an open house and a price history."""
    for row in demo.search(openHouse=True, limit=50)["listings"]:
        result = demo.call("get_listing", id=row["id"])
        if result["_meta"]["photos"] and "priceHistory" in result["structuredContent"]["listing"]:
            return row
    pytest.fail("the demo has no such listing")
