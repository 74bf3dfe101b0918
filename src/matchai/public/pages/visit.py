"""One request for a page: whose site it is on, in which language and form, and how its links are written."""

import re
from collections.abc import Awaitable, Callable, Mapping
from urllib.parse import quote, urlencode

import msgspec
from starlette.requests import Request

from matchai.listings.model import LANGUAGES, Language, Professional, Publication
from matchai.listings.publication import origin_of
from matchai.listings.views import Card, Row
from matchai.protocol.caller import Caller
from matchai.search.index.bits import Bits
from matchai.search.inventory import Inventory
from matchai.settings import Settings

Admit = Callable[[Caller], Awaitable[bool]]

_QUALITY = re.compile(r"q\s*=\s*([01](?:\.\d*)?)")
_decode_cards = msgspec.json.Decoder(list[Card]).decode


class PageError(Exception):
    """Answered with an error page. `label` names its words in `labels.py`."""

    def __init__(self, status: int, label: str) -> None:
        self.status, self.label = status, label


class Visit:
    def __init__(self, request: Request, settings: Settings, inventory: Inventory, admit: Admit) -> None:
        self.request, self.settings, self.inventory, self._admit = request, settings, inventory, admit
        # The main site, which alone serves MCP.
        self.origin: str = request.scope["caller"].origin
        # The broker whose own domain this is.
        self.owner = inventory.directory.on_domain(request.scope["host"])
        self.home = f"https://{self.owner.domain}" if self.owner else self.origin
        self.title = self.owner.name if self.owner else settings.site.title

        self.chosen_language = _first_spoken([request.query_params.get("lang", "")])
        accepted = _first_spoken(_by_preference(request.headers.get("accept-language", "")))
        self.language: Language = self.chosen_language or accepted or settings.site.language

        forms = [one for one in _by_preference(request.headers.get("accept", "")) if one.startswith("text/")]
        path: str = request.scope["path"]
        self.wants_markdown = path.endswith((".md", ".txt")) or forms[:1] == ["text/markdown"]
        # The page's Content-Security-Policy allows these alone.
        self.image_origins: set[str] = set()

    @property
    def listings(self) -> Bits:
        """The listings that this site shows."""
        return self.inventory.listed_by(self.owner) if self.owner else self.inventory.visible

    def broker(self, having: Publication | None = None) -> Professional:
        """The broker that the path names, who must have a profile that this site shows."""
        found = self.inventory.directory.profile_at(self.request.path_params["slug"])
        if not found or self.owner not in (None, found) or (having and having not in found.published):
            raise PageError(404, "no_broker")
        return found

    def cards(self, rows: list[int]) -> list[tuple[Row, Card]]:
        """These listings, with links that stay on this site."""
        results = self.inventory.index.results(rows, self.language, origin="")
        return list(zip(results.decoded_rows(), _decode_cards(results.cards), strict=True))

    async def count_against_limit(self) -> None:
        if not await self._admit(self.request.scope["caller"]):
            raise PageError(429, "too_many")

    def link(self, path: str, parameters: Mapping[str, object] | None = None) -> str:
        """To a page of this site, in the visitor's language. Markdown leads to Markdown."""
        if self.wants_markdown:
            path = self.home + markdown_path(path)
        given = {name: value for name, value in (parameters or {}).items() if value is not None}
        if self.chosen_language:
            given = {"lang": self.chosen_language} | given
        return f"{path}?{urlencode(given, doseq=True)}" if given else path

    def profile_link(self, broker: Professional) -> str:
        if self.owner is None:
            return self.link(f"/brokers/{broker.slug}")
        return self.link("/") if broker == self.owner else f"{self.origin}/brokers/{broker.slug}"

    def same_page(self, path: str, language: Language) -> str:
        others = [pair for pair in self.request.query_params.multi_items() if pair[0] != "lang"]
        return f"{quote(path)}?{urlencode([*others, ('lang', language)])}"

    def image(self, url: str) -> str:
        """Allows an image on this page."""
        if origin := origin_of(url):
            self.image_origins.add(origin)
        return url


def markdown_path(path: str) -> str:
    return "/index.md" if path == "/" else f"{path}.md"


def _first_spoken(tags: list[str]) -> Language | None:
    return next((one for tag in tags for one in LANGUAGES if one == tag.partition("-")[0]), None)


def _by_preference(header: str) -> list[str]:
    """The values of an Accept header, the most wanted first."""
    weighted = []
    for item in header[:1000].lower().split(","):
        value, _, parameters = item.partition(";")
        quality = _QUALITY.search(parameters)
        weighted.append((value.strip(), float(quality[1]) if quality else 1.0))
    return [value for value, weight in sorted(weighted, key=lambda pair: -pair[1]) if weight]
