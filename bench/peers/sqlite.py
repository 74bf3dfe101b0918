"""Tuned SQLite: a narrow table in recency order, a covering index for each kind of search, and FTS5."""

import sqlite3
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from math import cos, degrees, radians, sin
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec

_EARTH_RADIUS_KM = 6371.0088
_TABLES = """
    CREATE TABLE listings (
        row INTEGER PRIMARY KEY, sale, city, type, price, bedrooms, latitude, longitude, x, y, z
    );
    CREATE TABLE results (row INTEGER PRIMARY KEY, result, line);
    CREATE VIRTUAL TABLE texts USING fts5 (text, market, content='');
"""
_INDEXES = """
    CREATE INDEX by_market ON listings (city, type, price, bedrooms) WHERE sale;
    CREATE INDEX by_price ON listings (price) WHERE sale;
    CREATE INDEX by_point ON listings (latitude, longitude, x, y, z, price) WHERE sale;
    CREATE TABLE markets AS SELECT DISTINCT city, type FROM listings WHERE sale;
    INSERT INTO texts (texts) VALUES ('optimize');
    ANALYZE;
"""


def build(path: Path, documents: Iterable[dict[str, Any]]) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_TABLES)
        for one in documents:
            columns = ("row", "sale", "city", "type", "price", "bedrooms", "latitude", "longitude")
            values = [*(one[name] for name in columns), *_vector(one["latitude"], one["longitude"])]
            database.execute(f"INSERT INTO listings VALUES ({','.join('?' * len(values))})", values)
            result = (one["row"], msgspec.json.encode(one["result"]), one["line"])
            database.execute("INSERT INTO results VALUES (?, ?, ?)", result)
            text = (one["row"], one["text"], _market(one["city"], one["type"]) if one["sale"] else "")
            database.execute("INSERT INTO texts (rowid, text, market) VALUES (?, ?, ?)", text)
        database.executescript(_INDEXES)


def _market(city: str, type: str) -> str:
    """One token for a city's sales of one type, so that FTS5 narrows before it ranks."""
    return f"m{crc32(f'{city} {type}'.encode())}"


def _vector(latitude: float, longitude: float) -> tuple[float, float, float]:
    north, east = radians(latitude), radians(longitude)
    return cos(north) * cos(east), cos(north) * sin(east), sin(north)


class Listings:
    def __init__(self, path: Path) -> None:
        self._run = sqlite3.connect(f"file:{path}?immutable=1", uri=True).execute
        self._run("PRAGMA mmap_size = 8000000000")
        self._run("PRAGMA temp_store = MEMORY")
        (self._size,) = self._column("SELECT count(*) FROM listings")

    def search(self, *, summary=False, **filters) -> tuple[str, dict[str, Any]]:
        """The text and the data of ten results, with the exact total."""
        if "circle" in filters:
            rows, data = self._in_circle(*filters["circle"])
        elif "city" in filters:
            rows, data = self._in_market(**filters)
        elif "price" in filters:
            rows, data = self._in_range(filters["price"], summary)
        else:
            query = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY bm25(texts) LIMIT 10"
            rows, data = self._column(query, " OR ".join(filters["words"])), {"total": self._size}
        found = [
            self._run("SELECT result, line FROM results WHERE row = ?", (row,)).fetchone() for row in rows
        ]
        listings = msgspec.json.decode(b"[%b]" % b",".join(result for result, _ in found))
        return "\n".join(line for _, line in found), data | {"listings": listings}

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._run(query, values)]

    def _in_market(self, city, type, price, bedrooms=None, words=()) -> tuple[list[int], dict[str, Any]]:
        source = "FROM listings WHERE sale AND city = ? AND type = ? AND price BETWEEN ? AND ?"
        values = [city, type, *price]
        if bedrooms:
            source, values = f"{source} AND bedrooms >= ?", [*values, bedrooms]
        (total,) = self._column(f"SELECT count(*) {source}", *values)
        rows = []
        if words:
            query = """SELECT row FROM texts CROSS JOIN listings ON row = texts.rowid
                WHERE texts MATCH ? AND price BETWEEN ? AND ? ORDER BY bm25(texts) LIMIT 10"""
            rows = self._column(query, f"{_market(city, type)} AND ({' OR '.join(words)})", *price)
        if len(rows) < min(total, 10):
            newest = self._column(f"SELECT row {source} ORDER BY +row LIMIT 20", *values)
            rows = list(dict.fromkeys(rows + newest))[:10]
        return rows, {"total": total}

    def _in_range(self, price, summary: bool) -> tuple[list[int], dict[str, Any]]:
        where = "WHERE sale AND price BETWEEN ? AND ?"
        # A broad filter meets its ten newest at once.
        rows = self._column(f"SELECT row FROM listings NOT INDEXED {where} ORDER BY row LIMIT 10", *price)
        if not summary:
            return rows, {"total": self._column(f"SELECT count(*) FROM listings {where}", *price)[0]}
        cities, types = Counter(), Counter()
        query = f"""SELECT city, type, (SELECT count(*) FROM listings {where}
            AND city = markets.city AND type = markets.type) FROM markets"""
        for city, type, count in self._run(query, price):
            cities[city] += count
            types[type] += count
        total, prices = types.total(), f"SELECT price FROM listings {where} ORDER BY price"
        figures = {
            "lowest": self._column(f"{prices} LIMIT 1", *price),
            "median": self._column(f"{prices} LIMIT 1 OFFSET ?", *price, total // 2),
            "highest": self._column(f"{prices} DESC LIMIT 1", *price),
        }
        return rows, {"total": total, "byPlace": cities.most_common(10), "byType": types, **figures}

    def _in_circle(self, latitude, longitude, kilometres) -> tuple[list[int], dict[str, Any]]:
        angle = kilometres / _EARTH_RADIUS_KM
        height = degrees(angle)
        width = 1.01 * height / cos(radians(latitude))
        query = """WITH inside AS MATERIALIZED (
                SELECT row, price FROM listings INDEXED BY by_point WHERE sale AND latitude BETWEEN ? AND ?
                AND longitude BETWEEN ? AND ? AND x * ? + y * ? + z * ? >= ?
            ) SELECT row, (SELECT count(*) FROM inside) FROM inside ORDER BY price NULLS LAST LIMIT 10"""
        box = (latitude - height, latitude + height, longitude - width, longitude + width)
        found = self._run(query, (*box, *_vector(latitude, longitude), cos(angle))).fetchall()
        return [row for row, _ in found], {"total": found[0][1] if found else 0}
