"""The brokers, as the public may see them, and finding one by id, name or domain."""

from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from matchai.listings.model import Professional
from matchai.listings.naming import handle_in, handle_of
from matchai.listings.publication import public_professional
from matchai.listings.text import name_key

_MAX_NAME_WORDS = 8


class Directory:
    def __init__(self, professionals: Iterable[Professional]) -> None:
        everyone = [public_professional(one) for one in professionals]
        self._by_handle = {handle_of(str(one.public_id)): one for one in everyone}
        self._by_domain = {one.domain: one for one in everyone if one.domain}
        self._handles_by_word: dict[str, set[str]] = {}
        for handle, one in self._by_handle.items():
            for word in name_key(one.name).split():
                self._handles_by_word.setdefault(word, set()).add(handle)
        self._words = list(self._handles_by_word)
        # Those who have published a site, a page or a card.
        self.profiles = [one for one in everyone if one.published]

    def get(self, id: str) -> Professional | None:
        """Any broker. One with no profile has only the name, title and agency that listings show."""
        return self._by_handle.get(handle_of(id))

    def profile_at(self, slug: str) -> Professional | None:
        found = self._by_handle.get(handle_in(slug))
        return found if found and found.published else None

    def on_domain(self, host: str) -> Professional | None:
        return self._by_domain.get(host)

    def named(self, name: str) -> list[Professional]:
        """The brokers whose name has all these words, best first. Accents and small typos do not matter."""
        wanted = name_key(name).split()[:_MAX_NAME_WORDS]
        handles = self._having_all(self._handles_by_word.get(word, set()) for word in wanted)
        handles = handles or self._having_all(map(self._spelt_like, wanted))
        key = " ".join(wanted)
        found = (self._by_handle[handle] for handle in sorted(handles))
        return sorted(found, key=lambda one: OSA.distance(key, name_key(one.name)))

    def _spelt_like(self, word: str) -> set[str]:
        typos = 0 if len(word) < 4 else 1 if len(word) < 8 else 2
        close = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=typos, limit=None)
        begun = [other for other in self._words if other.startswith(word)] if len(word) > 2 else []
        return set().union(*(self._handles_by_word[one] for one in (*begun, *(found[0] for found in close))))

    @staticmethod
    def _having_all(groups: Iterable[set[str]]) -> set[str]:
        first, *others = list(groups) or [set()]
        return first.intersection(*others)
