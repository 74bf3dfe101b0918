"""The listing cards that assistants show: one self-contained MCP Apps document, offered as a resource."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from matchai.protocol.caller import Caller
from matchai.protocol.jsonrpc import Json
from matchai.protocol.tools import Resource
from matchai.public.widget.document import DOCUMENT
from matchai.search.live import Live
from matchai.settings import Settings

MIME_TYPE = "text/html;profile=mcp-app"
_ANY_VERSION = re.compile(r"ui://matchai/listing-cards(?:-[0-9a-f]{1,32})?\.html")
_DESCRIPTION = "Shows listings as cards with photos, one listing in detail, or a broker's profile."
_DOCUMENT_HASH = blake2b(DOCUMENT.encode(), digest_size=6)


def widget_uri(photo_origins: Iterable[str]) -> str:
    """Hosts cache a resource by its URI, so the URI changes with the document and with its CSP."""
    version = _DOCUMENT_HASH.copy()
    version.update(" ".join(sorted(photo_origins)).encode())
    return f"ui://matchai/listing-cards-{version.hexdigest()}.html"


def card_widget(settings: Settings, live: Live) -> Resource:
    def metadata(caller: Caller) -> Json:
        # Our own origin serves the demo's pictures.
        origins = sorted({caller.origin, *live.current.photo_origins})
        ui: Json = {"csp": {"resourceDomains": origins, "connectDomains": []}, "prefersBorder": False}
        meta: Json = {
            "ui": ui,
            "openai/widgetDescription": _DESCRIPTION,
            "openai/widgetPrefersBorder": False,
            "openai/widgetCSP": {
                "resource_domains": origins,
                "connect_domains": [],
                "redirect_domains": [caller.origin],
            },
        }
        # Claude refuses any domain but one derived from its connector's URL, and needs none.
        if caller.endpoint != "/mcp/claude":
            meta["openai/widgetDomain"] = settings.site.widget_domain or caller.origin
            if settings.site.widget_domain:
                ui["domain"] = settings.site.widget_domain
        return meta

    def describe(caller: Caller) -> Json:
        return {
            "uri": widget_uri(live.current.photo_origins),
            "name": "listing-cards",
            "title": "Listing cards",
            "description": _DESCRIPTION,
            "mimeType": MIME_TYPE,
            "_meta": metadata(caller),
        }

    def read(uri: str, caller: Caller) -> Json | None:
        if not _ANY_VERSION.fullmatch(uri):
            return None
        return {"uri": uri, "mimeType": MIME_TYPE, "text": DOCUMENT, "_meta": metadata(caller)}

    return Resource(describe, read)
