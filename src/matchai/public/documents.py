"""Public documents that any origin may read and any cache may revalidate."""

from hashlib import blake2b

from starlette.requests import Request
from starlette.responses import Response

_READABLE_ANYWHERE = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET",
    "Access-Control-Allow-Headers": "Content-Type, If-None-Match",
    "Access-Control-Expose-Headers": "ETag",
}


def revalidated(request: Request, body: bytes, media_type: str, headers: dict[str, str]) -> Response:
    """The document with its ETag, or 304 when the client already has it."""
    if request.method == "OPTIONS":
        return Response(status_code=204, headers=_READABLE_ANYWHERE | {"Access-Control-Max-Age": "86400"})
    etag = f'"{blake2b(body, digest_size=12).hexdigest()}"'
    sent = _READABLE_ANYWHERE | {"ETag": etag, "Cache-Control": "public, max-age=3600"} | headers
    held = ",".join(request.headers.getlist("if-none-match")).split(",")
    if {etag, "*"} & {tag.strip().removeprefix("W/") for tag in held}:
        return Response(status_code=304, headers=sent)
    return Response(body, headers=sent, media_type=media_type)
