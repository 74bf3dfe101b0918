"""RESO and DDF records, and files of them."""

import json

import pytest

from matchai.importers.batch import Findings
from matchai.importers.reso.entry import Entry
from matchai.importers.reso.listings import read_property
from tests.importers.reso_service import home
from tests.support.needs import shared

RENT = {"ListPrice": None, "TotalActualRent": 2100}
RATE = {"ListPrice": None, "LeaseAmount": 18.5}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"StandardStatus": "ActiveUnderContract"}, {"status": "draft"}),
        ({"StandardStatus": None}, {"status": "draft"}),
        ({"StandardStatus": "Closed"}, {"status": "sold", "price": None}),
        ({"StandardStatus": "Expired"}, {"status": "withdrawn"}),
        ({"MlgCanView": False}, {"status": "withdrawn"}),
        ({"InternetEntireListingDisplayYN": "false"}, {"status": "draft"}),
        ({"InternetEntireListingDisplayYN": None}, {"status": "published", "hide_address": False}),
        ({"InternetAddressDisplayYN": False}, {"hide_address": True}),
        ({"PropertyType": "Residential Lease", "ListPrice": 2100}, {"transaction": "rent", "price": 2100}),
        ({"PropertyType": "Commercial Lease", "ListPrice": 18}, {"transaction": "rent", "price": None}),
        (
            {"PropertyType": "Business Opportunity", "LeaseAmount": 3000},
            {"transaction": "sale", "price": 400_000},
        ),
        ({"TransactionType": "For Sale Or Lease"}, {"transaction": "sale", "price": 400_000}),
        (RENT | {"TransactionType": "For sale or rent"}, {"transaction": "rent", "price": 2100}),
        (RENT, {"transaction": "rent", "price": 2100, "price_unit": None}),
        (RATE | {"LeasePerUnit": "square feet"}, {"price": None}),
        (
            RATE | {"LeasePerUnit": "square feet", "LeaseAmountFrequency": "Annually"},
            {"price_unit": "sqft_year"},
        ),
        ({"BathroomsTotalInteger": 3, "BathroomsPartial": 1}, {"bathrooms": 2, "powder_rooms": 1}),
        ({"LivingArea": 100, "LivingAreaUnits": "SquareMeters"}, {"area_sqft": 1076}),
        ({"LivingArea": 100}, {"area_sqft": None}),
        ({"AssociationFee": 900, "AssociationFeeFrequency": "Quarterly"}, {"monthly_fees": 300}),
        ({"PropertySubType": "Single Family Residence"}, {"property_type": "house"}),
        ({"PropertySubType": "Manufactured On Land"}, {"property_type": "mobile_home"}),
        (
            {"PropertySubType": "Single Family", "StructureType": ["Row / Townhouse"]},
            {"property_type": "townhouse"},
        ),
        ({"StructureType": ["Apartment"], "CommonInterest": "Condo/Strata"}, {"property_type": "condo"}),
        ({"PetsAllowed": ["No"], "Cooling": ["Central Air"]}, {"features": ("air_conditioning",)}),
        ({"Furnished": "Unfurnished", "ParkingFeatures": ["No Garage"]}, {"absent_features": ("furnished",)}),
        ({"Country": "US"}, {"currency": "USD"}),
        (
            {"YearBuilt": 9999, "BedroomsTotal": {"odd": 1}, "City": ["odd"]},
            {"year_built": None, "city": None},
        ),
    ],
)
def test_a_property_is_read_as_the_dictionary_defines_it(fields, expected):
    listing = read_property(Entry(home(0, **fields)), Findings())
    assert {name: getattr(listing, name) for name in expected} == expected


def test_a_file_gives_only_the_allowed_fields_and_names_its_agents(site):
    record = home(
        1, ListAgentFullName="Pat Example", ListOfficeName="Example Realty", Media=[{"MediaKey": "1"}]
    )
    path = site.folder / "page.json"
    path.write_text(json.dumps({"@reso.context": "urn:reso:metadata:2.0:resource:property"} | record))
    assert json.loads(site.run("import", path, "--json").stdout)["unusedColumns"] == ["PrivateRemarks"]
    exported = site.run("export").stdout
    assert '"id":"M1","name":"Pat Example","agency":"Example Realty"' in exported
    assert "under the mat" not in exported


def test_an_office_is_not_published_as_a_property(site):
    path = site.folder / "page.json"
    path.write_text(json.dumps({"value": [home(1), {"OfficeKey": "O1", "OfficeName": "Example Realty"}]}))
    report = json.loads(site.run("import", path, "--json").stdout)
    assert (report["published"], report["skipped"]) == (1, 1)


def test_the_published_examples_are_read(site):
    names = ("ddf-property-edmonton.json", "reso-common-format-example.json")
    site.run("import", *(shared(f"data/listings/{name}") for name in names))
    shop, example = site.export()
    found = [shop[key] for key in ("id", "mlsNumber", "propertyType", "price", "areaSqft", "neighbourhood")]
    assert found == ["26576486", "E4375400", "commercial", 2_480_000, 13_000, "Boyle Street"]
    assert len(shop["photos"]) == 3
    assert shop["attribution"]["url"].startswith("https://www.realtor.ca/real-estate/")
    assert (example["city"], example.get("photos"), example.get("price")) == ("Dawson City", None, None)
