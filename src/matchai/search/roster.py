"""Choosing among brokers: who speaks a language, and who works in a place."""

from functools import lru_cache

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


def most_active(
    inventory: Inventory, professionals: list[Professional], place: Place | None
) -> list[Professional]:
    """Those who have listings in the place or say that they work there, the busiest there first."""
    index = inventory.index
    rows = inventory.visible & index.sets[f"place:{place.key}"] if place else inventory.visible
    matching, size = bits.to_rows(rows), len(index.manifest.broker_numbers) + 1
    listed = np.add(
        *(np.bincount(column.take(matching), minlength=size) for column in index.brokers)
    ).tolist()

    def activity(one: Professional) -> int:
        number = index.manifest.broker_numbers.get(one.public_id or "")
        return listed[number] if number else 0

    @lru_cache(None)
    def is_there(name: str) -> bool:
        found = inventory.gazetteer.find(name)
        return bool(found and place and (found.place.within(place) or place.within(found.place)))

    working = (one for one in professionals if not place or activity(one) or any(map(is_there, one.places)))
    return sorted(working, key=activity, reverse=True)


@lru_cache(512)
def _code(language: str) -> str:
    name = fold(language).strip().partition("-")[0]
    return _CODES.get(name, name)
