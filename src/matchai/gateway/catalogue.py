"""What the gateway tells anyone about itself: its servers, and where to log in."""

from matchai.gateway.access import ENDPOINT
from matchai.protocol.jsonrpc import Json
from matchai.settings import Settings
from matchai.settings.gateway import OAuth
from matchai.settings.odoo import OdooServer


def catalogue(settings: Settings, origin: str) -> Json:
    """Made from the settings' own words alone, so that nothing an upstream says can become public."""
    site = settings.site
    servers = [_entry("listings", site.title, site.description, f"{origin}/mcp", private=False)]
    for name, server in settings.servers.items():
        if server.listed:
            about = "Records of an Odoo database." if isinstance(server, OdooServer) else "An MCP server."
            entry = _entry(name, server.title or name, server.description or about, origin + ENDPOINT)
            servers.append(entry | {"toolPrefix": f"{name}_"})
    return {"servers": servers}


def resource_metadata(oauth: OAuth, title: str, endpoint: str, origin: str) -> Json:
    """RFC 9728: tells a client which identity provider to ask for a token, and for what."""
    return {
        "resource": origin + endpoint,
        "resource_name": title,
        "authorization_servers": [oauth.issuer],
        "scopes_supported": list(oauth.scopes | oauth.write_scopes),
        "bearer_methods_supported": ["header"],
    }


def _entry(name: str, title: str, description: str, endpoint: str, private: bool = True) -> Json:
    return {
        "name": name,
        "title": title,
        "description": description,
        "endpoint": endpoint,
        "requiresKey": private,
    }
