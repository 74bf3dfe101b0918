import pytest

from tests.support.odoo import running_odoo
from tests.support.odoo_tools import Tools, gateway_of, server_table
from tests.support.product import Site

# Custom fields as an integrator would add them, some of which mirror secrets under harmless names.
SETUP = """
def add_field(model, name, ttype="char", **more):
    label = more.pop("label", name)
    model_id = env["ir.model"]._get_id(model)
    env["ir.model.fields"].create(
        {"model_id": model_id, "name": name, "ttype": ttype, "field_description": label, **more}
    )

for name in ("x_visit", "x_badge"):
    model = env["ir.model"].create({"name": name, "model": name})
    rights = dict.fromkeys(["perm_read", "perm_write", "perm_create", "perm_unlink"], True)
    group = env.ref("base.group_system")
    env["ir.model.access"].create({"name": name, "model_id": model.id, "group_id": group.id, **rights})
add_field("x_badge", "x_pin")
env["ir.model.fields"]._get("x_badge", "x_name").write({"related": "x_pin", "readonly": True})
add_field("x_visit", "x_api_token")
add_field("x_visit", "x_studio_char_1", label="Mot de passe")
add_field("x_visit", "x_copy", depends="x_api_token", compute="for r in self: r['x_copy'] = r.x_api_token")
add_field("x_visit", "x_start", "datetime")
add_field("x_visit", "x_day", "date")
add_field("x_visit", "x_price", "float")
add_field("x_visit", "x_notes", "text")
add_field("x_visit", "x_parent_id", "many2one", relation="x_visit")
add_field("x_visit", "x_child_ids", "one2many", relation="x_visit", relation_field="x_parent_id")
add_field("x_visit", "x_badge_id", "many2one", relation="x_badge")
add_field("x_visit", "x_user_id", "many2one", relation="res.users")
add_field("x_visit", "x_partner_id", "many2one", relation="res.partner")
add_field("x_visit", "x_group_ids", "many2many", relation="res.groups")
add_field("x_visit", "x_setting_id", "many2one", relation="ir.config_parameter")
add_field("x_visit", "x_setting", "text", related="x_setting_id.value")
add_field("x_visit", "x_inherited", related="x_parent_id.x_api_token")
add_field("x_visit", "x_twice_removed", "text", related="x_parent_id.x_setting")
add_field("x_visit", "x_login", related="x_user_id.login")
add_field("x_visit", "x_city", related="x_partner_id.city")
add_field("x_visit", "x_email", related="x_partner_id.email")
# Shaped like the e-mail of a lead, which Odoo copies back to the lead's contact.
add_field("x_visit", "x_reply_to", depends="x_partner_id.email", readonly=False,
    compute="for r in self: r['x_reply_to'] = r.x_partner_id.email")
env["x_visit"].create([
    {"x_name": "fixed", "x_start": "2026-03-01 03:00:00", "x_price": 10, "x_api_token": "hunter2"},
    {"x_name": "fixed", "x_start": "2026-03-01 15:00:00", "x_price": 20},
    {"x_name": "fixed", "x_start": "2026-04-10 12:00:00", "x_price": 60},
])
env["mail.message"].create([
    {"model": "res.users", "res_id": 2, "message_type": "email", "body": "marker: reset"},
    {"model": "res.partner", "res_id": 1, "message_type": "email_outgoing", "body": "marker: invitation"},
    {"model": "res.partner", "res_id": 1, "message_type": "comment", "body": "marker ?access_token=hunter2"},
])
"""
WRITABLE = ["res.partner", "x_visit"]


@pytest.fixture(scope="session")
def real_odoo(postgres):
    with running_odoo(postgres, SETUP) as odoo:
        yield odoo


@pytest.fixture(scope="session")
def gateway(real_odoo, tmp_path_factory):
    def table(name, **settings):
        return server_table(name, real_odoo.url, real_odoo.database, **settings)

    tables = [
        table("odoo", writable_models=WRITABLE),
        table("rpc", writable_models=WRITABLE, protocol="jsonrpc", login="admin"),
        table("visits", writable_models=["x_visit"]),
        table("clerk", key="CLERK_KEY", writable_models=["res.country"]),
        table(
            "tuned",
            allow=["ir.mail_server", "x_visit:x_api_token"],
            deny=["res.bank", "res.partner:vat"],
            max_result_bytes=2000,
        ),
    ]
    keys = {"ODOO_KEY": real_odoo.keys["admin"], "CLERK_KEY": real_odoo.keys["clerk"]}
    with gateway_of(
        Site(tmp_path_factory.mktemp("odoo"), "rate_limit = 0\n" + "".join(tables), **keys)
    ) as server:
        yield server


@pytest.fixture(scope="session", params=["odoo", "rpc"], ids=["json2", "jsonrpc"])
def odoo(request, gateway):
    """An administrator's tools, on each wire form."""
    return Tools(gateway, gateway.key, request.param)


@pytest.fixture(scope="session")
def admin(gateway):
    """The same on JSON-2 alone, for what is settled before anything is sent."""
    return Tools(gateway, gateway.key, "odoo")


@pytest.fixture(scope="session")
def clerk(gateway):
    return Tools(gateway, gateway.key, "clerk")


@pytest.fixture(scope="session")
def tuned(gateway):
    return Tools(gateway, gateway.key, "tuned")
