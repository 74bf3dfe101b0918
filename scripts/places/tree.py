"""The tree of places, and the lists that it starts from."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from matchai.listings.text import words
from matchai.search.places.names import spelling, spellings
from matchai.search.places.place import DISTRICTS, Point

LISTS = Path(__file__).parent / "lists"
ENTRY = re.compile(r"([^@~#]+)(?:@(\S+),(\S+))? ?(?:~(\S+))? ?(?:#(.+))?")
# "Saint-Bruno-de-Montarville" is also "Saint-Bruno".
SHORT_FORM = re.compile(r"(saint .+?) (?:de|du|des|d|sur|le|la|les|en|aux) ")


@dataclass(eq=False)
class Node:
    name: str
    kind: str
    province: str
    parents: list[Node] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    point: Point | None = None
    population: int = 0
    postal_areas: list[str] = field(default_factory=list)
    key: str = ""

    def lineage(self) -> list[Node]:
        """This place and all that hold it, innermost first."""
        found = dict.fromkeys(node for parent in self.parents for node in parent.lineage())
        return [self, *sorted(found, key=lambda node: -node.depth())]

    def depth(self) -> int:
        return 1 + max((parent.depth() for parent in self.parents), default=0)

    def nearest(self, *kinds: str) -> Node | None:
        return next((node for node in self.lineage() if node.kind in kinds), None)

    def spellings(self) -> set[str]:
        found = {form for name in (self.name, *self.aliases) for form in spellings(name)}
        short = SHORT_FORM.match(spelling(self.name)) if self.kind in ("city", *DISTRICTS) else None
        return found | {short[1]} if short else found


def centre(points: Iterable[Point]) -> Point:
    latitudes, longitudes = zip(*points, strict=True)
    return median(latitudes), median(longitudes)


def read_lists() -> list[Node]:
    nodes: list[Node] = []
    members: list[tuple[Node, str]] = []
    for path in sorted(LISTS.glob("*.txt")):
        above: list[Node] = []
        for line in path.read_text(encoding="utf-8").splitlines():
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            del above[(len(line) - len(line.lstrip())) // 2 :]
            kind, entries = line.strip().split(": ")
            if kind == "has":
                members += [(above[-1], name) for name in entries.split("; ")]
            elif kind == "in":
                above.append(listed(nodes, entries, above[-1].province if above else entries))
            else:
                nodes += [read_entry(entry, kind, above[-1:]) for entry in entries.split("; ")]
                above.append(nodes[-1])
    for area, name in members:
        listed(nodes, name, area.province).parents.append(area)
    return nodes


def read_entry(entry: str, kind: str, parents: list[Node]) -> Node:
    match = ENTRY.fullmatch(entry)
    assert match, entry
    names, latitude, longitude, thousands, postal_areas = match.groups()
    name, *aliases = names.strip().split("|")
    province = aliases[0] if kind == "province" else parents[0].province if parents else ""
    point = (float(latitude), float(longitude)) if latitude else None
    population = round(float(thousands or 0) * 1000)
    return Node(name, kind, province, list(parents), aliases, point, population, (postal_areas or "").split())


def listed(nodes: list[Node], name: str, province: str) -> Node:
    found = [
        n for n in nodes if n.province == province and n.kind != "station" and name in (n.name, *n.aliases)
    ]
    assert found, f"{name} is not listed in {province}"
    return max(found, key=lambda node: (node.kind == "city", node.name == name, node.population))


def finish(nodes: list[Node]) -> None:
    """Gives each place a key, and each area the centre and the population of its towns."""
    towns = defaultdict(list)
    for node in nodes:
        if node.kind == "city" and node.point:
            for area in node.lineage()[1:]:
                towns[area].append(node)
    for area, inside in towns.items():
        area.point = area.point or centre(town.point for town in inside)
        area.population = area.population or sum(town.population for town in inside)
    taken = set()
    for node in nodes:
        slug = "-".join(words(node.name))
        city = node.nearest("city")
        if node.kind in ("country", "province"):
            key = node.province or slug
        elif node.kind in ("city", "postal_area"):
            key = f"{node.province}/{slug}"
        elif node.kind in DISTRICTS:
            key = f"{city.key}/{slug}"
        else:
            key = f"{node.province}/{node.kind}/{slug}"
        if key in taken:
            key += "@" + "-".join(words(node.parents[0].name))
        if key in taken:
            key += f"-{sum(other.startswith(key) for other in taken) + 1}"
        taken.add(key)
        node.key = key
