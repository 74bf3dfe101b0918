"""From what people call a place to the place, and back."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from math import sqrt
from typing import Literal

from msgspec import Struct
from rapidfuzz import fuzz, process

from matchai.listings.model import Listing
from matchai.listings.text import words
from matchai.listings.wording import Pair
from matchai.search.places.locating import Locator
from matchai.search.places.names import STATION_WORDS, Candidates, Match, Names, spelling
from matchai.search.places.place import Place, distance_km
from matchai.search.places.table import read_table
from matchai.search.places.typos import Typos
from matchai.search.places.writing import without_status

# Neither listings nor the other places of a search let a namesake this much smaller beat a major place.
_MAJOR = 100_000
_OBSCURE_RATIO = 100
_NOTABLE = 2_000
_LARGE_DISTRICT = 40_000
_MAX_ALTERNATIVES = 4
_MAX_CONTEXT = 4
_MAX_NAME_WORDS = 24
_MAX_QUALIFIERS = 4
_GENERIC = re.compile(
    r"(?:(?:nord|sud|est|ouest|north|south|east|west|centre|central|ville|city|downtown|village|rural"
    r"|le|la|du|parc|park|lac|lake|golf|montagne|plage|beach|[a-z])(?: |$))+"
)
_FRENCH_SAINT = re.compile("s(ain)?te?-[^,(]+$", re.IGNORECASE)
_QUALIFIER = re.compile("[,(]")
_CITY_NOT_PROVINCE: Pair = (
    "« Québec » a été lu comme la ville. Pour la province, précisez « province de Québec ».",
    '“Québec” was read as the city. For the province, say "province of Quebec".',
)

# What a search does with a place. Its places come in this order.
Role = Literal["in", "near", "not"]


class Choice(Struct, frozen=True, gc=False):
    place: Place
    # The namesakes worth telling the user about, likeliest first.
    alternatives: tuple[Place, ...] = ()


class Resolved(Struct, frozen=True, gc=False):
    """One place of a search."""

    # The position of its name among the search's.
    index: int
    role: Role
    choice: Choice
    label: str


class Gazetteer:
    def __init__(
        self, places: dict[str, Place], names: Names, locator: Locator, counts: Mapping[Place, int]
    ) -> None:
        self.places = places
        self._names = names
        self._locator = locator
        self._counts = {place: count for place, count in counts.items() if count}
        self._provinces_with_listings = {place.province for place in self._counts}
        # Bound here because they run for each word of a search, or for each listing.
        self.match = names.match
        self.second_words = names.second_words
        self.locate = locator.locate
        self.bearers = lru_cache(maxsize=4096)(self._bearers)
        self.resolve = lru_cache(maxsize=2048)(self._resolve)
        self.label = lru_cache(maxsize=2048)(self._label)
        self.namesakes_note = lru_cache(maxsize=1024)(self._namesakes_note)
        self._choose_alone = lru_cache(maxsize=4096)(self._choose)

    @staticmethod
    @cache
    def shipped() -> Gazetteer:
        places, names = read_table()
        return Gazetteer(places, names, Locator(places, names), {})

    def with_inventory(self, counts: Mapping[Place, int]) -> Gazetteer:
        """A gazetteer that also knows these places, and prefers namesakes that have listings."""
        new = {place.key: place for place in counts if place.key not in self.places}
        places = self.places | new
        names = self._names.including((_full_name(place, places), place) for place in new.values())
        return Gazetteer(places, names, self._locator, counts)

    def match_typo(self, typed: Sequence[str], start: int) -> Match | None:
        """Like `match`, allowing small slips."""
        exact, guessed = self.match(typed, start), self._typos.match(typed, start)
        return guessed if guessed and (exact is None or guessed[0] > exact[0]) else exact

    def find(self, name: str) -> Choice | None:
        """The place that a name means on its own."""
        return self._choose_alone(found, "in") if (found := self.bearers(name)) else None

    def choose(self, named: Sequence[tuple[Role, Candidates]]) -> list[Choice]:
        """The namesake that each name of a search means: by the others, by listings, then by importance."""
        choices = [self._choose_alone(candidates, role) for role, candidates in named]
        if len(named) == 1:
            return choices
        certain = tuple(choice.place for choice in choices if not choice.alternatives)[:_MAX_CONTEXT]
        sought: Candidates = ()
        for index, (role, candidates) in enumerate(named):
            is_open = choices[index].alternatives or (role != "in" and sought)
            if is_open and len(candidates) > 1:
                context = certain if role == "in" else sought or certain
                others = tuple(place for place in context if place not in candidates)
                choices[index] = self._choose(candidates, role, others)
            if role != "not" and len(sought) < _MAX_CONTEXT:
                sought += (choices[index].place,)
        return choices

    def _label(self, place: Place) -> str:
        """The official name, qualified only as far as `find` needs to give this place back."""
        return self.resolve((("in", (place,)),))[0].label

    def _namesakes_note(self, typed: str, choice: Choice) -> Pair:
        if choice.alternatives[0].key == "QC":
            return _CITY_NOT_PROVINCE
        chosen, *others = (
            f"{label}, {place.province}" if label == place.name and place.province else label
            for place in (choice.place, *choice.alternatives)
            for label in [self.label(place)]
        )
        return (
            f"« {typed} » a été lu comme {chosen}. Autres lieux de ce nom : {' ; '.join(others)}.",
            f"“{typed}” was read as {chosen}. Other places of that name: {'; '.join(others)}.",
        )

    def as_written(self, candidates: Candidates, text: str) -> Candidates:
        """A hyphen tells Québec's Saint-Thomas from Ontario's St. Thomas, unless listings say otherwise."""
        if not _FRENCH_SAINT.match(text):
            return candidates
        french = [p for p in candidates if not p.name.startswith(("St ", "St. ", "Ste")) or p in self._counts]
        return tuple(french) if any(place.kind == "city" for place in french) else candidates

    def similar(self, name: str) -> list[Place]:
        """Up to three places that a name which `find` refused may have meant."""
        bare = spelling(_QUALIFIER.split(name, maxsplit=1)[0][:100])
        scores: Counter[Place] = Counter()
        for close, score, _ in process.extract(bare, self._spellings, scorer=fuzz.ratio, score_cutoff=76):
            place = self._choose_alone(self._names.places[close], "in").place
            bonus = 5 * (place in self._counts) + 5 * (place.population > 10_000)
            scores[place] = max(scores[place], round(score) + bonus)
        return [place for place, _ in scores.most_common(3)]

    @staticmethod
    def default_radius_km(place: Place) -> float:
        """How far from its centre is still "near" a place."""
        match place.kind:
            case "station":
                return 1
            case "postal_area":
                return 30 if place.is_rural_postal_area else 2
            case "neighbourhood" | "borough":
                return 2 if place.population < _LARGE_DISTRICT else 4
            case "city":
                return 15 if place.population < 200_000 else 25
            case _:
                return 50

    @cached_property
    def _typos(self) -> Typos:
        return Typos(self._names, self._counts)

    @cached_property
    def _spellings(self) -> list[str]:
        return list(self._names.places)

    def _choose(self, candidates: Candidates, role: Role, context: Candidates = ()) -> Choice:
        if role != "near":
            candidates = tuple(place for place in candidates if place.kind != "station") or candidates
        inside = [p for p in candidates if any(outer.key in p.parents for outer in context)]
        pool = inside or candidates
        stations = [place for place in pool if place.kind == "station"]
        pool = [place for place in pool if place.kind != "station"] or pool
        if role == "near" and stations and all(self._yields_to(stations[0], place) for place in pool):
            return Choice(stations[0])
        # "Québec" is the city, however much larger the province is.
        towns = [place for place in pool if place.kind == "city" and place.population > _NOTABLE]
        innermost = [place for place in pool if not any(place.key in town.parents for town in towns)]
        top = max(place.importance for place in innermost)
        contenders = [p for p in innermost if top < _MAJOR or p.importance * _OBSCURE_RATIO >= top]
        provinces = {place.province for place in context}
        best = max(contenders, key=lambda place: (place.province in provinces, self._standing(place)))
        notable = max(best.importance / _OBSCURE_RATIO, min(best.importance / 25, _NOTABLE))
        others = [p for p in pool if p != best and (p in self._counts or p.importance >= notable)]
        others.sort(key=self._standing, reverse=True)
        return Choice(best, tuple(others[:_MAX_ALTERNATIVES]))

    def _standing(self, place: Place) -> tuple[float, bool, float]:
        listings = self._counts.get(place, 0) * sqrt(place.importance)
        return listings, place.province in self._provinces_with_listings, place.importance

    def _yields_to(self, station: Place, place: Place) -> bool:
        """As a centre, a station beats a far village with no listings, and the district that it marks."""
        if place.kind == "neighbourhood" and place.point and station.point:
            is_small = place.population < _LARGE_DISTRICT
            if is_small and distance_km(place.point, station.point) < self.default_radius_km(station):
                return True
        return place.population < _NOTABLE and place not in self._counts

    def _resolve(self, named: tuple[tuple[Role, Candidates], ...]) -> tuple[Resolved, ...]:
        """The places of a search, once each, with their labels. A name that no place bears gives none."""
        known = [index for index, (_, candidates) in enumerate(named) if candidates]
        choices = dict(zip(known, self.choose([named[index] for index in known]), strict=True))
        first: dict[tuple[Role, Place], int] = {}
        for index in known:
            first.setdefault((named[index][0], choices[index].place), index)
        labelled = zip(first.values(), self._labels(list(first)), strict=True)
        return tuple(Resolved(index, named[index][0], choices[index], label) for index, label in labelled)

    def _labels(self, chosen: list[tuple[Role, Place]]) -> list[str]:
        """The barest official names that `choose` reads, together, as these same places."""
        options = [self._possible_labels(place) for _, place in chosen]
        labels = [next(texts) for texts in options]
        while True:
            named = [(role, self.bearers(label)) for (role, _), label in zip(chosen, labels, strict=True)]
            wrong = [i for i, choice in enumerate(self.choose(named)) if choice.place != chosen[i][1]]
            if not wrong:
                return labels
            for index in wrong:
                labels[index] = next(options[index])

    def _possible_labels(self, place: Place) -> Iterator[str]:
        """Ever fuller names that the place bears. The last is its key, which no other has."""
        texts = [place.name]
        if place.kind == "station":
            texts.append(f"métro {place.name}")
        if place.kind == "province" and place.province:
            texts.append(place.province)
        parents = [self.places[key] for key in place.parents if key in self.places]
        outers = [parent.name for parent in parents if parent.kind == "city"]
        outers += [place.province] if place.province else []
        texts += [f"{place.name}, {outer}" for outer in (*outers, *(parent.name for parent in parents))]
        return (text for text in (*texts, place.key) if place in self.bearers(text))

    def _bearers(self, name: str) -> Candidates:
        """The places that a whole argument may name: "st-jerome", "Windsor, ON", "Laval (Chomedey)"."""
        if name in self.places:
            return (self.places[name],)
        typed = words(name)
        if len(typed) > _MAX_NAME_WORDS:
            return ()
        if typed[1:] and typed[-1] == "canada":
            typed.pop()
        # The comma counts: "Saint-Bruno, Kamouraska" need not be what the same words name without it.
        head, *rest = _QUALIFIER.split(name, maxsplit=1)
        found = self._qualified(typed, len(words(head))) if rest else ()
        found = found or self._named(typed) or self._named(without_status(typed))
        return self.as_written(found, name)

    def _named(self, typed: list[str], depth: int = 0) -> Candidates:
        if found := self._names.exactly(typed):
            return found
        if typed and typed[0] in STATION_WORDS:
            rest = [word for word in typed if word not in STATION_WORDS]
            for name in (rest, rest[1:] if rest[:1] in (["de"], ["du"]) else ()):
                if found := tuple(p for p in self._names.exactly(name) if p.kind == "station"):
                    return found
        for cut in range(len(typed) - 1, 0, -1) if depth < _MAX_QUALIFIERS else ():
            if found := self._qualified(typed, cut, depth):
                return found
        return ()

    def _qualified(self, typed: list[str], cut: int, depth: int = 0) -> Candidates:
        """Two names side by side, one of which lies in the other: the inner one."""
        first = self._names.exactly(typed[:cut])
        second = self._named(typed[cut:], depth + 1) if first else ()
        for inner, outer in ((first, second), (second, first)):
            if found := tuple(p for p in inner if any(q.key in p.parents for q in outer)):
                return found
        # "Gatineau (Gatineau)", "Laval, QC H7V 3Z5"
        return tuple(p for p in first if any(p == q or _is_address_in(q, p) for q in second))


def _full_name(place: Place, places: Mapping[str, Place]) -> str:
    """A district called "Est" or "Village" takes its city's name too, or such words would be places."""
    cities = (places[key] for key in place.parents if key in places and places[key].kind == "city")
    city = next(cities, None)
    return f"{place.name} {city.name}" if city and _GENERIC.fullmatch(spelling(place.name)) else place.name


def _is_address_in(area: Place, place: Place) -> bool:
    return area.kind == "postal_area" and area.province == place.province


def complete_place(listing: Listing, gazetteer: Gazetteer) -> None:
    """Fills in a listing's missing city, neighbourhood and province. What the source said stays."""
    location = gazetteer.locate(listing)
    if not listing.neighbourhood and location.neighbourhood:
        # A district given as the city moves to its own field.
        listing.city, listing.neighbourhood = location.city, location.neighbourhood
    listing.city = listing.city or location.city
    listing.province = listing.province or location.province
