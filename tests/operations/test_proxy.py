"""The documented nginx configuration, with a real nginx and HTTPS, in front of two servers."""

import ssl
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.support.gateway_session import PATH, Session, call, events
from tests.support.needs import ROOT, program
from tests.support.product import Site, eventually, free_port, modern
from tests.support.services import is_listening

NAME = "homes.example.com"
LIMIT = 5
MAIN = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp; access_log off;
    include site.conf;
}
"""


class Proxy:
    def __init__(self, folder: Path, stack: ExitStack):
        nginx, self.port = program("nginx", "apt-get install nginx-light"), free_port()
        site = Site(folder, f"rate_limit = {LIMIT}")
        site.load([{"kind": "listing", "id": "1", "city": "Laval"}])
        self.servers = [stack.enter_context(site.serve("--public-url", f"https://{NAME}")) for _ in range(2)]
        subprocess.run(
            "openssl req -x509 -newkey rsa:2048 -noenc -keyout privkey.pem -out fullchain.pem"
            f" -subj /CN={NAME} -addext subjectAltName=IP:127.0.0.1".split(),
            cwd=folder,
            check=True,
            capture_output=True,
        )
        self._trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
        text = "".join((ROOT / "deploy" / name).read_text() for name in ("upstream.conf", "nginx.conf"))
        for documented, ours in {
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "/etc/ssl/matchai": str(folder),
            "server 127.0.0.1:6655;": "".join(f"server 127.0.0.1:{one.port};" for one in self.servers),
        }.items():
            assert documented in text
            text = text.replace(documented, ours)
        (folder / "site.conf").write_text(text)
        (folder / "nginx.conf").write_text(MAIN)
        process = subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
        stack.callback(process.wait)
        stack.callback(process.terminate)
        eventually(lambda: is_listening(self.port))

    def visitor(self, address):
        """A client with its own loopback address. It waits less than a stream's keep-alive."""
        transport = httpx.HTTPTransport(verify=self._trust, local_address=address)
        url = f"https://127.0.0.1:{self.port}"
        return httpx.Client(base_url=url, headers={"Host": NAME}, transport=transport, timeout=8)


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with ExitStack() as stack:
        yield Proxy(tmp_path_factory.mktemp("proxy"), stack)


def test_links_use_the_public_url_and_other_hosts_are_refused(proxy):
    with proxy.visitor("127.0.0.2") as visitor:
        result = visitor.post("/mcp", json=call("search_listings", query="Laval")).json()["result"]
        url = result["structuredContent"]["listings"][0]["url"]
        assert url.startswith(f"https://{NAME}/listings/")
        assert "Laval" in visitor.get(url.removeprefix(f"https://{NAME}")).text
        assert visitor.get("/", headers={"Host": "other.example.com"}).status_code == 403


def test_events_are_not_held_back(proxy):
    with proxy.visitor("127.0.0.3") as visitor:
        request = modern("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
        with events(visitor, "POST", **request) as stream:
            assert next(stream)["method"] == "notifications/subscriptions/acknowledged"
        session = Session(visitor, headers={"Origin": f"https://{NAME}"})
        with session.listen(visitor) as stream:
            assert [session.ping(visitor) for _ in proxy.servers] == [200, 200]
            assert visitor.delete(PATH, headers=session.headers).status_code == 200
            assert list(stream) == []


def test_each_visitor_has_a_limit_that_a_forged_header_does_not_lift(proxy):
    for address in ("127.0.0.4", "127.0.0.5"):
        with proxy.visitor(address) as visitor:
            forged = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in range(LIMIT + 2))
            statuses = [visitor.get("/api/listings/search", headers=one).status_code for one in forged]
        assert statuses == [200] * LIMIT + [429] * 2


def test_no_request_fails_when_a_server_stops(proxy):
    with proxy.visitor("127.0.0.6") as visitor:
        proxy.servers[0].process.terminate()
        proxy.servers[0].process.wait()
        replies = [visitor.post("/mcp", json=call("search_listings")) for _ in range(4)]
    assert [reply.json()["result"]["structuredContent"]["total"] for reply in replies] == [1] * 4
