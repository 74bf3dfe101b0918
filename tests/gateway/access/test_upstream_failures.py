"""Servers that die, stall or talk nonsense, and programs that must not outlive their use."""

import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.product import eventually
from tests.support.upstream import (
    PUBLIC_TOOLS,
    SCRIPT,
    Staff,
    Upstream,
    new_key,
    running_upstream,
    server_table,
    stdio_command,
)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def programs_of(server):
    def runs_the_script(process):
        try:
            return str(SCRIPT) in process.cmdline()
        except psutil.Error:
            return False

    return list(filter(runs_the_script, psutil.Process(server.process.pid).children(recursive=True)))


@pytest.mark.parametrize("era", ["modern", "legacy"])
def test_a_server_killed_mid_run_costs_only_its_tools_and_comes_back(site, modern_upstream, era, tmp_path):
    with running_upstream(era) as frail, ThreadPoolExecutor() as threads:
        site.configure(server_table("frail", url=frail.url) + server_table("sound", url=modern_upstream.url))
        key, mark = new_key(site, "ana", "--write"), tmp_path / "mark"
        with site.serve() as server:
            ana = Staff(server, key, session=True).await_tool("frail_echo").await_tool("sound_echo")
            interrupted = threads.submit(Staff(server, key).complaint, "frail_linger", mark=str(mark))
            assert ana.value("frail_echo", text="before") == "before"
            eventually(mark.exists)

            frail.kill()
            for told in (interrupted.result(), ana.complaint("frail_echo", text="x")):
                assert "frail is unavailable" in told
                assert str(frail.port) not in told
            assert ana.value("sound_echo", text="still") == "still"

            frail.start()
            regions = threads.map(lambda region: ana.value("frail_locate", region=region), "abcd")
            assert "".join(regions) == "abcd"
            assert ana.value("frail_remember", note="after") == "kept"
            eventually(lambda: "servers.frail is back" in server.log.read_text())
        assert "Traceback" not in server.log.read_text()


def test_servers_that_are_absent_mute_or_not_mcp_spoil_nothing(site):
    late = Upstream("legacy")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        site.configure(
            server_table("late", url=late.url)
            + server_table("mute", url=f"http://127.0.0.1:{mute.getsockname()[1]}/mcp", timeout=1)
            + server_table("missing", command=["no-such-program"])
            + server_table("chatty", command=[sys.executable, "-c", "print('hello')"])
        )
        key = new_key(site, "ana")
        with site.serve() as server:
            ana = Staff(server, key)
            assert set(ana.tools()) == PUBLIC_TOOLS
            for name in ("late", "mute", "missing", "chatty"):
                told = ana.complaint(f"{name}_echo", text="x")
                assert told == f"The server {name} is unavailable. Try again shortly."
            late.start()
            try:
                assert ana.await_tool("late_echo").value("late_echo", text="x") == "x"
            finally:
                late.kill()
    log = server.log.read_text()
    assert "not a program that can be found" in log
    assert "Traceback" not in log


def test_a_stuck_or_dead_program_is_replaced(site):
    site.configure(server_table("program", command=stdio_command("modern"), timeout=1, shared=True))
    key = new_key(site, "ana")
    with site.serve() as server:
        ana = Staff(server, key).await_tool("program_echo")

        def next_pid():
            return eventually(lambda: ana.call("program_surroundings").get("structuredContent"), 60)["pid"]

        stuck = next_pid()
        assert Staff(server, key, session=True).value("program_surroundings")["pid"] == stuck
        assert "did not answer within 1 seconds" in ana.complaint("program_freeze")
        doomed = next_pid()
        eventually(lambda: is_gone(stuck))
        os.kill(doomed, signal.SIGKILL)
        assert next_pid() not in (stuck, doomed)


def test_programs_are_capped_and_never_outlive_their_use(site):
    site.configure(server_table("program", command=stdio_command("modern"), max_connections=2))
    ana, bob = new_key(site, "ana"), new_key(site, "bob")
    with site.serve() as server:

        def start(key):
            """A session, its program's id, and that of a process which the program started."""
            caller = Staff(server, key, session=True)
            return caller, (caller.value("program_surroundings")["pid"], caller.value("program_spawn"))

        def await_end(pids):
            eventually(lambda: all(map(is_gone, pids)))

        Staff(server, ana).await_tool("program_echo")
        eventually(lambda: not programs_of(server))

        (_, bobs), (_, displaced), (latest, anas) = start(bob), start(ana), start(ana)
        assert {process.pid for process in programs_of(server)} == {bobs[0], anas[0]}
        await_end(displaced)

        latest.leave()
        await_end(anas)
        site.run("keys", "revoke", "bob")
        await_end(bobs)

        _, orphaned = start(ana)
        os.kill(orphaned[0], signal.SIGSTOP)  # It will not see its input close.
        server.process.kill()
        await_end(orphaned)


def test_an_idle_program_ends(site):
    site.configure("[gateway]\nsession_ttl = 1\n" + server_table("program", command=stdio_command("legacy")))
    key = new_key(site, "ana")
    with site.serve() as server:
        pid = Staff(server, key).await_tool("program_echo").value("program_surroundings")["pid"]
        eventually(lambda: is_gone(pid))


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ({}, "either url or command"),
        ({"url": "https://user:password@example.com/mcp"}, "no password"),
        ({"command": ["cat"], "token_env": "TOKEN"}, "go with url"),
        ({"command": ["cat"], "secrets_env": {"A": "NEVER_SET"}}, "NEVER_SET is not set"),
    ],
)
def test_a_mistaken_table_says_why(site, table, advice):
    site.configure(server_table("files", **table))
    done = site.run("check", fails=True)
    assert advice in done.stdout + done.stderr
