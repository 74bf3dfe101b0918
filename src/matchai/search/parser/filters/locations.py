"""Settles the places of a sentence: which namesake each one is, and which only qualify another."""

from operator import itemgetter

from matchai.listings.model import Bilingual
from matchai.search.parser import notes
from matchai.search.parser.draft import Draft, Mention
from matchai.search.parser.lexemes import Lexeme
from matchai.search.parser.place_names import SAINTS
from matchai.search.parser.scanner import Scan
from matchai.search.places import Gazetteer, Place, Resolved, Role
from matchai.search.query import Filters

Candidates = tuple[Place, ...]

_KM_PER_UNIT = {"km": 1.0, "miles": 1.609344, "metres": 0.001}
_MAX_RADIUS_KM = 5000
# Before "Québec", these words mean the province.
_PROVINCE_CUES = frozenset(
    ("au", "du", "le", "province", "across", "throughout", "rural", "northern", "southern")
)


def set_places(scan: Scan, draft: Draft, filters: Filters, gazetteer: Gazetteer) -> Place | None:
    """Sets the filters of place, and returns the first place."""
    named = _without_qualifiers(scan, draft.mentions, gazetteer)
    known = [one for one in named if one[2]]
    resolved = gazetteer.resolve(tuple([one[1:] for one in known]))
    redundant = _redundant(scan, resolved) if len(resolved) > 1 else ()
    labels: dict[Role, list[str]] = {"in": [], "near": [], "not": []}
    for one in resolved:
        if one.role == "in" and one.choice.place in redundant:
            continue
        labels[one.role].append(one.label)
        lexeme = known[one.index][0]
        if one.choice.alternatives:
            french, english = gazetteer.namesakes_note(
                scan.sentence.quote(lexeme.start, lexeme.end), one.choice
            )
            draft.notes.append(Bilingual(fr=french, en=english))
        elif lexeme in scan.corrected_places:
            draft.notes.append(notes.read_as(scan.sentence.quote(lexeme.start, lexeme.end), one.label))
    for lexeme, role, places in named:
        if not places:
            labels[role].append(scan.sentence.quote(lexeme.start, lexeme.end))
    filters.places, filters.exclude_places = tuple(labels["in"]), tuple(labels["not"])
    if labels["near"]:
        filters.near = labels["near"][0]
        draft.notes += [notes.one_centre(label) for label in labels["near"][1:]]
    return resolved[0].choice.place if resolved else None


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


def _redundant(scan: Scan, resolved: tuple[Resolved, ...]) -> list[Place]:
    """Ontario must not widen "house in Kingston with a garage, Ontario", though it may be an alternative."""
    places = [one.choice.place for one in resolved if one.role == "in"]
    parents = {key for place in places for key in place.parents}
    outers = [place for place in places if place.key in parents]
    if not outers or any(lexeme.kind == "or" for lexeme in scan.lexemes):
        return []
    is_list = len(places) > 2 or "/" in scan.sentence.text or any(one.kind == "and" for one in scan.lexemes)
    return [place for place in outers if place.kind == "province" or not is_list]


def _without_qualifiers(
    scan: Scan, mentions: list[Mention], gazetteer: Gazetteer
) -> list[tuple[Lexeme, Role, Candidates]]:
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
    for index, (lexeme, role, places) in enumerate(named):
        if len(places) > 1 and scan.sentence.words[lexeme.start] in SAINTS:
            typed = scan.sentence.quote(lexeme.start, lexeme.end)
            named[index] = lexeme, role, gazetteer.as_written(places, typed)
        elif role == "in" and places and places[0].kind == "station" == places[-1].kind:
            # No listing is inside a station.
            named[index] = lexeme, "near", places
    if len(named) > 1:
        named.sort(key=itemgetter(1))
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
    elif word(start) == "quebec" and word(start - 1) == "a":
        kinds = ("city",)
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
