"""Secrets stay out of reach of an administrator's key."""

import json

import pytest

DENIED = "denied by the gateway's policy"
SECRET_FIELDS = [
    "x_api_token",
    "x_studio_char_1",  # known by its label
    "x_copy",  # computed from a secret
    "x_setting_id",  # leads to a secret model
    "x_setting",  # mirrors one of its fields
    "x_inherited",  # mirrors a secret field
    "x_twice_removed",  # mirrors a mirror
    "x_badge_id",  # shows a secret as its label
]


@pytest.mark.parametrize(
    "model",
    [
        "ir.config_parameter",
        "IR.Config_Parameter",
        "res.users.apikeys",
        "ir.mail_server",
        "ir.actions.server",
        "mail.mail",
    ],
)
def test_secret_models_are_denied_by_every_tool(admin, model):
    calls = {"read": {"ids": [1]}, "name_search": {"name": "secret"}, "delete": {"ids": [1], "dryRun": True}}
    for tool in ("search_read", "search_count", "read_group", "describe_fields", *calls):
        assert DENIED in admin.error(tool, model=model, **calls.get(tool, {}))
    assert model not in [row["model"] for row in admin.list_models()["models"]]


@pytest.mark.parametrize("field", SECRET_FIELDS)
def test_secret_fields_are_denied_by_every_route(admin, real_odoo, field):
    assert real_odoo.call("x_visit", "read", ids=[1], fields=[field]), "Odoo itself would answer"
    condition = [field, "=like", "h%"]
    routes = [
        ("search_read", {"fields": [field]}),
        ("search_read", {"order": f"id, {field} desc"}),
        ("read", {"ids": [1], "fields": [f"x_name,{field}"]}),
        ("search_count", {"domain": ["!", condition]}),
        ("search_count", {"domain": repr([tuple(condition)])}),
        ("search_count", {"domain": [[f"x_child_ids.x_parent_id.{field}", "!=", False]]}),
        ("search_count", {"domain": [["x_child_ids", "not any", [["x_parent_id", "any", [condition]]]]]}),
        ("name_search", {"name": "f", "domain": [condition]}),
        ("read_group", {"groupby": [field]}),
        ("read_group", {"groupby": [f"x_parent_id.{field}"]}),
        ("read_group", {"aggregates": [f"{field}:max"]}),
        ("describe_fields", {"fields": [field]}),
        ("write", {"ids": [1], "values": {field: False}, "dryRun": True}),
        ("create", {"values": {"x_child_ids": [[0, 0, {field: False}]]}, "dryRun": True}),
    ]
    for tool, arguments in routes:
        assert DENIED in admin.error(tool, model="x_visit", **arguments), (tool, arguments)
    assert field not in admin.read("x_visit", ids=[1])["records"][0]


@pytest.mark.parametrize(
    ("model", "path"),
    [
        ("res.users", "password"),
        ("res.partner", "user_ids.password"),
        ("res.partner", "create_uid.api_key_ids.name"),
        ("ir.attachment", "access_token"),
        ("ir.attachment", "index_content"),
        ("discuss.channel", "invitation_url"),
    ],
)
def test_odoos_own_secrets_cannot_be_probed(admin, model, path):
    assert DENIED in admin.error("search_count", model=model, domain=[[path, "=like", "a%"]])


def test_a_files_content_cannot_be_probed(admin):
    assert "binary" in admin.error("search_count", model="ir.attachment", domain=[["db_datas", ">", "a"]])
    assert "Cannot compute" in admin.error("read_group", model="ir.attachment", aggregates=["db_datas:max"])


def test_a_secret_label_cannot_be_searched(admin):
    assert DENIED in admin.error("name_search", model="x_badge", name="1")


def test_the_chatter_is_readable_without_odoos_own_emails(admin):
    either = ["|", ["body", "ilike", "marker"], ["model", "=", "res.users"]]
    (note,) = admin.search_read("mail.message", domain=either, fields=["body"])["records"]
    assert "access_token=[hidden]" in note["body"]
    assert "hunter2" not in json.dumps(note)
    assert admin.read("mail.message", ids=[note["id"] - 1, note["id"]])["missingIds"] == [note["id"] - 1]
    for condition in (
        ["message_ids.body", "ilike", "a"],
        ["message_ids", "any", []],
        ["message_ids", "=", "a"],
    ):
        assert "Search it directly" in admin.error("search_count", model="res.partner", domain=[condition])


@pytest.mark.parametrize("key", ["default_x_api_token", "bin_size", "tracking_disable", "uid"])
def test_other_context_keys_are_refused(admin, key):
    assert f"unknown field `{key}`" in admin.error(
        "create", model="x_visit", values={"x_name": "a"}, context={key: 1}
    )


def test_allow_lifts_only_what_it_names(tuned):
    assert tuned.read("x_visit", ids=[1], fields=["x_api_token"])["records"][0]["x_api_token"] == "hunter2"
    assert tuned.search_count("ir.mail_server") == {"total": 0}
    assert DENIED in tuned.error("search_read", model="ir.mail_server", fields=["smtp_pass"])


def test_deny_reaches_inherited_fields_relations_and_name_searches(tuned):
    assert DENIED in tuned.error("search_read", model="res.bank")
    assert DENIED in tuned.error("search_read", model="res.users", fields=["vat"])
    assert DENIED in tuned.error(
        "search_count", model="res.partner", domain=[["bank_ids.bank_id.name", "=", "a"]]
    )
    assert "vat" not in [
        field["name"] for field in tuned.describe_fields("res.partner", query="va")["fields"]
    ]
    assert tuned.read("res.users", ids=[2], fields=["partner_id"])["records"][0]["partner_id"][0] == 3
    assert "could match" in tuned.error("name_search", model="res.partner", name="US1")
    for path in ("display_name", "parent_id", "parent_id.display_name"):
        assert "could match" in tuned.error(
            "search_count", model="res.partner", domain=[[path, "ilike", "US1"]]
        )
