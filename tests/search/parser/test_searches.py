"""Tables of searches, read by the scoring script."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
TABLES = sorted((ROOT / "tests/data/queries").glob("*.jsonl"))


def score(*paths):
    command = [sys.executable, ROOT / "scripts/score_queries.py", *paths]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_every_search_in_the_tables_reads_exactly_right():
    report = score(*TABLES)
    assert "expected" not in report, report
    assert report.count("right (100.0%)") == len(TABLES)


def test_the_script_shows_a_miss(tmp_path):
    table = tmp_path / "table.jsonl"
    table.write_text('{"query": "condo", "expect": {"propertyTypes": ["house"]}}\n')
    report = score(table)
    assert "propertyTypes: expected ['house'], read ['condo']" in report
    assert "0 of 1 right" in report
