import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from mcp import Client
from mcp.client.auth.extensions.client_credentials import ClientCredentialsOAuthProvider

from tests.support.product import Site, eventually, free_port, message
from tests.support.upstream import GATEWAY, PUBLIC_TOOLS, Staff, server_table

STAFF = f"{GATEWAY}/staff"
METADATA = "/.well-known/oauth-protected-resource"


class IdentityProvider(ThreadingHTTPServer):
    """Publishes its metadata and keys, and gives a token to any client."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}/realm"
        self.keys = {"first": ("RS256", rsa.generate_private_key(65537, 2048))}
        self.key_fetches = 0
        self.audience = None

    def token(self, kid="first", signer=None, **claims):
        algorithm, key = signer or self.keys[kid]
        usual = {"iss": self.issuer, "aud": self.audience, "sub": "u1", "exp": time.time() + 600}
        claims = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.encode(claims, key and jwt.Key.load(key, algorithm), algorithm, {"kid": kid})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, issuer = self.server, self.server.issuer
        if self.path == "/.well-known/oauth-authorization-server/realm":
            addresses = {name: f"{issuer}/{name}" for name in ("jwks_uri", "token_endpoint")}
            login = {"authorization_endpoint": issuer, "response_types_supported": ["code"]}
            self.answer({"issuer": issuer} | addresses | login)
        elif self.path == "/realm/jwks_uri":
            provider.key_fetches += 1
            published = [
                jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True) | {"kid": kid}
                for kid, (algorithm, key) in provider.keys.items()
            ]
            self.answer({"keys": published})
        else:
            self.send_error(404)

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        token = self.server.token(aud=form["resource"], scope=form["scope"][0])
        self.answer({"access_token": token, "token_type": "Bearer"})

    def answer(self, document):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def gateway(tmp_path_factory, modern_upstream):
    with IdentityProvider() as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        settings = f"""
            [gateway.oauth]
            issuer = "{provider.issuer}"
            scopes = {{ "files:read" = ["files_*"] }}
            write_scopes = {{ "notes" = ["files_remember"] }}
        """
        site = Site(
            tmp_path_factory.mktemp("oauth"), settings + server_table("files", url=modern_upstream.url)
        )
        with site.serve() as server:
            provider.audience = server.url + STAFF

            def login(**claims):
                return Staff(server, provider.token(**claims), path=STAFF)

            login(scope="files:read").await_tool("files_echo")
            yield SimpleNamespace(site=site, server=server, provider=provider, login=login)
        provider.shutdown()


@pytest.mark.anyio
async def test_the_official_client_logs_in_from_the_first_refusal(gateway):
    class Storage:
        async def get_tokens(self): ...
        async def set_tokens(self, tokens): ...
        async def get_client_info(self): ...
        async def set_client_info(self, client_info): ...

    url = gateway.server.url + STAFF
    auth = ClientCredentialsOAuthProvider(
        url, Storage(), "assistant", "secret", issuer=gateway.provider.issuer
    )
    async with Client(url, auth=auth) as client:
        result = await client.call_tool("files_echo", {"text": "hello"})
    assert result.structured_content == {"result": "hello"}


@pytest.mark.parametrize("path", [GATEWAY, STAFF])
def test_a_refusal_points_to_that_endpoint_s_metadata(gateway, path):
    server = gateway.server
    challenge = Staff(server, path=path).ask("files_echo").headers["WWW-Authenticate"]
    assert f'resource_metadata="{server.url}{METADATA}{path}"' in challenge
    metadata = server.get(METADATA + path).json()
    assert metadata["resource"] == server.url + path
    assert metadata["authorization_servers"] == [gateway.provider.issuer]
    assert metadata["scopes_supported"] == ["files:read", "notes"]


def test_the_public_door_does_not_look_as_if_it_needed_a_login(gateway):
    for path in (METADATA, f"{METADATA}/mcp", "/.well-known/oauth-authorization-server", "/register"):
        assert gateway.server.get(path).status_code == 404
    assert gateway.server.post("/mcp", json=message("tools/list")).status_code == 200


def test_scopes_open_tools_and_a_write_scope_stays_within_its_own(gateway):
    assert set(gateway.login(scope="openid").tools()) == PUBLIC_TOOLS
    assert set(gateway.login(scp=["notes"]).tools()) == PUBLIC_TOOLS | {"files_remember"}
    both = gateway.login(scope="files:read notes")
    assert both.value("files_remember", note="x") == "kept"
    assert "read-only" in both.complaint("files_recall")


@pytest.mark.parametrize(
    "flaw",
    [
        {"iss": "https://other.example.com"},
        {"aud": "https://other.example.com"},
        {"exp": time.time() - 1},
        {"nbf": time.time() + 86_400},
        *({claim: None} for claim in ("iss", "aud", "exp", "sub")),
        {"signer": ("RS256", rsa.generate_private_key(65537, 2048))},
        {"signer": ("ES256", ec.generate_private_key(ec.SECP256R1()))},
        {"signer": ("HS256", "a shared secret of thirty-two bytes")},
        {"signer": ("none", None)},
    ],
)
def test_a_flawed_token_is_refused(gateway, flaw):
    assert gateway.login(scope="files:read", **flaw).post("tools/list").status_code == 401


def test_an_open_stream_ends_with_its_token(gateway):
    holder = Staff(gateway.server, gateway.provider.token(exp=int(time.time()) + 3), session=True)
    assert gateway.server.get(GATEWAY, headers=holder.headers).status_code == 200
    assert holder.post("ping").status_code == 401


def test_a_new_signing_key_is_found_and_unknown_ones_cause_few_fetches(gateway):
    provider = gateway.provider
    signer = ("ES256", ec.generate_private_key(ec.SECP256R1()))
    before, started = provider.key_fetches, time.monotonic()
    for number in range(30):
        assert gateway.login(kid=str(number), signer=signer).post("tools/list").status_code == 401
    assert provider.key_fetches - before <= time.monotonic() - started + 1
    provider.keys["second"] = signer
    eventually(lambda: gateway.login(kid="second").post("tools/list").status_code == 200)


def test_a_token_stops_at_the_gateway_and_its_holder_is_audited(gateway):
    seen = gateway.login(scope="files:read", email="ana@example.com").value("files_surroundings")
    assert "authorization" not in seen["headers"]
    (entry,) = json.loads(gateway.site.run("audit", "--json", "--caller", "ana@example.com").stdout)
    assert (entry["identity"], entry["tool"]) == ("oauth:u1", "files_surroundings")


def test_nobody_gets_in_while_the_provider_is_down(gateway, site):
    site.configure(f'[gateway.oauth]\nissuer = "http://127.0.0.1:{free_port()}"')
    with site.serve() as server:
        assert Staff(server, gateway.provider.token()).post("tools/list").status_code == 503
        assert set(Staff(server).tools()) == PUBLIC_TOOLS
    assert "signing keys" in server.log.read_text()


def test_a_provider_without_tls_is_refused(site):
    site.configure('[gateway.oauth]\nissuer = "http://login.example.com"')
    assert "https://" in site.run("keys", "list", fails=True).stderr
