"""One property that several sources list under the same MLS or Centris number."""

from collections.abc import Iterable
from typing import NamedTuple

from matchai.listings.model import Listing


class Shared(NamedTuple):
    """What all the copies of one listing have in common. The most private choice of any holds for all."""

    # The row number of the first copy.
    group: int
    is_off_market: bool
    hide_address: bool


def are_copies(one: Listing, other: Listing) -> bool:
    """Of two listings with the same number. Boards in different provinces reuse each other's numbers."""
    facts = ((one.province, other.province), (one.transaction, other.transaction))
    return one.source != other.source and all(None in pair or pair[0] == pair[1] for pair in facts)


def shared_by_copies(same_numbers: Iterable[list[tuple[int, Listing]]]) -> dict[int, Shared]:
    """By row number, for each listing that has a copy."""
    shared: dict[int, Shared] = {}
    for numbered in same_numbers:
        groups: list[dict[int, Listing]] = []
        for number, listing in numbered:
            group = next((one for one in groups if all(are_copies(listing, it) for it in one.values())), None)
            if group is None:
                groups.append(group := {})
            group[number] = listing
        for group in groups:
            if len(group) > 1:
                off_market = any(map(_is_off_market, group.values()))
                hidden = any(copy.hide_address for copy in group.values())
                shared |= dict.fromkeys(group, Shared(min(group), off_market, hidden))
    return shared


def _is_off_market(listing: Listing) -> bool:
    """Sold, or taken down by the operator. A source that merely dropped it says nothing of the others."""
    return listing.status == "sold" or (listing.status != "published" and listing.source_status is not None)
