"""A domain is understood or refused, never dropped."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("domain", "codes"),
    [
        ('[["code", "=", "CA"]]', ["CA"]),
        ("[('code', '=', 'CA'), ('state_required', '=', True)]", ["CA"]),
        (
            " ['|', ('code', 'in', ('CA',)), ('code', '==', 'FR'), ('id', '>', -1), ('name', '!=', null)]",
            ["CA", "FR"],
        ),
        ("('code', '=', 'CA')", ["CA"]),
        (["code", "=", "CA"], ["CA"]),
        ([["code", "IN", "CA"], [1, "=", 1]], ["CA"]),
        ([["code", "in", ["CA", "FR"]], "!", ["state_required", "=", "false"]], ["CA"]),
        ([[["code", "=", "CA"]]], ["CA"]),
        ([["|", ["code", "=", "CA"], ["code", "=", "FR"]]], ["CA", "FR"]),
        ([["name", "in", '["Canada", "France"]']], ["CA", "FR"]),
        ([["phone_code", "in", "33, 49"]], ["DE", "FR"]),
        ('[["currency_id.symbol", "=", "S\\/"]]', ["PE"]),
        ([["phone_code", "=", "33"]], ["FR"]),
        ([["state_ids", "any", "[('name', '=', 'Quebec')]"]], ["CA"]),
        ([["currency_id", "ilike", "CAD"]], ["CA"]),
        ([["name", "=", "true') or ('1"]], []),
    ],
)
def test_ways_to_write_a_domain(odoo, domain, codes):
    records = odoo.search_read("res.country", domain=domain, fields=["code"], order="code")["records"]
    assert [record["code"] for record in records] == codes


@pytest.mark.parametrize(
    ("operator", "value", "zone", "prices"),
    [
        (">", "2026-03-01T03:00:00Z", "UTC", [20, 60]),
        ("=", "2026-02-28T22:00:00.000-05:00", "UTC", [10]),
        ("<", "2026-03-01 15:00:00", "America/Toronto", [10]),
        ("in", ["2026-03-01T16:00+01:00"], "UTC", [20]),
        ("=", "2026-03-01", "UTC", [10, 20]),
        ("=", "2026-03-01", "America/Toronto", [20]),
        ("<=", "2026-03-01", "UTC", [10, 20]),
        (">", "2026-02-28", "America/Toronto", [20, 60]),
    ],
)
def test_timestamps_and_whole_days(odoo, operator, value, zone, prices):
    domain = [["x_name", "=", "fixed"], ["x_start", operator, value]]
    found = odoo.search_read("x_visit", domain=domain, fields=["x_price"], context={"tz": zone})
    assert [record["x_price"] for record in found["records"]] == prices


def nested(depth):
    return [["child_ids", "any", nested(depth - 1)]] if depth else []


@pytest.mark.parametrize(
    ("domain", "advice"),
    [
        ("is_company = true", "could not be read"),
        ("[('name', '=', 'a')", "could not be read"),
        ("[('user_id', '=', uid)]", "only literal values"),
        ("[('name', '=', __import__('os').name)]", "only literal values"),
        ("[('name', '=', '\\ud800')]", "could not be read"),
        pytest.param("[" * 5000, "could not be read", id="brackets"),
        ({"is_company": True}, "list of conditions"),
        (False, "list of conditions"),
        ([["name", "=", "a"], "|", ["name", "=", "b"]], "come before"),
        ([["name", "=", "a"], "OR", ["name", "=", "b"]], "not a [field, operator, value]"),
        ([["name", "a"]], "not a [field, operator, value]"),
        ([["name", "contains", "a"]], "Unknown operator"),
        ([["child_ids", "any!", []]], "Unknown operator"),
        ([["name", "any", []]], "not a relation"),
        ([["name", "=", ["a", "b"]]], "Use `in`"),
        ([["city", "in", "Laval, Lévis"]], "takes a list"),
        ([["email", "!=", "false"]], "without quotes"),
        ([["parent_id", "=", "null"]], "without quotes"),
        ([["name", "ilike", None]], "takes text"),
        ([["color", ">", "many"]], "does not suit"),
        ([["is_company", "=", "yes"]], "does not suit"),
        ([["country_id", "=", "38"]], "as a number"),
        ([["create_date", ">", "01/02/2026"]], "2027-01-31T14:00:00Z"),
        ([["create_date", "!=", "2026-01-02"]], "time of day"),
        ([["create_date", "<", "9999-12-31"]], "out of range"),
        ([["contact_address", "=", "zzz"]], "cannot search on it"),
        ([["parent_id." * 6 + "name", "=", "a"]], "at most 6 fields"),
        ([["id", "=", 1]] * 401, "at most 400 terms"),
        (nested(5), "levels of `any`"),
    ],
)
def test_what_cannot_be_read_is_refused(admin, domain, advice):
    assert advice in admin.error("search_count", model="res.partner", domain=domain)


WORDS = [
    "|",
    "!",
    "=",
    "in",
    "any",
    "ilike",
    "child_of",
    "name",
    "id",
    "child_ids",
    "create_date",
    "2026-01-01",
]
ATOMS = st.sampled_from([*WORDS, 1, 0, -1.5, 10**30, True, False, None, {}])
CONDITIONS = st.tuples(st.sampled_from(WORDS[7:11]), st.sampled_from(WORDS[2:7]), ATOMS | st.lists(ATOMS))


@settings(max_examples=80)
@given(st.recursive(ATOMS | CONDITIONS, st.lists, max_leaves=6))
def test_no_domain_is_an_internal_error(admin, domain):
    result = admin.result("search_count", model="res.partner", domain=domain)
    assert result.get("isError") or result["structuredContent"]["total"] >= 0
    assert "Traceback" not in admin.server.log.read_text()
