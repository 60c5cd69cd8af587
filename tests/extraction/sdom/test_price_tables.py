"""Products from the rows of tables, and from offers in free text."""

import pytest

import extraction
from tests.support.listings import GOODS, cards, fields, kind, offers, page

ROW = "<tr><td>{name}<td>${price}"
TABLES = {
    "plain": "<tr><th>Product<th>Price" + cards(ROW),
    "bare numbers": "<tr><th>Item<th>Price (USD)" + cards("<tr><td>{name}<td>{price}"),
    "a currency for a header": "<tr><th>Item<th>$" + cards("<tr><td>{name}<td>{price}"),
    "an unknown name for the goods": "<tr><th>Woodware<th>Price" + cards(ROW),
    "a description for a name": "<tr><th>Code<th>Description<th>Price"
    + cards("<tr><td>W-{n}<td>{name}<td>${price}"),
    "an item that is a number": "<tr><th>Item<th>Description<th>Price"
    + cards("<tr><td>{n}<td>{name}<td>${price}"),
    "two panels": "<tr><th>Product<th>Price<th>Product<th>Price"
    + "".join("<tr>" + cards("<td>{name}<td>${price}", GOODS[n : n + 2]) for n in (0, 2, 4)),
    "plain headers": "<tr><td>Product<td>Price" + cards(ROW),
    "German": "<tr><th>Bezeichnung<th>Preis in €" + cards("<tr><td>{name}<td>{price}"),
    "a total": f"<tr><th>Product<th>Price{cards(ROW)}<tr><td><b>Total for the set</b><td>$132.45",
    "former prices": "<tr><th>Product<th>List price<th>Our price"
    + cards("<tr><td>{name}<td>$99.00<td>${price}"),
    "a struck price in the cell": "<tr><th>Product<th>Price"
    + cards("<tr><td>{name}<td><s>$99.00</s> ${price}"),
    "stacked": "<tr><th rowspan=2>Product<th colspan=2>Price<tr><th>Net<th>Gross"
    + cards("<tr><td>{name}<td>$5.00<td>${price}"),
    "an order form": "<tr><th><th>Product<th>Price<th>Qty<th>"
    + cards(
        '<tr><td><img src="{n}.jpg"><td><a href="/p/{n}">{name}</a><br>Oiled by hand.<td>${price}'
        "<td><input><td><button>Add to cart</button>"
    ),
    "compared side by side": f"<tr><th>{cards('<th>{name}')}<tr><th>Weight{cards('<td>{n} kg')}"
    f"<tr><th>Price{cards('<td>${price}')}",
    "compared with plain labels": f"<tr><td>Model{cards('<td>{name}')}"
    f"<tr><td>Weight{cards('<td>{n} kg')}<tr><td>Price{cards('<td>${price}')}",
}


def table(rows):
    return page(f"<table>{rows}</table>", title="<h1>Price list</h1>")


@pytest.mark.parametrize("name", TABLES)
def test_each_row_is_a_product(name):
    assert offers(table(TABLES[name])) == GOODS
    assert kind(table(TABLES[name])) == "table"


def test_a_remark_across_the_name_and_the_price_is_no_product():
    rows = cards("<tr><td>B-{n}<td>{name}<td>${price}<tr><td><td colspan=2>Made in batch {n}")
    assert offers(page(f"<table><tr><th>SKU<th>Product<th>Price{rows}</table>")) == GOODS


@pytest.mark.parametrize(
    ("note", "header", "expected"),
    [
        ("Prices in EUR/t", "Leeds", GOODS),
        ("", "结算价", GOODS),
        ("", "Leeds", []),
        ("Unit: EUR thousand", "Leeds", []),
    ],
)
def test_a_note_or_an_ending_shows_that_bare_numbers_are_prices(note, header, expected):
    rows = cards("<tr><td>{name}<td>{price}")
    assert (
        offers(page(f"<p>{note}</p><table><tr><th>Product<th>{header}{rows}</table>")) == expected
    )


def test_a_table_of_one_row_is_still_a_table():
    assert offers(table("<tr><th>Product<th>Price" + cards(ROW, GOODS[:1]))) == GOODS[:1]


def test_a_header_s_unit_and_currency_apply_to_its_column():
    html = table(
        "<tr><th>Product<th>Grade<th>Price (EUR/t)<th>Remark"
        "<tr><td>Rebar<td>B500<td>640<td>--<tr><td>Wire rod<td>SAE1008<td>on request<td>Coils"
    )
    assert fields(html) == [
        {"name": "Rebar", "price": "640", "currency": "EUR", "unit": "t", "material": "B500"},
        {"name": "Wire rod", "material": "SAE1008", "remark": "Coils"},
    ]


@pytest.mark.parametrize(
    "html",
    [
        "<p>单位：元/吨</p><table><tr><th>品名<th>价格<tr><td>螺纹钢<td>3860</table>",
        "<table><caption>单位：元/吨</caption><tr><th>品名<th>价格<tr><td>螺纹钢<td>3860</table>",
        "<table><tr><th>品名<th>均价<th>单位<tr><td>螺纹钢<td>3860<td>元/吨</table>",
    ],
)
def test_the_unit_may_be_stated_beside_the_prices(html):
    assert fields(page(html)) == [
        {"name": "螺纹钢", "price": "3860", "currency": "CNY", "unit": "吨"}
    ]


