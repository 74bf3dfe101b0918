"""Fictional brokers, with phone numbers and domains that are reserved for fiction."""

from random import Random

from matchai.demo.photos import photo_url
from matchai.demo.places import Place
from matchai.listings.model import Bilingual, Professional, Publication
from matchai.listings.text import words

# fmt: off
_FIRST_NAMES = (
    "Hélène", "Marc", "Sophie", "Karim", "Mélanie", "Olivier", "Nadia", "Étienne", "Camille", "Daniel",
    "Linh", "Mathieu", "Isabelle", "Samuel", "Priya", "Antoine", "Geneviève", "Luca", "Amélie", "Owen",
    "Fatima", "Gabriel", "Chloé", "Wei", "Josée", "Andrés", "Émilie", "Noah", "Maude", "Félix",
)
_LAST_NAMES = (
    "Exemple", "Beaulac", "Desrosiers", "Haddad", "Lavigne", "Marchand", "Nguyen", "Bellerose", "Ferland",
    "Whitlock", "Morissette", "Rinaldi", "Lachance", "Okafor", "Prévost", "Sandhu", "Thibodeau", "Vaillant",
    "Calloway", "Dufresne", "Moreno", "Quenneville", "Ashby", "Robitaille", "Sirois", "Chen", "Joseph",
    "Valcourt", "Hartwell", "Brisebois", "Kowal", "Papineau", "Doucet", "Lindgren", "Rochon", "Amrani",
    "Gill",
)
# fmt: on
_QUEBEC_AGENCIES = ("Immeubles Exemple", "Groupe Exemple", "Exemple et Cie")
_OTHER_AGENCIES = ("Example Realty", "Northern Example Homes")
_QUEBEC_TITLES = (
    Bilingual(fr="Courtier immobilier résidentiel", en="Residential real estate broker"),
    Bilingual(fr="Courtier immobilier", en="Real estate broker"),
)
_OTHER_TITLE = Bilingual(fr="Courtier immobilier", en="Real estate broker")
_OTHER_LANGUAGES = ("es", "ar", "it", "zh", "pt", "vi")
_PUBLICATIONS: list[tuple[Publication, ...]] = [("page",), ("card",), ()]
_PUBLICATIONS += [("page", "card")] * 4
_SPECIALTIES = (
    ("les premiers acheteurs", "first-time buyers"),
    ("les familles qui s’agrandissent", "growing families"),
    ("les investisseurs", "investors"),
    ("les nouveaux arrivants", "newcomers"),
    ("les retraités qui veulent plus petit", "retirees who are downsizing"),
)


def make_broker(number: int, territory: list[Place], rng: Random) -> Professional:
    """Broker 0 has a site of her own."""
    # The two lists' lengths share no factor, so names repeat only after every pair is used.
    name = f"{_FIRST_NAMES[number % len(_FIRST_NAMES)]} {_LAST_NAMES[number % len(_LAST_NAMES)]}"
    home = territory[0]
    in_quebec = home.province == "QC"
    languages = ["fr", "en"] if in_quebec or rng.random() < 0.3 else ["en"]
    if rng.random() < 0.35:
        languages.append(rng.choice(_OTHER_LANGUAGES))
    years, (clients_fr, clients_en) = rng.randint(3, 28), rng.choice(_SPECIALTIES)
    return Professional(
        id=f"b{number + 1}",
        name=name,
        title=rng.choice(_QUEBEC_TITLES) if in_quebec else _OTHER_TITLE,
        agency=f"{rng.choice(_QUEBEC_AGENCIES)}, agence immobilière"
        if in_quebec
        else rng.choice(_OTHER_AGENCIES),
        published=rng.choice(_PUBLICATIONS) if number else ("site", "page", "card"),
        domain=None if number else "helene.example.com",
        phone=f"{home.area_code}-555-01{(number + 1) % 100:02}",
        email=f"{'.'.join(words(name))}@example.com",
        languages=tuple(languages),
        places=tuple(dict.fromkeys(place.city for place in territory)),
        bio=Bilingual(
            fr=f"Depuis {years} ans, j’accompagne surtout {clients_fr}, de la première visite à la remise "
            "des clés. Je connais chaque rue de mon secteur et je réponds le jour même.",
            en=f"For {years} years I have worked mostly with {clients_en}, from the first visit to the day "
            "they get the keys. I know every street in my area and I answer the same day.",
        ),
        photo=photo_url("portrait", number) if number % 6 != 5 else None,
        fictional=True,
    )
