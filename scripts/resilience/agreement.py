"""Whether replicas agree: on withdrawals during a rebuild, on cursors and on the rate limit."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_network
from itertools import cycle

from scripts.resilience.cluster import Cluster, Result, cluster
from scripts.resilience.traffic import homes
from tests.support.gateway_session import call
from tests.support.product import Running, eventually

_LISTINGS = 100_000
_PAGED = 500
_LIMIT = 600
_MOST_SECONDS = 2
# A request reaches either worker, so one answer does not speak for a replica.
_ASKS = 10
_VISITORS = iter(ip_network("198.18.0.0/15"))
_BROKER = {"kind": "professional", "id": "b1", "name": "Hélène Exemple", "fictional": True}


def agreement() -> Iterator[Result]:
    with cluster() as site:
        broker = _BROKER | {"published": ["card"], "phone": "514-555-0101"}
        site.office.load([broker, *homes("Iqaluit", range(_PAGED))])
        site.start()
        yield _cursors(site)
        yield _rate_limit(site)
        yield from _retractions(site)


def _cursors(site: Cluster) -> Result:
    ids, cursor, pages = [], None, 0
    for replica in cycle(site.replicas):
        page = replica.client.search("Iqaluit", limit=20, cursor=cursor)
        ids += [listing["id"] for listing in page["listings"]]
        pages += 1
        if not (cursor := page.get("nextCursor")) or pages > _PAGED:
            break
    measured = f"{pages} pages gave {len(ids)} listings of {_PAGED}, {len(ids) - len(set(ids))} of them twice"
    return Result("Paging, each page from the other replica", measured, len(ids) == len(set(ids)) == _PAGED)


def _rate_limit(site: Cluster) -> Result:
    def is_admitted(number: int) -> bool:
        client = site.replicas[number % 2].client
        reply = client.post("/mcp", json=call("search_listings"), headers={"X-Forwarded-For": "192.0.2.1"})
        return not reply.json()["result"].get("isError")

    with ThreadPoolExecutor(8) as threads:
        admitted = sum(threads.map(is_admitted, range(3 * _LIMIT)))
    trial = f"{3 * _LIMIT:,} calls from one address, over four workers"
    return Result(
        trial, f"{admitted} let through, for a limit of {_LIMIT}", abs(admitted / _LIMIT - 1) <= 0.05
    )


def _retractions(site: Cluster) -> Iterator[Result]:
    def has_listing(client: Running) -> bool:
        return bool(client.search(listingIds=["Iqaluit-7"])["total"]) or client.get(page).is_success

    def has_phone(client: Running) -> bool:
        return "555-0101" in str(client.call("get_professional", id="b1")["structuredContent"])

    first = site.replicas[0].client
    page = first.search(listingIds=["Iqaluit-7"])["listings"][0]["url"].removeprefix(first.url)
    site.load_demo(_LISTINGS)
    for what, is_shown, command in (
        ("A withdrawal", has_listing, ("listings", "withdraw", "Iqaluit-7")),
        ("An unpublished phone number", has_phone, ("professionals", "set", "b1", "published=page")),
    ):
        assert _anywhere(site, is_shown), what
        site.office.run(*command)
        seconds = _time_to_vanish(site, is_shown)
        is_rebuilding = not _anywhere(site, _has_market)
        trial = f"{what}, while both replicas index {_LISTINGS:,} new listings"
        yield Result(
            trial, f"gone {seconds:.1f} s after the command", is_rebuilding and seconds <= _MOST_SECONDS
        )
    for replica in site.replicas:
        eventually(lambda one=replica: _has_market(one.client), seconds=600)
    eventually(lambda: not _anywhere(site, lambda client: not _has_market(client)))
    is_back = _anywhere(site, has_listing) or _anywhere(site, has_phone)
    yield Result("Both, once the new index is in", "shown again" if is_back else "still gone", not is_back)


def _has_market(client: Running) -> bool:
    return client.get("/readyz").json()["listings"] > _PAGED


def _anywhere(site: Cluster, is_shown: Callable[[Running], bool]) -> bool:
    for replica in site.replicas:
        # A new visitor each time, to stay under the rate limit.
        replica.client.headers["X-Forwarded-For"] = str(next(_VISITORS))
    return any(is_shown(replica.client) for _ in range(_ASKS) for replica in site.replicas)


def _time_to_vanish(site: Cluster, is_shown: Callable[[Running], bool]) -> float:
    started = last_seen = time.monotonic()
    while time.monotonic() < started + _MOST_SECONDS + 0.5:
        if _anywhere(site, is_shown):
            last_seen = time.monotonic()
    return last_seen - started
