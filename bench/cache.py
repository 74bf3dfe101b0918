"""The folder where peers and data sets are kept between runs."""

import os
import shutil
import sys
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from bench.processes import BenchError, run

HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "matchai" / "bench"
PEERS = Path(__file__).with_name("peers")
MEILISEARCH = "meilisearch=1.5.1"


class MissingError(BenchError):
    """The machine lacks something that a comparison needs."""


def digest(*paths: Path) -> str:
    """Changes whenever one of these files, or a file in one of these folders, does."""
    files = (file for path in paths for file in sorted([path, *path.rglob("*")]))
    contents = (file.read_bytes() for file in files if file.is_file() and file.suffix != ".pyc")
    return sha256(b"".join(contents)).hexdigest()


def cached(name: str, key: str, fill: Callable[[Path], object]) -> Path:
    """A folder, filled anew unless it was completed with the same key."""
    folder = HOME / name
    stamp = folder / "key"
    if not stamp.exists() or stamp.read_text() != key:
        print(f"Preparing {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        fill(folder)
        stamp.write_text(key)
    return folder


def program(name: str, advice: str) -> str:
    if found := shutil.which(name):
        return found
    raise MissingError(f"{name} is not installed: {advice}")


def python_peers() -> Path:
    """The Python of an environment that has FastMCP and mcp-server-odoo."""
    requirements = PEERS / "requirements.txt"

    def install(folder: Path) -> None:
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/python", "-m", "pip", "install", "--requirement", requirements)

    return cached("python", digest(requirements), install) / "bin/python"


def typescript_peer() -> list[object]:
    """The command that runs the TypeScript SDK's server."""
    node, npm = (program(name, "install Node.js 26") for name in ("node", "npm"))
    files = [PEERS / "package.json", PEERS / "typescript_sdk.js"]

    def install(folder: Path) -> None:
        for file in files:
            shutil.copy(file, folder)
        run(npm, "install", "--ignore-scripts", cwd=folder)

    return [node, cached("node", digest(*files), install) / "typescript_sdk.js"]


def meilisearch_program() -> Path:
    def install(folder: Path) -> None:
        micromamba = program("micromamba", "it installs Meilisearch from conda-forge")
        run(micromamba, "create", "--yes", "--prefix", folder / "env", "-c", "conda-forge", MEILISEARCH)

    return cached("meilisearch", MEILISEARCH, install) / "env/bin/meilisearch"
