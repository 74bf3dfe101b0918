"""Measures matchai beside tuned peers, and by itself. With no name, runs everything."""

import sys
from argparse import ArgumentParser

from bench import commands, gateway, searching, serving
from bench.cache import MissingError, program
from bench.figures import Finding, Gap
from bench.load import Plan
from bench.processes import BenchError
from bench.report import markdown, write_docs

PARTS = {
    "sentences": searching.sentences,
    "kinds": searching.kinds,
    "meilisearch": searching.against_meilisearch,
    "protocol": searching.protocol,
    "proxy": gateway.proxy,
    "odoo": gateway.odoo,
    "requests": serving.requests,
    "commands": commands.commands,
}


def main() -> int:
    parser = ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument(
        "--sizes",
        nargs="+",
        type=int,
        default=[1000, 100_000],
        metavar="N",
        help="numbers of listings; peers are compared at the nearest to 100000 (default: 1000 100000)",
    )
    parser.add_argument("--seconds", type=int, default=1, help="of each round (default: 1)")
    parser.add_argument("--rounds", type=int, default=5, help="for each figure (default: 5)")
    parser.add_argument("--write-docs", action="store_true", help="update docs/performance.md and its chart")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}: choose from {', '.join(PARTS)}")
    if options.write_docs and options.parts:
        parser.error("--write-docs takes every figure from one run, so name no part")
    if min(options.sizes) < 1000 or min(options.seconds, options.rounds) < 1:
        parser.error("sizes start at 1000, seconds and rounds at 1")

    plan = Plan(sorted(set(options.sizes)), options.seconds, options.rounds)
    findings: list[Finding] = []
    try:
        outcomes = [_run(name, plan, findings) for name in options.parts or PARTS]
    finally:
        # A long run that is interrupted still shows what it had found.
        print(markdown(findings, plan))
    if options.write_docs and all(outcomes):
        write_docs(findings, plan)
    return 0 if all(outcomes) else 1


def _run(name: str, plan: Plan, findings: list[Finding]) -> bool:
    """Adds a part's findings. False when it failed, which a part that cannot run here has not."""
    try:
        program("wrk", "apt-get install wrk")
        for finding in PARTS[name](plan):
            print(f"{name}: {finding.work}", file=sys.stderr)
            findings.append(finding)
    except MissingError as error:
        findings.append(Gap(name, str(error)))
    except BenchError as error:
        print(f"{name}: {error}", file=sys.stderr)
        findings.append(Gap(name, "it failed, with the message above."))
        return False
    return True


if __name__ == "__main__":
    sys.exit(main())
