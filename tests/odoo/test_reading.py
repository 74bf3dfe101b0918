"""The reading tools, against a real Odoo."""

import json

import pytest

FIXED = [["x_name", "=", "fixed"]]
COUNTRIES = [["code", "in", ["CA", "FR"]]]


def test_pages_cover_every_record_once(odoo, real_odoo):
    ids, offset = [], 0
    while offset is not None:
        page = odoo.search_read(
            "res.country", fields=["code"], order="phone_code desc", limit=100, offset=offset
        )
        ids += [record["id"] for record in page["records"]]
        assert page["total"] == real_odoo.call("res.country", "search_count", domain=[])
        offset = page.get("nextOffset")
    assert sorted(ids) == real_odoo.call("res.country", "search", domain=[], order="id")
    assert odoo.search_read("res.country", offset=9000) == {"records": [], "total": len(ids)}


def test_values_say_what_they_are(odoo):
    (visit,) = odoo.read("x_visit", ids=[1], fields="x_start, x_day, x_partner_id, x_child_ids")["records"]
    assert visit == {
        "id": 1,
        "x_start": "2026-03-01T03:00:00Z",
        "x_day": None,
        "x_partner_id": None,
        "x_child_ids": [],
    }
    (partner,) = odoo.read("res.partner", ids=[1], fields=["employee", "country_id", "image_1920"])["records"]
    assert partner["employee"] is False
    assert partner["country_id"][1] == "United States"


def test_a_search_and_a_read_show_a_record_alike(odoo):
    fields = ["country_id", "parent_id", "category_id", "child_ids", "image_128", "write_date", "is_company"]
    found = odoo.search_read("res.partner", fields=fields)["records"]
    assert found == odoo.read("res.partner", ids=[record["id"] for record in found], fields=fields)["records"]


def test_files_are_never_inline(odoo):
    (partner,) = odoo.read("res.partner", ids=[3], fields=["image_1920", "avatar_128"])["records"]
    assert partner["image_1920"].startswith("[file, ")
    assert len(json.dumps(partner)) < 100


def test_reading_by_id_keeps_the_order_and_names_the_missing(odoo):
    result = odoo.read("res.users", ids=[2, 999_999, 1], fields=["active"])
    assert result == {
        "records": [{"id": 2, "active": True}, {"id": 1, "active": False}],
        "missingIds": [999_999],
    }
    assert "has such an id" in odoo.error("read", model="res.users", ids=[999_999])


def test_archived_records_are_counted_on_request(odoo):
    robot = [["login", "=", "__system__"]]
    assert odoo.search_count("res.users", domain=robot) == {"total": 0}
    assert odoo.search_count("res.users", domain=robot, context={"active_test": False}) == {"total": 1}


def test_name_search(odoo):
    found = odoo.name_search("res.country", name="canad")
    assert ([record["display_name"] for record in found["records"]], found["total"]) == (["Canada"], 1)
    assert odoo.name_search("res.country", name="an", domain=COUNTRIES)["total"] == 2
    assert "More records match" in odoo.name_search("res.country", name="an", limit=2)["note"]


def test_grouping_by_period_follows_the_time_zone(odoo):
    def sums(zone):
        result = odoo.read_group(
            "x_visit", domain=FIXED, groupby=["x_start"], aggregates=["x_price"], context={"tz": zone}
        )
        return [
            (*group["x_start:month"], group["x_price:sum"], group["__count"]) for group in result["groups"]
        ]

    assert sums("UTC") == [
        ("2026-03-01T00:00:00Z", "March 2026", 30, 2),
        ("2026-04-01T00:00:00Z", "April 2026", 60, 1),
    ]
    assert sums("America/Toronto")[0] == ("2026-02-01T05:00:00Z", "February 2026", 10, 1)


def test_grouping_totals_orders_and_pages(odoo):
    whole = odoo.read_group("x_visit", domain=FIXED, aggregates=["x_price:avg", "x_start:max", "x_day:count"])
    assert whole["groups"] == [
        {"x_price:avg": 30, "x_start:max": "2026-04-10T12:00:00Z", "x_day:count": 0, "__count": 3}
    ]
    states = {"domain": [["country_id.code", "in", ["CA", "US"]]], "groupby": ["country_id"], "limit": 1}
    first = odoo.read_group("res.country.state", order="__count desc", **states)
    last = odoo.read_group("res.country.state", order="__count desc", offset=first["nextOffset"], **states)
    assert first["groups"][0]["country_id"][1] == "United States"
    assert (last["groups"][0]["__count"], last["total"]) == (13, 2)


