"""What a test may need from the machine. Where it is missing the test skips, except in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def missing(advice):
    if os.environ.get("CI"):
        pytest.fail(advice)
    pytest.skip(advice)


def program(name, advice):
    return shutil.which(name) or missing(f"{name} is not installed: {advice}")


def shared(relative):
    """A file that belongs to others, and so is kept beside the project rather than in it."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent")
    return path
