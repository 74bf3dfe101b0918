"""Installed away from the checkout, with no extra, the demo works."""

import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.support import product
from tests.support.needs import ROOT, program

SOURCES = ("src", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def uv(*arguments):
    return run(sys.executable, "-m", "uv", *arguments)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The sources as they are now, committed or not."""
    folder, git = tmp_path_factory.mktemp("repository"), program("git", "apt-get install git")
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for arguments in (("init",), ("add", "."), ("commit", "--message", "Sources")):
        run(git, *identity, *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--wheel", "--out-dir", folder, repository)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_file(wheel, repository):
    with ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if name.startswith("matchai/")}
    assert packed == set(run("git", "ls-files", cwd=repository / "src").splitlines())


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_demo_answers(origin, wheel, repository, site, tmp_path, monkeypatch):
    environment = tmp_path / "environment"
    uv("venv", "--python", sys.executable, environment)
    package = wheel if origin == "wheel" else f"git+{repository.as_uri()}"
    uv("pip", "install", "--python", environment, "--constraint", ROOT / "requirements.lock", package)
    assert not [
        *environment.glob("lib/*/site-packages/psycopg"),
        *environment.glob("lib/*/site-packages/redis"),
    ]
    monkeypatch.setattr(product, "COMMAND", [environment / "bin" / "matchai"])
    site.variables.pop("PYTHONPATH", None)

    with site.serve("--demo") as server:
        listing = server.search("condo à Montréal")["listings"][0]
        assert listing["city"] == "Montréal"
        for path in (listing["url"].removeprefix(server.url), "/api-docs"):
            assets = re.findall(r'<(?:script|link)[^>]* (?:src|href)="(/[^"]*)"', server.get(path).text)
            assert assets
            assert all(server.get(asset).status_code == 200 for asset in assets)
        (widget,) = server.rpc("resources/list")["result"]["resources"]
        assert (
            "<script" in server.rpc("resources/read", {"uri": widget["uri"]})["result"]["contents"][0]["text"]
        )

    site.variables["MATCHAI_DATABASE_URL"] = "postgresql://127.0.0.1:1/none"
    assert "needs its driver" in site.run("export", fails=True).stderr
