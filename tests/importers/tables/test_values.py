"""Values as people type them. Each table is one column of one file."""

import csv
import io

import pytest

CASES = {
    ("Prix", "price"): {
        "549 000 $": 549_000,
        "549\u202f000,50\xa0$": 549_000.5,
        "$549,000.00": 549_000,
        "549.000": 549_000,
        "$1.2M": 1_200_000,
        "1,25 M$": 1_250_000,
        "1.250M": 1_250_000,
        "600k": 600_000,
        "5.49E+05": 549_000,
        "CAD 549,000": 549_000,
        "1 800 $/mois": 1800,
        "$1,800 Monthly": 1800,
        "prix sur demande": None,
        "-1": None,
        "0": None,
        "-549000": None,
        "12,34,567": None,
        "#N/A": None,
        "549 000 $ ou 2 500 $/mois": None,
    },
    ("Prix (k$)", "price"): {"549": 549_000},
    ("Rent", "priceUnit"): {
        "14,50 $/pi²/an": "sqft_year",
        "$2/sq. ft./month": "sqft_month",
        "$150/m2": "sqm",
        "$600/week": "week",
        "$120 per night": "day",
        "$1,500/mo": None,
    },
    ("Chambres", "bedrooms"): {
        "3": 3,
        "3.0": 3,
        "3 + 1": 4,
        "2 + Den": 2,
        "4½": 2,
        "5 1/2": 3,
        "Studio": 0,
        "2 Beds": 2,
        "3 chambres": 3,
        "2-3": None,
        "-1": None,
        "500": None,
    },
    ("Grandeur", "bedrooms"): {"1½": 0, "3 ½": 1, "31/2": 1, "4.5": 2, "5 et demi": 3},
    ("Baths", "bathrooms"): {"2": 2, "2,5": 2.5, "1 1/2": 1.5, "2 + 1": 2, "1.5e+00": 1.5, "0": None},
    ("Superficie", "areaSqft"): {
        "1 140": 1140,
        "1,140 sq. ft.": 1140,
        "1140 pi²": 1140,
        "1140 pc": 1140,
        "100 m²": 1076,
        "118,5 mc": 1276,
        "1 500 pi² (139,35 m²)": 1500,
        "600-699": None,
        "24x40": None,
    },
    ("Lot size", "lotAreaSqft"): {
        "0.125 acres": 5445,
        "1 ha": 107_639,
        "50 x 100": 5000,
        "15 m x 30 m": 4844,
        "under 1/2 acre": None,
    },
    ("Available on", "availableDate"): {
        "2027-07-01": "2027-07-01",
        "25/07/2027": "2027-07-25",
        "01/07/2027": "2027-07-01",
        "46569": "2027-07-01",
        "1er juillet 2027": "2027-07-01",
        "July 1st, 2027": "2027-07-01",
        "1-Jul-27": "2027-07-01",
        "2027/7/1 10:00": "2027-07-01",
        "immédiatement": None,
        "31/02/2027": None,
    },
    ("Info", "bedrooms"): {"3 chambres, 2 salles de bain": 3, "2 bd | 1 ba | 700 sqft": 2},
    ("Year built", "yearBuilt"): {"1977": 1977, "1977.0": 1977, "1,977": 1977, "1950s": None, "0": None},
    ("Address", "city"): {
        "12 rue Sherbrooke": None,
        "12, chemin de Chambly": None,
        "2200, Ontario": None,
        "12 rue A, Québec": "Québec",
        "12 rue A, Lévis, Québec": "Lévis",
        "12 rue A, Laval (Québec) H7V 3Z5": "Laval",
        "12 rue A\nGATINEAU QC  J8X 1A1": "Gatineau",
        "12 Main St|Smallville, Ontario": "Smallville",
        "12 Main St Halifax NS": "Halifax",
        "Ville de Québec, QC G1K, Canada": "Québec",
    },
    ("Garage", "features"): {
        "Oui": ["garage"],
        "2": ["garage"],
        "Attaché": ["garage"],
        "0": None,
        "No garage": None,
    },
    ("Amenities", "features"): {
        "Pool; Fireplace": ["pool", "fireplace"],
        "['Balcon', 'Ascenseur']": ["balcony", "elevator"],
        "No pets, Near pool, Semi-furnished": None,
    },
    ("Description", "description"): {"<p>A &amp; B</p><br>C": "A & B\nC", "1 < 2": "1 < 2", "null": None},
}


@pytest.mark.parametrize(("header", "key"), CASES)
def test_a_value_is_read_exactly_or_not_at_all(load, header, key):
    cases = CASES[header, key]
    text = io.StringIO()
    csv.writer(text).writerows(
        [("Id", "Title", header), *((f"r{n}", "Home", cell) for n, cell in enumerate(cases))]
    )
    found = {listing["id"]: listing.get(key) for listing in load(text.getvalue().encode())}
    assert {cell: found[f"r{n}"] for n, cell in enumerate(cases)} == cases
