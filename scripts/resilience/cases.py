"""Seeded malformed requests. Most are nearly right, so that they get past the first check."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple
from urllib.parse import quote

from matchai.search.cursors import Position, write_cursor
from matchai.search.query import Filters
from tests.support.gateway_session import PATH
from tests.support.product import message, modern

# Each becomes the JSON text that it stands for, which no encoder would write.
_LITERALS = {
    f"@literal{number}@": text
    for number, text in enumerate(
        [
            *("1e999", "-1e999", "1e-999", "NaN", "Infinity", "-0.0", "9" * 400, "9" * 5000),
            *("[" * depth + "]" * depth for depth in (100, 480, 900, 960, 5000, 20_000)),
            *('{"a":' * depth + "1" + "}" * depth for depth in (100, 900, 5000, 20_000)),
        ]
    )
}
_NUMBERS = [0, 1, -1, 2, 50, 0.5, 1e-320, 90, -180, 2026, 500_000, 2**31, 2**63, -(2**63) - 1, 2**64, 1e308]
_ODD_TEXT = [
    "", " ", "\0", "a\0b", "\1", "\r\n", "\ud800", "\udfff", "\u202e", "\ufeff", "\U0001f3e0", "e\u0301" * 50,
    "İ", "ß", "ﬁ", "½", "⅟", "²", "٣", "①", "〇", "%", "%00", "%ff", "\\", "'", '"', "{0}", "%s", "{{7*7}}",
    "<b>", "../", "[", "]", "(", "-", "_", ".", ",", ":", "*", "nan", "inf", "null", "true", "1e999", "0x10",
    "9" * 30, "9" * 400, "9" * 5000, "a" * 999, "a" * 20_000, "[" * 9000 + "]" * 9000, "1," * 400, "//",
    "0000-00-00", "9999-12-31", "0001-01-01T00:00:00+23:59", "2026-02-30", "2026-01-01", "1/0", "0/0",
    "http://[", "[" * 2000,
]  # fmt: skip
_WORDS = str.split("""
    condo maison plex terrain loft 4½ 3 1/2 à louer vendre Laval Montréal Plateau Québec Toronto H2X 1Y4
    métro près de near within km min sous under over entre et between and or pas sans not no 500k 1,2 M$ $
    0 2 1.5 1990 2026 chambres bedrooms sdb pi² m² sqft acres garage piscine built après cheapest visite
    libre rue MLS 100001 /mois par année - + < > % :
""")
_METHODS = str.split("""
    initialize ping tools/list tools/call resources/list resources/read resources/templates/list
    server/discover subscriptions/listen notifications/cancelled notifications/initialized
""")
_PARAMS = str.split("""
    name arguments uri cursor protocolVersion capabilities requestId notifications _meta
""")
_HEADERS = str.split("""
    Host Origin Accept Accept-Language Accept-Encoding Authorization Content-Type Content-Encoding Range
    If-Range If-None-Match If-Modified-Since Cookie X-Forwarded-For Mcp-Session-Id MCP-Protocol-Version
    Mcp-Method Mcp-Name Last-Event-ID Upgrade Access-Control-Request-Headers
""")
_HEADER_PARTS = [
    "Bearer ", "mk_", "=?base64?", "?=", "text/markdown", "text/html", "text/event-stream", ";q=", "bytes=",
    "fr", "2026-07-28", "2025-11-25", "http://", "localhost", "[::1]", "192.0.2.1", "::1%", "0123456789ab-",
]  # fmt: skip
_PATHS = str.split("""
    / /index.md /api/listings/search /listings/{} /listings/{}.md /brokers/{} /brokers/{}/card /llms.txt
    /brokers/{}/card.vcf /brokers/{}/llms.txt /sitemap-{}.xml /sitemap.xml /assets/{} /demo/{}
    /demo/{}/{}.svg /.well-known/{} /api-docs /api-docs/{} /api/v1/mcp/catalog /metrics /readyz /mcp
    /api/v1/mcp /{}
