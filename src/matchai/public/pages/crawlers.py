"""`llms.txt`, `robots.txt` and the sitemap, for the main site and for each broker's."""

import asyncio
from collections.abc import AsyncIterator
from html import escape

import numpy as np
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from matchai.public.documents import revalidated
from matchai.public.pages.rendering import HEADERS, fill
from matchai.public.pages.visit import Visit
from matchai.search.index import bits
from matchai.search.index.bits import Rows

# The most that the sitemap protocol allows in one file.
URLS_PER_SITEMAP = 50_000
# Written in a fifth of a millisecond, after which other requests have their turn.
_URLS_PER_CHUNK = 500
_OPENING = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<{} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
)


async def llms_txt(visit: Visit) -> Response:
    broker = visit.broker() if "slug" in visit.request.path_params else visit.owner
    listings = visit.inventory.listed_by(broker) if broker else visit.listings
    text = fill(visit, "llms", broker=broker, total=listings.count())
    return revalidated(visit.request, text.encode(), "text/plain", HEADERS)


async def robots_txt(visit: Visit) -> Response:
    # Searches are without number, and the sitemap leads to every listing. A page's language is no search.
    rules = ("User-agent: *", "Allow: /?lang=fr$", "Allow: /?lang=en$", "Disallow: /?", "Disallow: /api/v1/")
    return PlainTextResponse("\n".join((*rules, "", f"Sitemap: {visit.home}/sitemap.xml\n")), headers=HEADERS)


async def sitemap(visit: Visit) -> Response:
    """One file, or past its limit an index of numbered parts."""
    await visit.count_against_limit()
    brokers = (
        np.empty(0, np.intp) if visit.owner else bits.to_rows(visit.inventory.directory.in_any("profile"))
    )
    # The home page comes first, then the profiles, then the listings.
    first_listing = 1 + len(brokers)
    total = first_listing + visit.listings.count()
    starts = {str(number + 1): start for number, start in enumerate(range(0, total, URLS_PER_SITEMAP))}
    part = visit.request.path_params.get("part")
    if part is None and len(starts) > 1:
        home = escape(visit.home)
        parts = "".join(f"<sitemap><loc>{home}/sitemap-{number}.xml</loc></sitemap>\n" for number in starts)
        index = f"{_OPENING.format('sitemapindex')}{parts}</sitemapindex>\n"
        return Response(index, headers=HEADERS, media_type="application/xml")
    start = starts.get(part or "1")
    if start is None:
        return PlainTextResponse("Not Found", 404)

    def in_this_part(numbers: Rows, first: int) -> Rows:
        return numbers[max(0, start - first) : max(0, start + URLS_PER_SITEMAP - first)].copy()

    rows = in_this_part(bits.to_rows(visit.listings), first_listing)
    urls = _url_set(visit, start == 0, in_this_part(brokers, 1), rows)
    return StreamingResponse(urls, headers=HEADERS, media_type="application/xml")


async def _url_set(visit: Visit, has_home: bool, brokers: Rows, rows: Rows) -> AsyncIterator[str]:
    home, index = escape(visit.home), visit.inventory.index
    yield _OPENING.format("urlset") + (f"<url><loc>{home}/</loc></url>\n" if has_home else "")
    async for chunk in _in_turns(brokers):
        slugs = index.brokers.slugs.texts(chunk)
        yield "".join([f"<url><loc>{home}/brokers/{slug}</loc></url>\n" for slug in slugs])
    async for chunk in _in_turns(rows):
        days = np.datetime_as_string(index.updated[chunk].astype("datetime64[s]"), "D").tolist()
        yield "".join(
            f"<url><loc>{home}/listings/{slug}</loc><lastmod>{day}</lastmod></url>\n"
            for slug, day in zip(index.slugs.texts(chunk), days, strict=True)
        )
    yield "</urlset>\n"


async def _in_turns(numbers: Rows) -> AsyncIterator[Rows]:
    for start in range(0, len(numbers), _URLS_PER_CHUNK):
        yield numbers[start : start + _URLS_PER_CHUNK]
        await asyncio.sleep(0)
