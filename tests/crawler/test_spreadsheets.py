import io

import pytest
from openpyxl import Workbook

from crawler.errors import UsageError
from crawler.spreadsheets import parse_sheets, read_sheets

TABLE = [["sku", "name", "price"], ["007", "Kühler, groß", "12,50 €"], ["8", "Mug", "3,00 €"]]


def texts(content, file="a.csv", **options):
    (sheet,) = parse_sheets(content, file, **options)
    return [[cell.text for cell in row.cells] for row in sheet.rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_separator_encoding_and_line_end(encoding, separator, end):
    quote = '"' if "," in separator else ""
    lines = [separator.join(f"{quote}{value}{quote}" for value in row) for row in TABLE]
    assert texts(end.join(lines).encode(encoding)) == TABLE


def test_rows_keep_the_numbers_that_a_spreadsheet_shows():
    content = b'Prices, May\n\nsku;name;\n="007";"two\nlines"\n;;\n8;\'=Mug\n'
    (sheet,) = parse_sheets(content, "a.csv")
    assert [row.number for row in sheet.rows] == [1, 3, 4, 6]
    assert texts(content)[1:] == [["sku", "name"], ["007", "two\nlines"], ["8", "=Mug"]]
    assert sheet.where(sheet.rows[-1]) == "a.csv, row 6"


def test_a_stated_separator_and_encoding_hold():
    content = "sep=,\na;b;c,Łyżka\n".encode("cp1250")
    assert texts(content, encoding="windows-1250") == [["a;b;c", "Łyżka"]]


def test_commas_in_a_list_of_addresses_part_nothing():
    lines = ["https://a.example/p,1.html", "https://a.example/p,2;x.html"]
    assert texts("\n".join(lines).encode(), "a.txt") == [[line] for line in lines]
    assert texts(b"url,n\nhttps://a.example/p,1\n")[1] == ["https://a.example/p", "1"]


def test_a_workbook_gives_links_zeros_and_merged_cells():
    book = Workbook()
    sheet = book.active
    sheet.title = "Ours"
    sheet.append([])
    sheet.append(["Acme", 42, 0.1 + 0.2, "Kettle", '=HYPERLINK("https://a.example/2","Mug")'])
    sheet.append([None, 4006381333931, 12.5])
    sheet["B2"].number_format = "00000"
    sheet["C3"].number_format = '#,##0.00 "€"'
    sheet["D2"].hyperlink = "https://a.example/1"
    sheet.merge_cells("A2:A3")
    book.create_sheet("Empty")
    book.create_sheet("Hidden").append(["x"])
    book["Hidden"].sheet_state = "hidden"
    book.save(file := io.BytesIO())
    (read,) = parse_sheets(file.getvalue(), "misnamed.csv")
    first, second = read.rows
    assert [cell.text for cell in first.cells[:4]] == ["Acme", "00042", "0.3", "Kettle"]
    assert [cell.link for cell in first.cells[3:]] == ["https://a.example/1", "https://a.example/2"]
    assert [cell.text for cell in second.cells] == ["Acme", "4006381333931", "12.50"]
    assert read.where(second) == "misnamed.csv, sheet 'Ours', row 3"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n;;\n", "is empty"),
        (b'a,b\n1,"open\n2,x\n', "row 2: a quotation mark is not closed"),
        (b"\xd0\xcf\x11\xe0....", "xls workbook"),
        (b"PK\x03\x04....", "not an xlsx workbook"),
        (b"%PDF\0\1", "not text"),
    ],
)
def test_what_cannot_be_read_is_named(content, message):
    with pytest.raises(UsageError, match=message):
        parse_sheets(content, "a.csv")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"none\.csv cannot be read: No such file"):
        read_sheets(tmp_path / "none.csv")
