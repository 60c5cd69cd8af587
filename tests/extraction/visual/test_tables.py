"""Data tables, as schema `any` gives them."""

import tracemalloc

import pytest

import extraction
from extraction.errors import LimitError
from extraction.html.parsing import parse
from extraction.limits import Limits
from extraction.visual.building import lay_out
from extraction.visual.tables import find_tables

TIMBER = [
    {"Wood": "Pine", "Length": "2 m", "Stock": "14"},
    {"Wood": "Birch", "Length": "3 m", "Stock": "6"},
    {"Wood": "Cedar", "Length": "4 m", "Stock": "9"},
]
HEAD = "<tr><th>Wood<th>Length<th>Stock"
PINE, BIRCH, CEDAR = ("<tr><td>{Wood}<td>{Length}<td>{Stock}".format(**row) for row in TIMBER)
BODY = PINE + BIRCH + CEDAR


def blocks(row, cell, head_cell=None, head_row=None):
    def line(texts, row, cell):
        return row.format("".join(map(cell.format, texts)))

    head = line(TIMBER[0], head_row or row, head_cell or cell)
    return head, "".join(line(one.values(), row, cell) for one in TIMBER)


def table(rows):
    return f"<table>{rows}</table>"


WRITINGS = {
    "header cells": table(HEAD + BODY),
    "a head of plain cells": table(f"<thead><tr><td>Wood<td>Length<td>Stock<tbody>{BODY}"),
    "bold headers": table(f"<tr><td><b>Wood</b><td><b>Length</b><td><b>Stock</b>{BODY}"),
    "bold by a stylesheet": "<style>.x{font-weight:700}</style>"
    + table(f"<tr class=x><td>Wood<td>Length<td>Stock{BODY}"),
    "tinted headers": table(f"<tr bgcolor=gray><td>Wood<td>Length<td>Stock{BODY}"),
    "plain headers over figures": table(f"<tr><td>Wood<td>Length<td>Stock{BODY}"),
    "headers that sort": table(
        "<tr><td><a href=?a>Wood</a><td>Length<td><a href=?c>Stock</a>"
        + BODY.replace("<tr><td>", "<tr><td><a href=/w>").replace("<td>", "</a><td>")
    ),
    "a toolbar and a pager": table(
        "<tr><td colspan=2>3 rows<td><a href=/x>Export</a>"
        f"{HEAD}{BODY}<tr><td colspan=2>Page 1<td colspan=2><a href=?p=2>Next</a>"
    ),
    "a title in a narrow cell": table(f"<tr><td>Timber in stock{HEAD}{BODY}"),
    "every row in the head": table(f"<thead>{HEAD}{BODY}"),
    "headers in a layout role": f"<table role=presentation>{HEAD}{BODY}</table>",
    "a table for each row": "".join(map(table, (HEAD, PINE, BIRCH, CEDAR))),
    "plain lists that line up": "<div>{}{}</div>".format(*blocks("<ul>{}</ul>", "<li>{}")),
    "row headers": table(HEAD + BODY.replace("<tr><td>", "<tr><th>")),
    "a title row": table(f"<tr><th colspan=3>Timber in stock{HEAD}{BODY}"),
    "group rows": table(
        f"{HEAD}<tr><th colspan=3>Pale{PINE}{BIRCH}<tr><td><b>Red</b><td><td>{CEDAR}"
    ),
    "repeated headers": table(HEAD + PINE + HEAD + BIRCH + CEDAR + HEAD),
    "a total": table(f"{HEAD}{BODY}<tr><td>Total<td><td>29"),
    "a foot written first": table(f"<thead>{HEAD}<tfoot><tr><td colspan=3>As of May<tbody>{BODY}"),
    "spacers": table(
        (HEAD + "<tr><td>" + BODY).replace("<td>", "<td>&nbsp;<td>").replace("<th>", "<th><th>")
    ),
    "sort keys and arrows": table(
        HEAD.replace("Stock", "Stock <span>▼</span>")
        + BODY.replace("<td>", '<td><span style="display:none">007</span>')
    ),
    "a hidden row and column": table(
        f"{HEAD}<th hidden>Id<tr hidden><td>Oak<td>1 m<td>0"
        + BODY.replace("<tr>", "<tr><td hidden>7")
    ),
    "a filter in a header": table(
        HEAD.replace("Wood", "Wood<select><option>All<option>Pine</select>") + BODY
    ),
    "inside a layout table": table(
        f"<tr><td colspan=2><b>Yard</b><tr><td><a href=/a>News</a><td>{table(HEAD + BODY)}"
    ),
    "a head in a table of its own": f"<div>{table(HEAD)}</div><div>{table(BODY)}</div>",
    "transposed": table(
        "<tr><th>Wood<td>Pine<td>Birch<td>Cedar<tr><th>Length<td>2 m<td>3 m<td>4 m"
        "<tr><th>Stock<td>14<td>6<td>9"
    ),
    "roles": "<div role=table><div role=rowgroup>{}</div><div role=rowgroup>{}</div></div>".format(
        *blocks(
            "<div role=row>{}</div>",
            "<span role=cell>{}</span>",
            "<span role=columnheader>{}</span>",
        )
    ),
    "divs displayed as a table": "<style>.t{display:table}.r{display:table-row}"
    ".r div{display:table-cell}</style><div class=t>"
    + "".join(blocks("<div class=r>{}</div>", "<div>{}</div>"))
    + "</div>",
    "flex rows": "<div>{}<div>{}</div></div>".format(
        *blocks('<div style="display:flex">{}</div>', "<div>{}</div>", "<div><b>{}</b></div>")
    ),
    "a list of rows": "<ul>{}{}</ul>".format(
        *blocks("<li>{}</li>", "<span>{}</span>", head_row='<li class="list-head">{}</li>')
    ),
    "a grid with no rows": '<div style="display:grid">{}{}</div>'.format(
        *blocks("{}", "<div>{}</div>", "<b>{}</b>")
    ),
}


