"""Tuned Meilisearch: no analytics, typos or prefixes, one ranking rule, and documents in recency order."""

import time
from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import batched
from pathlib import Path
from typing import Any

from bench.cache import meilisearch_program
from bench.calls import JSON, Call, ask, get
from bench.processes import BenchError, Server, serving

_INDEX = "/indexes/listings"
_FILTERS = ["city", "type", "sale", "price", "bedrooms"]
_BATCH = 50_000
_SETTINGS = {
    "searchableAttributes": ["text"],
    "displayedAttributes": ["result"],
    "filterableAttributes": _FILTERS,
    "rankingRules": ["words"],
    "typoTolerance": {"enabled": False},
    "faceting": {"maxValuesPerFacet": 20},
    # Totals are capped at this.
    "pagination": {"maxTotalHits": 10_000_000},
}


def serve(folder: Path) -> AbstractContextManager[Server]:
    options = "--http-addr 127.0.0.1:{port} --no-analytics --log-level OFF --http-payload-size-limit 1GB"
    return serving([meilisearch_program(), *options.split()], cwd=folder)


def build(folder: Path, documents: Iterable[dict[str, Any]]) -> None:
    kept = ({name: one[name] for name in ("row", "text", "result", *_FILTERS)} for one in documents)
    with serve(folder) as server:
        _complete(server, "PATCH", f"{_INDEX}/settings", _SETTINGS)
        for batch in batched(kept, _BATCH):
            _complete(server, "POST", f"{_INDEX}/documents?primaryKey=row", batch)


def _complete(server: Server, method: str, path: str, body: object) -> None:
    number = ask(server, Call(path, body, JSON, "taskUid", method))["taskUid"]
    while not (task := ask(server, get(f"/tasks/{number}", "status")))["finishedAt"]:
        time.sleep(0.5)
    if task["error"]:
        raise BenchError(f"Meilisearch refused its data: {task['error']}")


def call_for(filters: dict[str, Any]) -> Call:
    conditions = [f'{name} = "{filters[name]}"' for name in ("city", "type") if name in filters]
    if "price" in filters:
        conditions += ["sale = true", "price {} TO {}".format(*filters["price"])]
    if "bedrooms" in filters:
        conditions.append(f"bedrooms >= {filters['bedrooms']}")
    query: dict[str, Any] = {"filter": conditions, "limit": 10}
    if filters.get("summary"):
        query["facets"] = ["city", "type", "price"]
    if "words" not in filters:
        return Call(f"{_INDEX}/search", query, JSON, '"hits"')
    # The space at the end turns prefix search off.
    ranked = query | {"q": " ".join(filters["words"]) + " "}
    if not conditions:
        return Call(f"{_INDEX}/search", ranked, JSON, '"hits"')
    # Its words filter, so the filters' own total takes a second query, in the same request.
    queries = [one | {"indexUid": "listings"} for one in (ranked, query | {"limit": 0})]
    return Call("/multi-search", {"queries": queries}, JSON, '"hits"')


def total_of(server: Server, filters: dict[str, Any]) -> int:
    if list(filters) == ["words"]:
        # The total is that of the whole index, which a caller need not ask for each time.
        return ask(server, get(f"{_INDEX}/stats", "number"))["numberOfDocuments"]
    answer = ask(server, call_for(filters))
    return answer.get("results", [answer])[-1]["estimatedTotalHits"]
