"""The manual's examples run, its links lead somewhere, and its reference is current."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
import typer

from matchai.cli import app
from matchai.settings.loading import load_settings
from scripts.reference import PAGE, commands, reference
from tests.support.needs import ROOT, program

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def lines_of(page, command):
    lines = (line.strip() for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines())
    return [shlex.split(line, comments=True) for line in lines if line.startswith(f"{command} ")]


def test_the_reference_is_current():
    assert PAGE.read_text() == reference(), "Run: make docs"


@each_page
def test_links_lead_to_files_and_headings_that_exist(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]


@each_page
def test_settings_examples_load_and_commands_have_the_options_shown(page, tmp_path):
    for block in blocks(page, "toml"):
        (tmp_path / "example.toml").write_text(block)
        assert load_settings(tmp_path / "example.toml")
    known = dict(commands(typer.main.get_command(app)))
    for words in lines_of(page, "matchai"):
        command = known.get(" ".join(words[:2])) or known[" ".join(words[:3])]
        options = {option for parameter in command.params for option in parameter.opts}
        assert {word.strip("[]") for word in words if word.lstrip("[").startswith("--")} <= options


@pytest.mark.parametrize("name", ["README.md", "docs/demarrage.md"])
def test_a_first_hour_works_as_written(site, name):
    (site.folder / "docs").mkdir()
    shutil.copy(ROOT / "docs/exemple.csv", site.folder / "docs")
    for _, command, *arguments in lines_of(ROOT / name, "matchai"):
        if command != "serve":
            assert site.run(command, *arguments).stdout
            continue
        with site.serve(*arguments) as server:
            (condo,) = server.search("condo 3 chambres à Laval moins de 600 000 $")["listings"]
        assert (condo["price"], condo["broker"], condo["agency"]) == (
            549_000,
            "Hélène Exemple",
            "Immeubles Exemple",
        )


@pytest.mark.parametrize("name", ["README.md", "docs/tools.md"])
def test_the_curl_examples_find_listings(demo, name):
    program("curl", "apt-get install curl")
    (words,) = lines_of(ROOT / name, "curl")
    answer = json.loads(
        subprocess.check_output([word.replace("http://127.0.0.1:6655", demo.url) for word in words])
    )
    assert answer.get("result", {}).get("structuredContent", answer)["listings"]


def test_the_record_example_imports(site):
    (example,) = blocks(ROOT / "docs/importing.md", "json")
    report = site.load(map(json.loads, example.splitlines()))
    assert (report["added"], report["problems"]) == (1, [])
