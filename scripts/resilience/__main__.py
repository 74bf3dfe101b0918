"""python -m scripts.resilience [TRIAL]...

With no trial named, it runs them all, in about twelve minutes, and writes the results in docs/deployment.md.
"""

import os
import platform
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime

from scripts.resilience.agreement import agreement
from scripts.resilience.cluster import Result
from scripts.resilience.crowds import crowds
from scripts.resilience.faults import faults
from scripts.resilience.fuzzing import fuzzing
from scripts.resilience.running import run_trial
from scripts.resilience.soak import soak
from tests.support.needs import ROOT

_TRIALS = {trial.__name__: trial for trial in (faults, agreement, crowds, fuzzing, soak)}
_PAGE = ROOT / "docs" / "deployment.md"
_START, _END = "<!-- results: written by `python -m scripts.resilience` -->", "<!-- end of results -->"


def main(names: list[str]) -> int:
    if unknown := set(names) - _TRIALS.keys():
        sys.exit(f"Unknown trial: {', '.join(unknown)}. Choose from: {', '.join(_TRIALS)}.")
    if names:
        results = [result for name in names for result in run_trial(_TRIALS[name])]
    else:
        with ProcessPoolExecutor(1) as aside:
            soaking = aside.submit(run_trial, soak)
            results = [one for trial in _TRIALS.values() if trial is not soak for one in run_trial(trial)]
            results += soaking.result()
        _write_docs(results)
    return not all(result.passed for result in results)


def _write_docs(results: list[Result]) -> None:
    server, _, version = subprocess.check_output(["redis-server", "--version"], text=True).split()[:3]
    lines = [
        f"Measured on {datetime.now(UTC):%Y-%m-%d}, with everything on one machine of {os.cpu_count()} cores:"
        f" Python {platform.python_version()}, {server} {version.removeprefix('v=')}.\n",
        "| Trial | Measured | Passed |\n|---|---|---|",
        *(f"| {one.trial} | {one.measured} | {'yes' if one.passed else '**no**'} |" for one in results),
    ]
    before, _, rest = _PAGE.read_text(encoding="utf-8").partition(_START)
    table, after = "\n".join(lines), rest.partition(_END)[2]
    _PAGE.write_text(f"{before}{_START}\n\n{table}\n\n{_END}{after}", encoding="utf-8")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
