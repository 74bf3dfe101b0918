"""What the store keeps from one import to the next, on each database."""

from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from matchai.db.engine import open_database, transaction
from matchai.errors import UsageError
from matchai.listings.editing import Edit
from matchai.listings.model import Listing, Professional
from matchai.listings.store import Source, reading
from matchai.settings import Settings


def day(number):
    return datetime(2026, 12, number, tzinfo=UTC)


def home(id="1", **fields):
    return Listing(**{"id": id, "transaction": "sale", "price": 500, "city": "Laval"} | fields)


class Store:
    def __init__(self, engine):
        self.engine = engine

    @contextmanager
    def on(self, number):
        with transaction(self.engine) as connection:
            yield Edit(connection, day(number))

    def save(self, number, listing, source="a"):
        with self.on(number) as edit:
            edit.save_listings(source, [listing])
            edit.remember(Source(name=source))
            return next(edit.stored_listings(source, [listing.id]))


@pytest.fixture
def store(site_on_each_database):
    site = site_on_each_database
    engine = open_database(
        Settings(data=str(site.data), database_url=site.variables.get("MATCHAI_DATABASE_URL"))
    )
    yield Store(engine)
    engine.dispose()


def test_prices_build_a_history_and_an_unchanged_listing_keeps_its_date(store):
    first = store.save(1, home())
    assert store.save(2, home()) == first
    store.save(3, home(price=None))
    store.save(4, home(price=450))
    last = store.save(5, home(price=450, city="Lévis"))
    assert [(change.at, change.price) for change in last.price_history] == [(day(1), 500), (day(4), 450)]
    assert (last.updated_at, last.slug) == (day(5), first.slug)
    assert store.save(6, home(price=2, transaction="rent")).price_history == ()


def test_a_date_in_the_future_or_without_a_zone_is_made_sound(store):
    assert store.save(1, home(updated_at=day(30))).updated_at == day(1)
    assert store.save(2, home(updated_at=day(30))).updated_at == day(1)
    assert store.save(9, home(updated_at=day(8).replace(tzinfo=None))).updated_at == day(8)


def test_only_a_listing_added_to_a_known_source_counts_as_new(store):
    assert [store.save(number, home(str(number))).listed_at for number in (1, 2)] == [None, day(2)]


def test_sources_and_ids_that_look_alike_stay_apart(store):
    saved = [
        store.save(1, home(id), source)
        for source, id in [("a", "A-1"), ("a", "a1"), ("b", "A-1"), ("b", "é/?")]
    ]
    assert saved[0].public_id == "A-1"
    with reading(store.engine) as view:
        for listing in saved:
            assert view.find_listings(listing.public_id) == [listing]
            assert view.find_listings(f"https://homes.example.com/listings/{listing.slug}.md") == [listing]
        assert view.find_listings("?") == []


def test_a_withdrawn_listing_is_kept_and_can_return(store):
    first = store.save(1, home())
    with store.on(2) as edit:
        revision = edit.version().revision
        assert edit.withdraw("a", ["1", "unknown"]) == 1
        assert len(edit.retracted_since(revision - 1)) == 1
    back = store.save(3, home())
    assert (back.status, back.slug) == ("published", first.slug)


def test_the_operator_s_status_outlasts_imports_but_not_a_sale(store):
    store.save(1, home(mls_number="77000001"))
    store.save(1, home("copy", mls_number="77000001"), "b")
    with store.on(2) as edit:
        assert len(edit.set_status("77000001", "withdrawn")) == 2
        with pytest.raises(UsageError, match="No listing"):
            edit.set_status("78", "withdrawn")
    assert store.save(3, home(price=450)).status == "withdrawn"
    store.save(4, home(status="draft"))
    with store.on(5) as edit:
        edit.set_status("1", "published")
    assert store.save(6, home(status="draft")).status == "published"
    assert store.save(7, home(status="sold")).status == "sold"


def test_a_listing_that_both_publish_is_the_source_s_to_withdraw(store):
    store.save(1, home(status="draft"))
    with store.on(2) as edit:
        edit.set_status("1", "published")
    store.save(3, home())
    with store.on(4) as edit:
        assert edit.withdraw("a", ["1"]) == 1


def test_the_operator_s_fields_of_a_broker_outlast_imports(store):
    with store.on(1) as edit:
        edit.save_professionals("a", [Professional(id="b1", name="Hélène Exemple", published=("card",))])
        edit.set_professional("b1", {"published": ()})
        edit.save_professionals("a", [Professional(id="b1", name="H. Exemple", published=("card",))])
        (broker,) = edit.professionals()
    assert (broker.name, broker.published, broker.slug) == ("H. Exemple", (), "helene-exemple-b1")


def test_a_discarded_edit_leaves_no_trace(store):
    with store.on(1) as edit:
        edit.save_listings("a", [home()])
        edit.discard()
    with reading(store.engine) as view:
        assert (view.counts(), view.version().revision) == ({}, 0)
