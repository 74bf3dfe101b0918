"""What an operator runs, at each size, and whether an import slows the searches beside it."""

import csv
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from bench.calls import exchange, search
from bench.figures import Figure, Finding, Limit, rounded
from bench.load import Load, Plan, sample
from bench.processes import BenchError, Cost, cost_of
from bench.product import MATCHAI, Site, empty_site, site_of
from bench.searching import SENTENCES
from matchai.demo import generate
from matchai.listings.model import Listing, in_language
from matchai.listings.wording import FEATURE_LABELS, TYPE_LABELS, money

_TABLE = "Commands: seconds (CPU seconds, peak private memory)"
_LONGEST_IMPORT = 3600


def commands(plan: Plan) -> Iterator[Finding]:
    yield Limit("`matchai --help`", median(cost_of(*MATCHAI, "--help").seconds for _ in range(5)), 0.3, " s")
    for size in plan.sizes:
        records = site_of(size).folder / "records.jsonl"
        with empty_site() as site:
            yield _figure("Import records", size, cost_of(*site.command("import", records)))
            yield _figure("Import them again, unchanged", size, cost_of(*site.command("import", records)))
            yield _figure("Export", size, cost_of(*site.command("export")))
            seconds = median(_seconds_to_first_answer(site) for _ in range(3))
            yield Figure(_TABLE, "Restart, to the first answer", size, rounded(seconds))
            if size == plan.size:
                yield Limit(f"Restart at {size:,}", seconds, 2, " s")
            id = site.index().listing(0).public_id
            yield _figure("Withdraw one listing", size, cost_of(*site.command("listings", "withdraw", id)))
        with empty_site() as site:
            table = _write_table(site.folder / "listings.csv", _rows(size))
            yield _figure("Import a CSV of 20 columns", size, cost_of(*site.command("import", table)))
            _check_published(site, size)
            _write_table(table, islice(_rows(size, discount=1000), size // 10))
            yield _stall(site, table, size, plan)


def _figure(work: str, size: int, cost: Cost) -> Figure:
    text = f"{rounded(cost.seconds)} ({rounded(cost.cpu_seconds)}, {cost.peak_megabytes:,.0f} MB)"
    return Figure(_TABLE, work, size, text)


def _seconds_to_first_answer(site: Site) -> float:
    start = time.perf_counter()
    with site.serve() as server:
        exchange(server, search(query=SENTENCES[0]))
        return time.perf_counter() - start


def _check_published(site: Site, size: int) -> None:
    if (count := site.index().size) != size:
        raise BenchError(f"The CSV's {size:,} rows gave {count:,} listings.")


def _stall(site: Site, changes: Path, size: int, plan: Plan) -> Limit:
    """Searches come at a steady pace, before and during an import that ends in a new index."""

    def run_import() -> None:
        site.run("import", changes)
        time.sleep(2)  # The server opens the new index.

    with site.serve() as server:
        load = Load(server, [search(query=sentence) for sentence in SENTENCES], connections=1, pause_ms=5)
        sample(load, 2 * plan.seconds)  # Warms it up.
        usual = sample(load, plan.seconds * plan.rounds).p99_ms
        during = sample(load, _LONGEST_IMPORT, during=run_import).p99_ms
    _check_published(site, size)
    work = f"Search p99 during an import, at {size:,} ({rounded(during)} ms; usually {rounded(usual)})"
    return Limit(work, during / usual, 3, "×")


def _rows(size: int, discount: int = 0) -> Iterator[dict[str, object]]:
    return (_row(record, discount) for record in generate(size) if isinstance(record, Listing))


def _write_table(path: Path, rows: Iterator[dict[str, object]]) -> Path:
    """A brokerage's export, as a French spreadsheet saves it."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        first = next(rows)
        writer = csv.DictWriter(file, list(first), delimiter=";")
        writer.writeheader()
        writer.writerow(first)
        writer.writerows(rows)
    return path


def _row(listing: Listing, discount: int) -> dict[str, object]:
    is_sale = listing.transaction == "sale"
    return {
        "Référence": listing.id,
        "Transaction": "À vendre" if is_sale else "À louer",
        "Type": TYPE_LABELS[listing.property_type][0],
        "Titre": in_language(listing.title, "fr"),
        "Description": in_language(listing.description, "fr"),
        "Prix": listing.price and money(listing.price - discount * is_sale, "fr"),
        "Adresse": listing.address,
        "Ville": listing.city,
        "Quartier": listing.neighbourhood,
        "Province": listing.province,
        "Code postal": listing.postal_code,
        "Latitude": listing.latitude,
        "Longitude": listing.longitude,
        "Chambres": listing.bedrooms,
        "Salles de bain": listing.bathrooms,
        "Superficie": listing.area_sqft and f"{listing.area_sqft} pi²",
        "Année de construction": listing.year_built,
        "Caractéristiques": ", ".join(FEATURE_LABELS[feature][0] for feature in listing.features),
        "Photo": f"https://photos.example.com/{listing.id}.jpg",
        "Date de mise à jour": listing.updated_at and f"{listing.updated_at:%Y-%m-%d}",
    }
