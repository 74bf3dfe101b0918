"""Settles the places of a sentence: which namesake each one is, and which only qualify another."""

from operator import attrgetter

from matchai.search.parser import notes
from matchai.search.parser.amount import Quantity
from matchai.search.parser.draft import Draft, Mention
from matchai.search.parser.place_names import SAINTS
from matchai.search.parser.scanner import Scan
from matchai.search.places import Gazetteer, Place, Resolved, Role
from matchai.search.places.names import Candidates
from matchai.search.query import Filters

_KM_PER_UNIT = {"km": 1.0, "miles": 1.609344, "metres": 0.001}
_MAX_RADIUS_KM = 5000
# Before "Québec", these words mean the province.
_PROVINCE_CUES = frozenset(
    ("au", "du", "le", "province", "across", "throughout", "rural", "northern", "southern")
)


def set_places(scan: Scan, draft: Draft, gazetteer: Gazetteer) -> Place | None:
    """Sets the filters of place, and returns the first place."""
    named = _without_qualifiers(scan, draft.mentions, gazetteer)
    resolved = gazetteer.resolve(tuple([(one.role, one.places) for one in named]))
    redundant = _redundant(scan, resolved) if len(resolved) > 1 else ()
    for one in resolved:
        if one.role == "in" and one.choice.place in redundant:
            continue
        lexeme = named[one.index].lexeme
        if one.choice.alternatives:
            draft.notes.append(
                gazetteer.namesakes_note(scan.sentence.quote(lexeme.start, lexeme.end), one.choice)
            )
        elif lexeme in scan.corrected_places:
            draft.notes.append(notes.read_as(scan.sentence.quote(lexeme.start, lexeme.end), one.label))
        _add_place(draft, one.role, one.label)
    for mention in named:
        if not mention.places:
            _add_place(draft, mention.role, scan.sentence.quote(mention.lexeme.start, mention.lexeme.end))
    return resolved[0].choice.place if resolved else None


def _add_place(draft: Draft, role: Role, label: str) -> None:
    if role == "in":
        draft.filters.places += (label,)
    elif role == "not":
        draft.filters.exclude_places += (label,)
    elif draft.filters.near is None:
        draft.filters.near = label
    else:
        draft.notes.append(notes.one_centre(label))


def set_radius(scan: Scan, draft: Draft, filters: Filters, radius: Quantity) -> None:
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


def _without_qualifiers(scan: Scan, mentions: list[Mention], gazetteer: Gazetteer) -> list[Mention]:
    """One place for "Windsor, Ontario" or "à Montréal dans Rosemont": the inner one."""
    named: list[Mention] = []
    previous = None
    for mention in mentions:
        if len(mention.places) > 1:
            mention.places = _narrowed(scan, mention.index)
        if previous is not None and _may_qualify(scan, previous, mention):
            last = named[-1]
            if inner := _inside(last.places, mention.places):
                last.places, previous = inner, mention
                continue
            if not last.places and mention.places and mention.places[0].kind == "province":
                continue
            if inner := _inside(mention.places, last.places):
                mention.places, mention.role = inner, named.pop().role
        named.append(previous := mention)
    for mention in named:
        lexeme, places = mention.lexeme, mention.places
        if len(places) > 1 and scan.sentence.words[lexeme.start] in SAINTS:
            mention.places = gazetteer.as_written(places, scan.sentence.quote(lexeme.start, lexeme.end))
        elif mention.role == "in" and places and places[0].kind == "station" == places[-1].kind:
            # No listing is inside a station.
            mention.role = "near"
    return sorted(named, key=attrgetter("role")) if len(named) > 1 else named


def _narrowed(scan: Scan, index: int) -> Candidates:
    """The namesakes that the words around a name leave: "au Québec", "métro Laurier"."""
    lexemes = scan.lexemes
    places: Candidates = lexemes[index].value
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
