"""The index's brokers, as the public may see them. Each has a number, which is their bit in a set."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from matchai.listings.model import Professional
from matchai.listings.naming import handle_of
from matchai.listings.publication import origin_of, public_professional
from matchai.listings.text import name_key
from matchai.search.index.bits import length_for
from matchai.search.index.files import Blobs, BlobWriter, Keys, KeyWriter
from matchai.search.index.sets import Sets, save_sets
from matchai.search.languages import language_code
from matchai.search.places import Gazetteer

_decode = msgspec.msgpack.Decoder(Professional).decode


class _Contents(Struct):
    size: int
    name_words: list[str]
    photo_origins: list[str]


def sets_of(broker: Professional, gazetteer: Gazetteer) -> set[str]:
    """The names of the sets that hold this broker."""
    names = {f"name:{word}" for word in name_key(broker.name).split()}
    names.update(f"speaks:{language_code(language)}" for language in broker.languages)
    for area in filter(None, map(gazetteer.find, broker.places)):
        names.add(f"covers:{area.place.key}")
        names.update(f"works inside:{key}" for key in area.place.parents)
    if broker.photo and (origin := origin_of(broker.photo)):
        names.add(f"photos:{origin}")
    if broker.published:
        names.add("profile")
    return names


def values_of(kind: str, set_names: Iterable[str]) -> list[str]:
    return [name.removeprefix(f"{kind}:") for name in set_names if name.startswith(f"{kind}:")]


def save_brokers(folder: Path, professionals: list[Professional], gazetteer: Gazetteer) -> None:
    keys = KeyWriter()
    sets: dict[str, array[int]] = defaultdict(lambda: array("I"))
    with (
        BlobWriter(folder / "broker-records") as records,
        BlobWriter(folder / "broker-names") as names,
        BlobWriter(folder / "broker-slugs") as slugs,
    ):
        for number, stored in enumerate(professionals):
            broker = public_professional(stored)
            records.append(msgspec.msgpack.encode(broker))
            names.append(name_key(broker.name).encode())
            # Even with no profile, since publishing one needs no new index.
            slugs.append(str(stored.slug).encode())
            keys.add(f"id:{handle_of(str(broker.public_id))}", number)
            if broker.domain:
                keys.add(f"domain:{broker.domain}", number)
            for name in sets_of(broker, gazetteer):
                sets[name].append(number)
    keys.save(folder / "broker-keys")
    save_sets(folder / "broker-sets", sets.items(), length_for(len(professionals)))
    contents = _Contents(len(professionals), values_of("name", sets), values_of("photos", sets))
    (folder / "brokers.msgpack").write_bytes(msgspec.msgpack.encode(contents))


class Brokers:
    """As they were when the index was built. `search.directory` has them as they are now."""

    def __init__(self, folder: Path) -> None:
        contents = msgspec.msgpack.decode((folder / "brokers.msgpack").read_bytes(), type=_Contents)
        self.size, self.length = contents.size, length_for(contents.size)
        self.name_words, self.photo_origins = contents.name_words, contents.photo_origins
        self.sets = Sets(folder / "broker-sets", self.length)
        self.keys = Keys(folder / "broker-keys")
        self.name_keys = Blobs(folder / "broker-names")
        self.slugs = Blobs(folder / "broker-slugs")
        self._records = Blobs(folder / "broker-records")

    def __getitem__(self, number: int) -> Professional:
        return _decode(self._records.view(number))
