"""Headless Chromium, kept to the server under test, and an assistant that frames the widget."""

import re
import subprocess
from contextlib import contextmanager
from functools import cache

from playwright.sync_api import sync_playwright

from tests.support.needs import ROOT, missing, program

NODE = ROOT / "tests" / "node"
PHONE, DESKTOP = 320, 1280
_HOST_PAGE = """<!doctype html><html lang="en"><title>Assistant</title><link rel="icon" href="data:,">
<body style="margin: 8px; color-scheme: {theme}; background: {background}">
<iframe title="Listings" sandbox="allow-scripts" style="display: block; width: 100%; border: 0"></iframe>"""


def node_file(relative):
    path = NODE / "node_modules" / relative
    return path if path.exists() else missing("run `npm ci --ignore-scripts` in tests/node")


@cache
def _host_script():
    command = [program("node", "install Node.js 26"), node_file("esbuild/bin/esbuild"), "host.js", "--bundle"]
    return subprocess.run([*command, "--minify"], cwd=NODE, capture_output=True, text=True, check=True).stdout


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium", "install Chromium"))


class Tab:
    """A page that can reach `server` and nothing else. Leaving it fails on any console error."""

    def __init__(self, browser, server, width=DESKTOP, theme="light", **options):
        self.server, self.theme = server, theme
        self.errors = []
        self.page = browser.new_page(
            base_url=server.url,
            viewport={"width": width, "height": 900},
            color_scheme=theme,
            reduced_motion="reduce",
            **options,
        )
        self.page.set_default_timeout(15_000)
        self.page.route(re.compile(f"^(?!{re.escape(server.url)}/)"), lambda route: route.abort())
        self.page.on("console", lambda entry: entry.type == "error" and self.errors.append(entry.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("dialog", lambda dialog: (self.errors.append("a dialog opened"), dialog.dismiss()))

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.page.close()
        assert failure or not self.errors, self.errors

    def mount_widget(self, capabilities=("openLinks", "serverTools", "updateModelContext"), **context):
        """Frames the widget under the official bridge, with its declared CSP, and returns its frame."""
        (listed,) = self.server.rpc("resources/list")["result"]["resources"]
        (resource,) = self.server.rpc("resources/read", {"uri": listed["uri"]})["result"]["contents"]
        backdrop = "#262624" if self.theme == "dark" else "#faf9f5"
        # A page that really came from loopback, or Chromium would refuse it the demo's pictures.
        self.page.goto("/healthz")
        self.page.set_content(_HOST_PAGE.format(theme=self.theme, background=backdrop))
        self.page.add_script_tag(content=_host_script())
        setup = {
            "resource": resource,
            "capabilities": {name: {} for name in capabilities},
            "hostContext": {"theme": self.theme, "availableDisplayModes": ["inline", "fullscreen"]} | context,
        }
        self.page.evaluate("setup => mount(setup)", setup)
        frame = self.page.frames[1]
        # The widget is transparent, and axe-core cannot see what lies behind a frame.
        frame.add_style_tag(content=f"html {{ background: {backdrop} }}")
        return frame

    def show(self, tool, /, **arguments):
        """Calls a tool as the model would, hands the result to the widget, and returns its data."""
        result = self.server.call(tool, **arguments)
        self.page.evaluate("input => bridge.sendToolInput(input)", {"arguments": arguments})
        self.page.evaluate("result => bridge.sendToolResult(result)", result)
        return result.get("structuredContent")

    def seen(self, kind):
        """What the widget has asked of the assistant: `links`, `calls` or `contexts`."""
        return self.page.evaluate("kind => seen[kind]", kind)


def accessibility_faults(frame):
    """The serious and critical findings of axe-core in a page or a frame."""
    frame.evaluate(node_file("axe-core/axe.min.js").read_text())
    violations = frame.evaluate("axe.run({resultTypes: ['violations']}).then(found => found.violations)")
    serious = [one for one in violations if one["impact"] in ("serious", "critical")]
    return [(one["id"], one["nodes"][0]["html"], one["nodes"][0]["failureSummary"]) for one in serious]


def overflows(frame):
    return frame.evaluate("document.documentElement.scrollWidth > innerWidth")
