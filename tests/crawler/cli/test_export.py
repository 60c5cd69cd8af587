"""`logicaldoc export` in each format."""

import csv
import io
import json
import sqlite3
from contextlib import closing

import openpyxl
import pytest
from click.testing import CliRunner

from crawler.cli import main
from crawler.export import rows, sheets
from crawler.store import open_store
from tests.support.asking import lines, sizes
from tests.support.commands import TOOLS, Running
from tests.support.harvesting import goods, night, product

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", "\t=1", " =1", "＝1"]
ODD = product("odd", {"Size": "L"}, name='Čaj "茶", \x1b[31m\nred', sku="007", price="7.250")


def export(location, *words):
    return CliRunner().invoke(main, ["export", "--store", location, *map(str, words)])


def names(result):
    return [json.loads(line)["fields"]["name"] for line in result.stdout_bytes.splitlines()]


@pytest.fixture
def shop(tmp_path):
    location = str(tmp_path / "store.db")
    formulas = [product(f"p{n}", name=text, price_change="-20") for n, text in enumerate(FORMULAS)]
    with open_store(location) as store:
        night(store, {"all": [ODD, *formulas]})
    return location


def test_site_harvest_and_gone_narrow_the_records(store, location):
    first = night(store, {"all": goods(3)})
    second = night(store, {"all": [*goods(2), product("kettle")]})
    night(store, {"all": [product("spade")]}, site="tools")
    assert names(export(location)) == ["Item-0", "Item-1", "Kettle", "Spade"]
    assert names(export(location, "--site", "tools")) == ["Spade"]
    assert names(export(location, "--harvest", first.id)) == ["Item-0", "Item-1"]
    assert names(export(location, "--gone")) == ["Item-2"]
    assert names(export(location, "--gone", "--harvest", second.id)) == ["Item-2"]
    assert list(json.loads(export(location, "--gone").stdout)) == [
        *("_id", "site", "schema", "url", "document", "path", "block", "fields", "attributes"),
        *("evidence", "confidence", "status", "first_seen", "last_seen"),
    ]


def test_csv_has_a_column_a_field_and_no_formulas(shop):
    text = export(shop, "--format", "csv").stdout_bytes.decode()
    odd, *others = csv.DictReader(io.StringIO(text, newline=""))
    assert list(odd)[:3] == ["_id", "name", "sku"]
    assert (odd["name"], odd["sku"], odd["price"]) == (ODD["fields"]["name"], "007", "7.250")
    assert json.loads(odd["attributes"]) == [{"name": "Size", "value": "L"}]
    inert = ["'" + text.replace("\t=", "\t'=").replace("\r=", "\r'=") for text in FORMULAS]
    assert [row["name"] for row in others] == inert
    assert others[0]["price_change"] == "-20"


def test_xlsx_keeps_text_as_text_and_money_as_numbers(shop, tmp_path):
    assert export(shop, "-o", tmp_path / "out.xlsx").exit_code == 0
    header, *lines = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    odd, *others = (dict(zip((c.value for c in header), line, strict=True)) for line in lines)
    assert (odd["sku"].value, odd["price"].value, odd["price"].number_format) == (
        "007",
        7.25,
        "0.000",
    )
    assert odd["name"].value == 'Čaj "茶", \ufffd[31m\nred'
    assert [(row["name"].value, row["name"].data_type) for row in others] == [
        (f, "s") for f in FORMULAS
    ]


def test_xlsx_goes_on_in_further_sheets_and_says_what_it_cuts(shop, monkeypatch, caplog):
    monkeypatch.setattr(sheets, "SHEET_ROWS", 5)
    monkeypatch.setattr(sheets, "CELL_CHARACTERS", 30)
    book = openpyxl.load_workbook(io.BytesIO(export(shop, "--format", "xlsx").stdout_bytes))
    assert [sheet.max_row for sheet in book] == [6, 4]
    assert "The 'attributes' of" in caplog.text


