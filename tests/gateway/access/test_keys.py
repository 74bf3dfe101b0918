import json
from types import SimpleNamespace

import pytest

from tests.support.product import Site, eventually
from tests.support.services import Postgres, running
from tests.support.upstream import GATEWAY, PUBLIC_TOOLS, Staff, new_key, server_table


def create(site, *arguments):
    return site.run("keys", "create", *arguments).stdout.strip()


@pytest.fixture(scope="module")
def gateway(tmp_path_factory, modern_upstream):
    url = modern_upstream.url
    settings = server_table("files", url=url, title="Files", description="Shared documents.")
    settings += server_table(
        "payroll", url=url, listed=False, read_only_tools=["rec*"], writing_tools=["echo"]
    )
    site = Site(tmp_path_factory.mktemp("keys"), settings)
    key = create(site, "reader")
    with site.serve("--workers", 2) as server:
        # Each request has a connection of its own, so both workers answer.
        server.headers["Connection"] = "close"
        reader = Staff(server, key)
        eventually(
            lambda: all({"files_echo", "payroll_recall"} <= set(reader.tools()) for _ in range(10)), 60
        )
        yield SimpleNamespace(site=site, server=server, key=key, reader=reader)


def test_without_a_key_only_public_tools_are_offered(gateway):
    stranger = Staff(gateway.server, session=True)
    assert set(stranger.tools()) == PUBLIC_TOOLS
    assert stranger.value("search_listings", query="condo")["total"] == 0
    assert stranger.ask("nonsense").json()["error"]["code"] == -32602


def test_a_private_tool_asks_for_a_key_whether_or_not_it_exists(gateway):
    real, invented = (Staff(gateway.server).ask(name) for name in ("files_echo", "files_invented"))
    assert real.status_code == invented.status_code == 401
    assert real.content == invented.content
    assert real.headers["WWW-Authenticate"] == 'Bearer realm="matchai"'


@pytest.mark.parametrize(
    "credentials", [b"Bearer mk_wrong", b"Bearer", b"Basic YTpi", b"Bearer mk_\xff", b"a.b.c"]
)
def test_bad_credentials_are_refused_even_for_public_tools(gateway, credentials):
    caller = Staff(gateway.server)
    caller.headers["Authorization"] = credentials
    response = caller.post("tools/list")
    assert response.status_code == 401
    assert 'error="invalid_token"' in response.headers["WWW-Authenticate"]


@pytest.mark.parametrize("path", [f"{GATEWAY}/staff", f"{GATEWAY}/staff/"])
def test_the_staff_endpoint_always_asks_for_a_key(gateway, path):
    assert Staff(gateway.server, path=path).post("tools/list").status_code == 401
    assert Staff(gateway.server, gateway.key, session=True, path=path).value("files_echo", text="hi") == "hi"


def test_a_key_is_read_only_by_default(gateway):
    tools = gateway.reader.tools()
    assert {*PUBLIC_TOOLS, "files_echo"} <= set(tools)
    assert not {"files_remember", "files_recall"} & set(tools)
    assert "read-only" in gateway.reader.complaint("files_remember", note="x")


def test_the_settings_overrule_what_a_server_says_of_its_tools(gateway):
    tools = gateway.reader.tools()
    assert tools["payroll_recall"]["annotations"]["readOnlyHint"] is True
    assert "payroll_echo" not in tools
    assert "read-only" in gateway.reader.complaint("payroll_echo", text="x")


def test_a_key_reaches_only_its_patterns(gateway):
    key = create(gateway.site, "scoped", "--allow", "files_re*", "--allow", "payroll_echo", "--write")
    scoped = Staff(gateway.server, key)
    assert set(scoped.tools()) == PUBLIC_TOOLS | {"files_remember", "files_recall", "payroll_echo"}
    assert scoped.value("files_remember", note="x") == "kept"
    hidden, invented = (scoped.ask(name).text.replace(name, "") for name in ("files_echo", "files_none"))
    assert hidden == invented
    assert "-32602" in hidden


