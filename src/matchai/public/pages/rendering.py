"""A template and its data to a response: HTML, or the Markdown twin. Both escape every value."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import Response

from matchai.listings import wording
from matchai.listings.model import LANGUAGES, Language
from matchai.public import look
from matchai.public.pages import assets, formats
from matchai.public.pages.labels import PAGE_LABELS
from matchai.public.pages.visit import Visit, markdown_path

_POLICY = "default-src 'none'; style-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
HEADERS = {
    # A withdrawn listing must disappear at once.
    "Cache-Control": "no-cache",
    "Vary": "Accept, Accept-Language",
    "Link": '</.well-known/ai-catalog.json>; rel="ai-catalog"',
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": _POLICY,
}
_ICON = '<svg class="icon" aria-hidden="true"><use href="#i-{}"/></svg>'


def _environment(language: Language, markdown: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("matchai.public.pages"),
        autoescape=not markdown,
        finalize=formats.markdown_text if markdown else None,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    in_language: dict[str, Callable[..., object]] = {
        "money": wording.money,
        "listing_count": wording.listing_count,
        "date": formats.date_text,
        "hours": formats.visit_text,
        "badges": formats.badges_of,
        "languages": formats.languages_text,
    }
    environment.filters |= {name: partial(write, language=language) for name, write in in_language.items()}
    environment.filters |= {
        "place": formats.place_text,
        "captions": formats.captions_of,
        "whole_amounts": formats.whole_amounts,
        "initials": formats.initials,
        "dialled": formats.dialled,
        "url": formats.markdown_url,
        "markdown_path": markdown_path,
    }
    environment.globals.update(
        # Jinja looks for an attribute first, so these are quicker than dictionaries.
        t=SimpleNamespace(**{key: wording.say(pair, language) for key, pair in PAGE_LABELS.items()}),
        icons=SimpleNamespace(**{name: Markup(_ICON.format(name)) for name in look.ICON_NAMES}),
        icon_shapes=Markup(look.ICONS),
        style_sheet=assets.STYLE_SHEET.path,
        site_icon=assets.ICON.path,
    )
    return environment


_ENVIRONMENTS = {
    (language, markdown): _environment(language, markdown)
    for language in LANGUAGES
    for markdown in (False, True)
}


def fill(visit: Visit, name: str, **data: object) -> str:
    file = f"{name}.md" if visit.wants_markdown else f"{name}.html"
    return _ENVIRONMENTS[visit.language, visit.wants_markdown].get_template(file).render(data, visit=visit)


def render(visit: Visit, name: str, **data: object) -> Response:
    text = fill(visit, name, **data)
    images = " ".join(("img-src 'self'", *sorted(visit.image_origins)))
    headers = HEADERS | {
        "Content-Language": visit.language,
        "Content-Security-Policy": f"{_POLICY}; {images}",
    }
    return Response(
        text, headers=headers, media_type="text/markdown" if visit.wants_markdown else "text/html"
    )


def error_page(visit: Visit, status: int, label: str, detail: str | None = None) -> Response:
    response = render(visit, "error", label=label, detail=detail, path=visit.request.scope["path"])
    response.status_code = status
    if status == 429:
        response.headers["Retry-After"] = "60"
    return response
