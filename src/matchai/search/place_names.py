"""The places that a search's filters name, resolved together and given their official names."""

from msgspec import Struct

from matchai.listings.wording import Pair
from matchai.search.places import Choice, Gazetteer, Place, Role

MOST_NOTES = 5
_ROLES: tuple[Role, ...] = ("in", "near", "not")


class NamedPlaces(Struct, frozen=True):
    places: dict[Role, list[Place]]
    # An unknown name stays as it was typed, and has no place.
    labels: dict[Role, tuple[str, ...]]
    unknown_notes: list[Pair]
    ambiguous: list[tuple[Role, str, Choice]]


def name_places(gazetteer: Gazetteer, *names: tuple[str, ...]) -> NamedPlaces:
    """Takes the names to be in, to be near, and to stay out of."""
    given = [(role, name) for role, texts in zip(_ROLES, names, strict=True) for name in texts]
    known = [(role, name) for role, name in given if gazetteer.bearers(name)]
    named = NamedPlaces({role: [] for role in _ROLES}, dict.fromkeys(_ROLES, ()), [], [])
    for one in gazetteer.resolve(tuple((role, gazetteer.bearers(name)) for role, name in known)):
        named.places[one.role].append(one.choice.place)
        named.labels[one.role] += (one.label,)
        if one.choice.alternatives:
            named.ambiguous.append((one.role, known[one.index][1], one.choice))
    for role, name in dict.fromkeys(given):
        if not gazetteer.bearers(name):
            named.labels[role] += (name,)
            if len(named.unknown_notes) < MOST_NOTES:
                named.unknown_notes.append(_unknown(gazetteer, name))
    return named


def _unknown(gazetteer: Gazetteer, name: str) -> Pair:
    french, english = f"Lieu inconnu : « {name} ».", f'Unknown place: "{name}".'
    if similar := ", ".join(map(gazetteer.label, gazetteer.similar(name))):
        return f"{french} Vouliez-vous dire {similar}?", f"{english} Did you mean {similar}?"
    return french, english
