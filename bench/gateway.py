"""The staff gateway beside FastMCP's proxy and mcp-server-odoo. We check a key and audit each call."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import pytest

from bench.cache import PEERS, MissingError, python_peers
from bench.calls import GATEWAY, Call, Session, data_of
from bench.figures import Finding, Race
from bench.load import Load, Plan
from bench.processes import LOAD_CORE, BenchError, Server, serving
from bench.product import empty_site, site_of
from bench.searching import SENTENCES, python_sdk, save_usual_result
from tests.support.odoo import running_odoo
from tests.support.odoo_tools import server_table
from tests.support.services import Postgres, running

_FIELDS = ["name", "email", "phone", "city", "country_id", "is_company"]
# Searches among Odoo's demo contacts.
_ODOO_SEARCHES = [
    {
        "model": "res.partner",
        "domain": [["name", "ilike", letter]],
        "fields": _FIELDS,
        "limit": 10,
        "order": order,
    }
    for letter in "aeilnors"
    for order in ("id", "id desc", "name, id")
]


def proxy(plan: Plan) -> Iterator[Finding]:
    python = python_peers()
    with ExitStack() as stack:
        scratch = stack.enter_context(empty_site())
        with site_of(plan.sizes[0]).serve() as source:
            result = save_usual_result(source, scratch.folder)
        url = stack.enter_context(python_sdk(result, LOAD_CORE)).url + "/mcp"
        ours, session = stack.enter_context(_gateway(f'[servers.upstream]\nkind = "mcp"\nurl = "{url}"\n'))
        command = [python, "-P", PEERS / "fastmcp_proxy.py", "{port}", url]
        peer = stack.enter_context(serving(command, variables={"FASTMCP_CHECK_FOR_UPDATES": "off"}))

        arguments = [{"query": sentence} for sentence in SENTENCES]
        loads = (
            Load(ours, _calls(session, "upstream_search_listings", arguments, "priceText")),
            Load(peer, _calls(Session(peer, "/mcp"), "search_listings", arguments, "priceText")),
        )
        _check_same([data_of(load.server, load.calls[0]) for load in loads])
        yield Race("Proxied call", "FastMCP", *plan.measure(*loads), target=2)


def odoo(plan: Plan) -> Iterator[Finding]:
    python = python_peers()
    with ExitStack() as stack:
        try:
            erp = stack.enter_context(running_odoo(stack.enter_context(running(Postgres))))
        except pytest.skip.Exception as error:
            raise MissingError(error.msg) from None
        os.sched_setaffinity(erp.process.pid, {LOAD_CORE})
        variables = {
            "ODOO_URL": erp.url,
            "ODOO_DB": erp.database,
            "ODOO_USER": "admin",
            "ODOO_API_KEY": erp.keys["admin"],
            # Its mode for an Odoo without its add-on, which spares it the permission requests.
            "ODOO_YOLO": "read",
            "ODOO_MCP_LOG_LEVEL": "ERROR",
        }
        table = server_table("odoo", erp.url, erp.database, "ODOO_API_KEY")
        ours, session = stack.enter_context(_gateway(table, variables))
        options = ["--transport", "streamable-http", "--host", "127.0.0.1", "--port", "{port}"]
        peer = stack.enter_context(serving([python, "-m", "mcp_server_odoo", *options], variables=variables))

        sides = ((ours, session, "odoo_search_read"), (peer, Session(peer, "/mcp"), "search_records"))
        loads = [
            Load(server, _calls(client, name, _ODOO_SEARCHES, "is_company"), connections=1)
            for server, client, name in sides
        ]
        for number in range(len(_ODOO_SEARCHES)):
            pages = (data_of(load.server, load.calls[number]) for load in loads)
            _check_same([(page["total"], [record["id"] for record in page["records"]]) for page in pages])
        # Odoo sets the pace, so a round must be longer to hold enough calls.
        longer = Plan(plan.sizes, 3 * plan.seconds, plan.rounds)
        yield Race("`odoo_search_read`", "mcp-server-odoo", *longer.measure(*loads), target=2)


@contextmanager
def _gateway(settings: str, variables: dict[str, str] | None = None) -> Iterator[tuple[Server, Session]]:
    with empty_site(settings) as site:
        key = site.run("keys", "create", "bench").strip()
        with site.serve(variables or {}) as server:
            yield server, Session(server, GATEWAY, key)


def _calls(session: Session, name: str, arguments: list[dict], proof: str) -> list[Call]:
    return [session.tool(name, one, id, proof) for id, one in enumerate(arguments)]


def _check_same(answers: list[object]) -> None:
    if answers[0] != answers[1]:
        raise BenchError(f"We answer {answers[0]}, and the peer answers {answers[1]}.")