def test_a_link_to_a_seller_or_shared_by_rows_is_not_the_product_s():
    html = table(
        "<tr><th>Product<th>Seller<th>Price"
        "<tr><td><a href=/rebar>Rebar</a><td>Eastgate<td>$640"
        "<tr><td><a href=/rebar>Rebar</a><td>Harbour<td>$650"
        "<tr><td>Wire<td><a href=/s/3>Lakeside</a><td>$700"
    )
    assert [one.get("url") for one in fields(html)] == [None] * 3


def test_a_schema_that_extends_product_reads_its_own_headers(tmp_path):
    schema = tmp_path / "trade.toml"
    schema.write_text(
        'extends = "product"\nterms.price.synonyms = ["Yard rate"]\n'
        'terms.length = { type = "integer", synonyms = ["Length"] }'
    )
    html = table(
        "<tr><th>Product<th>Length<th>Yard rate" + cards("<tr><td>{name}<td>{n}<td>{price}")
    )
    second = extraction.extract(html, schema=schema)[1].fields
    assert (second["name"], second["price"], second["length"]) == (*GOODS[1], 2)


def test_an_article_s_small_table_offers_nothing():
    prose = f"<p>{'We tried each of them for a month in our own kitchen. ' * 6}</p>" * 5
    assert offers(page(f"<article>{prose}<table>{TABLES['plain']}</table></article>")) == []


def test_a_group_row_gives_the_category():
    html = table(
        f"<tr><th>Product<th>Price<tr><th colspan=2>Serving{cards(ROW, GOODS[:2])}"
        f"<tr><th colspan=2>Cooking{cards(ROW, GOODS[2:])}"
    )
    assert [one["category"] for one in fields(html)] == ["Serving"] * 2 + ["Cooking"] * 3


def test_a_group_row_names_rows_that_have_no_name():
    html = table(
        "<tr><th>规格<th>材质<th>价格(元/吨)<tr><td colspan=3>螺纹钢"
        "<tr><td>Φ18<td>HRB400<td>3860<tr><td>Φ25<td>HRB400<td>3910"
    )
    assert offers(html) == [("螺纹钢", "3860"), ("螺纹钢", "3910")]


def test_total_may_begin_a_name():
    goods = [*GOODS, ("Total Care wood oil", "8.00")]
    assert offers(table("<tr><th>Product<th>Price" + cards(ROW, goods))) == goods


def test_columns_of_quantities_are_tiers():
    html = table("<tr><th>Product<th>1-9<th>10+" + cards("<tr><td>{name}<td>${price}<td>$5.00"))
    first = fields(html)[0]
    assert first["price"] == "32.00"
    assert first["price_tiers"] == [
        {"min_quantity": 1, "price": "32.00"},
        {"min_quantity": 10, "price": "5.00"},
    ]


def test_a_row_links_to_its_product():
    first = fields(table(TABLES["an order form"]))[0]
    assert (first["url"], first["image"]) == (
        "https://shop.example/p/1",
        "https://shop.example/kitchen/1.jpg",
    )


def test_an_invoice_offers_nothing():
    rows = cards("<tr><td>{name}<td>${price}<td>1<td>${price}")
    assert offers(table(f"<tr><th>Product<th>Price<th>Quantity<th>Total{rows}")) == []


def test_a_crowded_cell_is_split():
    html = table(
        "<tr><th>Product<th>Offer"
        + cards("<tr><td>{name}<td>Material: oak Origin: Wales Tax-inclusive price {price} GBP")
    )
    assert offers(html) == GOODS
    assert (fields(html)[0]["material"], fields(html)[0]["origin"]) == ("oak", "Wales")


@pytest.mark.parametrize(
    "offer",
    [
        "<li>Name: {name} Material: oak Price: ${price} Origin: __</li>",
        "<p>{name}, material: oak, price {price} USD, origin: --</p>",
        "<p>品名：{name} 材质：oak 产地：__ 含税价{price}元</p>",
        "<p>Artikel: {name}; Material: oak; Preis: {price} EUR</p>",
        "Name: {name}<br>Material: oak<br>Price: ${price}<br>Origin: __<hr>",
        "<div><b>Name:</b> {name} <b>Material:</b> oak <b>Price:</b> ${price}</div>",
    ],
)
def test_offers_in_free_text(offer):
    html = page(f"<div>{cards(offer)}</div>")
    assert offers(html) == GOODS
    assert {(one.get("material"), one.get("origin")) for one in fields(html)} == {("oak", None)}


def test_rows_that_are_ordered_by_a_grade_are_goods():
    grades = [("M100/B7", "25.50"), ("M150/B10", "27.70"), ("M200/B15", "28.40")]
    rows = "".join(f'<tr><td>{x}<td>F 50<td>${y}<td><a href="#form">Order</a>' for x, y in grades)
    assert offers(page(f"<table><tr><th>Brand<th>Frost<th>Price<th>{rows}</table>")) == grades
