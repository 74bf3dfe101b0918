"""A RESO Web API service on loopback, written from the standard and from CREA's description of DDF."""

import json
import re
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

SECRET = "fictional-secret"


def home(number, **fields):
    return {
        "ListingKey": f"K{number:03}",
        "StandardStatus": "Active",
        "ListPrice": 400_000 + number,
        "City": "Ottawa",
        "PostalCode": "K1A 0B1",
        "ListAgentKey": "M1",
        "ListOfficeKey": "O1",
        "ModificationTimestamp": f"2026-12-01T00:{number // 2:02}:00.5Z",
        "PrivateRemarks": "Key under the mat",
    } | fields


def matches(row, condition):
    """Only what a client has reason to send: `and` of `or`s, with eq, gt, ge and in."""
    return all(any(_holds(row, term) for term in part.split(" or ")) for part in condition.split(" and "))


def _holds(row, term):
    field, operator, value = term.strip("()").split(" ", 2)
    if operator in ("eq", "in"):
        return row.get(field) in [text.replace("''", "'") for text in re.findall("'((?:[^']|'')*)'", value)]
    ours, theirs = datetime.fromisoformat(row[field]), datetime.fromisoformat(value)
    return ours > theirs or (operator == "ge" and ours == theirs)


class Service(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        member = {"MemberKey": "M1", "MemberFirstName": "Pat", "MemberLastName": "Example", "OfficeKey": "O1"}
        self.data = {
            "Property": [home(number) for number in range(12)],
            "Member": [member | {"MemberPassword": "under the mat"}],
            "Office": [{"OfficeKey": "O1", "OfficeName": "Example Realty"}],
            "Media": [],
            "OpenHouse": [],
        }
        self.ddf, self.links, self.expands, self.largest_page = False, True, True, 5
        self.tokens, self.requests = {SECRET}, []
        # Given a request's resource and query, it may return the status, body and headers to answer with.
        self.fault = lambda resource, query: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def settings(self, more=""):
        credentials = f'token_url = "{self.url}/token"\nclient_id = "us"\nclient_secret_env = "FEED_SECRET"'
        access = f'kind = "ddf"\n{credentials}' if self.ddf else 'token_env = "FEED_SECRET"'
        return f'[feeds.board]\nurl = "{self.url}/odata"\n{access}\n{more}'

    def page(self, resource, query):
        is_replication = self.ddf and resource == "Property/PropertyReplication()"
        rows = self.data.get("Property" if is_replication else resource)
        if rows is None:
            return 404, {"error": {"message": "No such resource"}}
        if ("$expand" in query and not self.expands) or (self.ddf and int(query.get("$top", 0)) > 100):
            return 400, {"error": {"message": "Not supported"}}
        rows = [row for row in rows if "$filter" not in query or matches(row, query["$filter"])]
        rows.sort(key=lambda row: [row.get(field, "") for field in query.get("$orderby", "").split(",")])
        start = int(query.get("$skip", 0))
        end = start + min(int(query.get("$top", 20)), self.largest_page)
        page = {"value": rows[start:end]}
        if fields := "ListingKey,ModificationTimestamp" if is_replication else query.get("$select"):
            page["value"] = [{field: row.get(field) for field in fields.split(",")} for row in page["value"]]
        elif resource == "Property" and (self.ddf or "$expand" in query):
            page["value"] = [row | {"Media": self.media_of(row)} for row in page["value"]]
        if self.links and end < len(rows):
            page["@odata.nextLink"] = f"{self.url}/odata/{resource}?{urlencode(query | {'$skip': end})}"
        return 200, page

    def media_of(self, row):
        return [media for media in self.data["Media"] if media["ResourceRecordKey"] == row["ListingKey"]]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        resource, query = url.path.removeprefix("/odata/"), dict(parse_qsl(url.query))
        self.server.requests.append((resource, query))
        if self.headers.get("Authorization", "").removeprefix("Bearer ") not in self.server.tokens:
            return self.answer(401, {"error": self.headers.get("Authorization")})
        self.answer(*self.server.fault(resource, query) or self.server.page(resource, query))

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        known = {"grant_type": "client_credentials", "client_id": "us", "scope": "DDFApi_Read"}
        if form != known | {"client_secret": SECRET}:
            return self.answer(400, {"error": "invalid_client", "received": form})
        self.server.tokens = {token := f"token-{len(self.server.requests)}"}
        self.answer(200, {"access_token": token, "expires_in": 3600})

    def answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
