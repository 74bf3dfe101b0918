import re
from datetime import UTC, datetime
from itertools import islice
from xml.etree import ElementTree

import msgspec
import pytest

from matchai.demo import generate
from matchai.demo.photos import SCENES
from matchai.listings.model import FEATURES, PROPERTY_TYPES, Listing, Professional, Record

NOW = datetime(2027, 1, 2, 15, tzinfo=UTC)
RECORDS = list(generate(now=NOW))
LISTINGS = [record for record in RECORDS if isinstance(record, Listing)]
BROKERS = [record for record in RECORDS if isinstance(record, Professional)]


def test_a_seed_always_gives_the_same_records():
    assert list(generate(now=NOW)) == RECORDS
    assert list(generate(seed=1, now=NOW)) != RECORDS


def test_records_are_valid_and_plainly_fictional():
    assert msgspec.json.decode(msgspec.json.encode(RECORDS), type=list[Record]) == RECORDS
    assert RECORDS == BROKERS + LISTINGS
    assert len({listing.id for listing in LISTINGS}) == 3000
    assert all(record.fictional for record in RECORDS)
    assert all(re.fullmatch(r"\d{3}-555-01\d\d", broker.phone) for broker in BROKERS)
    assert all(broker.email.endswith("@example.com") for broker in BROKERS)
    assert {id for listing in LISTINGS for id in listing.professionals} <= {broker.id for broker in BROKERS}


def test_the_demo_shows_every_kind_of_thing():
    assert {listing.property_type for listing in LISTINGS} == set(PROPERTY_TYPES)
    assert {feature for listing in LISTINGS for feature in listing.features} == set(FEATURES)
    assert {listing.status for listing in LISTINGS} == {"published", "draft", "sold", "withdrawn"}
    for field in ("hide_address", "open_houses", "price_history", "price_unit", "yearly_revenue", "photos"):
        assert 0 < sum(bool(getattr(listing, field)) for listing in LISTINGS) < len(LISTINGS), field
    assert all(visit.start > NOW for listing in LISTINGS for visit in listing.open_houses)
    assert [broker.domain for broker in BROKERS if "site" in broker.published] == ["helene.example.com"]


@pytest.mark.parametrize(
    ("feature", "french", "english"),
    [("pool", "piscine", "pool"), ("garage", "garage", "garage"), ("fireplace", "foyer", "fireplace")],
)
def test_descriptions_agree_with_features(feature, french, english):
    for listing in LISTINGS:
        mentions = (french in listing.description.fr.lower(), english in listing.description.en.lower())
        assert mentions == (feature in listing.features,) * 2


def test_a_million_listings_come_lazily_with_brokers_in_proportion():
    first = list(islice(generate(1_000_000), 20_000))
    assert 16_000 < sum(isinstance(record, Professional) for record in first) < 17_000


def test_the_example_searches_have_a_dozen_answers(demo):
    english = demo.search("3 bedroom condo in Laval under 600k", limit=50)
    french = demo.search("Trouvez un condo de 3 chambres à vendre à Laval à moins de 600 000 $", limit=50)
    assert english["total"] == french["total"] >= 12
    for found in english["listings"]:
        assert (found["city"], found["propertyType"]) == ("Laval", "condo")
        assert found["bedrooms"] >= 3
        assert found["price"] <= 600_000


def test_every_scene_is_served_as_svg(demo):
    assert {photo.split("/")[-1].split("-")[0] for one in LISTINGS for photo in one.photos} < set(SCENES)
    for number, scene in enumerate(SCENES):
        picture = demo.get(f"/demo/photos/{scene}-{number}.svg")
        assert picture.headers["content-type"] == "image/svg+xml"
        assert ElementTree.fromstring(picture.text).tag == "{http://www.w3.org/2000/svg}svg"
    for name in ("house-60", "house-x", "_parts-1", "house"):
        assert demo.get(f"/demo/photos/{name}.svg").status_code == 404
