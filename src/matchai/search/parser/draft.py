"""What a sentence has asked for so far, before the parts that depend on each other are settled."""

from msgspec import Struct, field

from matchai.listings.model import Feature
from matchai.listings.wording import Pair
from matchai.search.parser.amount import Quantity
from matchai.search.parser.lexemes import Lexeme
from matchai.search.places import Role
from matchai.search.places.names import Candidates
from matchai.search.query import Filters


class Mention(Struct, gc=False):
    """A place in the sentence."""

    lexeme: Lexeme
    # Of that lexeme.
    index: int
    role: Role
    # The namesakes that it may still be.
    places: Candidates


class Draft(Struct, gc=False):
    # Those that nothing else can change are set at once.
    filters: Filters = field(default_factory=Filters)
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
    keywords: list[str] = []
    notes: list[Pair] = []
