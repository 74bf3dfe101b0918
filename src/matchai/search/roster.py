"""Choosing among brokers: who speaks a language, and who works in a place."""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from matchai.listings.model import Professional
from matchai.listings.text import fold
from matchai.search.index import bits
from matchai.search.inventory import Inventory
from matchai.search.places import Place

_LANGUAGE_NAMES = {
    "fr": "francais french",
    "en": "anglais english",
    "es": "espagnol spanish espanol",
    "it": "italien italian",
    "pt": "portugais portuguese",
    "de": "allemand german",
    "ar": "arabe arabic",
    "zh": "chinois chinese mandarin",
    "yue": "cantonais cantonese",
    "vi": "vietnamien vietnamese",
    "ht": "creole",
    "el": "grec greek",
    "ru": "russe russian",
    "uk": "ukrainien ukrainian",
    "ro": "roumain romanian",
    "pl": "polonais polish",
    "fa": "persan persian farsi",
    "he": "hebreu hebrew",
    "hi": "hindi",
    "pa": "pendjabi punjabi",
    "ur": "ourdou urdu",
    "ko": "coreen korean",
    "tl": "tagalog filipino",
}
_CODES = {name: code for code, names in _LANGUAGE_NAMES.items() for name in names.split()}


def speaks(professional: Professional, language: str) -> bool:
    return _code(language) in map(_code, professional.languages)


def most_active(inventory: Inventory, place: Place | None) -> Iterator[Professional]:
    """Those with listings in the place, the busiest first, then those who say that they work there."""
    index, directory = inventory.index, inventory.directory
    rows = bits.to_rows(inventory.visible & index.sets[f"place:{place.key}"] if place else inventory.visible)
    ids = index.manifest.broker_ids
    counts = np.add(*(np.bincount(column.take(rows), minlength=len(ids)) for column in index.brokers))
    listing = counts[1:].nonzero()[0] + 1
    for number in listing[(-counts[listing]).argsort(kind="stable")].tolist():
        yield from filter(None, [directory.get(ids[number])])

    @cache
    def is_there(name: str) -> bool:
        found = inventory.gazetteer.find(name)
        return bool(found and place and (found.place.within(place) or place.within(found.place)))

    told = {ids[number] for number in listing.tolist()}
    others = (one for one in directory.profiles if one.public_id not in told)
    yield from (one for one in others if not place or any(map(is_there, one.places)))


@lru_cache(512)
def _code(language: str) -> str:
    name = fold(language).strip().partition("-")[0]
    return _CODES.get(name, name)
