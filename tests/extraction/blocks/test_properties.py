"""Seeded properties of tables and listings."""

import random

import extraction
from extraction.html.parsing import parse
from extraction.visual.building import lay_out
from extraction.visual.tables import find_tables
from tests.support.listings import URL, cards, offers, page

PIECES = [
    "<table>", "</table>", "</table><table>", "<thead>", "<tbody>", "<tfoot>", "<tr>", "<tr>",
    "<td>", "<td>", "<th>", "<caption>", "<td rowspan=3>", "<td colspan=2>",
    "<th colspan=3 rowspan=0>", "<td hidden>", "<td bgcolor=red>",
    "<tr><td><img src=a><td><img src=b>", "<tr><td>Oak<td>Ash", "<tr><td>$5.00<td>$6.00", "<div>",
    "</div>", "<div class=card>", "<div role=row>", "<div role=table>", "<li>", "<p>", "<hr>",
    "<br>", "<pre>", "<dt>", "<dd>", "<h1>", "<h3>", "</h3>", "<b>", "</b>", "<span hidden>",
    "</span>", "<img src=a.jpg>", "<a href=/p/1>", "<a href=/p/2>", "<a>", "</a>", "<a href=#>",
    '<a href="http://[">', "<a href=?p=2>2</a>", "Product", "Price", "Name: ", "Oak bowl", "$5.00",
    "7 €", "Total", "__", ")", "Related products", "Filter", "Sort by", "Sold out", "Add to cart",
    "\n", "1", "12", "2019", "²", "品名", "价格", "▼",
]  # fmt: skip


def soup(chance):
    """Random markup in which a stretch repeats, since only what repeats is a table or a list."""
    head, entry, tail = ("".join(chance.choices(PIECES, k=chance.randrange(14))) for _ in range(3))
    return head + entry * chance.randrange(1, 5) + tail


def test_any_markup_is_read_without_a_fault():
    chance, records = random.Random(11), 0
    for _ in range(400):
        html = chance.choice(["", "<table><tr><th>Product<th>Price<tr><td>"]) + soup(chance)
        read = extraction.analyze(html, url=URL)
        products = read.records("product")
        assert all(one.fields.get("name") for one in products), html
        records += len(products) + len(read.records("any"))
    assert records > 50


def test_a_cell_stands_in_every_place_that_it_spans():
    chance = random.Random(5)
    for _ in range(200):
        height, width = chance.randrange(2, 7), chance.randrange(2, 6)
        grid = [[""] * width for _ in range(height)]
        html = "<table><tr>" + "".join(f"<th>H{column}" for column in range(width))
        for row in range(height):
            html += f"<tr><td>r{row}"
            grid[row][0] = f"r{row}"
            for column in range(width):
                if not grid[row][column]:
                    room = next(
                        (n for n, text in enumerate(grid[row][column:]) if text), width - column
                    )
                    across, down = chance.randint(1, room), chance.randint(1, height - row)
                    for line in grid[row : row + down]:
                        line[column : column + across] = [f"{row}.{column}"] * across
                    html += f"<td colspan={across} rowspan={down}>{row}.{column}"
        (table,) = find_tables(lay_out(parse(html)))
        assert [[cell.text for cell in row.cells] for row in table.rows] == grid, html


def test_what_some_cards_add_or_lack_changes_no_other():
    chance = random.Random(3)
    badges = ["", "", "<span>Sale</span>", "<div><b>New</b></div>"]
    extras = [
        "",
        "<p>In stock</p>",
        "<div><i>4.5</i> (12 reviews)</div>",
        "<ul><li>Red<li>Blue</ul>",
    ]
    for _ in range(100):
        goods = [
            (f"Bowl no. {n}", f"{chance.randint(5, 90)}.50") for n in range(chance.randint(3, 9))
        ]
        unpriced = chance.randrange(len(goods))
        goods[unpriced] = (goods[unpriced][0], None)
        entries = [
            cards(
                f'<div>{chance.choice(badges)}<a href="/p/{{slug}}"><img src="{{slug}}.jpg"></a>'
                f'<h3><a href="/p/{{slug}}">{{name}}</a></h3>{"<p>${price}</p>" * bool(one[1])}'
                f"{chance.choice(extras)}</div>",
                [one],
            )
            for one in goods
        ]
        width = chance.choice([2, 3, 9])
        rows = ("".join(entries[start : start + width]) for start in range(0, len(goods), width))
        html = page("".join(f"<div>{row}</div>" for row in rows))
        assert offers(html) == goods, html
