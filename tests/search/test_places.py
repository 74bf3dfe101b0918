"""From what people call a place to the place."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matchai.listings.model import Listing
from matchai.listings.text import words
from matchai.search.places import Gazetteer, Place

PLACES = Gazetteer.shipped()


def find(name, gazetteer=PLACES):
    return gazetteer.find(name).place


def stocked(*listings):
    counts = {}
    for listing in listings:
        for place in PLACES.locate(listing).places:
            counts[place] = counts.get(place, 0) + 1
    return PLACES.with_inventory(counts)


def choose(candidates, gazetteer=PLACES, *others):
    return gazetteer.choose([("in", candidates), *(("in", gazetteer.bearers(name)) for name in others)])[0]


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("st-jerome", "Saint-Jérôme"),
        ("STE-AGATHE", "Sainte-Agathe-des-Monts"),
        ("st agathe", "Sainte-Agathe-des-Monts"),
        ("St-Bruno", "Saint-Bruno-de-Montarville"),
        ("mt tremblant", "Mont-Tremblant"),
        ("le Plateau", "Le Plateau-Mont-Royal"),
        ("plateau mont royal", "Le Plateau-Mont-Royal"),
        ("NDG", "Notre-Dame-de-Grâce"),
        ("HoMa", "Hochelaga-Maisonneuve"),
        ("DDO", "Dollard-des-Ormeaux"),
        ("TMR", "Mont-Royal"),
        ("nuns island", "L'Île-des-Soeurs"),
        ("Île-des-Sœurs", "L'Île-des-Soeurs"),
        ("val dor", "Val-d'Or"),
        ("Eastern Townships", "Estrie"),
        ("Laurentides", "Laurentides"),
        ("south shore", "Rive-Sud"),
        ("quebec", "Québec"),
        ("province de Québec", "QC"),
        ("QC", "QC"),
        ("Nouvelle-Écosse", "Nova Scotia"),
        ("PEI", "Prince Edward Island"),
        ("Ville de Laval", "Laval"),
        ("Laval, Québec, Canada", "Laval"),
        ("Laval, QC H7V 3Z5", "H7V"),
        ("Laval (Chomedey)", "Chomedey"),
        ("Chomedey, Laval", "Chomedey"),
        ("Montréal (Rosemont/La Petite-Patrie)", "Rosemont–La Petite-Patrie"),
        ("Gatineau (Gatineau)", "Gatineau"),
        ("Windsor, ON", "Windsor"),
        ("windsor quebec", "Windsor, QC"),
        ("Le Plateau, Gatineau", "Le Plateau, Gatineau"),
        ("Saint-Sauveur", "Saint-Sauveur"),
        ("H2J 1A1", "H2J"),
        ("h2j1a1", "H2J"),
        ("station de métro Laurier", "métro Laurier"),
        ("métro Jarry", "Jarry"),
        ("mtl-nord", "Montréal-Nord"),
        ("Saint-Thomas", "Saint-Thomas"),
        ("metro Sherbrooke", "métro Sherbrooke"),
        ("Sherbrooke", "Sherbrooke"),
    ],
)
def test_a_name_gives_the_official_place(typed, label):
    assert PLACES.label(find(typed)) == label


@pytest.mark.parametrize(
    "name", ["", "?", "Atlantis", "otawa", "prairie", "downtown", "Laval, ON", "Paris, France", "métro"]
)
def test_an_unknown_name_is_not_guessed(name):
    assert PLACES.find(name) is None


def test_every_label_finds_its_place_again():
    gazetteer = stocked(
        Listing(city="Windsor", province="QC"),
        Listing(city="Laval", country="France"),
        Listing(city="Naples", province="FL"),
        Listing(city="Brossard", neighbourhood="Centre"),
        Listing(city="Granby", neighbourhood="Centre"),
    )
    assert [p for p in gazetteer.places.values() if find(gazetteer.label(p), gazetteer) != p] == []


@pytest.mark.parametrize(
    ("outer", "inner", "holds"),
    [
        ("Laval", "Chomedey", True),
        ("Montérégie", "Brossard", True),
        ("Rive-Sud", "Saint-Hubert", True),
        ("Montréal", "NDG", True),
        ("Montréal", "Westmount", False),
        ("Île de Montréal", "Westmount", True),
        ("West Island", "Pierrefonds", True),
        ("le Plateau", "Mile End", True),
        ("le Plateau", "H2J", True),
        ("Estrie", "Granby", True),
        ("Saguenay", "Chicoutimi", True),
        ("Ottawa", "Kanata", True),
        ("Halifax", "Dartmouth", True),
        ("GTA", "Scarborough", True),
        ("Chomedey", "Laval", False),
    ],
)
def test_places_nest(outer, inner, holds):
    assert find(inner).within(find(outer)) is holds


@pytest.mark.parametrize(
    ("text", "end", "name"),
    [
        ("a montreal nord svp", 3, "Montréal-Nord"),
        ("a montreal au nord", 2, "Montréal"),
        ("a st jean sur richelieu", 5, "Saint-Jean-sur-Richelieu"),
        ("a st jean sur le bord", 3, "Saint-Jean-sur-Richelieu"),
        ("pres h2j 1a1 svp", 3, "H2J"),
    ],
)
def test_the_longest_name_is_matched(text, end, name):
    found_end, candidates = PLACES.match(words(text), 1)
    assert (found_end, choose(candidates).place.name) == (end, name)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("otawa", "Ottawa"),
        ("missisauga", "Mississauga"),
        ("sherbroke", "Sherbrooke"),
        ("st hyacinte", "Saint-Hyacinthe"),
        ("longeuil", "Longueuil"),
        ("troisrivieres", "Trois-Rivières"),
        ("st jean sur richelieux", "Saint-Jean-sur-Richelieu"),
    ],
)
def test_small_slips_are_forgiven(typed, name):
    end, candidates = PLACES.match_typo(words(typed), 0)
    assert (end, choose(candidates).place.name) == (len(words(typed)), name)


def test_housing_words_are_no_misspelled_places():
    common = "maison garage chambre terrasse lumineux piscine condo sunny quiet garden million balcon marble"
    assert [word for word in common.split() if PLACES.match_typo([word], 0)] == []


def test_context_then_listings_then_size_choose_among_namesakes():
    _, windsors = PLACES.match(["windsor"], 0)
    in_quebec = stocked(Listing(city="Windsor", province="QC"))
    assert choose(windsors).place.province == "ON"
    assert find("Windsor, QC") in choose(windsors).alternatives
    assert choose(windsors, in_quebec).place.province == "QC"
    assert choose(windsors, in_quebec, "Nova Scotia").place.province == "NS"
    assert in_quebec.label(find("Windsor, ON")) == "Windsor, ON"


def test_a_major_city_does_not_lose_to_a_hamlet_with_listings():
    gazetteer = stocked(Listing(city="Victoria", province="PE"), Listing(city="Montreal", province="WI"))
    assert find("Victoria", gazetteer).province == "BC"
    assert find("Montréal", gazetteer).province == "QC"


def test_a_place_named_only_in_listings_is_understood():
    gazetteer = stocked(Listing(city="Val-des-Hiboux", region="Estrie"))
    place = find("val des hiboux", gazetteer)
    assert place.within(find("Estrie"))
    assert gazetteer.match_typo(words("val des hibous"), 0) == (3, (place,))
    assert PLACES.find("val des hiboux") is None
    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(place), type=Place)
    assert msgspec.structs.astuple(stored) == msgspec.structs.astuple(place)


def test_a_district_named_like_a_common_word_needs_its_city():
    gazetteer = stocked(Listing(city="Granby", neighbourhood="Est"))
    assert gazetteer.match(words("elle est belle"), 1) is None
    assert gazetteer.label(find("Est, Granby", gazetteer)) == "Est, Granby"


def test_a_refused_name_gets_suggestions():
    assert PLACES.similar("Gatinau")[0].name == "Gatineau"
    assert PLACES.similar("Laval, ON")[0].name == "Laval"
    assert PLACES.similar("zzzzqqqq") == []


def test_near_reaches_further_around_larger_places():
    radii = [PLACES.default_radius_km(find(name)) for name in ("métro Laurier", "H2J", "Granby", "Toronto")]
    assert radii == [1, 2, 15, 25]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.text(max_size=60) | st.lists(st.sampled_from(["quebec", "st", "métro", ",", "(", "h2j"])).map(" ".join)
)
def test_any_text_finds_nothing_or_a_place_with_a_label(text):
    choice = PLACES.find(text)
    assert choice is None or find(PLACES.label(choice.place)) == choice.place
