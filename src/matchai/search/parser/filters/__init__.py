"""Settles a draft into filters, by the conventions in `docs/searching.md`."""

from matchai.search.parser.draft import Draft
from matchai.search.parser.filters.locations import set_places, set_radius
from matchai.search.parser.filters.measures import set_measures
from matchai.search.parser.filters.properties import set_features, set_transaction, set_types
from matchai.search.parser.scanner import Scan
from matchai.search.places import Gazetteer
from matchai.search.query import Filters


def settle(scan: Scan, draft: Draft, gazetteer: Gazetteer) -> Filters:
    """The order matters: a place can decide a type, and a type what a number means."""
    filters = draft.filters
    place = set_places(scan, draft, gazetteer) if draft.mentions else None
    if draft.radius:
        set_radius(scan, draft, filters, draft.radius)
    set_transaction(draft, filters)
    is_french = scan.frenchness > 0 if scan.frenchness else place is not None and place.province == "QC"
    set_types(draft, filters, is_french=is_french)
    set_features(draft, filters)
    if draft.quantities:
        set_measures(scan.sentence, draft, filters)
    if draft.listing_ids:
        filters.listing_ids = tuple(dict.fromkeys(draft.listing_ids))
    return filters
