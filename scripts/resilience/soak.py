"""Memory over ten minutes of searches, gateway calls and imports."""

import time
from collections.abc import Iterator
from statistics import median

from scripts.resilience.cluster import Cluster, Result, cluster
from scripts.resilience.traffic import Traffic

_MINUTES = 10
_SAMPLES_PER_MINUTE = 12
_MOST_GROWTH = 1.05


def soak() -> Iterator[Result]:
    with cluster() as site:
        traffic = Traffic(site)
        site.start()
        with traffic.flowing(import_pause=20):
            minutes = [median(_minute(site)) for _ in range(_MINUTES)]
        errors = [*traffic.wrong, *site.logged_errors()]
    print(*errors[:10], sep="\n")
    searches, calls, imports = (
        traffic.outcomes[kind, "answered"] for kind in ("search", "gateway", "import")
    )
    measured = (
        f"{searches:,} searches, {calls:,} gateway calls, {imports} imports, {len(errors)} errors."
        f" MB in the four workers, by minute: {', '.join(f'{one:.0f}' for one in minutes)}"
    )
    # Caches fill during the first two minutes.
    yield Result("A ten-minute soak", measured, not errors and minutes[-1] <= minutes[2] * _MOST_GROWTH)


def _minute(site: Cluster) -> Iterator[float]:
    for _ in range(_SAMPLES_PER_MINUTE):
        time.sleep(60 / _SAMPLES_PER_MINUTE)
        yield site.megabytes()
