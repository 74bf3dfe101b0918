"""A slice of the resilience script's malformed requests, with a recorded Odoo behind the gateway."""

from scripts.resilience.cluster import errors_in
from scripts.resilience.fuzzing import Fuzzer
from tests.support.odoo_recordings import DATABASE, KEY, Recording, stand_in
from tests.support.odoo_tools import gateway_of, server_table
from tests.support.product import Site


def test_no_malformed_request_makes_the_server_fail_or_hang(tmp_path):
    with stand_in(Recording("odoo19-json2")) as url:
        settings = "demo = true\nrate_limit = 0\n" + server_table("odoo", url, DATABASE, login="admin")
        with gateway_of(Site(tmp_path, settings, ODOO_KEY=KEY)) as server:
            fuzzer = Fuzzer(server, server.key, seed=0)
            fuzzer.run(3000)
    assert fuzzer.failures == []
    assert errors_in(server.log) == []
    # Cases that were all refused at the door would show nothing.
    assert all(
        fuzzer.served[kind] > 25 for kind in ("bodies", "headers", "tool arguments", "cursors", "URLs")
    )
