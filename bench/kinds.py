"""Six kinds of search, each as a sentence for us and as filters for a peer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

import msgspec

from matchai.demo.places import load_places
from matchai.listings.model import Listing, versions
from matchai.search.index.snapshot import Snapshot
from matchai.search.places import Gazetteer

_SEARCHES_PER_KIND = 100
_RADIUS_KM = 3
# A few of the demo's towns are published as part of a larger city, which a peer's one column cannot say.
_PLACES = [
    place
    for place in load_places()
    if Gazetteer.shipped().locate(Listing(city=place.city, province=place.province)).city == place.city
]
_TYPES = {"house": ("maison", "house"), "condo": ("condo", "condo")}
# Each is in many descriptions, and none is a filter.
_WORDS = (
    ("lumineux", "tranquille", "spacieux", "chaleureux", "ensoleillé", "impeccable", "paisible", "cuisine"),
    ("bright", "quiet", "spacious", "welcoming", "sunny", "immaculate", "peaceful", "kitchen"),
)


@dataclass(frozen=True)
class Search:
    sentence: str
    # A price bound means a sale, as it does for us. `words` rank and do not filter.
    filters: dict[str, Any]

    @property
    def arguments(self) -> dict[str, Any]:
        return {"query": self.sentence} | ({"summary": True} if self.filters.get("summary") else {})


class _Writer:
    """Draws one search's values, and its language."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._language = random.randrange(2)
        self._city = random.choices(_PLACES, [place.weight for place in _PLACES])[0].city
        self._type = random.choice(list(_TYPES))
        self._noun = _TYPES[self._type][self._language]
        self._most = random.randrange(600, 1500, 25)

    def _search(self, french: str, english: str, **filters: Any) -> Search:
        return Search((french, english)[self._language], filters)

    def _in_city(self, french: str, english: str, **filters: Any) -> Search:
        noun, city, most = self._noun, self._city, self._most
        # Alone, "Québec" is also the province.
        name = ("la ville de Québec", "Quebec City")[self._language] if city == "Québec" else city
        return self._search(
            f"{noun} {french} à {name} moins de {most * 1000} $",
            f"{english} {noun} in {name} under {most}k",
            city=city,
            type=self._type,
            price=(0, most * 1000),
            **filters,
        )

    def narrow_filters(self) -> Search:
        rooms = self._random.randint(1, 2) + (self._type == "house")
        return self._in_city(f"{rooms} chambres ou plus", f"{rooms}+ bedroom", bedrooms=rooms)

    def price_range(self) -> Search:
        least, most = self._random.randrange(150, 400, 10), self._most
        return self._search(
            f"entre {least * 1000} $ et {most * 1000} $",
            f"between {least}k and {most}k",
            price=(least * 1000, most * 1000),
        )

    def filters_and_words(self) -> Search:
        words = self._random.sample(_WORDS[self._language], 2)
        return self._in_city(" ".join(words), " ".join(words), words=words)

    def common_word(self) -> Search:
        word = self._random.choice(_WORDS[self._language])
        return Search(word, {"words": [word]})

    def radius(self) -> Search:
        name = self._random.choice([place.neighbourhood for place in _PLACES if place.city == "Montréal"])
        centre = Gazetteer.shipped().find(f"{name}, Montréal").place
        return self._search(
            f"à vendre à moins de {_RADIUS_KM} km de {name}, Montréal, le moins cher",
            f"cheapest for sale within {_RADIUS_KM} km of {name}, Montréal",
            circle=(centre.latitude, centre.longitude, _RADIUS_KM),
        )

    def summary(self) -> Search:
        most = self._most
        return self._search(
            f"à vendre moins de {most * 1000} $",
            f"for sale under {most}k",
            price=(0, most * 1000),
            summary=True,
        )


KINDS: dict[str, tuple[str, Callable[[_Writer], Search]]] = {
    "a": ("city, type, bedrooms and price", _Writer.narrow_filters),
    "b": ("a broad price range", _Writer.price_range),
    "c": ("filters and two words", _Writer.filters_and_words),
    "d": ("one common word", _Writer.common_word),
    "e": ("3 km radius, by price", _Writer.radius),
    "f": ("a broad filter, with a summary", _Writer.summary),
}


def searches(kinds: str) -> list[Search]:
    """The kinds with these letters, in turn. A kind's searches are the same in any company."""
    randoms = {kind: Random(kind) for kind in kinds}
    return [KINDS[kind][1](_Writer(randoms[kind])) for _ in range(_SEARCHES_PER_KIND) for kind in kinds]


def documents(index: Snapshot) -> Iterator[dict[str, Any]]:
    """What we publish, newest first, for a peer to load. `result` and `line` are what a search returns."""
    for row in range(index.size):
        listing, results = index.listing(row), index.results([row], "en", "http://127.0.0.1:6655")
        yield {
            "row": row,
            "city": listing.city,
            "type": listing.property_type,
            "sale": listing.transaction == "sale",
            "price": listing.comparable_price,
            "bedrooms": listing.bedrooms,
            "latitude": listing.latitude,
            "longitude": listing.longitude,
            "text": " ".join(versions(listing.title) + versions(listing.description)),
            "result": msgspec.json.decode(results.rows)[0],
            "line": results.text,
        }
