"""Hosts, the caller's address and the rate limit, as seen from outside."""

import socket

import pytest

from tests.support.product import Site, message

CALL = {"name": "search_listings"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    settings = """
        rate_limit = 3
        public_url = "https://homes.example.com"
        trusted_proxies = ["127.0.0.1", "10.0.0.0/8"]
    """
    with Site(tmp_path_factory.mktemp("door"), settings).serve() as server:
        yield server


def admitted(server, *addresses):
    calls = (server.rpc("tools/call", CALL, headers={"X-Forwarded-For": address}) for address in addresses)
    return sum(not call["result"].get("isError") for call in calls)


@pytest.mark.parametrize(
    "host", ["localhost:1", "127.0.0.1", "[::1]:6655", "192.0.2.7", "HOMES.example.com."]
)
def test_our_own_hosts_are_served(server, host):
    assert server.rpc("ping", headers={"Host": host})["result"] == {}


@pytest.mark.parametrize(
    "host", ["other.example", "homes.example.com.other.example", "localhost@other.example", ""]
)
def test_another_host_is_refused_with_the_name_of_the_setting(server, host):
    response = server.post("/mcp", json=message("ping"), headers={"Host": host})
    assert response.status_code == 403
    assert "public_url" in response.json()["error"]["message"]


def test_600_calls_a_minute_pass_by_default_and_only_tool_calls_count(site):
    with site.serve() as server:
        assert admitted(server, *["192.0.2.1"] * 605) == 600
        same = {"X-Forwarded-For": "192.0.2.1"}
        refused = server.post("/mcp", json=message("tools/call", CALL), headers=same)
        assert refused.status_code == 200
        assert "minute" in refused.json()["result"]["content"][0]["text"]
        assert server.rpc("tools/list", headers=same)["result"]["tools"]
        assert admitted(server, "192.0.2.2") == 1


def test_the_http_search_shares_the_limit(server):
    assert admitted(server, "192.0.2.3", "192.0.2.3") == 2
    first, second = (
        server.get("/api/listings/search", headers={"X-Forwarded-For": "192.0.2.3"}) for _ in range(2)
    )
    assert (first.status_code, second.status_code, second.headers["retry-after"]) == (200, 429, "60")


def test_ipv6_counts_by_its_64(server):
    assert admitted(server, *(f"2001:db8:1:2::{host}" for host in range(5))) == 3
    assert admitted(server, "2001:db8:1:3::1") == 1


def test_only_the_hop_that_a_trusted_proxy_saw_counts(server):
    assert (
        admitted(server, *(f"198.51.100.{claim}, 192.0.2.4:{claim}, 10.1.1.{claim}" for claim in range(5)))
        == 3
    )


def test_an_untrusted_caller_cannot_choose_its_address(tmp_path):
    with Site(tmp_path, "rate_limit = 3\ntrusted_proxies = []").serve() as server:
        assert admitted(server, *(f"192.0.2.{claim}" for claim in range(5))) == 3


def test_endless_headers_are_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=5) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nX-Filler: " + b"a" * 70_000)
        assert connection.recv(100).startswith(b"HTTP/1.1 431")


def test_slow_senders_are_cut_off(server):
    beginnings = (
        b"",
        b"POST /mcp HTTP/1.1\r\nHo",
        b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    )
    connections = [socket.create_connection(("127.0.0.1", server.port), timeout=60) for _ in beginnings]
    for connection, beginning in zip(connections, beginnings, strict=True):
        connection.sendall(beginning)
    for connection in connections:
        with connection:
            assert connection.recv(100) == b""
