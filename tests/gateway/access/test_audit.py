import json
import sqlite3
from contextlib import closing

from tests.support.product import Site, eventually
from tests.support.upstream import Staff, new_key, server_table


def entries(site, *options):
    found = json.loads(site.run("audit", "--json", *options).stdout)
    return [(entry["caller"], entry["tool"], entry["outcome"]) for entry in found]


def spooled(site):
    return list((site.data / "audit-spool").iterdir())


def test_the_log_says_who_called_what_and_how_it_ended(tmp_path, postgres, modern_upstream):
    """On PostgreSQL, which is the stricter about text. The other tests use SQLite."""
    table = server_table("files", url=modern_upstream.url)
    site = Site(tmp_path, table, MATCHAI_DATABASE_URL=postgres.new_database())
    key = new_key(site, "ana")
    with site.serve() as server:
        ana = Staff(server, key).await_tool("files_echo")
        ana.call("files_echo", text="confidential")
        ana.call("files_complain", text="confidential")
        ana.call("files_remember", note="confidential")
        Staff(server).ask("files_echo", text="confidential")
        Staff(server, key, session=True).ask("\x00\x1b[2J")
        eventually(lambda: not spooled(site))
    assert entries(site) == [
        ("ana", "files_echo", "ok"),
        ("ana", "files_complain", "error"),
        ("ana", "files_remember", "denied"),
        (None, "files_echo", "denied"),
        ("ana", r"\x00\x1b[2J", "denied"),
    ]
    table = site.run("audit", "--caller", "ana", "--limit", 2).stdout
    assert [line.split()[4] for line in table.splitlines()] == ["TOOL", "files_remember", r"\x00\x1b[2J"]
    assert not any(b"confidential" in path.read_bytes() for path in site.folder.rglob("*") if path.is_file())


def test_a_locked_database_and_a_killed_server_lose_no_entry(site):
    key = new_key(site, "ana")
    expected = [("ana", "search_listings", "ok")] * 20
    with site.serve() as server, closing(sqlite3.connect(site.data / "urgent.sqlite3")) as restorer:
        restorer.execute("BEGIN IMMEDIATE")
        for _ in expected:
            Staff(server, key).value("search_listings")
        server.process.kill()
        assert entries(site) == expected
    copies = {path: path.read_bytes() for path in spooled(site)}
    with site.serve():
        eventually(lambda: not spooled(site))
        # As if a worker had died after storing the files, and a full disk had cut some lines.
        for path, content in copies.items():
            path.write_bytes(b'{"time":1\n\0\0\n' + content + b'\n{"time":1')
        eventually(lambda: not spooled(site))
    assert entries(site) == expected


def test_old_and_surplus_entries_go_but_strangers_push_out_no_staff(site):
    site.configure("[gateway]\naudit_entries = 2")
    new_key(site, "ana")
    with closing(sqlite3.connect(site.data / "urgent.sqlite3")) as database, database:
        (now,) = database.execute("SELECT strftime('%s') * 1000").fetchone()
        calls = [(now - 91 * 86_400_000, "ana", "old"), (now - 9, "ana", "recent")]
        calls += [(now - 5 + number, None, f"flood{number}") for number in range(5)]
        database.executemany("INSERT INTO gateway_audit VALUES (?3, 0, ?1, ?2, ?2, '', ?3, 'ok', 0)", calls)
    with site.serve():
        pass
    assert [tool for _, tool, _ in entries(site)] == ["recent", "flood3", "flood4"]
