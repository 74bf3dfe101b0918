"""Results are joined as encoded JSON, where a seller's own text could pass for an escape or for a link."""

import re

TEXTS = [r"\u0000", r'"\u0000/listings/a" \u0000', r'a \\u0000 "b" \n \"', "ends with \\", "%b %s é 🏠"]


def test_quotes_and_backslashes_come_through_a_search_unchanged(site):
    records = []
    for id, text in enumerate(TEXTS):
        records += [
            {"kind": "professional", "id": f"b{id}", "name": text},
            {"kind": "listing", "id": str(id), "title": text, "professionals": [f"b{id}"]},
        ]
    site.load([*records, {"kind": "listing", "id": "nul", "title": "\0a \0b"}])
    with site.serve() as server:
        result = server.call("search_listings")
    rows = {row["id"]: row for row in result["structuredContent"]["listings"]}
    without_markdown_escapes = re.sub(r"\\(.)", r"\1", result["content"][0]["text"])
    for id, text in enumerate(TEXTS):
        row = rows[str(id)]
        assert (row["title"], row["broker"], row["url"]) == (text, text, f"{server.url}/listings/{id}")
        assert f"\n- {text} · " in without_markdown_escapes
        assert f" · {text} · id {id} · {row['url']}" in without_markdown_escapes
    assert rows["nul"]["title"] == "a b"