def rows(html):
    records = extraction.extract(f"<h1>Yard</h1>{html}", schema="any")
    return [{one.name: one.value for one in record.attributes} for record in records]


@pytest.mark.parametrize("writing", WRITINGS)
def test_one_table_in_many_writings(writing):
    assert rows(WRITINGS[writing]) == TIMBER


@pytest.mark.parametrize("cell", ["th", "td"])
def test_stacked_headers_are_joined_and_spans_fill_their_places(cell):
    head = "<tr><th rowspan=2><b>Route</b><th colspan=2><b>Fare</b>"
    head += "<tr><th><b>Adult</b><th><b>Child</b>"
    html = table(head.replace("th", cell) + "<tr><td rowspan=2>North<td>18<td>9<tr><td colspan=2>7")
    assert rows(html) == [
        {"Route": "North", "Fare / Adult": "18", "Fare / Child": "9"},
        {"Route": "North", "Fare / Adult": "7", "Fare / Child": "7"},
    ]


@pytest.mark.parametrize(
    "periods",
    [
        ("2016", "2017"),
        ("Q1 2019", "Q2 2019"),
        ("1 month", "3 months"),
        ("0-14", "15+"),
        ("2018 total", "Change"),
    ],
)
def test_plain_periods_head_columns_of_numbers(periods):
    html = table("<tr><td>Wood<td>{}<td>{}<tr><td>Pine<td>14<td>9<tr><td>Ash<td>6<td>2.5")
    assert [*rows(html.format(*periods))[0]] == ["Wood", *periods]


@pytest.mark.parametrize("first", ["<td>Oak<td>1 m<td>n/a", "<td>Oak<td>long<td>1999"])
def test_an_odd_first_row_is_no_header(first):
    assert rows(table(f"<tr bgcolor=yellow>{first}{BODY}"))[0].keys() == {""}


@pytest.mark.parametrize(
    "paint", ["bgcolor=navy", 'style="color:white"', "class=tblhdr", "style=font-size:2em"]
)
def test_a_painted_row_heads_columns_of_words(paint):
    body = "<tr><td>Oak<td>Europe<td>Chairs<tr><td>Teak<td>Asia<td>Boats"
    html = table(f"<tr {paint}><td>Wood<td>Origin<td>Use{body}")
    assert rows(html)[0] == {"Wood": "Oak", "Origin": "Europe", "Use": "Chairs"}


def test_a_blank_corner_shows_a_row_of_headers():
    html = table("<tr><td><td>Count<td>Share<tr><td>Pine<td>14<td>70%<tr><td>Ash<td>6<td>30%")
    assert rows(html)[0] == {"": "Pine", "Count": "14", "Share": "70%"}


def test_two_plain_words_head_two_uniform_columns():
    body = "".join(f"<tr><td><a href=/n/{n}>Notice</a><td>2019-03-0{n}" for n in (1, 2, 3))
    assert rows(table(f"<tr><td>Title<td>Date{body}"))[0].keys() == {"Title", "Date"}


@pytest.mark.parametrize(
    "head",
    [
        "<tr><td><td colspan=2>Fare<tr><td>Route<td>Adult<td>Child",
        "<tr><td><td><b>Fare</b><td><b>Fare</b><tr><td><b>Route<td><b>Adult<td><b>Child",
        "<tr><th rowspan=2>Route<th colspan=2>Fare<tr><th>Adult<th>Child</table><table>",
    ],
    ids=["plain", "bold", "apart"],
)
def test_headers_stack_without_header_cells_or_apart_from_their_rows(head):
    html = table(f"{head}<tr><td>North<td>18<td>9<tr><td>South<td>12<td>6")
    assert rows(html)[0] == {"Route": "North", "Fare / Adult": "18", "Fare / Child": "9"}


