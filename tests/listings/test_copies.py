"""The same MLS number, from one source or several."""

import json

import pytest

HOME = {
    "kind": "listing",
    "transaction": "sale",
    "city": "Laval",
    "address": "1200 rue Zzerable",
    "mlsNumber": "23456781",
}


def found(site, text=""):
    return sorted(one["id"] for one in json.loads(site.run("search", text, "--json").stdout)["listings"])


def test_only_a_real_number_for_the_same_deal_from_another_source_is_a_copy(site):
    site.load([HOME | {"id": "a"}, HOME | {"id": "b"}, HOME | {"id": "c", "mlsNumber": "N/A"}])
    others = [HOME | {"id": "d", "mlsNumber": "N/A"}, HOME | {"id": "e", "transaction": "rent"}]
    site.load(others, name="other.jsonl")
    assert found(site) == ["a", "b", "c", "d", "e"]
    assert site.run("listings", "withdraw", "c").stdout == "c: withdrawn\n"


@pytest.mark.parametrize("how", ["sold", "withdrawn by the operator"])
def test_a_copy_does_not_bring_back_what_is_off_the_market(site, how):
    site.load([HOME | {"id": "a", "status": "sold" if how == "sold" else "published"}])
    if how != "sold":
        site.run("listings", "withdraw", "23456781")
    site.load([HOME | {"id": "b"}], name="other.jsonl")
    assert found(site) == []


def test_an_address_that_one_source_hides_stays_hidden(site):
    site.load([HOME | {"id": "a", "hideAddress": True, "updatedAt": "2020-01-01T00:00:00Z"}])
    site.load([HOME | {"id": "b", "title": "1200 rue Zzerable"}], name="other.jsonl")
    assert found(site) == ["b"]
    assert "Zzerable" not in site.run("search", "Laval").stdout
