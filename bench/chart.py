"""The comparisons as an SVG chart: a pair of bars each, scaled so that the longer fills the row."""

from collections.abc import Sequence
from html import escape

from bench.figures import Race, rounded

_WIDTH, _LEFT, _LONGEST, _TOP, _ROW, _BAR = 860, 280, 290, 52, 46, 15
_STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.title, .ratio { font-weight: 600 } .ratio { text-anchor: end; font-size: 16px }
.ours { fill: #0b6e5f } .theirs { fill: #aab2bb }
"""


def chart(races: Sequence[Race]) -> str:
    title = "Server CPU per call (shorter is better; each pair has its own scale)"
    height = _TOP + _ROW * len(races)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" role="img">',
        f"<title>{title}</title><style>{_STYLE}</style>",
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        _text(16, 28, title, "title"),
    ]
    for number, race in enumerate(races):
        top = _TOP + _ROW * number
        lines.append(_text(16, top + 20, race.work.replace("`", "")))
        longest = max(race.ours.cpu_us, race.theirs.cpu_us)
        for y, side, name, cost in (
            (top, "ours", "matchai", race.ours.cpu_us),
            (top + _BAR + 2, "theirs", race.peer, race.theirs.cpu_us),
        ):
            width = max(1, round(_LONGEST * cost / longest))
            lines.append(f'<rect class="{side}" x="{_LEFT}" y="{y}" width="{width}" height="{_BAR}" rx="2"/>')
            lines.append(_text(_LEFT + width + 6, y + 12, f"{rounded(cost)} µs, {name}"))
        lines.append(_text(_WIDTH - 16, top + 14, f"{race.ratio:.1f}×", "ratio"))
    return "\n".join([*lines, "</svg>\n"])


def _text(x: int, y: int, text: str, style: str = "label") -> str:
    return f'<text class="{style}" x="{x}" y="{y}">{escape(text)}</text>'
