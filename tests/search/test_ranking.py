"""Keyword ranking on real French and English descriptions, against BM25 computed the plain way."""

from collections import Counter
from math import log

import pytest

from matchai.search.terms import terms_of
from tests.support.needs import shared
from tests.support.product import Site

FRENCH, ENGLISH = "centris-montreal-rentals-fr.json", "realtor-kitchener-waterloo.json"


@pytest.fixture(scope="module", params=[FRENCH, ENGLISH])
def real(request, tmp_path_factory):
    """A server, and the text of each of its listings."""
    site = Site(tmp_path_factory.mktemp("ranking"))
    with site.serve(shared(f"data/listings/{request.param}")) as server:
        fields = ("title", "description", "address")
        yield (
            server,
            {one["publicId"]: " ".join(one.get(name, "") for name in fields) for one in site.export()},
        )


def exact_scores(texts, keywords):
    counts = {
        id: Counter(term for token in text.split() for term in terms_of(token)) for id, text in texts.items()
    }
    mean_length = sum(one.total() for one in counts.values()) / len(counts)
    scores = Counter()
    for term in {term for keyword in keywords for term in terms_of(keyword)}:
        having = {id: one for id, one in counts.items() if term in one}
        rarity = log(1 + (len(counts) - len(having) + 0.5) / (len(having) + 0.5))
        for id, one in having.items():
            scores[id] += (
                rarity * one[term] * 2.2 / (one[term] + 1.2 * (0.25 + 0.75 * one.total() / mean_length))
            )
    return scores


@pytest.mark.parametrize(
    "query", ["bright", "tranquille", "rénovée lumineuse", "quiet spacious kitchen", "école parc"]
)
def test_the_first_page_is_nearly_as_good_as_exact_bm25s(real, query):
    server, texts = real
    found = server.search(query)
    scores = exact_scores(texts, found["interpreted"]["keywords"])
    ours = [scores[one["id"]] for one in found["listings"]]
    assert min(ours) > 0
    assert sum(ours) >= 0.9 * sum(score for _, score in scores.most_common(10))


@pytest.mark.parametrize("query", ["bright", "lumineux"])
def test_a_word_finds_its_meaning_in_either_language(real, query):
    server, texts = real
    for listing in server.search(query)["listings"]:
        text = texts[listing["id"]].lower()
        assert any(word in text for word in ("lumi", "ensoleill", "bright", "sunny", "sunli"))