""")
_FIELDS = str.split("""
    name email id is_company create_date parent_id child_ids country_id.code parent_id.parent_id.name type
    color partner_latitude image_128 display_name create_date:month id:sum
""")
_OPERATORS = ["=", "!=", "<", ">=", "=?", "ilike", "=like", "in", "not in", "child_of", "any", "not any"]


class Case(NamedTuple):
    kind: str
    method: str
    target: str
    headers: dict[str, str]
    body: bytes = b""


class Cases:
    """`tools` maps each tool to its arguments' schemas. `staff` holds the headers of a session with a key."""

    def __init__(self, seed: int, tools: dict[str, dict], staff: dict[str, str], slugs: list[str]) -> None:
        self._random = Random(seed)
        self._pick, self._tools, self._staff, self._slugs = self._random.choice, tools, staff, slugs

    def __iter__(self) -> Iterator[Case]:
        while True:
            for make in (self._body, self._headers, self._arguments, self._cursor, self._url, self._domain):
                yield make()

    def _body(self) -> Case:
        def one() -> Any:
            params = {name: self._value() for name in self._some(_PARAMS, 3)}
            if self._chance(0.3):
                params["_meta"] = {"progressToken": self._value()}
            body = message(self._pick(_METHODS), params)
            return body | {self._pick(list(body)): self._value()} if self._chance(0.4) else body

        body = bytearray(
            _encode([one() for _ in range(self._pick([0, 2, 51]))] if self._chance(0.15) else one())
        )
        if self._chance(0.2):
            at = self._random.randrange(len(body))
            body[at : at + self._pick([0, 1, 9999])] = self._random.randbytes(self._pick([0, 1, 3]))
        return Case("bodies", "POST", *self._endpoint(), bytes(body))

    def _headers(self) -> Case:
        odd = {
            name: "".join(
                self._some(_HEADER_PARTS, 2) + self._some(_ODD_TEXT, 2) + self._some(_HEADER_PARTS, 1)
            )
            for name in self._some(_HEADERS, 2)
        }
        # A line break would make two requests of one.
        odd = {name: value.replace("\r\n", "\t") for name, value in odd.items()}
        if self._chance(0.4):
            return self._url()._replace(kind="headers", headers=odd)
        request = modern("tools/call", {"name": "search_listings"})
        target, headers = self._endpoint()
        if self._chance(0.5):
            return Case(
                "headers", "POST", target, headers | request["headers"] | odd, _encode(request["json"])
            )
        method = self._pick(["POST", "POST", "GET", "OPTIONS", "PUT", "HEAD"])
        return Case("headers", method, target, headers | odd, _encode(message("tools/list")))

    def _arguments(self) -> Case:
        tool = self._pick(["search_listings"] * 4 + ["get_listing", "get_professional"])
        return self._call("tool arguments", tool, self._fitting_arguments(tool))

    def _cursor(self) -> Case:
        offset, last = self._pick([0, 1, 2999, 3000, 16**7 - 1]), self._pick([0, 1, 2**31, 2**32, 16**10 - 1])
        cursor = write_cursor(Position(offset, last), Filters(), [])
        if self._chance(0.5):
            cursor = self._pick([cursor + self._text(), cursor[self._random.randrange(9) :], self._value()])
        return self._call("cursors", "search_listings", {"cursor": cursor, "limit": self._pick([1, 20])})

    def _url(self) -> Case:
        parts = (self._pick([self._pick(self._slugs), self._text(), self._pick(_ODD_TEXT)]) for _ in range(2))
        path = self._pick(_PATHS + _PATHS[:3] * 5).format(*map(_quoted, parts))
        arguments = self._fitting_arguments("search_listings") | {
            name: self._text() for name in self._some(["q", "lang", "page"], 1)
        }
        query = "&".join(
            f"{name}={_quoted(str(_LITERALS.get(str(one), one)))}"
            for name, value in arguments.items()
            for one in (value if isinstance(value, list) else [value])
        )
        return Case("URLs", "GET", f"{path}?{query}"[:60_000], {})

    def _domain(self) -> Case:
        def terms(depth: int) -> list:
            def term() -> Any:
                if self._chance(0.15):
                    return self._pick(["|", "&", "!", self._value()])
                operator = self._pick(_OPERATORS) if self._chance(0.9) else self._value()
                value = terms(depth + 1) if operator in ("any", "not any") and depth < 6 else self._value()
                return [self._pick(_FIELDS) if self._chance(0.9) else self._text(), operator, value]

            return [term() for _ in range(self._pick([1, 1, 1, 2, 3]))]

        tool = self._pick([name for name, schema in self._tools.items() if "domain" in schema])
        domain = terms(0)
        domain = self._pick([domain, domain, domain, repr(domain), _encode(domain).decode()])
        others = self._fitting_arguments(tool) if self._chance(0.3) else {}
        required = {"name": "a"} if "name" in self._tools[tool] else {}
        if self._chance(0.2) and (listed := {"fields", "groupby", "aggregates"} & self._tools[tool].keys()):
            others[self._pick(sorted(listed))] = self._some(_FIELDS, 2)
        return self._call(
            "Odoo domains", tool, required | others | {"model": "res.partner", "domain": domain}
        )

    def _call(self, kind: str, tool: str, arguments: dict) -> Case:
        endpoint = (PATH, self._staff) if kind == "Odoo domains" else self._endpoint()
        return Case(
            kind, "POST", *endpoint, _encode(message("tools/call", {"name": tool, "arguments": arguments}))
        )

    def _endpoint(self) -> tuple[str, dict[str, str]]:
        return (PATH, self._staff) if self._chance(0.3) else ("/mcp", {})

    def _fitting_arguments(self, tool: str) -> dict[str, Any]:
        schemas = self._tools[tool]
        names = self._some(list(schemas), 3) + ["query"] * ("query" in schemas and self._chance(0.6))
        return {name: self._fitting(schemas[name]) for name in names}

    def _fitting(self, schema: dict) -> Any:
        """Mostly of the type that is asked for."""
        if self._chance(0.1):
            return self._value()
        if "enum" in schema:
            return self._pick(schema["enum"])
        match schema.get("type"):
            case "array":
                return [self._fitting(schema.get("items", {})) for _ in range(self._pick([0, 1, 1, 3]))]
            case "number" | "integer":
                return self._pick([schema.get("minimum", 0), schema.get("maximum", 1), self._pick(_NUMBERS)])
            case "boolean":
                return self._chance(0.5)
            case "string":
                return self._text()
        return self._value()

    def _value(self, depth: int = 0) -> Any:
        if depth < 3 and self._chance(0.2):
            items = [self._value(depth + 1) for _ in range(self._pick([0, 1, 3]))]
            return items if self._chance(0.6) else {self._pick(_ODD_TEXT): item for item in items}
        return self._pick(
            self._pick([_NUMBERS, _ODD_TEXT, _ODD_TEXT, _WORDS, [*_LITERALS, None, True, False]])
        )

    def _text(self) -> str:
        pieces = self._some(_WORDS, self._pick([1, 4, 12])) + self._some(_ODD_TEXT, 1)
        pieces += self._some(self._slugs, self._chance(0.1)) + list(map(str, self._some(_NUMBERS, 1)))
        self._random.shuffle(pieces)
        return self._pick([" ", " ", " ", ""]).join(pieces)

    def _some(self, items: list, most: int) -> list:
        return self._random.choices(items, k=self._random.randint(0, most))

    def _chance(self, share: float) -> bool:
        return self._random.random() < share


def _encode(value: object) -> bytes:
    text = json.dumps(value)
    for mark, literal in _LITERALS.items():
        text = text.replace(f'"{mark}"', literal)
    return text.encode()


def _quoted(text: str) -> str:
    return quote(text, safe="%", errors="surrogatepass")
