"""`matchai sync` and its schedule, against a local RESO service."""

import json
import re
import subprocess
import threading

import pytest

from matchai.errors import UsageError
from matchai.importers.reso.sync import check_feed
from matchai.settings.feeds import Feed
from tests.importers.reso_service import SECRET, Service, home
from tests.support.product import eventually

LATER = "2026-12-20T00:00:00Z"


@pytest.fixture
def service():
    with Service() as service:
        yield service
        service.shutdown()


def connect(site, service, more="", secret=SECRET):
    site.configure(service.settings(more))
    site.variables["FEED_SECRET"] = secret


def sync(site, *options):
    report = json.loads(site.run("sync", "--json", *options).stdout)
    return [report[count] for count in ("added", "updated", "withdrawn", "published")]


def photo(name, order, **fields):
    return {
        "ResourceRecordKey": "K000",
        "MediaURL": f"https://photos.example.com/{name}",
        "Order": order,
    } | fields


@pytest.mark.parametrize(
    "manner", [{}, {"links": False, "expands": False}, {"ddf": True}], ids=["links", "skip, no expand", "ddf"]
)
def test_a_feed_is_loaded_then_followed(site, service, manner):
    vars(service).update(manner)
    connect(site, service, 'publish = "pages"')
    homes = service.data["Property"]
    service.data["Media"] = [photo("b", 2), photo("a", 1), photo("secret", 0, Permission=["Private"])]
    assert sync(site) == [12, 0, 0, 12]
    exported = site.run("export").stdout
    assert "under the mat" not in exported
    assert ("Powered by REALTOR.ca" in exported) == service.ddf
    assert '"photos":["https://photos.example.com/a","https://photos.example.com/b"]' in exported
    assert '"name":"Pat Example","agency":"Example Realty","published":["page"]' in exported

    homes[1] |= {"ListPrice": 390_000, "ModificationTimestamp": LATER}
    homes[2] |= {"InternetEntireListingDisplayYN": False, "ModificationTimestamp": LATER}
    deleted = homes.pop(3)
    homes.append(home(0, ListingKey="late 'arrival'"))
    visit = {"ListingKey": "K000", "OpenHouseDate": "2099-06-13", "OpenHouseStartTime": "14:00:00.00"}
    service.data["OpenHouse"] = [visit, visit | {"OpenHouseType": "Broker"}]
    service.data["Member"][0]["MemberStatus"] = "Inactive"
    assert sync(site) == [1, 3, 1, 11]
    assert site.export()[0]["openHouses"] == [{"start": "2099-06-13T14:00:00-04:00"}]
    assert "published" not in site.export("professional")[0]

    homes.append(deleted)
    service.requests.clear()
    assert sync(site) == [0, 1, 0, 12]
    whole = [
        query["$filter"] for name, query in service.requests if name == "Property" and "$select" not in query
    ]
    by_key = {"ListingKey in ('K003')" if service.ddf else "ListingKey eq 'K003'"}
    assert set(whole) == by_key | (set() if service.ddf else {f"ModificationTimestamp gt {LATER}"})


def test_photos_that_change_alone_are_fetched_once(site, service):
    connect(site, service)
    sync(site)
    for name, moment in (("a", LATER), ("b", "2026-12-21T00:00:00Z")):
        service.data["Media"] = [photo(name, 1)]
        service.data["Property"][0]["PhotosChangeTimestamp"] = moment
        assert sync(site) == [0, 1, 0, 12]
        assert site.export()[0]["photos"] == [f"https://photos.example.com/{name}"]
    service.requests.clear()
    sync(site)
    assert not [query for _, query in service.requests if "ListingKey eq" in query.get("$filter", "")]


def test_a_feed_without_the_time_of_its_photos_is_still_followed(site, service):
    service.fault = lambda resource, query: "PhotosChangeTimestamp" in str(query) and (400, b"No such field")
    connect(site, service)
    assert sync(site) == [12, 0, 0, 12]
    service.data["Property"].pop()
    assert sync(site) == [0, 0, 1, 11]


