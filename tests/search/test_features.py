import pytest

from matchai.search.features import features_in


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("Garage double, PISCINE creusée et foyer au gaz.", "garage pool fireplace", ""),
        ("4½ chauffé, éclairé, meublé. Chats acceptés!", "heating_included furnished pets_allowed", ""),
        ("Au bord de l’eau, vue imprenable, deux balcons", "waterfront view balcony", ""),
        ("Central air, fenced yard and an in-law suite", "air_conditioning yard intergenerational", ""),
        ("Pas d'animaux. Non meublé.", "", "pets_allowed furnished"),
        ("Sans ascenseur ni stationnement, avec balcon", "balcony", "elevator parking"),
        ("No pets. Parking not included.", "", "pets_allowed parking"),
        ("Près de la piscine municipale", "", ""),
        ("À 5 minutes du parc et de la piscine. Grande cour.", "yard", ""),
        ("Possibilité de garage", "", ""),
        ("Fireplace rough-in, room for a pool, pool table", "", ""),
        ("Semi-meublé, stationnement sur rue", "", ""),
        ("Rangement au sous-sol, travaux en cours", "", ""),
        ("Sous-sol aménagé", "basement", ""),
        ("The bright foyer leads to the kitchen", "", ""),
        ("Terrasse commune sur le toit", "", ""),
        ("Toiture neuve, vue à confirmer", "", ""),
        ("Meublé ou non meublé", "", ""),
        ("", "", ""),
    ],
)
def test_features_are_read_with_negation_and_nearness(text, present, absent):
    assert features_in(text) == (set(present.split()), set(absent.split()))
