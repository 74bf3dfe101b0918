"""What the widget and the pages share: styles, icons, labels, and the rules of badges and local times."""

import re
from importlib.resources import files

# How long a listing wears each badge.
NEW_DAYS, REDUCED_DAYS = 7, 30


def read_files(package: str, *names: str) -> str:
    """The files joined, without indentation or comment lines."""
    texts = ((files(package) / name).read_text(encoding="utf-8") for name in names)
    lines = (line.strip() for text in texts for line in text.splitlines())
    return "\n".join(line for line in lines if line and not line.startswith(("// ", "/* ")))


STYLES = read_files(__name__, "base.css", "cards.css", "listing.css")
ICONS = read_files(__name__, "icons.svg")
ICON_NAMES: list[str] = re.findall(r'id="i-(\w+)"', ICONS)
