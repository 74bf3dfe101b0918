"""Changes reach the named models, and no others."""

import pytest

from tests.support.odoo_tools import Tools

NOT_WRITABLE = "may not be changed through the gateway"


def test_a_record_is_created_changed_and_deleted(odoo, real_odoo):
    def stored():
        return real_odoo.call("x_visit", "read", ids=[id], fields=["x_name", "x_start", "x_day", "x_price"])

    values = {
        "x_name": "Visite",
        "x_start": "2027-01-15T14:00:00-05:00",
        "x_day": "2027-01-15",
        "x_price": "2.5",
    }
    id = odoo.create("x_visit", values=values)["id"]
    assert stored() == [values | {"id": id, "x_start": "2027-01-15 19:00:00", "x_price": 2.5}]
    assert odoo.write("x_visit", ids=[id], values={"x_day": None}) == {"updatedIds": [id]}
    assert stored()[0]["x_day"] is False
    assert odoo.delete("x_visit", ids=[id]) == {"deletedIds": [id]}
    assert stored() == []


def test_a_dry_run_shows_the_change_and_makes_none(odoo, real_odoo):
    before = real_odoo.call("x_visit", "search_read", fields=["x_price"])
    assert odoo.create("x_visit", values={"x_start": "2027-01-15T14:00Z"}, dryRun=True)["values"] == {
        "x_start": "2027-01-15 14:00:00"
    }
    change = odoo.write("x_visit", ids=[1], values={"x_price": 5}, dryRun=True)
    assert (change["current"], change["values"]) == (
        [{"id": 1, "display_name": "fixed", "x_price": 10}],
        {"x_price": 5},
    )
    assert odoo.delete("x_visit", ids=[1, 2], dryRun="true")["total"] == 2
    assert odoo.delete("x_visit", ids=[1], dry_run=True)["dryRun"]
    assert "Unknown argument" in odoo.error("delete", model="x_visit", ids=[1], dry_run=True, dryRun=False)
    assert real_odoo.call("x_visit", "search_read", fields=["x_price"]) == before


def test_odoos_own_rights_and_rules_still_apply(clerk, odoo):
    change = {"model": "res.country", "ids": [1], "values": {"name": "x"}}
    assert "Odoo would refuse" in clerk.error("write", dryRun=True, **change)
    assert "AccessError" in clerk.error("write", **change)
    assert "ValidationError" in odoo.error("create", model="res.partner", values={"email": "a@example.com"})


def test_commands_and_related_fields_work_within_the_writable_models(odoo):
    (tag,) = odoo.search_read("res.partner.category", fields=["id"], limit=1)["records"]
    values = {"name": "Fictional", "category_id": [[4, tag["id"]]], "child_ids": [[0, 0, {"name": "Child"}]]}
    partner = odoo.create("res.partner", values=values)["id"]
    visit = odoo.create("x_visit", values={"x_partner_id": [partner, "Fictional"]})["id"]
    odoo.write("x_visit", ids=[visit], values={"x_city": "Laval"})
    (record,) = odoo.read("res.partner", ids=[partner], fields=["city", "category_id", "child_ids"])[
        "records"
    ]
    assert (record["city"], record["category_id"]) == ("Laval", [tag["id"]])
    (child,) = record["child_ids"]
    odoo.write(
        "res.partner",
        ids=[partner],
        values={"child_ids": [[1, child, {"email": "c@example.com"}]], "category_id": []},
    )
    assert (
        odoo.search_count("res.partner", domain=[["id", "=", child], ["email", "=", "c@example.com"]])[
            "total"
        ]
        == 1
    )
    odoo.write("res.partner", ids=[partner], values={"child_ids": [[2, child]]})
    (record,) = odoo.read("res.partner", ids=[partner], fields=["category_id", "child_ids"])["records"]
    assert record == {"id": partner, "category_id": [], "child_ids": []}


