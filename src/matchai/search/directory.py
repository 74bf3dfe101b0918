"""The brokers as the public may see them now, and finding one by id, name or domain.

They stay in the index's files, which workers share, and are decoded on use. Only those who have changed since
it was built are held in memory.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import and_, or_

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from matchai.listings.model import Professional
from matchai.listings.naming import handle_in, handle_of
from matchai.listings.publication import public_professional
from matchai.listings.text import name_key
from matchai.search.index import bits
from matchai.search.index.bits import Bits
from matchai.search.index.brokers import Brokers, sets_of, values_of
from matchai.search.places import Gazetteer

_MAX_NAME_WORDS = 8


class Directory:
    def __init__(self, indexed: Brokers, changed: Iterable[Professional], gazetteer: Gazetteer) -> None:
        self._indexed = indexed
        # One whom the index lacks comes with the next index, as their listings do.
        self._changed = {
            number: public_professional(one)
            for one in changed
            for number in self.numbers_with_id(str(one.public_id))
        }
        self._unchanged = ~self._set_of(list(self._changed))
        self._changed_sets: dict[str, list[int]] = defaultdict(list)
        self._changed_domains: dict[str | None, list[int]] = defaultdict(list)
        for number, broker in self._changed.items():
            self._changed_domains[broker.domain].append(number)
            for name in sets_of(broker, gazetteer):
                self._changed_sets[name].append(number)

    def __getitem__(self, number: int) -> Professional:
        """Any broker. One with no profile has only the name, title and agency that listings show."""
        return self._changed.get(number) or self._indexed[number]

    def get(self, id: str) -> Professional | None:
        return next((self[number] for number in self.numbers_with_id(id)), None)

    def profile_at(self, slug: str) -> Professional | None:
        found = self.get(handle_in(slug))
        return found if found and found.published else None

    def on_domain(self, host: str) -> Professional | None:
        numbers = self._indexed.keys.get(f"domain:{host}") + self._changed_domains.get(host, [])
        claimants = (self[number] for number in sorted(numbers, reverse=True))
        return next((one for one in claimants if one.domain == host), None)

    def numbers_with_id(self, id: str) -> list[int]:
        return self._indexed.keys.get(f"id:{handle_of(id)}")

    def numbers_named(self, name: str) -> list[int]:
        """The brokers whose name has all these words, best first. Accents and small typos do not matter."""
        wanted = name_key(name).split()[:_MAX_NAME_WORDS]
        if not wanted:
            return []
        found = self._with_words([word] for word in wanted) or self._with_words(map(self._spelt_like, wanted))
        names = self._indexed.name_keys.texts(found)
        closest = process.extract(" ".join(wanted), names, scorer=OSA.distance, limit=None)
        return [found[at] for _, _, at in closest]

    def in_any(self, *set_names: str) -> Bits:
        """The brokers in any of these sets. `index.brokers.sets_of` names them."""
        sets = self._indexed.sets
        members = reduce(or_, (sets[name] for name in set_names), sets.empty) & self._unchanged
        changed = {number for name in set_names for number in self._changed_sets.get(name, ())}
        return members | self._set_of(list(changed)) if changed else members

    def photo_origins(self) -> set[str]:
        known = {*self._indexed.photo_origins, *values_of("photos", self._changed_sets)}
        return {origin for origin in known if self.in_any(f"photos:{origin}").any()}

    def _with_words(self, spellings: Iterable[list[str]]) -> list[int]:
        """Those whose name has one spelling of each word."""
        groups = (self.in_any(*(f"name:{word}" for word in words)) for words in spellings)
        found: list[int] = bits.to_rows(reduce(and_, groups)).tolist()
        return found

    def _spelt_like(self, word: str) -> list[str]:
        known = self._indexed.name_words
        typos = 0 if len(word) < 4 else 1 if len(word) < 8 else 2
        close = process.extract(word, known, scorer=OSA.distance, score_cutoff=typos, limit=None)
        begun = [other for other in known if other.startswith(word)] if len(word) > 2 else []
        return [*begun, *(other for other, _, _ in close)]

    def _set_of(self, numbers: list[int]) -> Bits:
        return bits.from_rows(np.array(numbers, np.intp), self._indexed.length)
