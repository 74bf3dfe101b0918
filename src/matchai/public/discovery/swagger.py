"""`/api-docs`: Swagger UI over our OpenAPI document, with every asset served from here."""

from importlib.metadata import distribution
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

_OURS = Path(__file__).parent
_THEIRS = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))
_FILES = {
    "": _OURS / "swagger.html",
    "start.js": _OURS / "swagger.js",
    "swagger-ui.css": _THEIRS / "swagger-ui.css",
    "swagger-ui-bundle.js": _THEIRS / "swagger-ui-bundle.js",
}
_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def swagger_routes() -> list[Route]:
    async def file(request: Request) -> Response:
        path = _FILES.get(request.path_params.get("name", ""))
        if not path:
            raise HTTPException(404)
        return FileResponse(path, headers={"Content-Security-Policy": _POLICY})

    return [Route(path, file) for path in ("/api-docs", "/api-docs/", "/api-docs/{name}")]
