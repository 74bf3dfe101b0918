"""What is taken out of a listing's text, and what must stay."""

import pytest

from matchai.listings.model import Listing
from matchai.listings.publication import public_listing


def shown(description, **fields):
    return public_listing(Listing(description=description, **fields)).description


@pytest.mark.parametrize(
    "contact",
    [
        "514-555-0101",
        "(514) 555-0101",
        "514 555 0101",
        "514\u00a0555\u20110101",
        "514.555.01.01",
        "5145550101",
        "+1 514 555-0101",
        "1-800-555-0101",
        "555-0101",
        "+33 1 99 00 01 01",
        "jean.exemple+maison@example.com",
        "jean (at) example.com",
    ],
)
def test_contact_details_are_masked(contact):
    assert shown(f"Écrivez-moi : {contact}, merci") == "Écrivez-moi : •••, merci"


@pytest.mark.parametrize(
    "text",
    [
        "Prix : 1 250 000 $, revenus 105 000 $",
        "De 900-1200 pi², loyers 875-1025 $",
        "Rénové 2019-2021, libre le 2027-07-01",
        "Centris 12345678, lot 1 234 567",
        "3 + 1 chambres @ 2 pas du métro",
    ],
)
def test_other_numbers_stay(text):
    assert shown(text) == text


@pytest.mark.parametrize(
    ("address", "text", "expected"),
    [
        ("1200, boul. des Érables", "Au 1200 boulevard des Erables, calme", "Au •••, calme"),
        (
            "45 King Street West, Unit 5",
            "Steps from shops on King St. in N2L 3G1",
            "Steps from shops on ••• St. in N2L",
        ),
        ("88 rue Saint-Denis", "Sur la rue St-Denis!", "Sur la •••!"),
        ("310, 12e Avenue", "Situé sur la 12e avenue", "Situé sur ••• avenue"),
        (None, "Visitez le 77, chemin du Lac-Vert ou 9 Maple Road", "Visitez ••• ou •••"),
    ],
)
def test_a_hidden_address_leaves_the_text(address, text, expected):
    assert shown(text, address=address, hide_address=True) == expected


def test_only_web_addresses_become_links():
    photos = (
        "javascript:alert(1)",
        "//example.com/a.jpg",
        "https://a.example.com;x/b.jpg",
        'https://example.com/a "b".jpg',
    )
    listing = public_listing(Listing(photos=photos, source_url="data:text/html,x"))
    assert (listing.photos, listing.source_url) == (("https://example.com/a%20%22b%22.jpg",), None)
