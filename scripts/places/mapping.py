"""Postal areas and the map grid, from the points of some 890,000 postal codes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product

from places.geonames import Row
from places.tree import Node, centre

from matchai.search.places.place import AREAS, DISTRICTS, Point, distance_km
from matchai.search.places.table import CELLS_PER_ROW, COLUMNS_PER_DEGREE, ROWS_PER_DEGREE, cell_of

# A postal area, one of its points, and the smallest place that the point is known to be in.
Address = tuple[str, Point, Node]
Zones = dict[int, tuple[str, ...]]

NEIGHBOURS = [row * CELLS_PER_ROW + column for row, column in product((-1, 0, 1), repeat=2)]


def agreed(votes: Counter[Node], share: float) -> list[Node]:
    """The places, innermost first, that hold at least this share of the votes."""
    totals: Counter[Node] = Counter()
    for node, count in votes.items():
        totals.update(dict.fromkeys(node.lineage(), count))
    return sorted(
        (n for n, count in totals.items() if count >= share * votes.total()), key=lambda n: -n.depth()
    )


def addresses(nodes: list[Node], postal: list[Row]) -> Iterator[Address]:
    claimed = {code: node for node in nodes for code in node.postal_areas}
    for row in postal:
        for code, point in sorted(set(row.codes)):
            claimant = claimed.get(code)
            refines = claimant and (claimant.kind == "city" or row.node in claimant.lineage())
            yield code, point, claimant if refines else row.node


def add_postal_areas(nodes: list[Node], points: list[Address]) -> dict[str, Node]:
    votes, spots = defaultdict(Counter), defaultdict(list)
    for code, point, node in points:
        votes[code][node] += 1
        spots[code].append(point)
    areas = {}
    for code in sorted(votes):
        parents = [n for n in agreed(votes[code], 0.97) if code[1] != "0" or n.kind in AREAS]
        parents = parents or [votes[code].most_common(1)[0][0].nearest("province")]
        areas[code] = Node(code, "postal_area", parents[-1].province, parents, point=centre(spots[code]))
    nodes += areas.values()
    return areas


def map_cities(nodes: list[Node], points: list[Address], areas: dict[str, Node]) -> Zones:
    """A cell names the place on which its postal codes and those of the cells around it agree."""
    votes, codes, spots = defaultdict(Counter), defaultdict(Counter), {}
    for code, point, node in points:
        # A rural code's point is only its post office.
        if code[1] != "0" and distance_km(point, areas[code].point) < 40:
            for step in NEIGHBOURS:
                weight = 1 if step else 5
                votes[cell_of(*point) + step][node] += weight
                codes[cell_of(*point) + step][code] += weight
            spots.setdefault(cell_of(*point), []).append(point)
    holders = {parent for node in nodes if node.kind in DISTRICTS for parent in node.parents}
    districts = defaultdict(list)
    for node in nodes:
        if node.kind in DISTRICTS and node.point and node not in holders:
            districts[node.nearest("city")].append(node)
    zones = {}
    for cell, around in votes.items():
        # A lone point is too often a misplaced one.
        places = agreed(around, 0.85) if around.total() > 5 else []
        if not places:
            continue
        place = places[0]
        if cell in spots:
            place = clearly_nearest(districts[place.nearest("city")], centre(spots[cell]), place)
        [(code, count)] = codes[cell].most_common(1)
        zones[cell] = (areas[code].key, place.key) if count >= 0.85 * around.total() else (place.key,)
    return zones


def clearly_nearest(districts: list[Node], point: Point, outer: Node) -> Node:
    """The district of `outer` whose centre is close and much closer than any other, or `outer`."""
    near = sorted(((distance_km(point, node.point), node) for node in districts), key=lambda pair: pair[0])
    if len(near) > 1 and near[0][0] < min(0.9, 0.6 * near[1][0]) and outer in near[0][1].lineage():
        return near[0][1]
    return outer


def map_villages(geonames: list[Row]) -> Zones:
    """Rural postal codes draw no map, so a town with no other close by holds the kilometre around it."""
    claims = defaultdict(set)
    for row in geonames:
        if town := row.node.nearest("city"):
            for north, east in product(range(-5, 6), repeat=2):
                point = row.point[0] + north / ROWS_PER_DEGREE, row.point[1] + east / COLUMNS_PER_DEGREE
                claims[cell_of(*point)].add((town, distance_km(point, row.point) <= 1))
    return {
        cell: (town.key,)
        for cell, claimants in claims.items()
        for town, is_central in claimants
        if is_central and all(other is town for other, _ in claimants)
    }