@pytest.mark.parametrize(
    "first", ["<td>Oak<td>long<td>none", "<td colspan=3><b>Pale</b><td colspan=2><b>Sawn</b>"]
)
def test_a_row_of_words_under_spanning_headers_may_be_no_header(first):
    html = table(f"<tr><th>Wood<th>Length<th colspan=2>Stock<tr>{first}{BODY}")
    assert rows(html)[-3:] == TIMBER


def test_a_sign_in_a_cell_of_its_own_is_joined_to_its_sum():
    html = table(
        "<tr><th><th colspan=2>2024<th>"
        "<tr><td>Sales<td>$<td>3,718<td><tr><td>Costs<td><td>(912<td>)"
    )
    assert rows(html) == [{"": "Sales", "2024": "$3,718"}, {"": "Costs", "2024": "(912)"}]


def test_a_table_of_labels_and_values_is_one_record():
    html = table("<tr><th>Wood:<td>Pine<tr><th>Length:<td>2 m<tr><th>Stock:<td>14")
    assert rows(html) == TIMBER[:1]


def test_a_row_s_group_is_its_path():
    records = extraction.extract(WRITINGS["group rows"], schema="any")
    assert [record.path for record in records] == [["Pale"], ["Pale"], ["Red"]]


def test_a_table_in_a_side_box_counts_only_when_it_is_much_of_the_page():
    box = f"<aside>{table(HEAD + BODY)}</aside>"
    assert rows(box) == TIMBER
    assert rows(box + "<p>We saw and plane.</p>" * 50) == []


def test_each_table_is_a_block():
    records = extraction.extract(table(HEAD + BODY) * 2, schema="any")
    assert [record.block for record in records] == ["/html/body/table[1]"] * 3 + [
        "/html/body/table[2]"
    ] * 3


def test_entries_give_their_labels_and_values():
    card = "<div><h3>{Wood}</h3><p><b>Length:</b> {Length}</p><dl><dt>Stock<dd>{Stock}</dl></div>"
    expected = [
        {"name": one["Wood"], "Length": one["Length"], "Stock": one["Stock"]} for one in TIMBER
    ]
    assert rows("".join(card.format(**one) for one in TIMBER)) == expected


def test_an_entry_s_unlabelled_lines_are_named_for_their_parts():
    card = "<div><h3>{Wood}</h3><p>Planed to {Length}</p><p>${Stock}.00</p></div>"
    first = rows("".join(card.format(**one) for one in TIMBER))[0]
    assert first == {"name": "Pine", "text": "Planed to 2 m", "price": "$14.00"}


@pytest.mark.parametrize("span", ["0", "-1", "x", "", "9" * 5000])
def test_an_odd_column_span_costs_nothing(span):
    assert rows(table(HEAD + BODY.replace("<td>14", f'<td colspan="{span}">14'))) == TIMBER


def test_a_span_ends_with_its_group_of_rows():
    html = table(f"<thead>{HEAD.replace('<th>', '<th rowspan=99999>')}<tbody>{BODY}")
    assert rows(html) == TIMBER


@pytest.mark.parametrize(
    "html",
    [
        table("<tr><td colspan=1000>x" * 2001),
        table("<tr>" + "<td colspan=1000 rowspan=65534>x" * 50 + "<tr>" * 5000),
        table("<tr>" + "<td rowspan=0>" * 1000 + "<tr>" * 2001),
        table("<tr>" + "<th>a" * 3000 + "<tr>" + "<td>1" * 3000 + "<tr><td>x<td>1" * 3000),
    ],
    ids=["wide", "wide and deep", "deep", "ragged"],
)
def test_vast_tables_are_refused_before_they_are_expanded(html):
    layout = lay_out(parse(html))
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="LIMIT_TABLE_CELLS"):
            find_tables(layout)
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def test_the_cell_limit_is_each_table_s_own_until_the_page_holds_as_many():
    wide = table((HEAD + BODY).replace("<td>", "<td colspan=5>").replace("<th>", "<th colspan=5>"))
    limits = Limits(table_cells=60)
    assert len(find_tables(lay_out(parse(wide * 5, limits=limits)))) == 5
    with pytest.raises(LimitError, match="LIMIT_TABLE_CELLS"):
        find_tables(lay_out(parse(wide * 6, limits=limits)))


def test_the_cell_limit_is_a_setting():
    assert find_tables(lay_out(parse(table(HEAD + BODY), limits=Limits(table_cells=12))))
    with pytest.raises(LimitError):
        find_tables(lay_out(parse(table(HEAD + BODY), limits=Limits(table_cells=11))))
