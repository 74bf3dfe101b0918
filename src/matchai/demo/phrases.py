"""What the demo's titles and descriptions are made of. Each phrase is a pair: French, English.

Only `FEATURE_SENTENCES` and `HEADLINES` may speak of a feature, so that text and facts always agree.
"""

from matchai.listings.model import Feature

Phrase = tuple[str, str]

# Masculine, feminine, English.
ADJECTIVES = (
    ("lumineux", "lumineuse", "Bright"),
    ("rénové", "rénovée", "Renovated"),
    ("spacieux", "spacieuse", "Spacious"),
    ("chaleureux", "chaleureuse", "Welcoming"),
    ("impeccable", "impeccable", "Immaculate"),
    ("ensoleillé", "ensoleillée", "Sunny"),
    ("bien entretenu", "bien entretenue", "Well-kept"),
    ("au goût du jour", "au goût du jour", "Updated"),
)
LAND_ADJECTIVES = (
    ("boisé", "boisée", "Wooded"),
    ("prêt à bâtir", "prête à bâtir", "Ready-to-build"),
    ("plat et dégagé", "plate et dégagée", "Level, cleared"),
)

# The features worth a place in a title, best first.
HEADLINES: dict[Feature, Phrase] = {
    "waterfront": (" au bord de l’eau", " on the waterfront"),
    "intergenerational": (" avec logement intergénération", " with an in-law suite"),
    "pool": (" avec piscine", " with a pool"),
    "view": (" avec vue panoramique", " with a panoramic view"),
    "fireplace": (" avec foyer", " with a fireplace"),
    "garage": (" avec garage", " with a garage"),
    "yard": (" avec cour", " with a backyard"),
    "balcony": (" avec balcon", " with a balcony"),
}

FEATURE_SENTENCES: dict[Feature, tuple[Phrase, ...]] = {
    "pool": (
        ("La piscine chauffée prolonge l’été.", "The heated pool makes summer last."),
        ("Piscine au sel et coin détente.", "Saltwater pool and lounging area."),
    ),
    "garage": (
        ("Garage chauffé avec rangement.", "Heated garage with storage."),
        ("Le garage vous évite de déneiger l’auto.", "The garage keeps the snow off your car."),
    ),
    "parking": (
        ("Stationnement extérieur inclus.", "Outdoor parking is included."),
        ("Stationnement privé à la porte.", "Private parking at the door."),
    ),
    "waterfront": (
        ("Au bord de l’eau, avec quai privé.", "Waterfront, with a private dock."),
        ("Directement au bord de l’eau, plein ouest.", "Right on the waterfront, facing west."),
    ),
    "fireplace": (
        ("Un foyer au bois réchauffe le salon.", "A wood fireplace warms the living room."),
        ("Foyer au gaz habillé de pierre.", "Stone-clad gas fireplace."),
    ),
    "balcony": (
        ("Grand balcon orienté au sud.", "Large south-facing balcony."),
        ("Le balcon reçoit le soleil du matin.", "The balcony gets the morning sun."),
    ),
    "basement": (
        ("Sous-sol aménagé avec salle familiale.", "Finished basement with a family room."),
        ("Sous-sol pleine hauteur avec atelier.", "Full-height basement with a workshop."),
    ),
    "elevator": (("Immeuble en béton avec ascenseur.", "Concrete building with an elevator."),),
    "air_conditioning": (
        ("Climatisation centrale.", "Central air conditioning."),
        ("Climatisation murale récente.", "Recent wall-mounted air conditioning."),
    ),
    "furnished": (("Le tout est offert meublé.", "It comes fully furnished."),),
    "pets_allowed": (("Animaux acceptés.", "Pets are allowed."),),
    "yard": (
        ("Cour clôturée et arbres matures.", "Fenced backyard with mature trees."),
        ("Cour intime avec terrasse et potager.", "Private backyard with a patio and vegetable beds."),
    ),
    "view": (
        ("Vue panoramique sur les environs.", "Panoramic view of the surroundings."),
        ("Vue dégagée sur les couchers de soleil.", "Unobstructed view of the sunsets."),
    ),
    "ev_charger": (("Borne de recharge déjà installée.", "An EV charger is already installed."),),
    "accessible": (("Accès adapté aux fauteuils roulants.", "Wheelchair accessible throughout."),),
    "intergenerational": (
        ("Logement intergénération avec entrée privée.", "In-law suite with its own entrance."),
    ),
    "heating_included": (("Chauffage inclus.", "Heating included."),),
    "new_construction": (("Construction neuve sous garantie.", "New construction, under warranty."),),
}

