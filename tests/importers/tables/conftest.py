import json
from textwrap import dedent

import pytest


class Importer:
    """Writes a file, imports it, and gives back what was stored."""

    def __init__(self, site):
        self.site = site

    def write(self, content, name):
        path = self.site.folder / name
        if isinstance(content, str):
            content = dedent(content).lstrip("\n").encode()
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def __call__(self, content, *options, name="export.csv"):
        return self.path(self.write(content, name), *options)

    def path(self, path, *options):
        """The listings, from the cheapest to the dearest."""
        self.report = json.loads(self.site.run("import", path, "--json", *options).stdout)
        self.exported = self.site.run("export").stdout
        records = list(map(json.loads, self.exported.splitlines()))
        self.brokers = {record["id"]: record for record in records if record["kind"] == "professional"}
        listings = [record for record in records if record["kind"] == "listing"]
        return sorted(listings, key=lambda listing: listing.get("price", 0))

    def refusal(self, content, *options, name="export.csv"):
        done = self.site.run("import", self.write(content, name), *options, fails=True)
        return " ".join(done.stderr.split())

    @property
    def problems(self):
        return [(problem["row"], problem["column"]) for problem in self.report["problems"]]


@pytest.fixture
def load(site):
    return Importer(site)
