"""The operator's changes that need no new index are in force in every way of finding a broker."""

from tests.support.product import eventually

BROKER = {"kind": "professional", "published": ["page"]}
RECORDS = [
    BROKER | {"id": "b1", "name": "Hélène Exemple", "published": ["site"], "domain": "old.example.com"},
    BROKER | {"id": "b2", "name": "Luc Exemple", "languages": ["es"], "places": ["Lévis"]},
    BROKER | {"id": "b3", "name": "Ana Exemple", "photo": "https://old.example/ana.jpg"},
    BROKER | {"id": "b4", "name": "Noah Exemple", "published": []},
    *(
        {"kind": "listing", "id": str(number), "city": "Laval", "professionals": brokers}
        for number, brokers in enumerate((["b1"], ["b1"], ["b1", "b2"], ["b2"]))
    ),
]


def test_changes_to_brokers_and_withdrawals_apply_over_the_same_index(site):
    site.configure("rate_limit = 0")
    site.load(RECORDS)
    indexes = list(site.data.glob("index/*"))
    with site.serve() as server:

        def found(**lookup):
            data = server.call("get_professional", **lookup).get("structuredContent", {})
            return [one["id"] for one in data.get("professionals", [])]

        def photo_hosts():
            (widget,) = server.rpc("resources/list")["result"]["resources"]
            return set(widget["_meta"]["ui"]["csp"]["resourceDomains"]) - {server.url}

        assert found(place="Laval") == ["b1", "b2"]
        assert found(place="Lévis") == found(speaks="espagnol") == ["b2"]
        assert found(name="Exemple") == ["b2", "b3", "b1"]
        assert photo_hosts() == {"https://old.example"}

        for number in (0, 1):
            site.run("listings", "withdraw", number)
        site.run("professionals", "set", "b1", "domain=new.example.com")
        site.run("professionals", "set", "b2", "languages=it", "places=Gatineau")
        site.run("professionals", "set", "b3", "published=")
        site.run("professionals", "set", "b4", "published=page", "photo=https://new.example/noah.jpg")
        eventually(lambda: found(id="b4"))

        assert found(place="Laval") == ["b2", "b1"]
        assert found(place="Laval", name="Hélène") == ["b1"]
        assert found(place="Lévis") == found(speaks="espagnol") == found(name="Ana") == []
        assert found(place="Outaouais") == found(speaks="Italian") == ["b2"]
        assert (found(url="old.example.com"), found(url="new.example.com")) == ([], ["b1"])
        assert photo_hosts() == {"https://new.example"}
        sitemap = server.get("/sitemap.xml").text
        assert "noah-exemple-b4" in sitemap
        assert "ana-exemple" not in sitemap
    assert list(site.data.glob("index/*")) == indexes