def test_passing_faults_and_an_expired_token_are_overcome(site, service):
    service.ddf = True
    faults = [(429, {}, {"Retry-After": "1"}), None, (503, b"<html>"), None, (200, b'{"value": [{"Lis')]

    def fault(resource, query):
        if len(service.requests) == 7:
            service.tokens = set()
        return faults.pop(0) if faults else None

    service.fault = fault
    connect(site, service)
    assert sync(site) == [12, 0, 0, 12]


def test_a_sync_that_fails_keeps_what_it_fetched_and_the_next_goes_on(site, service):
    service.fault = lambda resource, query: query.get("$skip") == "5" and (400, f"Sorry, {SECRET}".encode())
    connect(site, service)
    complaint = site.run("sync", fails=True).stderr
    assert "400 Bad Request. Sorry" in complaint
    assert SECRET not in complaint
    assert "importedAt" not in site.export("source")[0]
    service.fault = lambda resource, query: None
    report = json.loads(site.run("sync", "--json").stdout)
    assert (report["added"], report["unchanged"], report["published"]) == (7, 0, 12)


def test_a_listing_is_withdrawn_only_when_it_is_surely_gone(site, service):
    connect(site, service, "filter = \"City eq 'Ottawa'\"")
    service.data["Property"].append(home(50, City="Elsewhere"))
    del service.data["OpenHouse"], service.data["Member"]
    assert sync(site) == [12, 0, 0, 12]
    assert [one["name"] for one in site.export("professional")] == ["Example Realty"]
    service.fault = lambda resource, query: "$select" in query and (200, {"value": []})
    assert sync(site) == [0, 0, 0, 12]
    del service.data["Property"][2:]
    assert "withdraw 10 of the 12" in site.run("sync", fails=True).stderr
    assert sync(site, "--force") == [0, 0, 10, 2]


def test_a_fault_in_another_resource_delays_no_withdrawal_and_loses_nothing(site, service):
    connect(site, service, 'publish = "cards"')
    sync(site)
    service.data["Property"].pop()
    service.fault = lambda resource, query: resource == "Member" and (403, {})
    assert "403" in site.run("sync", fails=True).stderr
    assert site.export()[-1]["status"] == "withdrawn"
    assert site.export("professional")[0]["published"] == ["page", "card"]
    service.fault, service.data["Member"] = lambda resource, query: None, []
    sync(site)
    assert "published" not in site.export("professional")[0]


@pytest.mark.parametrize("failing", ["Member", "Office", "Media", "OpenHouse"])
def test_a_fault_in_another_resource_leaves_nothing_on_show_that_the_feed_hides(site, service, failing):
    service.expands = False
    service.data["Media"] = [photo("a", 1)]
    service.data["OpenHouse"] = [{"ListingKey": "K005", "OpenHouseDate": "2099-06-13"}]
    connect(site, service)
    sync(site)
    homes = service.data["Property"]
    homes[0] |= {"InternetAddressDisplayYN": False, "ListPrice": 390_000, "ModificationTimestamp": LATER}
    homes[1] |= {"StandardStatus": "Closed", "ModificationTimestamp": LATER}
    homes.pop(2)
    service.fault = lambda resource, query: resource == failing and (403, {})
    assert f"{failing} answered 403" in site.run("sync", fails=True).stderr
    hidden, sold, gone, *others = site.export()
    assert (hidden["hideAddress"], sold["status"], gone["status"]) == (True, "sold", "withdrawn")
    assert (len(hidden["photos"]), hidden["professionals"]) == (1, ["M1"])
    assert not any("status" in one for one in (hidden, *others))
    service.fault = lambda resource, query: None
    sync(site)
    assert [one.get("price") for one in site.export()[:2]] == [390_000, None]


