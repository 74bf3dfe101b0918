"""A listing's page."""

from msgspec.structs import replace
from starlette.responses import Response

from matchai.listings import wording
from matchai.listings.views import card_of
from matchai.public.details import detail_of, facts_of, photos_of, rows_and_cards
from matchai.public.pages.linked_data import listing_data
from matchai.public.pages.rendering import error_page, render
from matchai.public.pages.visit import Visit
from matchai.public.tools.get_listing import SIMILAR
from matchai.search.comparison import similar_rows
from matchai.search.index import bits


async def listing_page(visit: Visit) -> Response:
    inventory, language, shown = visit.inventory, visit.language, visit.listings
    row = inventory.row_at(visit.request.path_params["slug"])
    if row is None or not bits.has(shown, row):
        return error_page(visit, 404, "no_listing")
    listing = inventory.index.listing(row)
    detail = detail_of(inventory, row, listing, language, visit.origin)
    similar = [other for other in similar_rows(inventory, row, listing, SIMILAR) if bits.has(shown, other)]
    rows, cards = rows_and_cards(inventory, similar, language, "")
    return render(
        visit,
        "listing",
        path=f"/listings/{listing.slug}",
        listing=detail,
        card=card_of(listing, language, visit.origin),
        summary=wording.headline(listing, language),
        photos=photos_of(listing, visit.origin if visit.wants_markdown else ""),
        features=[wording.say(wording.FEATURE_LABELS[feature], language) for feature in detail.features],
        facts=facts_of(replace(detail, features=()), language),
        brokers=list(zip(detail.professionals, inventory.brokers_of(listing), strict=True)),
        rows=rows,
        cards=cards,
        linked_data=listing_data(detail, photos_of(listing, visit.origin)),
    )
