"""What the parser tells the user, in both languages."""

from matchai.listings.wording import Pair

_WITHOUT_FILTER = {
    "lot": ("la superficie du terrain", "lot size"),
    "charges": ("les frais, les taxes ou les versements", "fees, taxes or payments"),
    "income": ("les revenus", "income"),
    "assessment": ("l’évaluation", "the assessment"),
    "bathrooms": ("un maximum de salles de bain", "a maximum of bathrooms"),
    "powder_rooms": ("les salles d’eau", "powder rooms"),
    "dwellings": ("le nombre de logements", "the number of units"),
    "storeys": ("les étages", "floors"),
    "rate": ("le prix par superficie", "price per area"),
    "short_stay": ("le prix à la nuit ou à la semaine", "nightly or weekly prices"),
    "payment": ("les montants mensuels d’un achat", "the monthly amounts of a purchase"),
    "travel": ("le temps de trajet", "travel time"),
    "distance": ("la distance d’un lieu qui n’est pas nommé", "the distance from an unnamed place"),
    "room_area": ("la superficie d’une partie de la propriété", "the area of a part of the property"),
}


def no_filter(typed: str, topic: str) -> Pair:
    french, english = _WITHOUT_FILTER[topic]
    return (
        f"« {typed} » n’a pas été appliqué : il n’y a pas de filtre pour {french}.",
        f"“{typed}” was not applied: there is no filter for {english}.",
    )


def not_applied(typed: str) -> Pair:
    return (f"« {typed} » n’a pas été appliqué.", f"“{typed}” was not applied.")


def background(typed: str) -> Pair:
    return (
        f"« {typed} » a été lu comme du contexte, et non comme un filtre.",
        f"“{typed}” was read as background, not as a filter.",
    )


def contradiction(typed: str) -> Pair:
    return (
        f"Les bornes se contredisent : seul « {typed} » a été appliqué.",
        f"The bounds contradict each other: only “{typed}” was applied.",
    )


def read_as(typed: str, meaning: str) -> Pair:
    return (f"« {typed} » a été lu comme {meaning}.", f"“{typed}” was read as {meaning}.")


def read_as_price(typed: str, low: float, high: float) -> Pair:
    amounts = [f"{amount:,.0f}" for amount in dict.fromkeys((low, high))]
    french = " à ".join(amount.replace(",", " ") + " $" for amount in amounts)
    english = " to ".join("$" + amount for amount in amounts)
    return (read_as(typed, french)[0], read_as(typed, english)[1])


def one_centre(typed: str) -> Pair:
    return (
        f"La proximité de « {typed} » n’a pas été appliquée : une recherche n’a qu’un centre.",
        f"Nearness to “{typed}” was not applied: a search has only one centre.",
    )
