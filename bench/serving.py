"""Everything else that a running server is asked, at each size."""

import subprocess
import time
from collections.abc import Iterator
from random import Random
from statistics import quantiles
from urllib.parse import quote

from bench.calls import GATEWAY, Call, Session, data_of, get, message, search, tool
from bench.figures import Figure, Finding, Limit, Sample, median_of, rounded
from bench.kinds import searches
from bench.load import Load, Plan
from bench.processes import SERVER_CORE, BenchError, Server, cpu_seconds, pinned, private_megabytes
from bench.product import Site, site_of
from bench.searching import SENTENCES

_TABLE = "One request at a time: CPU µs per call (p99 ms)"
_BATCH = 50
_DEEPEST = 10_000
_BIG_CITIES = ("Montréal", "Laval", "Longueuil", "Québec")


def requests(plan: Plan) -> Iterator[Finding]:
    for size in plan.sizes:
        site = site_of(size)
        with site.serve() as server:
            works = _works(server, site)
            samples = plan.measure(*(Load(server, calls, connections=1) for calls in works.values()))
            memory = private_megabytes(server.pid)
        for work, sample in (
            *zip(works, samples, strict=True),
            ("Sentence search over stdio", _stdio(site, plan)),
        ):
            yield Figure(_TABLE, work, size, f"{rounded(sample.cpu_us)} ({rounded(sample.p99_ms)})")
        yield Limit(f"A worker's private memory after every kind of request, at {size:,}", memory, 150, " MB")


def _works(server: Server, site: Site) -> dict[str, list[Call]]:
    index = site.index()
    listings = [index.listing(row) for row in Random(0).sample(range(index.size), 500)]
    profiles = [line.split("\t") for line in site.run("professionals", "list").splitlines()]
    names = [name for _, published, name, *_ in profiles if "page" in published][:500]
    cities = sorted({listing.city for listing in listings if listing.city})
    sitemap = "/sitemap.xml" if index.size < 50_000 else "/sitemap-1.xml"
    session = Session(server, GATEWAY, revision="2025-03-26")
    messages = [
        message("tools/call", {"name": "search_listings", "arguments": {"query": sentence}}, id)
        for id, sentence in enumerate(SENTENCES)
    ]
    return {
        "Sentence search": [search(query=sentence) for sentence in SENTENCES],
        "Search with no match": _without_match(server, cities),
        "Sentence search with `summary`": [search(query=sentence, summary=True) for sentence in SENTENCES],
        "Broad search with `summary`": [search(**one.arguments) for one in searches("f")],
        f"Deep page of 50 (halfway, or rank {_DEEPEST:,})": _deep_pages(server),
        "`get_listing`": [tool("get_listing", {"id": listing.public_id}) for listing in listings],
        "`get_professional` by name": [tool("get_professional", {"name": name}) for name in names],
        "`get_professional` by place": [tool("get_professional", {"place": city}) for city in _BIG_CITIES],
        "HTTP search": [get(f"/api/listings/search?q={quote(one)}", '"total"') for one in SENTENCES],
        f"Batch of {_BATCH} searches": [
            session.post(messages[start : start + _BATCH])
            for start in range(0, len(messages) - _BATCH + 1, _BATCH)
        ],
        "Home page": [get("/", "</html>")],
        "Search page": [get(f"/?q={quote(sentence)}", "</html>") for sentence in SENTENCES],
        "Listing page": [get(f"/listings/{listing.slug}", "</html>") for listing in listings],
        "Sitemap file (up to 50,000 URLs)": [get(sitemap, "</urlset>")],
    }


def _without_match(server: Server, cities: list[str]) -> list[Call]:
    calls = [search(query=f"4 bedroom house with a pool in {city} under 90k") for city in cities]
    return [call for call in calls if not data_of(server, call)["total"]]


def _deep_pages(server: Server) -> list[Call]:
    """For each order, the page that following the cursors leads to."""
    calls = []
    for query in ("for sale", "cheapest for sale", "bright quiet", "within 50 km of Laval"):
        call = search(query=query, limit=50)
        for _ in range(min(data_of(server, call)["total"] // 2, _DEEPEST) // 50):
            call = search(query=query, limit=50, cursor=data_of(server, call)["nextCursor"])
        calls.append(call)
    return calls


def _stdio(site: Site, plan: Plan) -> Sample:
    command = pinned(site.command("stdio"), SERVER_CORE)
    lines = [search(query=sentence).content + b"\n" for sentence in SENTENCES]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def milliseconds_for(line: bytes) -> float:
            start = time.perf_counter()
            process.stdin.write(line)
            process.stdin.flush()
            reply = process.stdout.readline()
            if b'"structuredContent"' not in reply:
                raise BenchError(f"{line} was answered {reply} over stdio.")
            return (time.perf_counter() - start) * 1000

        def one_round() -> Sample:
            before, times = cpu_seconds(process.pid), []
            while sum(times) < plan.seconds * 1000:
                times += map(milliseconds_for, lines)
            return Sample(
                cpu_us=(cpu_seconds(process.pid) - before) / len(times) * 1e6,
                p99_ms=quantiles(times, n=100)[-1],
                per_second=len(times) / sum(times) * 1000,
                megabytes=private_megabytes(process.pid),
            )

        _warm_up, *rounds = (one_round() for _ in range(plan.rounds + 1))
    return median_of(rounds)
