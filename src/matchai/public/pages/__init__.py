"""What people and crawlers see: pages with their Markdown twins, brokers' sites, and the crawlers' files."""

from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from matchai.errors import ToolError
from matchai.public.pages import assets, brokers, crawlers
from matchai.public.pages.listing import listing_page
from matchai.public.pages.rendering import error_page
from matchai.public.pages.search import search_page
from matchai.public.pages.visit import Admit, PageError, Visit
from matchai.search.live import Live
from matchai.settings import Settings

Page = Callable[[Visit], Awaitable[Response]]

# The first match wins, so a path with an extension comes before the same without.
_PAGES: dict[str, Page] = {
    "/": search_page,
    "/index.md": search_page,
    "/listings/{slug}.md": listing_page,
    "/listings/{slug}": listing_page,
    "/brokers/{slug}.md": brokers.profile_page,
    "/brokers/{slug}": brokers.profile_page,
    "/brokers/{slug}/card": brokers.card_page,
    "/brokers/{slug}/card.md": brokers.card_page,
    "/brokers/{slug}/card.vcf": brokers.contact_file,
    "/brokers/{slug}/llms.txt": crawlers.llms_txt,
    "/llms.txt": crawlers.llms_txt,
    "/robots.txt": crawlers.robots_txt,
    "/sitemap.xml": crawlers.sitemap,
    "/sitemap-{part}.xml": crawlers.sitemap,
}


def page_routes(settings: Settings, live: Live, admit: Admit) -> list[Route]:
    def route(path: str, page: Page) -> Route:
        async def answer(request: Request) -> Response:
            visit = Visit(request, settings, live.current, admit)
            try:
                return await page(visit)
            except PageError as error:
                return error_page(visit, error.status, error.label)
            except ToolError as error:
                return error_page(visit, 400, "unreadable", detail=str(error))

        return Route(path, answer)

    return [*(route(path, page) for path, page in _PAGES.items()), *assets.routes]