@pytest.mark.parametrize("answer", ["refuses", "ignores"])
def test_a_service_that_cannot_skip_is_read_by_its_links(site, service, answer):
    def by_links(resource, query):
        if "$skip" in query and answer == "refuses":
            return 501, {}
        status, page = service.page(resource, query | {"$skip": query.get("after", 0)})
        if link := page.get("@odata.nextLink"):
            page["@odata.nextLink"] = re.sub("&after=[0-9]+", "", link).replace("%24skip", "after")
        return status, page

    service.fault = by_links
    connect(site, service, "page_size = 4")
    assert sync(site) == [12, 0, 0, 12]


def test_a_listed_key_that_is_never_sent_is_reported(site, service):
    service.ddf = True
    service.fault = lambda resource, query: resource == "Property" and (200, {"value": [home(0)]})
    connect(site, service)
    report = json.loads(site.run("sync", "--json").stdout)
    assert (report["added"], report["skipped"]) == (1, 11)
    assert "K001" in report["problems"][0]["message"]


def test_a_new_credit_reaches_the_listings_already_stored(site, service):
    connect(site, service)
    sync(site)
    connect(site, service, 'attribution = "Example Board"')
    assert sync(site) == [0, 12, 0, 12]
    assert {one["attribution"]["text"] for one in site.export()} == {"Example Board"}
    assert json.loads(site.run("sync", "--json").stdout)["unchanged"] == 0


def test_a_secret_that_the_service_echoes_in_escapes_is_not_shown(site, service):
    service.tokens = {secret := "Zmlj/dGlvbmFs+c2VjcmV0"}
    service.fault = lambda resource, query: (400, rb'{"error": "Zmlj\/dGlvbmFs\u002Bc2VjcmV0 is wrong"}')
    connect(site, service, secret=secret)
    complaint = site.run("sync", fails=True).stderr
    assert "is wrong" in complaint
    assert not any(part in complaint for part in re.split("[/+]", secret))


def test_credentials_go_only_to_the_configured_host(site, service):
    connect(site, service)
    with Service() as other:
        link = f"{other.url}/odata/Property"
        for answer in [(200, {"value": [], "@odata.nextLink": link}), (302, {}, {"Location": link})]:
            service.fault = lambda resource, query, answer=answer: answer
            assert " not " in site.run("sync", fails=True).stderr
        other.shutdown()
    assert other.requests == []


def test_a_check_names_the_remedy_and_never_the_secret(service, monkeypatch):
    url = f"{service.url}/odata"
    bearer = Feed(url=url, token_env="FEED_SECRET")
    granted = Feed(url=url, token_url=f"{service.url}/token", client_id="us", client_secret_env="FEED_SECRET")
    monkeypatch.setenv("FEED_SECRET", SECRET)
    assert check_feed("board", bearer) == "answers with listings"
    monkeypatch.setenv("FEED_SECRET", "mistaken")
    for feed in (bearer, granted):
        with pytest.raises(UsageError, match="FEED_SECRET") as refusal:
            check_feed("board", feed)
        assert "mistaken" not in str(refusal.value)
    with pytest.raises(ValueError, match="https"):
        Feed(url="http://feed.example.com", token_env="FEED_SECRET")


def test_a_slow_feed_keeps_its_turn_but_holds_up_no_import(site_on_each_database, service):
    site, released = site_on_each_database, threading.Event()
    service.fault = lambda resource, query: not released.wait(120)
    connect(site, service)
    with site.start("sync", stdout=subprocess.DEVNULL) as first:
        try:
            eventually(lambda: service.requests, seconds=60)
            assert "Another process" in site.run("sync", fails=True).stderr
            assert site.load([{"kind": "listing", "id": "1"}])["added"] == 1
        finally:
            released.set()
    assert first.returncode == 0
    assert site.run("sync", "--if-due").stdout == ""


def test_the_server_follows_a_feed_by_itself(site, service):
    connect(site, service, "interval_minutes = 0.03")
    with site.serve() as server:
        eventually(lambda: server.search()["total"] == 12, seconds=60)
        service.data["Property"].pop()
        eventually(lambda: server.search()["total"] == 11, seconds=60)
