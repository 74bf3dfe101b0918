"""Calls one Odoo's tools through the gateway, with a key."""

import json
from contextlib import contextmanager

from tests.support import upstream
from tests.support.gateway_session import Session, call


def server_table(name, url, database="test", key="ODOO_KEY", **settings):
    return upstream.server_table(name, kind="odoo", url=url, database=database, api_key_env=key, **settings)


class Tools:
    """`tools.read(...)` gives the data of a success, and `tools.error("read", ...)` a refusal's text."""

    def __init__(self, server, key, name):
        self.server, self.name = server, name
        self.session = Session(server, key)

    def request(self, tool, id=1, **arguments):
        return call(f"{self.name}_{tool}", id, **arguments)

    def result(self, tool, **arguments):
        reply = self.session.post(self.server, self.request(tool, **arguments))
        assert "Traceback" not in reply.text
        return reply.json()["result"]

    def error(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.get("isError"), result
        assert "Traceback" not in self.server.log.read_text(), self.server.log.read_text()
        return result["content"][0]["text"]

    def __getattr__(self, tool):
        def succeed(model=None, **arguments):
            result = self.result(tool, **arguments | ({"model": model} if model else {}))
            assert not result.get("isError"), result
            assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
            return result["structuredContent"]

        return succeed


@contextmanager
def gateway_of(site):
    """The running site, with a key that may write in `key`."""
    key = upstream.new_key(site, "staff", write=True)
    with site.serve() as server:
        server.site, server.key = site, key
        yield server
