"""What a reading holds besides its filters: keywords, notes, an address and a language."""

from datetime import UTC, datetime

import pytest

from matchai.search.parser.vocabulary import entries


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("Bonjour, je cherche un condo Lumineux et ensoleillé svp", ["Lumineux", "ensoleillé"]),
        ("bright condo near a school with hardwood floors", ["bright", "school", "hardwood", "floors"]),
        ("condo calme, pas de tapis", ["calme"]),
        ("condo rue Sherbrooke à Montréal", ["rue", "Sherbrooke"]),
        ("maison avec bureau", ["bureau"]),
        ("what do you have available?", []),
    ],
)
def test_keywords_are_the_content_words_as_typed(parser, text, keywords):
    assert parser.read(text).keywords == keywords


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("1200 boul. des Érables, Laval", "1200 boul. des Érables"),
        ("4500, avenue Papineau app. 300", "4500, avenue Papineau"),
        ("402-1200 rue Guy Montréal", "402-1200 rue Guy"),
        ("1500 12e Avenue Lachine", "1500 12e Avenue"),
        ("1200 Sherbrooke Ouest", "1200 Sherbrooke Ouest"),
        ("45 Mountain View Rd", "45 Mountain View Rd"),
        ("what is the price of 77 Weber Street East in Kitchener?", "77 Weber Street East"),
        ("2 bedroom King Street", None),
    ],
)
def test_a_civic_number_makes_an_address_and_no_price(parser, text, address):
    reading = parser.read(text)
    assert reading.address == address
    assert reading.filters.price_max is None


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("terrain de 30 000 pi2", "“30 000 pi2” was not applied: there is no filter for lot size."),
        ("condo fees under $300", "“$300” was not applied: there is no filter for fees, taxes or payments."),
        ("triplex grossing 60k", "“60k” was not applied: there is no filter for income."),
        ("max 2 baths", "“2 baths” was not applied: there is no filter for a maximum of bathrooms."),
        ("20 minutes from Ottawa", "“20 minutes” was not applied: there is no filter for travel time."),
        ("9000 km from Ottawa", "“9000 km” was not applied."),
        ("condo, no carpet", "“no carpet” was not applied."),
        ("Toronto is too dear, show me Guelph", "“Toronto” was read as background, not as a filter."),
        ("house under 600", "“600” was read as $600,000."),
        ("maison à sherbroke", "“sherbroke” was read as Sherbrooke."),
        ("near Laval or Brossard", "Nearness to “Brossard” was not applied: a search has only one centre."),
        ("over 700k, under 500k", "The bounds contradict each other: only “500k” was applied."),
    ],
)
def test_what_is_not_applied_as_typed_gets_a_note(parser, text, note):
    assert [english for _, english in parser.read(text).notes] == [note]


def test_namesakes_are_named_unless_the_sentence_settles_them(parser):
    ((french, english),) = parser.read("house in Windsor").notes
    assert "Windsor, ON" in english
    assert "Windsor, QC" in french
    assert "read as the city" in parser.read("condo Québec").notes[0][1]
    assert parser.read("condo à Québec").notes == []
    settled = parser.read("maison à Windsor, Québec")
    assert (settled.filters.places, settled.notes) == (("Windsor, QC",), [])


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("maison St-Zorglub-des-Monts", ("St-Zorglub-des-Monts",)),
        ("house in Nowhere Falls", ("Nowhere Falls",)),
        ("condo in zorglub", ("zorglub",)),
        ("condo à Laval ou Zorglub", ("Laval", "Zorglub")),
        ("house in foreclosure", ()),
        ("house in Spanish style", ()),
        ("maison à aménager", ()),
        ("maison avec cave à vins", ()),
        ("condo with built-in microwave", ()),
        ("house in popular area", ()),
        ("condo secteur piéton", ()),
        ("condo with Gaggenau appliances", ()),
    ],
)
def test_an_unlisted_place_is_kept_as_typed(parser, text, places):
    assert parser.read(text).filters.places == places


def test_a_brokers_name_is_no_place(parser):
    filters = parser.read("inscriptions de Marie Tremblay à Laval").filters
    assert (filters.professional, filters.places) == ("Marie Tremblay", ("Laval",))


def test_a_buildings_age_gives_a_year(parser):
    assert parser.read("maison de moins de 10 ans").filters.year_built_min == datetime.now(UTC).year - 10


@pytest.mark.parametrize(
    ("text", "language"), [("maison a vendre", "fr"), ("house with piscine", "en"), ("condo Laval", None)]
)
def test_the_language_is_that_of_most_words(parser, text, language):
    assert parser.read(text).language == language


def test_no_phrase_of_the_vocabulary_has_two_meanings():
    meanings = {}
    for phrase, term in entries():
        meanings.setdefault(phrase, set()).add((term.kind, term.value))
    assert {phrase: found for phrase, found in meanings.items() if len(found) > 1} == {}
