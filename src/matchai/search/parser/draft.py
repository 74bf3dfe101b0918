"""What a sentence has asked for so far, before the parts that depend on each other are settled."""

from msgspec import Struct

from matchai.listings.model import Bilingual, Feature
from matchai.search.parser.amount import Quantity
from matchai.search.places import Role
from matchai.search.query import Sort


class Mention(Struct, gc=False):
    """A place in the sentence, by the index of its lexeme."""

    index: int
    role: Role


class Draft(Struct, gc=False):
    transactions: list[str] = []
    types: list[str] = []
    # Types that hold only if no other is named: the lot of "house, wooded lot", or "our condo".
    weak_types: list[str] = []
    excluded_types: list[str] = []
    features: list[Feature] = []
    excluded_features: list[Feature] = []
    mentions: list[Mention] = []
    quantities: list[Quantity] = []
    radius: Quantity | None = None
    listing_ids: list[str] = []
    address: str | None = None
    broker: str | None = None
    open_house: bool | None = None
    sort: Sort | None = None
    keywords: list[str] = []
    notes: list[Bilingual] = []
