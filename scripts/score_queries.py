"""Scores the parser on files of searches and their expected filters, and prints each miss.

    python scripts/score_queries.py tests/data/queries/*.jsonl

Each line is a JSON object with `query` and `expect`. Lists compare as sets, and place names without
regard to case, accents or kind of dash.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import msgspec

from matchai.listings.text import words
from matchai.search.parser import Parser
from matchai.search.places import Gazetteer


def comparable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: comparable(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return sorted(map(comparable, value))
    return " ".join(words(value)) if isinstance(value, str) else value


def read_cases(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def misses(parser: Parser, cases: list[dict[str, Any]]) -> list[str]:
    """A description of each search whose filters are not the expected ones."""
    found = []
    for case in cases:
        expected = comparable(case["expect"])
        read = comparable(msgspec.to_builtins(parser.read(case["query"]).filters))
        names = sorted(name for name in expected | read if expected.get(name) != read.get(name))
        if names:
            details = (f"{name}: expected {expected.get(name)}, read {read.get(name)}" for name in names)
            found.append(f"{case['query']}\n    {'; '.join(details)}")
    return found


def microseconds_each(parser: Parser, queries: list[str]) -> float:
    """The mean CPU time of a reading, in the best of ten passes."""
    passes = []
    for _ in range(10):
        started = time.process_time()
        for query in queries:
            parser.read(query)
        passes.append(time.process_time() - started)
    return min(passes) / len(queries) * 1e6


def main() -> None:
    parser = Parser(Gazetteer.shipped())
    for path in map(Path, sys.argv[1:]):
        cases = read_cases(path)
        wrong = misses(parser, cases)
        for miss in wrong:
            print(miss)
        right = len(cases) - len(wrong)
        cost = microseconds_each(parser, [case["query"] for case in cases])
        print(f"{path}: {right} of {len(cases)} right ({right / len(cases):.1%}), {cost:.0f} µs each")


if __name__ == "__main__":
    main()