def test_arguments_may_be_spelled_as_in_odoo_s_own_api(admin):
    assert admin.read("x_visit", Id="2, 1", fields="['x_price']", load=None)["records"] == [
        {"id": 2, "x_price": 20},
        {"id": 1, "x_price": 10},
    ]
    dearest = admin.search_read("x_visit", args=FIXED, orderBy=["x_price desc", "id"], limit=1)
    assert dearest["records"][0]["x_price"] == 60
    groups = admin.read_group(
        "x_visit", domain=FIXED, group_by="x_name", fields=["x_name", "x_price:sum", "count"], lazy=False
    )
    assert groups["groups"] == [{"x_name": "fixed", "x_price:sum": 90, "__count": 3}]
    assert admin.name_search("res.country", args=COUNTRIES, operator="ilike")["total"] == 2
    assert admin.create("x_visit", vals_list="[{'x_price': 5}]", dry_run=True)["values"] == {"x_price": 5}


def test_describing_models_and_fields(odoo):
    assert {"model": "res.partner", "label": "Contact", "writable": True} in odoo.list_models(
        query="contact"
    )["models"]
    fields = {field["name"]: field for field in odoo.describe_fields("res.partner")["fields"]}
    assert fields["country_id"]["relation"] == "res.country"
    assert fields["type"]["choices"]["invoice"] == "Invoice"
    assert fields["contact_address"]["unsearchable"]
    assert "America/Toronto" in odoo.describe_fields("res.partner", fields=["tz"])["fields"][0]["choices"]


def test_an_ordinary_user_lists_models_and_gets_useful_default_fields(clerk):
    assert "res.partner" in [row["model"] for row in clerk.list_models()["models"]]
    (record,) = clerk.search_read("res.partner", limit=1)["records"]
    assert {"display_name", "name", "email", "phone"} <= set(record)
    assert len(record) <= 13
    assert "AccessError" in clerk.error("search_read", model="x_visit")


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("search_read", {"model": "res.partners"}, "Did you mean `res.partner`"),
        ("search_read", {"model": "Contact"}, "Did you mean `res.partner`"),
        ("search_read", {"model": "../../web/database"}, "Odoo has no model"),
        ("search_read", {"fields": ["emial"]}, "Did you mean `email`"),
        ("search_read", {"domain": [["emial", "=", "a"]]}, "Did you mean `email`"),
        ("search_read", {"domain": [["country_id.cod", "=", "CA"]]}, "Did you mean `code`"),
        ("search_read", {"domain": [["type", "=", "invoce"]]}, "Did you mean `invoice`"),
        ("search_read", {"domain": [["type", "=", "x"]]}, "Its values are: contact, invoice"),
        ("search_read", {"domain": [["activity_exception_decoration", "=", "x"]]}, "danger (Error)"),
        ("search_read", {"order": "emial desc"}, "Did you mean `email`"),
        ("search_read", {"order": "name; drop table"}, "Cannot read the order"),
        ("search_read", {"order": "contact_address"}, "cannot sort"),
        ("search_read", {"fields": ["country_id.code"]}, "Ask for `country_id`"),
        ("search_read", {"domain": [], "args": [["id", "=", 1]]}, "Unknown argument `args`"),
        ("name_search", {"name": "a", "operator": "="}, "Unknown argument `operator`"),
        ("search_read", {"limit": 0}, "from 1 to 500"),
        ("search_read", {"context": {"tz": "Mars/Olympus"}}, "time zone"),
        ("search_read", {"context": {"lang": "it_IT"}}, "it_IT"),
        ("read_group", {"groupby": ["contry_id"]}, "Did you mean `country_id`"),
        ("read_group", {"groupby": ["name:month"]}, "Only dates"),
        ("read_group", {"aggregates": ["name:sum"]}, "need a number"),
        ("read_group", {"aggregates": ["name:array_agg"]}, "Cannot compute"),
        ("read_group", {"groupby": ["type"], "order": "name"}, "Choose from: type, __count"),
        ("describe_fields", {"query": "emial"}, "Did you mean `email`"),
    ],
)
def test_a_mistake_is_named(odoo, tool, arguments, advice):
    assert advice in odoo.error(tool, **{"model": "res.partner"} | arguments)


def test_the_budget_cuts_rows_and_says_where_to_go_on(tuned):
    result = tuned.result("search_read", model="res.country", limit=500)
    page = result["structuredContent"]
    assert len(result["content"][0]["text"].encode()) <= 2000
    assert 0 < page["nextOffset"] == len(page["records"]) < page["total"]
    by_id = tuned.read("res.country", ids=list(range(1, 41)))
    assert [record["id"] for record in by_id["records"]] + by_id["remainingIds"] == list(range(1, 41))


def test_a_long_value_is_cut_visibly_and_embedded_files_are_left_out(tuned, admin, real_odoo):
    notes = f'<img src="data:image/png;base64,{"A" * 5000}">' + "é" * 5000
    ids = real_odoo.call("x_visit", "create", vals_list=[{"x_notes": notes}])
    result = tuned.result("read", model="x_visit", ids=ids, fields=["x_notes"])
    shown = result["structuredContent"]["records"][0]["x_notes"]
    assert len(result["content"][0]["text"].encode()) <= 2000
    assert shown.startswith('<img src="data:image/png;base64,[left out]">ééé')
    assert shown.endswith("more characters]")
    assert "would lose the rest" in admin.error("write", model="x_visit", ids=ids, values={"x_notes": shown})
