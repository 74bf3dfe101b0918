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
        "514—555—0101",
        "514_555_0101",
        "514\u200b555\u200b0101",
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
        "Loyer 875-1250 par mois, revenus 245 000 2023, évaluation 425 300 2024",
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
        (
            "45 5e Avenue",
            "Sur la 5ème Avenue, au 45 : grand 5 pièces",
            "Sur ••• Avenue, au ••• : grand 5 pièces",
        ),
        ("1 Main St", "Main floor laundry, on Main Street", "Main floor laundry, on ••• Street"),
        ("250 chemin du Lac, Magog", "Bord du lac à Magog, chemin du Lac", "Bord du lac à Magog, •••"),
        ("9 rue Érable", "E\u0301rable, 45.54321, voir tour.example.com/9rue", "•••, voir •••"),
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


def test_links_that_spell_out_something_private_are_dropped():
    photos = ("https://example.com/12-elm-st/1.jpg", "https://example.com/film/1.jpg")
    assert public_listing(Listing(address="12 Elm St", hide_address=True, photos=photos)).photos == photos[1:]
    assert (
        public_listing(Listing(source_url="https://example.com/tel-418-555-0114/5263994077")).source_url
        is None
    )
    assert public_listing(Listing(source_url="https://example.com/beau-logement/5263994077")).source_url
