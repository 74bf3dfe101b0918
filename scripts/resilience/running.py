"""Runs one trial. This is not in `__main__`, which a child process cannot import."""

from collections.abc import Callable, Iterator

from scripts.resilience.cluster import Result


def run_trial(trial: Callable[[], Iterator[Result]]) -> list[Result]:
    results = []
    for result in trial():
        print(f"{'ok  ' if result.passed else 'FAIL'}  {result.trial}: {result.measured}", flush=True)
        results.append(result)
    return results
