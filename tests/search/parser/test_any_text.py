"""Whatever is typed, the parser answers, and its filters can be sent back as arguments."""

import sys

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matchai.search.parser.vocabulary import entries
from matchai.search.query import MAX_QUERY_LENGTH, Filters

PHRASES_BY_MEANING = {}
for phrase, term in entries():
    PHRASES_BY_MEANING.setdefault((term.kind, term.value), []).append(" ".join(phrase))

PHRASES = st.sampled_from(list(PHRASES_BY_MEANING.values())).flatmap(st.sampled_from)
NUMBERS = [
    "0",
    "1",
    "3",
    "4½",
    "4 1/2",
    "2.5",
    "80",
    "450",
    "1990",
    "2027",
    "1 200",
    "$500,000",
    "1,2",
    "9" * 40,
]
OTHERS = [
    "Laval",
    "Québec",
    "ON",
    "Hope",
    "St",
    "Zorglub",
    "12 Zorglub Road",
    "H2J 1A1",
    "1990s",
    "12e",
    *",.-/+$(\n",
]
PIECES = st.one_of(PHRASES, st.sampled_from(NUMBERS), st.sampled_from(OTHERS))
SEARCHES = st.lists(PIECES, max_size=14).map(" ".join)


def assert_valid(reading):
    filters = reading.filters
    assert msgspec.json.decode(msgspec.json.encode(filters), type=Filters) == filters
    for low, high in (
        (filters.price_min, filters.price_max),
        (filters.bedrooms_min, filters.bedrooms_max),
        (filters.area_min_sqft, filters.area_max_sqft),
        (filters.year_built_min, filters.year_built_max),
    ):
        assert low is None or high is None or low <= high
    assert filters.near or filters.radius_km is None
    assert all(french and english for french, english in reading.notes)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(text=st.text(max_size=MAX_QUERY_LENGTH))
def test_any_text_gives_valid_filters(parser, text):
    assert_valid(parser.read(text))


@settings(max_examples=1000, derandomize=True, deadline=None, database=None)
@given(text=SEARCHES)
def test_any_jumble_of_known_words_gives_valid_filters(parser, text):
    assert_valid(parser.read(text))


def calls_to_read(parser, text):
    """Work is counted in function calls, which a busy machine does not change."""
    events = []
    parser.read(text)
    sys.setprofile(lambda *_: events.append(None))
    try:
        parser.read(text)
    finally:
        sys.setprofile(None)
    return len(events)


@pytest.mark.parametrize(
    "piece",
    [
        "1 ",
        "1-",
        "Laval, ",
        "Windsor ",
        "pas de piscine, ",
        "rue ",
        "St-",
        "xqzt ",
        "cent ",
        "à Zorg ",
        "9",
        "we sold our condo in Laval, need a house, ",
    ],
)
def test_work_grows_no_faster_than_the_text(parser, piece):
    text = piece * (MAX_QUERY_LENGTH // len(piece))
    assert calls_to_read(parser, text) <= 4.5 * calls_to_read(parser, text[: len(text) // 4])