INTERIORS: tuple[Phrase, ...] = (
    ("Aire ouverte baignée de lumière naturelle.", "Open-plan living, full of natural light."),
    ("Cuisine avec îlot et comptoirs de quartz.", "Kitchen with an island and quartz counters."),
    ("Planchers de bois franc et plafonds de neuf pieds.", "Hardwood floors and nine-foot ceilings."),
    (
        "Salle de bain avec douche en céramique et plancher chauffant.",
        "Tiled shower and heated bathroom floor.",
    ),
    (
        "Beaucoup de rangement et un coin bureau pour le télétravail.",
        "Ample storage and a nook for remote work.",
    ),
    ("Grandes fenêtres sur deux côtés et peinture fraîche.", "Large windows on two sides and fresh paint."),
    (
        "Électroménagers en inox et salle de lavage séparée.",
        "Stainless appliances and a separate laundry room.",
    ),
    ("Boiseries soignées et beaucoup de cachet.", "Fine woodwork and plenty of character."),
    ("Insonorisation supérieure et finition contemporaine.", "Superior soundproofing and modern finishes."),
)
_PLEX: tuple[Phrase, ...] = (
    ("Tous les logements sont loués à des locataires stables.", "Every unit is let to long-term tenants."),
    ("Le rez-de-chaussée sera libre pour l’acheteur.", "The ground floor will be free for the buyer."),
    ("Toiture et maçonnerie refaites récemment.", "The roof and brickwork were recently redone."),
)
_LAND: tuple[Phrase, ...] = (
    ("Test de sol fait, électricité à la rue.", "Soil test done, power at the road."),
    ("Zonage résidentiel, sans délai pour construire.", "Zoned residential, with no deadline to build."),
)
_COMMERCIAL: tuple[Phrase, ...] = (
    ("Grande vitrine sur une artère passante.", "Wide storefront on a busy street."),
    ("Convient à un bureau, une clinique ou un café.", "Suits an office, a clinic or a café."),
)
_FARM: tuple[Phrase, ...] = (
    ("Grange, écurie et pâturages clôturés.", "Barn, stable and fenced pasture."),
    ("Érablière, verger et terre cultivable.", "Sugar bush, orchard and arable fields."),
)
DETAILS = {"plex": _PLEX, "land": _LAND, "commercial": _COMMERCIAL, "farm": _FARM}

_IN_TOWN: tuple[Phrase, ...] = (
    (
        "cafés, épiceries et transport en commun à distance de marche.",
        "walk to cafés, groceries and transit.",
    ),
    ("vie de quartier animée, près des pistes cyclables.", "a lively area, close to bike paths."),
    (
        "rue tranquille, à deux pas d’un parc et d’une école.",
        "a quiet street, steps from a park and a school.",
    ),
    (
        "près du marché, de la bibliothèque et des restaurants.",
        "near the market, the library and restaurants.",
    ),
)
_SUBURB: tuple[Phrase, ...] = (
    ("secteur familial, près des écoles et des garderies.", "a family area, near schools and daycares."),
    (
        "croissant paisible, à quelques minutes de l’autoroute.",
        "a peaceful crescent, minutes from the highway.",
    ),
    ("rue tranquille, proche des parcs et des commerces.", "a quiet street, close to parks and shops."),
)
_OUTDOORS: tuple[Phrase, ...] = (
    ("sentiers de randonnée et de ski de fond tout près.", "hiking and cross-country ski trails nearby."),
    (
        "le calme de la nature, à dix minutes du village.",
        "the quiet of nature, ten minutes from the village.",
    ),
)
SURROUNDINGS = {
    "downtown": _IN_TOWN,
    "urban": _IN_TOWN,
    "city": _IN_TOWN + _SUBURB,
    "suburb": _SUBURB,
    "town": _SUBURB,
    "resort": _OUTDOORS,
    "country": _OUTDOORS,
}

FRENCH_STREETS = tuple(
    f"{kind} {name}"
    for kind in ("rue", "rue", "avenue", "boulevard", "chemin")
    for name in (
        "des Érables", "des Tilleuls", "des Merisiers", "des Hirondelles", "des Mésanges", "du Verger",
        "du Moulin", "des Pionniers", "de la Sapinière", "des Lilas", "du Coteau", "des Artisans",
    )
)  # fmt: skip
ENGLISH_STREETS = tuple(
    f"{name} {kind}"
    for kind in ("Street", "Avenue", "Road", "Crescent")
    for name in ("Maple", "Birch", "Heron", "Orchard", "Juniper", "Foundry", "Larkspur", "Alder", "Meadow")
)
