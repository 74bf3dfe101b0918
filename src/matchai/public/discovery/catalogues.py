"""The server card and the three catalogues, written from the live definitions."""

from typing import NamedTuple
from urllib.parse import urlsplit

from matchai.protocol.jsonrpc import Json
from matchai.protocol.revisions import VERSIONS
from matchai.public.http_search import PATH as SEARCH_PATH

SERVER_CARD_TYPE = "application/mcp-server-card+json"
MCP_PATHS = {"/mcp": "For every client.", "/mcp/claude": "The same server, for the Claude apps."}

_OPENAPI_TYPE = "application/vnd.oai.openapi+json"


class Subject(NamedTuple):
    """What the documents describe."""

    info: Json
    tools: list[Json]
    resources: list[Json]
    # The media type of each discovery document, by path.
    documents: dict[str, str]
    # Where the MCP server is.
    origin: str
    # Where this copy of the documents is: the same place, or a broker's site or page.
    base: str
    owner: str


def server_card(subject: Subject) -> Json:
    shown = ("version", "title", "description", "websiteUrl", "icons")
    return {
        "$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
        "name": _card_name(subject.origin),
        **{key: subject.info[key] for key in shown if key in subject.info},
        "remotes": [
            {"type": "streamable-http", "url": f"{subject.origin}/mcp", "supportedProtocolVersions": VERSIONS}
        ],
    }


def mcp_description(subject: Subject) -> Json:
    return {
        **subject.info,
        "serverCard": f"{subject.origin}/mcp/server-card",
        "protocolVersions": VERSIONS,
        "endpoints": [
            {"url": subject.origin + path, "transport": "streamable-http", "description": about}
            for path, about in MCP_PATHS.items()
        ],
        "authentication": {"required": False},
        "tools": subject.tools,
        "resources": subject.resources,
    }


def ai_catalog(subject: Subject) -> Json:
    def entry(home: str, name: str, title: str, media_type: str, path: str) -> Json:
        return {
            "identifier": f"urn:air:{_domain(home)}:{name}",
            "displayName": title,
            "type": media_type,
            "url": home + path,
        }

    server = entry(
        subject.origin, "mcp:listings", subject.info["title"], SERVER_CARD_TYPE, "/mcp/server-card"
    )
    server["representativeQueries"] = [
        "3 bedroom condo in Laval under 600k",
        "4½ à louer à Québec, animaux permis",
    ]
    return {
        "specVersion": "1.0",
        "host": {"displayName": subject.owner},
        "entries": [
            server,
            entry(subject.base, "api:openapi", "HTTP API", _OPENAPI_TYPE, "/openapi.json"),
            entry(subject.base, "docs:llms-txt", "Guide for assistants", "text/plain", "/llms.txt"),
        ],
    }


def api_catalog(subject: Subject) -> Json:
    """RFC 9727."""
    endpoints = [subject.origin + path for path in (*MCP_PATHS, SEARCH_PATH)]
    described = {
        "service-desc": [{"href": f"{subject.base}/openapi.json", "type": "application/json"}],
        "service-doc": [{"href": f"{subject.base}/llms.txt", "type": "text/plain"}],
    }
    index = {
        "anchor": f"{subject.base}/.well-known/api-catalog",
        "item": [{"href": url} for url in endpoints],
    }
    return {"linkset": [index, *({"anchor": url} | described for url in endpoints)]}


def _card_name(origin: str) -> str:
    return f"{'.'.join(reversed(_domain(origin).split('.')))}/listings"


def _domain(url: str) -> str:
    """A bare IP address is nobody's domain."""
    host = urlsplit(url).hostname or ""
    return "localhost" if ":" in host or host.replace(".", "").isdigit() else host
