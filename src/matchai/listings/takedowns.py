"""The operator's orders to hide something, which cannot wait for the minutes that an import may take.

They go to a table that imports do not lock. Readers obey them from then on (`store.reading`), and they move
into the records as soon as the store is free (`editing.take_down`).
"""

from typing import Literal

import msgspec
from msgspec import Struct

from matchai.listings.model import Professional, Publication


class ListingTakedown(Struct, frozen=True, tag="listing"):
    """It also holds for the listing's copies, even those that the running import brings."""

    public_id: str
    status: Literal["withdrawn", "draft"]


class ProfileTakedown(Struct, frozen=True, tag="profile"):
    public_id: str
    forms: tuple[Publication, ...]

    def leaves(self, broker: Professional) -> tuple[Publication, ...]:
        """What the broker still publishes."""
        return tuple(form for form in broker.published if form not in self.forms)


Takedown = ListingTakedown | ProfileTakedown

decode_takedown = msgspec.json.Decoder[Takedown](Takedown).decode
