"""Talks to a RESO Web API service: tokens, pages and retries. Secrets go to the configured hosts alone."""

import re
import time
from collections.abc import Iterator
from contextlib import closing
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote, urlencode

import httpx2
import msgspec

from matchai.errors import UsageError
from matchai.importers.report import printable
from matchai.importers.reso.entry import Entry
from matchai.settings.feeds import Feed
from matchai.settings.section import LOOPBACK_HOSTS, secret

Query = dict[str, str]

_PAUSES = (0.5, 1, 2, 4)
_LONGEST_PAUSE = 300
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504)
_UNSUPPORTED = (400, 403, 404, 405, 501)
_MAX_REPLY_BYTES = 128 * 2**20


class FeedError(UsageError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(printable(message))
        self.status = status

    @property
    def is_unsupported(self) -> bool:
        """Whether the service lacks that resource or option, or keeps it from us."""
        return self.status in _UNSUPPORTED


class _RepeatedPageError(FeedError):
    pass


class _Page(msgspec.Struct):
    value: list[dict[str, Any]]
    next_link: str | None = msgspec.field(default=None, name="@odata.nextLink")


class _Grant(msgspec.Struct):
    access_token: str


class Client:
    def __init__(self, feed: Feed, pauses: tuple[float, ...] = _PAUSES) -> None:
        self._feed, self._pauses = feed, pauses
        self._root = httpx2.URL(feed.url.rstrip("/") + "/")
        self._secret = secret(feed.token_env or feed.client_secret_env or "").strip()
        self._token = self._secret if feed.token_env else None
        self._http = httpx2.Client(
            timeout=httpx2.Timeout(120, connect=10),
            headers={"Accept": "application/json"},
            trust_env=self._root.host not in LOOPBACK_HOSTS,
        )

    def close(self) -> None:
        self._http.close()

    def page(self, resource: str, query: Query) -> list[Entry]:
        return list(map(Entry, self._get(self._url(resource, query)).value))

    def pages(self, resource: str, query: Query, *, by_links: bool = False) -> Iterator[list[Entry]]:
        """Follows the service's links. Where it gives none, goes on with `$skip` until a page is empty."""
        size = min(self._feed.page_size, 100) if self._feed.is_ddf else self._feed.page_size
        query = query if by_links else query | {"$top": str(size)}
        url, count, linked = self._url(resource, query), 0, False
        seen: set[int] = set()
        is_probe = skips = False
        while True:
            try:
                page = self._next_page(resource, url, seen)
            except FeedError as error:
                # A service that refuses or ignores `$skip` has sent everything, unless it stopped at `$top`.
                cannot_skip = error.is_unsupported or isinstance(error, _RepeatedPageError)
                if is_probe and cannot_skip and not skips and count != size:
                    return
                raise
            skips |= is_probe
            count += len(page.value)
            if page.value:
                yield list(map(Entry, page.value))
            if page.next_link:
                url, linked, is_probe = self._own(url, page.next_link), True, False
            # Some services take `$top` for the size of the whole answer, and stop their links there.
            elif page.value and not by_links and not (linked and count % size):
                url, is_probe = self._url(resource, query | {"$skip": str(count)}), True
            else:
                return

    def _next_page(self, resource: str, url: httpx2.URL, seen: set[int]) -> _Page:
        page = self._get(url)
        mark = hash(msgspec.json.encode(page.value or page.next_link))
        if mark in seen:
            raise _RepeatedPageError(f"{resource} sent the same page twice, so it cannot be read to its end.")
        seen.add(mark)
        return page

    def _url(self, resource: str, query: Query) -> httpx2.URL:
        encoded = urlencode(query, safe="$,'():", quote_via=quote)
        return self._root.join(f"{resource}?{encoded}" if encoded else resource)

    def _own(self, base: httpx2.URL, link: str) -> httpx2.URL:
        try:
            url = base.join(link)
        except httpx2.InvalidURL, ValueError:
            raise FeedError("The link to the next page cannot be read.") from None
        if (url.scheme, url.host, url.port) != (self._root.scheme, self._root.host, self._root.port):
            origin = f"{url.scheme}://{url.netloc.decode()}"
            raise FeedError(
                f"The next page is at {origin}, which is not the feed's url. It was not requested."
            )
        return url

    def _get(self, url: httpx2.URL) -> _Page:
        def attempt() -> Any:
            self._token = self._token or self._new_token()
            return self._send("GET", url, _Page, headers={"Authorization": f"Bearer {self._token}"})

        try:
            page: _Page = attempt()
        except FeedError as error:
            if error.status != 401 or self._feed.token_env:
                raise
            self._token = None  # It has expired.
            page = attempt()
        return page

    def _new_token(self) -> str:
        feed = self._feed
        form = {
            "grant_type": "client_credentials",
            "client_id": feed.client_id,
            "client_secret": self._secret,
        }
        if scope := feed.scope or ("DDFApi_Read" if feed.is_ddf else None):
            form["scope"] = scope
        try:
            grant: _Grant = self._send("POST", httpx2.URL(feed.token_url or ""), _Grant, data=form)
        except FeedError as error:
            raise FeedError(
                f"No token was granted: check client_id and {feed.client_secret_env}. {error}"
            ) from None
        return grant.access_token

    def _send(self, method: str, url: httpx2.URL, shape: type, **request: Any) -> Any:
        place = f"{url.host}{url.path}"
        for pause in (*self._pauses, None):
            try:
                with closing(
                    self._http.send(self._http.build_request(method, url, **request), stream=True)
                ) as reply:
                    body = _body(reply)
                if reply.is_success:
                    return msgspec.json.decode(body, type=shape)
            except msgspec.DecodeError, UnicodeError, RecursionError:
                failure = FeedError(f"{place} did not answer with the JSON of a RESO service. Check the url.")
            except httpx2.HTTPError as error:
                failure = FeedError(f"{place} cannot be reached ({type(error).__name__}). Check the url.")
            else:
                failure = FeedError(f"{place} answered {self._explained(reply, body)}", reply.status_code)
                if reply.status_code not in _PASSING_FAULTS:
                    break
                pause = pause and max(pause, _retry_after(reply))
            if pause is None or pause > _LONGEST_PAUSE:
                break
            time.sleep(pause)
        raise failure

    def _explained(self, reply: httpx2.Response, body: bytes) -> str:
        status = f"{reply.status_code} {httpx2.codes.get_reason_phrase(reply.status_code)}."
        if reply.is_redirect:
            return f"{status} Redirects are not followed: give the final address in the settings."
        if reply.status_code == 401:
            return f"{status} Check the secret in {self._feed.token_env or self._feed.client_secret_env}."
        # A token endpoint may echo the form, in an encoding that hides the secret from a search.
        said = body[:10_000].decode(errors="replace") if reply.request.method == "GET" else ""
        secrets = [hidden for hidden in (self._secret, self._token) if hidden]
        # JSON, HTML and URLs escape a secret's punctuation, and leave the runs of letters between it.
        for hidden in (*secrets, *re.findall("[A-Za-z0-9]{4,}", " ".join(secrets))):
            said = said.replace(hidden, "…")
        return f"{status} {' '.join(said.split())[:200]}".strip()


def _body(reply: httpx2.Response) -> bytes:
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > _MAX_REPLY_BYTES:
            raise FeedError(f"A page is larger than {_MAX_REPLY_BYTES >> 20} MB. Lower page_size.")
    return bytes(body)


def _retry_after(reply: httpx2.Response) -> float:
    said = reply.headers.get("Retry-After", "0")
    try:
        return int(said) if said.isdigit() else parsedate_to_datetime(said).timestamp() - time.time()
    except ValueError:
        return 0
