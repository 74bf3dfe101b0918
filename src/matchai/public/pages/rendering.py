"""A template and its data to a response: HTML, or the Markdown twin. Both escape every value."""

from collections.abc import Callable
from functools import partial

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
        "initials": formats.initials,
        "dialled": formats.dialled,
        "url": formats.markdown_url,
        "markdown_path": markdown_path,
    }
    environment.globals.update(
        t={key: wording.say(pair, language) for key, pair in PAGE_LABELS.items()},
        icons=Markup(look.ICONS),
        style_sheet=assets.STYLE_SHEET.path,
        site_icon=assets.ICON.path,
    )
    return environment


_ENVIRONMENTS = {
    (language, markdown): _environment(language, markdown)
    for language in LANGUAGES
    for markdown in (False, True)
}


def render(visit: Visit, name: str, status: int = 200, **data: object) -> Response:
    extension, media_type = ("md", "text/markdown") if visit.wants_markdown else ("html", "text/html")
    template = _ENVIRONMENTS[visit.language, visit.wants_markdown].get_template(f"{name}.{extension}")
    text = template.render(data, visit=visit)
    images = " ".join(("img-src 'self'", *sorted(visit.image_origins)))
    headers = HEADERS | {
        "Content-Language": visit.language,
        "Content-Security-Policy": f"{_POLICY}; {images}",
    }
    return Response(text, status, headers, media_type)


def error_page(visit: Visit, status: int, label: str, detail: str | None = None) -> Response:
    return render(visit, "error", status, label=label, detail=detail, path=visit.request.scope["path"])
