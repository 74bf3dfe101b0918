"""The pages' style sheet and icon. Their paths carry a hash, so browsers may keep them for good."""

from hashlib import blake2b

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from matchai.public import look

_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}


def _route(name: str, text: str, media_type: str) -> Route:
    async def serve(_request: Request) -> Response:
        return Response(text, headers=_HEADERS, media_type=media_type)

    return Route(f"/assets/{blake2b(text.encode(), digest_size=5).hexdigest()}-{name}", serve)


STYLE_SHEET = _route("pages.css", look.STYLES + look.read_files(__package__, "pages.css"), "text/css")
ICON = _route("icon.svg", look.read_files(__package__, "icon.svg"), "image/svg+xml")
routes = [STYLE_SHEET, ICON]
