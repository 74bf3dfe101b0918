"""Settles the places of a sentence: which namesake each one is, and which only qualify another."""

from matchai.search.parser import notes
from matchai.search.parser.draft import Draft, Mention, Role
from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.scanner import Scan
from matchai.search.places import Gazetteer, Place
from matchai.search.query import Filters

Candidates = tuple[Place, ...]

_KM_PER_UNIT = {"km": 1.0, "miles": 1.609344, "metres": 0.001}
_MAX_RADIUS_KM = 5000
_MAX_CONTEXT = 4
# Before "Québec", these words mean the province.
_PROVINCE_CUES = frozenset(
    ("au", "du", "le", "province", "across", "throughout", "rural", "northern", "southern")
)


def set_places(scan: Scan, draft: Draft, filters: Filters, gazetteer: Gazetteer) -> list[Place]:
    """Sets the filters of place, and returns the places that are sought."""
    named = _without_qualifiers(scan, _without_background(scan, draft))
    certain = [places[0] for _, _, places in named if len(places) == 1][:_MAX_CONTEXT]
    labels: dict[Role, list[str]] = {"in": [], "not": [], "near": []}
    sought = []
    for lexeme, role, places in named:
        if not places:
            labels[role].append(scan.sentence.quote(lexeme.start, lexeme.end))
            continue
        choice = gazetteer.choose(places, certain)
        label = gazetteer.label(choice.place)
        if choice.alternatives or lexeme in scan.corrected_places:
            typed = scan.sentence.quote(lexeme.start, lexeme.end)
            others = [_full_name(place, gazetteer) for place in choice.alternatives]
            chosen = _full_name(choice.place, gazetteer)
            draft.notes.append(
                notes.namesakes(typed, chosen, others) if others else notes.read_as(typed, label)
            )
        labels["near" if choice.place.kind == "station" and role == "in" else role].append(label)
        if role != "not":
            sought.append(choice.place)
    if len(labels["in"]) > 1:
        redundant = [gazetteer.label(place) for place in _redundant_provinces(scan, sought)]
        labels["in"] = [label for label in labels["in"] if label not in redundant]
    filters.places = tuple(dict.fromkeys(labels["in"]))
    if labels["not"]:
        filters.exclude_places = tuple(dict.fromkeys(labels["not"]))
    if labels["near"]:
        filters.near = labels["near"][0]
        draft.notes += [notes.one_centre(label) for label in labels["near"][1:]]
    return sought


def set_radius(scan: Scan, draft: Draft, filters: Filters) -> None:
    if (radius := draft.radius) is None:
        return
    typed = scan.sentence.quote(radius.start, radius.end)
    km = round(radius.high * _KM_PER_UNIT.get(radius.unit or "", 0), 2)
    before = [mention for mention in draft.mentions if scan.lexemes[mention.index].end >= radius.start - 4]
    is_last = scan.lexemes[radius.following].kind in ("stop", "comma", "near", "bound")
    if km and filters.near is None and len(filters.places) == 1 and before and is_last:
        # "Granby, rayon de 20 km"
        filters.near, filters.places = filters.places[0], ()
    if radius.unit == "minutes":
        draft.notes.append(notes.no_filter(typed, "travel"))
    elif filters.near is None:
        draft.notes.append(notes.no_filter(typed, "distance"))
    elif not 0 < km <= _MAX_RADIUS_KM or radius.bound in ("min", "over"):
        draft.notes.append(notes.not_applied(typed))
    else:
        filters.radius_km = km


def _redundant_provinces(scan: Scan, places: list[Place]) -> list[Place]:
    """Ontario must not widen "house in Kingston with a garage, Ontario", though it may be an alternative."""
    parents = {key for place in places for key in place.parents}
    provinces = [place for place in places if place.kind == "province" and place.key in parents]
    is_choice = bool(provinces) and any(lexeme.kind == "or" for lexeme in scan.lexemes)
    return [] if is_choice else provinces


def _full_name(place: Place, gazetteer: Gazetteer) -> str:
    label = gazetteer.label(place)
    return f"{label}, {place.province}" if label == place.name and place.province else label


def _without_background(scan: Scan, draft: Draft) -> list[Mention]:
    """Leaves out Laval in "On a un condo à Laval et on cherche à Magog"."""
    if not draft.background_places:
        return draft.mentions
    later = draft.mentions[draft.background_places :]
    sought = [place for one in later if one.role == "in" for place in scan.lexemes[one.index].value]
    if all(place.kind == "province" for place in sought):
        return draft.mentions
    return [one for one in draft.mentions[: draft.background_places] if one.role != "in"] + later


def _without_qualifiers(scan: Scan, mentions: list[Mention]) -> list[tuple[Lexeme, Role, Candidates]]:
    """One place for "Windsor, Ontario" or "à Montréal dans Rosemont": the inner one."""
    named: list[tuple[Lexeme, Role, Candidates]] = []
    previous = None
    for mention in mentions:
        lexeme = scan.lexemes[mention.index]
        places = _narrowed(scan, mention.index)
        if previous is not None and _may_qualify(scan, previous, mention):
            last, role, last_places = named[-1]
            if inner := _inside(last_places, places):
                named[-1], previous = (last, role, inner), mention
                continue
            if not last_places and places and places[0].kind == "province":
                continue
            if inner := _inside(places, last_places):
                named.pop()
                places, mention.role = inner, role
        named.append((lexeme, mention.role, places))
        previous = mention
    return named


def _narrowed(scan: Scan, index: int) -> Candidates:
    """The namesakes that the words around a name leave: "au Québec", "métro Laurier"."""
    lexemes = scan.lexemes
    places: Candidates = lexemes[index].value
    if len(places) < 2:
        return places
    word = scan.sentence.word
    start = lexemes[index].start
    if "station" in (lexemes[index - 1].kind, lexemes[index + 1].kind):
        kinds: tuple[str, ...] = ("station",)
    elif (
        word(start - 1) in _PROVINCE_CUES
        or word(lexemes[index].end) == "province"
        or word(start - 2) in ("anywhere", "province")
    ):
        kinds = ("province",)
    else:
        return places
    return tuple(place for place in places if place.kind in kinds) or places


def _may_qualify(scan: Scan, first: Mention, second: Mention) -> bool:
    """Whether two places stand side by side, rather than in a list."""
    if second.role not in ("in", first.role) or second.index - first.index > 4:
        return False
    lexemes = scan.lexemes
    between = {lexeme.kind for lexeme in lexemes[first.index + 1 : second.index]}
    if not between <= {"comma", "at", "stop", "to", "station"} or "/" in scan.sentence.gap(
        lexemes[second.index].start
    ):
        return False
    # "Lévis, Québec ou Laval" lists the city.
    is_listed = between == {"comma"} and lexemes[second.index + 1].kind in ("or", "and")
    return not (
        is_listed and len({place.kind for place in lexemes[second.index].value} & {"province", "city"}) == 2
    )


def _inside(places: Candidates, outers: Candidates) -> Candidates:
    return tuple(place for place in places if any(outer.key in place.parents for outer in outers))
