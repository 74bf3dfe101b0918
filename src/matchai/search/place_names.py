"""The places that a search's filters name, resolved together and given their official names."""

from msgspec import Struct

from matchai.listings.wording import Pair
from matchai.search.places import Choice, Gazetteer, Place, Role
from matchai.search.query import Names

MOST_NOTES = 5


class Named(Struct, gc=False):
    """The places that a search is to be in, or near, or out of."""

    places: list[Place] = []
    # An unknown name stays as it was typed, and has no place.
    labels: tuple[str, ...] = ()


class NamedPlaces(Struct, frozen=True, gc=False):
    inside: Named
    near: Named
    outside: Named
    unknown_notes: list[Pair]
    ambiguous: list[tuple[Role, str, Choice]]


def name_places(gazetteer: Gazetteer, inside: Names, near: str | None, outside: Names) -> NamedPlaces:
    names: dict[Role, Names] = {"in": inside, "near": (near,) if near else (), "not": outside}
    given = [(role, name) for role, texts in names.items() for name in texts]
    by_role = {role: Named() for role in names}
    ambiguous = []
    for one in gazetteer.resolve(tuple((role, gazetteer.bearers(name)) for role, name in given)):
        by_role[one.role].places.append(one.choice.place)
        by_role[one.role].labels += (one.label,)
        if one.choice.alternatives:
            ambiguous.append((one.role, given[one.index][1], one.choice))
    unknown = [(role, name) for role, name in dict.fromkeys(given) if not gazetteer.bearers(name)]
    for role, name in unknown:
        by_role[role].labels += (name,)
    notes = [_unknown(gazetteer, name) for _, name in unknown[:MOST_NOTES]]
    return NamedPlaces(by_role["in"], by_role["near"], by_role["not"], notes, ambiguous)


def _unknown(gazetteer: Gazetteer, name: str) -> Pair:
    french, english = f"Lieu inconnu : « {name} ».", f'Unknown place: "{name}".'
    if similar := ", ".join(map(gazetteer.label, gazetteer.similar(name))):
        return f"{french} Vouliez-vous dire {similar}?", f"{english} Did you mean {similar}?"
    return french, english
