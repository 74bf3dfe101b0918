"""matchai as it is measured: its data sets, its command line and its server."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

import matchai
from bench.cache import HOME, cached, digest
from bench.processes import Server, run, serving
from matchai.demo import generate
from matchai.listings.model import Record
from matchai.search.index.snapshot import Snapshot

MATCHAI = [sys.executable, "-m", "matchai"]
# Everything else is the default. Calls are counted, but never refused.
_SETTINGS = "rate_limit = 1_000_000_000\n"
_SOURCE = Path(matchai.__file__).parent


@dataclass(frozen=True)
class Site:
    folder: Path

    def configure(self, settings: str = "") -> None:
        (self.folder / "matchai.toml").write_text(_SETTINGS + settings)

    def command(self, *arguments: object) -> list[object]:
        return [
            *MATCHAI,
            "--data",
            self.folder / "data",
            "--config",
            self.folder / "matchai.toml",
            *arguments,
        ]

    def run(self, *arguments: object) -> str:
        return run(*self.command(*arguments))

    def serve(self, variables: Mapping[str, str] = {}) -> AbstractContextManager[Server]:
        return serving(self.command("serve", "--port", "{port}"), variables=variables)

    def index(self) -> Snapshot:
        """What the site publishes."""
        (folder,) = (self.folder / "data/index").iterdir()
        return Snapshot(folder)


@contextmanager
def empty_site(settings: str = "") -> Iterator[Site]:
    # Beside the cache, because the temporary folder may be in memory.
    HOME.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=HOME, prefix="scratch-") as folder:
        site = Site(Path(folder))
        site.configure(settings)
        yield site


def write_records(path: Path, records: Iterable[Record]) -> Path:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(record) + b"\n" for record in records)
    return path


@cache
def data_key() -> str:
    """Changes when the listings, or the way they are stored, do."""
    sample = msgspec.json.encode(list(generate(500, now=datetime(2027, 1, 1, tzinfo=UTC))))
    return sha256(sample).hexdigest() + digest(_SOURCE / "db/migrations")


@cache
def site_of(size: int) -> Site:
    """A site with that many generated listings, indexed by today's code. It must not be changed."""

    def fill(folder: Path) -> None:
        site = Site(folder)
        site.configure()
        site.run("import", write_records(folder / "records.jsonl", generate(size)))
        (folder / "indexed-by").write_text(code)

    code = digest(_SOURCE)
    site = Site(cached(f"listings-{size}", data_key(), fill))
    stamp = site.folder / "indexed-by"
    if stamp.read_text() != code:
        print(f"Indexing {size:,} listings again, since the code has changed", file=sys.stderr)
        shutil.rmtree(site.folder / "data/index", ignore_errors=True)
        site.run("search", "condo")
        stamp.write_text(code)
    return site
