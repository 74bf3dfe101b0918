from tests.support.product import eventually


def read(server, path="/mcp", uri=None):
    uri = uri or server.rpc("resources/list", path=path)["result"]["resources"][0]["uri"]
    (content,) = server.rpc("resources/read", {"uri": uri}, path=path)["result"]["contents"]
    return content


def test_the_widget_is_one_small_document_that_every_tool_names(demo):
    content = read(demo)
    assert content["mimeType"] == "text/html;profile=mcp-app"
    assert len(content["text"].encode()) < 40_000
    tools = demo.rpc("tools/list")["result"]["tools"]
    assert {tool["_meta"]["ui"]["resourceUri"] for tool in tools} == {content["uri"]}


def test_the_two_endpoints_differ_only_in_the_widget_domain(demo):
    default, claude = read(demo), read(demo, "/mcp/claude")
    assert default["_meta"].pop("openai/widgetDomain") == demo.url
    assert default == claude
    assert "domain" not in claude["_meta"]["ui"]


def test_a_new_photo_host_gets_a_new_uri_and_the_old_one_still_answers(site):
    site.configure('[site]\nwidget_domain = "https://widget.example.com"')
    site.load([{"kind": "listing", "id": "1", "photos": ["https://a.example.com/1.jpg"]}])
    with site.serve() as server:
        before = read(server)
        assert before["_meta"]["ui"]["domain"] == "https://widget.example.com"
        assert "domain" not in read(server, "/mcp/claude")["_meta"]["ui"]

        site.load([{"kind": "listing", "id": "2", "photos": ["https://b.example.com/2.jpg"]}])
        eventually(lambda: read(server)["uri"] != before["uri"])
        for content in (read(server), read(server, uri=before["uri"])):
            declared = content["_meta"]["ui"]["csp"]["resourceDomains"]
            assert declared == [server.url, "https://a.example.com", "https://b.example.com"]
            assert content["_meta"]["openai/widgetCSP"]["resource_domains"] == declared
