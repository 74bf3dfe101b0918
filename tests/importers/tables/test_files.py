"""The same table, saved in many ways, gives the same listings. What is not a table is refused."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json as codec
from openpyxl import Workbook

from matchai.errors import UsageError
from matchai.importers.tables.files import open_table
from matchai.importers.tables.reader import read_table

HEADER = ["Réf.", "Adresse", "Ville", "Prix", "Salles de bain", "Description"]
ROWS = [
    ["A1", "12, rue de l'Église", "Québec", 549000, 1.5, 'Au cœur du "village"; très éclairé'],
    ["A2", "8, 3e Avenue", "Montréal", 1250000, 2, "Deux\nlignes"],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
KEYS = ("id", "address", "city", "price", "bathrooms", "description")
# Excel 97: a merged title, ROWS with a date cell and a true-or-false cell, and a hidden sheet.
XLS = Path(__file__).with_name("fictional.xls").read_bytes()


def text(rows=(HEADER, *ROWS), **dialect):
    csv.writer(output := io.StringIO(), **dialect).writerows(rows)
    return output.getvalue()


def workbook():
    book = Workbook()
    for number, row in enumerate([HEADER, *ROWS], 3):
        for column, value in enumerate(row, 2):
            book.active.cell(number, column, value)
    book.save(output := io.BytesIO())
    return output.getvalue()


def open_document():
    def cells(row):
        texts = (f"<text:p>{cell}</text:p>".replace("\n", "</text:p><text:p>") for cell in row)
        return "".join(f'<table:table-cell office:value-type="string">{p}</table:table-cell>' for p in texts)

    rows = "".join(f"<table:table-row>{cells(row)}</table:table-row>" for row in (HEADER, *ROWS))
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<document><table:table table:name="A">{rows}</table:table></document>'
        )
    return output.getvalue()


def bomb():
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * 30_000_000)
    return output.getvalue()


FORMS = {
    "byte-order mark": text().encode("utf-8-sig"),
    "Windows, semicolons, decimal commas": text(delimiter=";").replace("1.5", "1,5").encode("cp1252"),
    "UTF-16 with tabs": text(delimiter="\t").encode("utf-16"),
    "old Mac line ends": text(lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
    "separator line": f"sep=|\n{text(delimiter='|')}".encode(),
    "title, blanks, repeats": text([["Liste"], [], HEADER, ROWS[0], [""] * 6, HEADER, *ROWS]).encode(),
    "capitals": text([[f" {name.upper()} " for name in HEADER], *ROWS]).encode(),
    "XLSX away from the corner": workbook(),
    "XLS": XLS,
    "ODS": open_document(),
    "JSON array": OBJECTS,
    "JSON Lines with NaN": "".join(json.dumps(row | {"x": float("nan")}) + "\n" for row in OBJECTS).encode(),
    "JSON under keys": {"meta": {"count": 2}, "data": {"items": OBJECTS}},
    "JSON pages": [{"page": number, "hits": [row]} for number, row in enumerate(OBJECTS)],
    "JSON by id": {f"10{number}": row for number, row in enumerate(OBJECTS)},
    "GeoJSON": {
        "type": "FeatureCollection",
        "features": [{"type": "Feature", "properties": row} for row in OBJECTS],
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_listings(load, form):
    listings = load(FORMS[form], name="export.dat")
    assert [[listing.get(key) for key in KEYS] for listing in listings] == ROWS
    assert load.problems == []


def test_an_old_workbooks_dates_and_ticks_are_read_by_their_type(load):
    found = [(one["availableDate"], one.get("features")) for one in load(XLS, name="export.xls")]
    assert found == [("2027-07-01", ["pool"]), ("2027-01-07", None)]


def test_utf8_is_never_taken_for_windows_text(load):
    row = {"Titre": "铰溜凤缓", "Ville": "Québec", "Prix": 500000, "Description": "é"}
    assert load(json.dumps([row], ensure_ascii=False).encode())[0]["title"] == "铰溜凤缓"


BAD = {
    "is empty": b" \n",
    "not a table": b"<!DOCTYPE html><p>Sign in",
    "nested more than": b'[{"price":' + b"[" * 100_000 + b"]" * 100_000 + b"}]",
    "cut off or is not valid JSON": json.dumps(OBJECTS).encode()[:-20],
    "Row 3 cannot be read": text().encode()[:-6],
    "too long": b"Price,Description\n500000," + b"x" * 1_100_000,
    "unpacks to": bomb(),
    "cannot be read as a workbook": XLS[:2000],
    "first row must name": text(ROWS).encode(),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_cause(load, cause):
    assert cause in load.refusal(BAD[cause])


def test_rows_that_are_shifted_or_cut_short_are_skipped(load):
    listings = load("Id,Address,Price,City\na,1 A St,500000,Guelph\nb,2, B St,600000,Guelph\nc,3 C St,70")
    assert [listing["id"] for listing in listings] == ["a"]
    assert load.problems == [(3, None), (4, None)]


COLUMNS = """Price,Rent,Type,Address,City,Beds,Baths,Sqft,Lot size,Year built,Lat,Lon,Fees,Listed on,
Open house,Agent,Features,Garage,Units,Taxes,Title,Url,Powder rooms,Taxes municipales""".replace(
    "\n", ""
).split(",")
PIECES = [
    *"0159.,-+/ $xkM½²٣()\n",
    "000",
    "1e99",
    "99999999999",
    "m2",
    "QC",
    "H7V 3Z5",
    "2026-",
    "mai ",
    "bed",
    "inf",
]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=24, max_size=24))
def test_any_cell_gives_a_valid_record_or_a_message(tmp_path, cells):
    (path := tmp_path / "a.csv").write_text(text([["Id", *COLUMNS], ["a", *cells]]), "utf-8")
    mapping = {"price": "Price", "areaSqft": "Sqft", "bedrooms": "Beds", "listedAt": "Listed on"}
    try:
        batch = read_table(open_table(path), mapping=mapping, fixed={"transaction": "sale"}, name="a")
        for record in batch.records:
            assert codec.decode(codec.encode(record), type=type(record)) == record
    except UsageError as error:
        assert "--" in str(error)  # noqa: PT017
