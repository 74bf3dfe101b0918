from xml.etree import ElementTree

from bench.chart import chart
from bench.figures import Figure, Limit, Race, Sample, median_of
from bench.load import Plan
from bench.report import markdown


def test_the_report_gives_medians_ratios_and_verdicts():
    ours = median_of([Sample(100, 9, 7000, 80), Sample(900, 1, 1000, 81), Sample(120, 2, 8000, 79)])
    findings = [
        Race("Level", "Peer", ours, Sample(240, 30, 4000, 55), target=2),
        Race("Short", "Peer", ours, Sample(238, 30, 4000, 55), target=2),
        Limit("Quick", 0.12, 0.3, " s"),
        Limit("Heavy", 151, 150, " MB"),
        Figure("By size", "Both", 100_000, "b"),
        Figure("By size", "Both", 1000, "a"),
        Figure("By size", "Large only", 100_000, "c"),
    ]

    lines = markdown(findings, Plan([1000, 100_000, 1_000_000], seconds=1, rounds=3)).splitlines()

    others = "2.00 / 30.0 | 7,000 / 4,000 | 80.0 / 55.0"
    assert {
        "## Beside peers, at 100,000 listings",
        f"| Level | Peer | 120 / 240 | 2.00× (target 2×: met) | {others} |",
        f"| Short | Peer | 120 / 238 | 1.98× (target 2×: **missed**) | {others} |",
        "| Quick | 0.12 s | at most 0.3 s: met |",
        "| Heavy | 151 MB | at most 150 MB: **missed** |",
        "| Both | a | b |",
        "| Large only |  | c |",
    } <= set(lines)
    bars = ElementTree.fromstring(chart(findings[:1])).iterfind("{*}rect[@class]")
    width = {bar.get("class"): int(bar.get("width")) for bar in bars}
    assert width["theirs"] == 2 * width["ours"]