@pytest.mark.parametrize(
    ("model", "values", "reason"),
    [
        ("res.country", {"name": "x"}, NOT_WRITABLE),
        ("res.partner", {"category_id": [[0, 0, {"name": "x"}]]}, NOT_WRITABLE),
        ("res.partner", {"category_id": [[1, 1, {"name": "x"}]]}, NOT_WRITABLE),
        ("res.partner", {"category_id": [[4, 1], [2, 1]]}, NOT_WRITABLE),
        ("res.partner", {"category_id": [[2.0, 1]]}, NOT_WRITABLE),
        ("res.partner", {"user_ids": [[0, 0, {"login": "x"}]]}, NOT_WRITABLE),
        ("res.partner", {"user_ids": [[4, 2]]}, NOT_WRITABLE),
        ("res.partner", {"user_ids": [2]}, NOT_WRITABLE),
        ("res.partner", {"bank_ids": None}, NOT_WRITABLE),
        ("res.partner", {"child_ids": [[0, 0, {"name": "x", "bank_ids": [[0, 0, {}]]}]]}, NOT_WRITABLE),
        ("x_visit", {"x_login": "x"}, NOT_WRITABLE),
        ("x_visit", {"x_group_ids": [[4, 1]]}, "access groups"),
        ("x_visit", {"x_email": "x@example.com"}, "Change it there"),
        ("res.partner", {"email": "x@example.com"}, "can sign in"),
        ("res.partner", {"child_ids": [[1, 3, {"email": "x@example.com"}]]}, "can sign in"),
        ("res.partner", {"country_id": {"id": 1, "name": "x"}}, "takes the id"),
        ("res.partner", {"country_id": "Canada"}, "name search"),
        ("res.partner", {"country_id.name": "x"}, "has no field"),
        ("res.partner", {"emial": "x"}, "Did you mean `email`"),
        ("res.partner", {"display_name": "x"}, "read-only"),
        ("res.partner", {"color": 1.5}, "whole number"),
        ("res.partner", {"category_id": [4, 1]}, "ambiguous"),
        ("res.partner", {"category_id": [[7, 1]]}, "not a command"),
        ("res.partner", {"category_id": [[4, 1]] * 501}, "at most 500"),
    ],
)
def test_a_change_that_goes_too_far_is_refused_whole(admin, real_odoo, model, values, reason):
    before = real_odoo.call(model, "read", ids=[3], fields=["write_date"])
    assert reason in admin.error("write", model=model, ids=[3], values=values)
    assert real_odoo.call(model, "read", ids=[3], fields=["write_date"]) == before


def test_create_and_delete_keep_to_the_same_limits(admin):
    assert NOT_WRITABLE in admin.error("create", model="res.country", values={"name": "x"})
    assert NOT_WRITABLE in admin.error("delete", model="res.country", ids=[1])
    assert "cannot change existing" in admin.error(
        "create", model="x_visit", values={"x_child_ids": [[2, 1]]}
    )


def test_a_field_that_odoo_copies_to_the_contact_counts_as_changing_it(admin, gateway):
    visits = Tools(gateway, gateway.key, "visits")
    address = {"x_reply_to": "x@example.com"}
    id = visits.create("x_visit", values=address)["id"]
    visits.write("x_visit", ids=[id], values=address)
    assert NOT_WRITABLE in visits.error("create", model="x_visit", values=address | {"x_partner_id": 1})
    assert NOT_WRITABLE in visits.error("create", model="x_visit", values={"x_child_ids": [[0, 0, address]]})
    visits.write("x_visit", ids=[id], values={"x_partner_id": 3})
    assert NOT_WRITABLE in visits.error("write", model="x_visit", ids=[id], values=address)
    assert "can sign in" in admin.error("write", model="x_visit", ids=[id], values=address)
    customer = admin.create("res.partner", values={"name": "Fictional"})["id"]
    assert admin.write("x_visit", ids=[id], values=address | {"x_partner_id": customer}) == {
        "updatedIds": [id]
    }


def test_a_numeric_reference_stays_a_number(admin):
    assert "does not suit" in admin.error(
        "search_count", model="mail.message", domain=[["res_id", "=", "one"]]
    )


def test_a_missing_record_stops_the_whole_change(odoo):
    assert "[999999]" in odoo.error("delete", model="x_visit", ids=[1, 999_999])
    assert "[999999]" in odoo.error("write", model="x_visit", ids=[1, 999_999], values={"x_price": 0})
    assert odoo.read("x_visit", ids=[1], fields=["x_price"])["records"] == [{"id": 1, "x_price": 10}]


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (
            "price<budget & more\nAna <ana@example.com>",
            "price&lt;budget &amp; more<br>Ana &lt;ana@example.com&gt;",
        ),
        ("<p>A <b>bold</b> offer</p>", "<p>A <b>bold</b> offer</p>"),
    ],
)
def test_plain_text_in_an_html_field_loses_nothing(admin, written, kept):
    id = admin.create("res.partner", values={"name": "Fictional", "comment": written})["id"]
    assert kept in admin.read("res.partner", ids=[id], fields=["comment"])["records"][0]["comment"]