def test_a_key_works_and_stops_at_once_on_every_worker(gateway):
    holder = Staff(gateway.server, create(gateway.site, "brief"), session=True)
    assert {holder.post("ping").status_code for _ in range(12)} == {200}
    with gateway.server.stream("GET", GATEWAY, headers=holder.headers) as stream:
        assert stream.status_code == 200
        revoking = gateway.site.start("keys", "revoke", "brief")
        while revoking.poll() is None:
            holder.post("ping")  # Keeps every worker's copy of the keys as young as it can be.
        assert {holder.post("ping").status_code for _ in range(12)} == {401}
        stream.read()


def test_no_file_holds_a_key(gateway):
    files = [path for path in gateway.site.folder.rglob("*") if path.is_file() and path.suffix != ".jsonl"]
    assert any(b"reader" in path.read_bytes() for path in files)
    assert not any(gateway.key.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("path", [f"{GATEWAY}/catalog", f"{GATEWAY}/catalog/"])
def test_the_catalogue_is_public_and_shows_only_what_is_listed(gateway, modern_upstream, path):
    response = gateway.server.get(path)
    listings, files = response.json()["servers"]
    assert (listings["endpoint"], listings["requiresKey"]) == (f"{gateway.server.url}/mcp", False)
    assert files == {
        "name": "files",
        "title": "Files",
        "description": "Shared documents.",
        "endpoint": gateway.server.url + GATEWAY,
        "requiresKey": True,
        "toolPrefix": "files_",
    }
    assert str(modern_upstream.port) not in response.text


def test_without_oauth_there_is_no_login_metadata(gateway):
    assert gateway.server.get(f"/.well-known/oauth-protected-resource{GATEWAY}/staff").status_code == 404


def test_a_name_is_taken_until_its_key_is_revoked(site_on_each_database):
    site = site_on_each_database
    site.configure(server_table("files", command=["cat"]))
    advice = site.run("keys", "create", "Hélène", "--allow", "odoo_*, files_*").stderr
    assert "odoo_* matches no server" in advice
    assert "files_*" not in advice
    assert "already named" in site.run("keys", "create", "Hélène", fails=True).stderr
    site.run("keys", "revoke", "Hélène")
    create(site, "Hélène", "--write")
    old, new = json.loads(site.run("keys", "list", "--json").stdout)
    assert (old["allow"], old["write"], bool(old["revoked"])) == (["odoo_*", "files_*"], False, True)
    assert (new["allow"], new["write"], new["revoked"]) == (["*"], True, None)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["create", "a\x1b[2J"], "letters, digits"),
        (["create", "a", "--allow", ""], "No tool's name can match"),
        (["revoke", "nobody"], "keys list"),
        (["import", "-"], "not the output of"),
    ],
)
def test_a_mistaken_command_says_why(gateway, arguments, advice):
    assert advice in gateway.site.run("keys", *arguments, fails=True, input="{}").stderr


def test_keys_move_to_postgresql_which_fails_closed_when_down(gateway, tmp_path):
    with running(Postgres) as postgres:
        site = Site(tmp_path, "[gateway]\nrequire_key = true", MATCHAI_DATABASE_URL=postgres.new_database())
        key = new_key(gateway.site, "moved")
        site.run("keys", "import", "-", input=gateway.site.run("keys", "export").stdout)
        with site.serve() as server:
            holder = Staff(server, key)
            assert set(holder.tools()) == PUBLIC_TOOLS
            assert Staff(server).post("tools/list").status_code == 401

            postgres.stop()
            eventually(lambda: holder.post("tools/list").status_code == 503)
            postgres.start()
            eventually(lambda: holder.post("tools/list").status_code == 200)

            gateway.site.run("keys", "revoke", "moved")
            again = site.run("keys", "import", "-", input=gateway.site.run("keys", "export").stdout)
            assert "added: 0" in again.stdout
            assert holder.post("tools/list").status_code == 401