def test_a_record_without_fields_has_a_column_an_attribute():
    pairs = [("=Town", "Brno"), ("Size", "1"), ("Size", "2"), ("site", "a"), ("", "b")]
    record = {"_id": "1", "fields": {}, "attributes": [{"name": n, "value": v} for n, v in pairs]}
    own = {"'=Town": "Brno", "Size": "1", "Size (2)": "2", "site (2)": "a", "value": "b"}
    assert rows.columns([record])[1:6] == list(own)
    assert own.items() <= rows.csv_row(record).items()


def test_a_table_passes_no_control_character_to_the_terminal(shop):
    shown = export(shop, "--format", "table").stdout
    assert "\x1b" not in shown
    assert 'Čaj "茶", \ufffd[31m red' in shown


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["--site", "nowhere"], 2, "no site 'nowhere'; it has shop."),
        (["--harvest", "nope"], 2, "no harvest 'nope'"),
        (["-o", "out.pdf"], 2, "Give --format"),
        (["-o", "missing/out.csv"], 1, "missing/out.csv cannot be written: No such file"),
        (["-o", "store.db", "--format", "csv"], 2, "is a database, so it was not overwritten"),
        (["--store", "other.db", "-o", "out.csv"], 1, "There is no store at other.db"),
    ],
)
def test_bad_input_is_one_sentence_and_writes_nothing(
    shop, tmp_path, monkeypatch, words, status, said
):
    monkeypatch.chdir(tmp_path)
    result = export(shop, *words)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (status, "", 1)
    assert said in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["store.db"]


def test_a_reader_that_stops_early_causes_no_error(tmp_path):
    with open_store(tmp_path / "logicaldoc.db") as store:
        night(store, {"all": goods(300)})
    command = ["sh", "-c", '"$0" export | head -n 1', TOOLS / "logicaldoc"]
    with Running(command, cwd=tmp_path) as running:
        result = running.wait()
    assert (len(result.lines), result.stderr) == (1, "")


def test_a_workbook_opens_ready_to_use_and_a_csv_file_is_marked_for_excel(shop, tmp_path):
    export(shop, "-o", tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    cells = {head.value: cell for head, cell in zip(sheet[1], sheet[2], strict=True)}
    assert list(cells)[:5] == ["site", "name", "sku", "price", "currency"]
    assert all(any(cell.value is not None for cell in column[1:]) for column in sheet.columns)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
    assert sheet.column_dimensions["B"].width > sheet.column_dimensions["C"].width
    assert cells["last_seen"].is_date
    assert cells["url"].hyperlink.target == "https://shop.example/p/odd"
    export(shop, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf_id,")


def test_columns_are_terms_keys_or_attributes(shop):
    text = export(shop, "--columns", "sku, Size,site,brand", "--format", "csv").stdout
    assert text.splitlines()[:2] == ["sku,Size,site,brand", "007,L,shop,"]
    first = export(shop, "--columns", "price,size").stdout.splitlines()[0]
    assert json.loads(first) == {"price": "7.250", "size": "L"}
    assert "did you mean 'price'?" in export(shop, "--columns", "prise").stderr


def test_a_variant_keeps_its_id_when_its_price_and_place_change(store, location):
    def exported(variants):
        tee = product("tee", gtin="4006381333931", regular_price="30.00", variants=variants)
        night(store, {"all": [product("mug"), tee]})
        return lines(location, "export", "--variants")

    mug, small, large = exported(sizes(S="10.00", L="20.00"))
    assert [one["_id"] for one in exported(sizes(L="24.00", S="10.00"))] == [
        one["_id"] for one in (mug, large, small)
    ]
    assert ("parent" in mug, small["parent"]) == (False, large["parent"])
    assert (large["fields"]["name"], large["fields"]["size"]) == ("Tee", "L")
    assert (small["fields"]["regular_price"], large["fields"].get("regular_price")) == (
        "30.00",
        None,
    )
    assert "gtin" not in small["fields"]
    assert ",Size: L (£24.00)," in export(location, "--variants", "--format", "csv").stdout


def test_sqlite_has_a_view_in_which_prices_are_numbers(shop):
    with closing(sqlite3.connect(shop)) as database:
        found = database.execute("SELECT sku, price FROM products WHERE price < 9").fetchall()
    assert found == [("007", 7.25)]
