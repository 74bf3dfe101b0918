"""The filters that a search reports mean the same when they are sent back as arguments."""

import json
import random
from pathlib import Path

import pytest

from matchai.search.places import Gazetteer

TABLES = sorted((Path(__file__).parents[1] / "data/queries").glob("*.jsonl"))
QUERIES = [json.loads(line)["query"] for path in TABLES for line in path.read_text("utf-8").splitlines()]
LINKS = ("à", "in", "ou", ",", "sauf", "pas à", "près de", "métro", "near", "à 3 km de", "et", "/")


def jumbles(count):
    """The words of real searches in any order, and lists of places that have namesakes."""
    chance, gazetteer = random.Random(4), Gazetteer.shipped()
    words = " ".join(QUERIES).split()
    known = (
        place for place in gazetteer.places.values() if place.population > 5000 or place.kind == "station"
    )
    names = [place.name for place in known if len(gazetteer.bearers(place.name)) > 1]
    names += ["Québec", "Montréal", "Ontario", "Gatineau", "Laval"] * 10
    for _ in range(count):
        yield " ".join(chance.choices(words, k=chance.randint(1, 14)))
        yield " ".join(
            f"{chance.choice(LINKS)} {name}" for name in chance.choices(names, k=chance.randint(1, 4))
        )


@pytest.mark.parametrize("queries", [lambda: QUERIES, lambda: jumbles(300)], ids=["tables", "jumbles"])
def test_filters_sent_back_give_the_same_search(demo, queries):
    for query in queries():
        first = demo.search(query, limit=1)
        filters = first["interpreted"]["filters"]
        second = demo.search(limit=1, **filters)
        assert (second["total"], second["interpreted"]["filters"]) == (first["total"], filters), query


def test_places_are_each_others_context(demo):
    bare = demo.search(places=["Québec"], excludePlaces=["Vanier"])
    assert bare["interpreted"]["filters"] == {"places": ["Québec"], "excludePlaces": ["Vanier"]}
    full = demo.search(places=["Québec"], excludePlaces=["Vanier, Québec"])
    assert full["interpreted"]["filters"] == bare["interpreted"]["filters"]


@pytest.mark.parametrize("arguments", [{"places": ["Windsor"]}, {"near": "Windsor"}, {"query": "in Windsor"}])
def test_namesakes_are_named_once(demo, arguments):
    notes = demo.search(language="en", **arguments)["interpreted"]["notes"]
    assert sum("Other places of that name" in note for note in notes) == 1
