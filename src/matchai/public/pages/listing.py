"""A listing's page."""

from starlette.responses import Response

from matchai.listings import wording
from matchai.listings.views import card_of
from matchai.public.details import detail_of, facts_of, feature_names, photos_of
from matchai.public.pages.linked_data import listing_data
from matchai.public.pages.rendering import render
from matchai.public.pages.visit import PageError, Visit
from matchai.search.comparison import local_median, similar_rows


async def listing_page(visit: Visit) -> Response:
    inventory, language, shown = visit.inventory, visit.language, visit.listings
    row = inventory.row_at(visit.request.path_params["slug"])
    if row is None or not shown[row]:
        raise PageError(404, "no_listing")
    listing = inventory.index.listing(row)
    brokers = inventory.brokers_of(listing)
    detail = detail_of(listing, brokers, local_median(inventory, row), language, visit.origin)
    return render(
        visit,
        "listing",
        path=f"/listings/{listing.slug}",
        listing=detail,
        card=card_of(listing, language, visit.origin),
        summary=wording.headline(listing, language),
        photos=photos_of(listing, visit.origin if visit.wants_markdown else ""),
        features=feature_names(detail.features, language),
        facts=facts_of(detail, language),
        brokers=list(zip(detail.professionals, brokers, strict=True)),
        cards=visit.cards(similar_rows(inventory, row, listing, among=shown)),
        linked_data=listing_data(detail, photos_of(listing, visit.origin)),
    )
