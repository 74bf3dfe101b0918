"""The public door beside the official SDKs, SQLite and Meilisearch."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from bench.cache import PEERS, cached, digest, typescript_peer
from bench.calls import CLASSIC, MODERN, Call, Session, ask, data_of, message, rpc, search
from bench.figures import Finding, Race
from bench.kinds import KINDS, Search, documents, searches
from bench.load import HEADLINE_SIZE, Load, Plan
from bench.peers import meilisearch, sqlite
from bench.processes import SERVER_CORE, BenchError, Server, serving
from bench.product import Site, data_key, empty_site, site_of

SENTENCES = Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()


def python_sdk(source: Path, core: int = SERVER_CORE) -> AbstractContextManager[Server]:
    command = [sys.executable, "-m", "bench.peers.python_sdk", "{port}", source]
    return serving(command, core=core, cwd=PEERS.parents[1])


def save_usual_result(server: Server, folder: Path) -> Path:
    """One of our own answers, less the widget's data, for a peer to return without work."""
    result = ask(server, search(CLASSIC, query="condo in Montréal"))["result"]
    path = folder / "result.json"
    path.write_text(json.dumps({name: result[name] for name in ("content", "structuredContent")}))
    return path


def sentences(plan: Plan) -> Iterator[Finding]:
    with (
        site_of(plan.size).serve() as ours,
        empty_site() as scratch,
        python_sdk(save_usual_result(ours, scratch.folder)) as peer,
    ):
        for revision in (MODERN, CLASSIC):
            calls = [search(revision, query=sentence) for sentence in SENTENCES]
            samples = plan.measure(Load(ours, calls), Load(peer, calls))
            yield Race(f"Sentence search, {revision}", "Python SDK doing no work", *samples, target=2)


def kinds(plan: Plan) -> Iterator[Finding]:
    site = site_of(plan.size)
    folder = _peer_data("sqlite", site, lambda folder, rows: sqlite.build(folder / "listings.db", rows))
    with site.serve() as ours, python_sdk(folder / "listings.db") as peer:
        _check_totals(ours, searches("abcdef"), lambda filters: data_of(peer, search(**filters))["total"])
        mixes = [
            ("Six kinds of search", "abcdef", 10),
            ("Narrow kinds (a, c, e)", "ace", 3),
            *_each("abcdef"),
        ]
        for work, letters, target in mixes:
            samples = plan.measure(*_loads(ours, peer, letters, lambda filters: search(**filters)))
            yield Race(work, "Python SDK with SQLite", *samples, target)


def against_meilisearch(plan: Plan) -> Iterator[Finding]:
    for size in [size for size in plan.sizes if size >= plan.size]:
        site = site_of(size)
        with (
            site.serve() as ours,
            meilisearch.serve(_peer_data("meilisearch", site, meilisearch.build)) as peer,
        ):
            _check_totals(ours, searches("abcdf"), lambda filters: meilisearch.total_of(peer, filters))
            mix = ("Five kinds, without radius", "abcdf", 2 if size <= HEADLINE_SIZE else 1)
            for work, letters, target in (mix, *_each("abcdf")):
                samples = plan.measure(*_loads(ours, peer, letters, meilisearch.call_for))
                yield Race(
                    work if size == plan.size else f"{work}, at {size:,}", "Meilisearch", *samples, target
                )


def protocol(plan: Plan) -> Iterator[Finding]:
    command = typescript_peer()
    with site_of(plan.size).serve() as ours, empty_site() as scratch:
        tools = scratch.folder / "tools.json"
        tools.write_text(json.dumps(ask(ours, rpc("tools/list", {}))["result"]["tools"]))
        with serving([*command, "{port}", tools]) as peer:
            session = Session(peer, "/mcp")
            # The modern revision has no ping.
            for method, revision in (("tools/list", MODERN), ("tools/list", CLASSIC), ("ping", CLASSIC)):
                calls = [rpc(method, {}, revision)]
                in_session = [session.post(message(method, {}, id)) for id in range(1000)]
                theirs = Load(peer, calls if revision == MODERN else in_session)
                plan.measure(theirs)  # Node takes some seconds to compile its hot paths.
                samples = plan.measure(Load(ours, calls), theirs)
                yield Race(f"`{method}`, {revision}", "TypeScript SDK", *samples, target=3)


def _each(letters: str) -> list[tuple[str, str, None]]:
    return [(f"({letter}) {KINDS[letter][0]}", letter, None) for letter in letters]


def _loads(ours: Server, peer: Server, letters: str, call_for: Callable[[dict], Call]) -> tuple[Load, Load]:
    chosen = searches(letters)
    return (
        Load(ours, [search(**one.arguments) for one in chosen]),
        Load(peer, [call_for(one.filters) for one in chosen]),
    )


def _peer_data(name: str, site: Site, build: Callable[[Path, Iterator[dict]], None]) -> Path:
    key = data_key() + digest(PEERS / f"{name}.py")
    return cached(f"{name}-{site.folder.name}", key, lambda folder: build(folder, documents(site.index())))


def _check_totals(ours: Server, chosen: list[Search], total_of: Callable[[dict], int]) -> None:
    for one in chosen:
        found, theirs = data_of(ours, search(**one.arguments)), total_of(one.filters)
        if found["total"] != theirs or found["interpreted"]["keywords"] != one.filters.get("words", []):
            raise BenchError(
                f'For "{one.sentence}" we find {found["total"]:,} with {found["interpreted"]},'
                f" and the peer finds {theirs:,} with {one.filters}."
            )
