"""Servers that are old, die, stall or talk nonsense, and programs that must not outlive their use."""

import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest

from tests.support.product import Site, eventually
from tests.support.upstream import (
    MINIMAL_SCRIPT,
    Staff,
    Upstream,
    minimal_command,
    new_key,
    running_upstream,
    server_table,
)

HABITS = {
    "refuses": "2025-03-26",
    "forgets-id": "2025-03-26",
    "ignores": "2024-11-05",
    "crashes": "2024-11-05",
}
BROKEN = ("late", "mute", "missing", "chatty")


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def programs_of(server):
    def runs_the_script(process):
        try:
            return str(MINIMAL_SCRIPT) in process.cmdline()
        except psutil.Error:
            return False

    children = psutil.Process(server.process.pid).children(recursive=True)
    return {str(process.pid) for process in children if runs_the_script(process)}


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    with ExitStack() as stack:
        frail = {era: stack.enter_context(running_upstream(era)) for era in ("modern", "legacy")}
        late = Upstream(minimal_command())
        mute = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        tables = [
            *(server_table(era, url=upstream.url) for era, upstream in frail.items()),
            server_table("late", url=late.url),
            server_table("mute", url=f"http://127.0.0.1:{mute.getsockname()[1]}/mcp", timeout=1),
            server_table("missing", command=["no-such-program"]),
            server_table("chatty", command=[sys.executable, "-S", "-c", "print('hello')"]),
            server_table("shared", command=minimal_command(), timeout=1, shared=True),
        ]
        for habit, revision in HABITS.items():
            command = minimal_command(revision, habit)
            tables.append(server_table(f"stdio-{habit}", command=command))
            tables.append(server_table(f"http-{habit}", url=stack.enter_context(Upstream(command)).url))
        site = Site(tmp_path_factory.mktemp("failures"), "".join(tables))
        key = new_key(site, "ana", write=True)
        with site.serve() as server:
            yield SimpleNamespace(server=server, key=key, ana=Staff(server, key), frail=frail, late=late)
    assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_an_old_server_works_whatever_it_does_with_an_unknown_method(gateway, transport, habit):
    tool = f"{transport}-{habit}_echo"
    assert gateway.ana.await_tool(tool).value(tool, text="été") == "été"


@pytest.mark.parametrize("era", ["modern", "legacy"])
def test_a_server_killed_mid_run_costs_only_its_tools_and_comes_back(gateway, era, tmp_path):
    server, frail, mark = gateway.server, gateway.frail[era], tmp_path / "mark"
    ana = Staff(server, gateway.key, session=True).await_tool(f"{era}_echo").await_tool("http-refuses_echo")
    with ThreadPoolExecutor() as threads:
        interrupted = threads.submit(gateway.ana.complaint, f"{era}_linger", mark=str(mark))
        assert ana.value(f"{era}_echo", text="before") == "before"
        eventually(mark.exists)

        frail.kill()
        for told in (interrupted.result(), ana.complaint(f"{era}_echo", text="x")):
            assert f"{era} is unavailable" in told
            assert str(frail.port) not in told
        assert ana.value("http-refuses_echo", text="still") == "still"

        frail.start()
        regions = threads.map(lambda region: ana.value(f"{era}_locate", region=region), "abcd")
        assert "".join(regions) == "abcd"
    assert ana.value(f"{era}_remember", note="after") == "kept"
    eventually(lambda: f"servers.{era} is back" in server.log.read_text())


def test_servers_that_are_absent_mute_or_not_mcp_spoil_nothing(gateway):
    ana = gateway.ana
    assert "search_listings" in ana.tools()
    assert not any(name.startswith(BROKEN) for name in ana.tools())
    for name in BROKEN:
        told = ana.complaint(f"{name}_echo", text="x")
        assert told == f"The server {name} is unavailable. Try again shortly."
    with gateway.late:
        assert ana.await_tool("late_echo").value("late_echo", text="x") == "x"
    assert "not a program that can be found" in gateway.server.log.read_text()


def test_a_stuck_or_dead_program_is_replaced(gateway):
    ana = gateway.ana.await_tool("shared_echo")

    def next_pid():
        def answer():
            result = ana.call("shared_pid")
            return not result.get("isError") and result["content"][0]["text"]

        return eventually(answer, 60)

    stuck = next_pid()
    assert Staff(gateway.server, gateway.key, session=True).value("shared_pid") == stuck
    assert "did not answer within 1 seconds" in ana.complaint("shared_freeze")
    doomed = next_pid()
    eventually(lambda: is_gone(stuck))
    os.kill(int(doomed), signal.SIGKILL)
    assert next_pid() not in (stuck, doomed)


def test_programs_are_capped_and_never_outlive_their_use(site):
    site.configure(server_table("program", command=minimal_command(), max_connections=2))
    ana, bob = new_key(site, "ana", write=True), new_key(site, "bob", write=True)
    with site.serve() as server:

        def start(key):
            """A session, its program's id, and that of a process which the program started."""
            caller = Staff(server, key, session=True)
            return caller, (caller.value("program_pid"), caller.value("program_spawn"))

        def await_end(pids):
            eventually(lambda: all(map(is_gone, pids)))

        Staff(server, ana).await_tool("program_echo")
        eventually(lambda: not programs_of(server))

        (_, bobs), (_, displaced), (latest, anas) = start(bob), start(ana), start(ana)
        assert programs_of(server) == {bobs[0], anas[0]}
        await_end(displaced)

        latest.leave()
        await_end(anas)
        site.run("keys", "revoke", "bob")
        await_end(bobs)

        _, orphaned = start(ana)
        os.kill(int(orphaned[0]), signal.SIGSTOP)  # It will not see its input close.
        server.process.kill()
        await_end(orphaned)


def test_an_idle_program_ends(site):
    site.configure("[gateway]\nsession_ttl = 0.5\n" + server_table("program", command=minimal_command()))
    key = new_key(site, "ana", write=True)
    with site.serve() as server:
        pid = Staff(server, key).await_tool("program_echo").value("program_pid")
        eventually(lambda: is_gone(pid))


def test_check_shows_collisions_a_missing_secret_and_what_a_failing_program_says(site):
    complaining = [sys.executable, "-S", "-c", "raise SystemExit('set CALENDAR_ID')"]
    site.configure(
        server_table("get", command=minimal_command())
        + server_table("a", command=minimal_command())
        + server_table("a_old", command=minimal_command())
        + server_table("secretive", command=["cat"], secrets_env={"A": "NEVER_SET"})
        + server_table("calendar", command=complaining)
    )
    done = site.run("check", fails=True)
    assert "NEVER_SET is not set" in done.stdout
    assert "get_listing of servers.get is left out for a public tool" in done.stdout
    assert "a_old_echo of servers.a is left out for servers.a_old" in done.stdout
    assert done.stderr.strip() == "servers.calendar: set CALENDAR_ID"


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ({}, "either url or command"),
        ({"url": "https://user:password@example.com/mcp"}, "no password"),
        ({"command": ["cat"], "token_env": "TOKEN"}, "go with url"),
    ],
)
def test_a_mistaken_table_says_why(site, table, advice):
    site.configure(server_table("files", **table))
    assert advice in site.run("keys", "list", fails=True).stderr
