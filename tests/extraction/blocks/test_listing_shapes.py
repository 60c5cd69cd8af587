"""However a shop writes its entries, and however few it has, they give the same products."""

import re

import pytest

from tests.support.listings import CARD, GOODS, cards, fields, kind, offers, page

# The element round the entries, and one entry.
LINKED = {
    "cards": ("div", CARD),
    "one link round picture, name and price": (
        "ul",
        '<li class="post-{n} product"><a href="/product/{slug}/"><span class="onsale">Sale!</span>'
        '<img src="/i/{n}.jpg" alt=""><h2 class="title">{name}</h2><span class="price">'
        "<del><span>$</span>99.00</del> <ins><bdi><span>$</span>{price}</bdi></ins></span></a>"
        '<a href="?add-to-cart={n}" class="button">Add to cart</a></li>',
    ),
    "vendor above the name, and labels for screen readers": (
        "ul",
        '<li class="grid__item"><div class="card"><div class="media"><img src="/i/{n}.jpg"'
        ' alt="{name}"></div><div class="info"><div class="vendor">Northwood</div>'
        '<h3><a href="/products/{slug}">{name}</a></h3><div class="price">'
        '<span class="visually-hidden">Regular price</span> <span>${price} USD</span>'
        "</div></div></div></li>",
    ),
    "bold name, reviews and actions": (
        "ol",
        '<li class="item"><div class="info"><a href="/{slug}.html"><span><img src="/i/{n}.jpg">'
        '</span></a><div class="details"><strong><a href="/{slug}.html">{name}</a></strong>'
        '<div><a href="/{slug}.html#reviews">{n} Reviews</a></div><div><span>As low as</span> '
        '<span>${price}</span></div><div><form><button>Add to Cart</button></form><a href="#">'
        'Add to Wish List</a><a href="#">Add to Compare</a></div></div></div></li>',
    ),
    "article with a header and a footer": (
        "div",
        '<article><header><a href="/{n}-{slug}.html"><img src="/i/{n}.jpg"></a><h2>'
        '<a href="/{n}-{slug}.html">{name}</a></h2></header><p>Turned by hand from one piece, '
        "and oiled twice.</p><footer><span>${price}</span></footer></article>",
    ),
    "addresses in the query, and a net price": (
        "div",
        '<div class="layout col-4"><div class="thumb"><div class="image">'
        '<a href="index.php?route=product/product&amp;product_id={n}"><img src="/i/{n}.jpg" '
        'title="{name}"></a></div><div class="caption"><h4>'
        '<a href="index.php?route=product/product&amp;product_id={n}">{name}</a></h4>'
        '<p>Made to last..</p><p class="price">${price} <span>Ex Tax: $5.00</span></p></div>'
        "<div><button>Add to Cart</button></div></div></div>",
    ),
    "the card is the link": (
        "div",
        '<a class="tile" href="/p/{slug}"><img src="/i/{n}.jpg"><div>Northwood</div>'
        "<div>{name}</div><div>${price}</div></a>",
    ),
    "elements of the shop's own making": (
        "div",
        '<product-card><a href="/p/{slug}"><img src="{n}.jpg"><card-title>{name}</card-title></a>'
        "<sale-price>${price}</sale-price></product-card>",
    ),
    "a brand for a heading": (
        "div",
        '<div><a href="/p/{slug}"><img src="{n}.jpg"></a><h4>Maker {n}</h4>'
        '<p><a href="/p/{slug}">{name}</a></p><p>${price}</p></div>',
    ),
    "spans on one line": (
        "div",
        '<div><a href="/p/{slug}"><img src="/i/{n}.jpg"><span class="a">New</span>'
        '<span class="b">{name}</span><span class="c">${price}</span></a></div>',
    ),
    "a heading, and a link that says nothing": (
        "section",
        '<div class="box"><img src="/i/{n}.jpg"><h3>{name}</h3><p>Number {n} of our range.</p>'
        '<p>Price: ${price}</p><a href="/item.php?id={n}">View details</a></div>',
    ),
    "rows of a layout table": (
        "table",
        '<tr><td><a href="p{n}.htm"><img src="{n}.jpg"></a></td><td><font size=4><b>'
        '<a href="p{n}.htm">{name}</a></b></font><br>Fine wood.</td>'
        "<td><font color=red>${price}</font></td></tr>",
    ),
    "plain list items": ("ul", '<li><a href="/p/{slug}">{name}</a> - ${price}</li>'),
    "siblings under headings": (
        "div",
        '<h3><a href="/p/{slug}">{name}</a></h3><img src="/i/{n}.jpg">'
        "<p>Number {n} of our range.</p><p>${price}</p>",
    ),
}
UNWRAPPED = {
    "siblings between rules": (
        "div",
        '<b><a href="/p/{slug}">{name}</a></b><br>Number {n} of our range.<br>Price: ${price}<hr>',
    ),
    "paragraphs after rules": ("div", "<hr><p><b>{name}</b></p><p>Fine wood.</p><p>${price}</p>"),
    "bare text between rules": ("div", "{name}<br>Fine wood.<br>${price}<hr>"),
    "blank lines": ("p", "<b>{name}</b><br>Fine wood.<br>${price}<br><br>"),
    "lines": ("p", "{name} ..... ${price}<br>"),
    "linked lines": ("div", '<a href="/p/{slug}">{name}</a> ${price}<br>'),
    "terms and definitions": ("dl", "<dt>{name}</dt><dd>Fine wood.</dd><dd>${price}</dd>"),
    "two rows each": (
        "table",
        '<tr><td rowspan=2><img src="{n}.jpg"></td><td><b>{name}</b></td></tr>'
        "<tr><td>Fine wood. <i>${price}</i></td></tr>",
    ),
    "a table each": (
        "div",
        '<table><tr><td colspan=2><b>{name}</b></td></tr><tr><td><img src="{n}.jpg"></td>'
        "<td>Price: ${price}</td></tr></table><br>",
    ),
    "rows with no header": ("table", "<tr><td>{name}</td><td>${price}</td></tr>"),
    "bold names with no header": ("table", "<tr><td><b>{name}</b></td><td>${price}</td></tr>"),
    "cards with no links": (
        "div",
        '<div class="card"><img src="{n}.jpg"><h2>{name}</h2><p>Fine wood.</p><p>${price}</p>'
        "<button>Add to cart</button></div>",
    ),
    "a main heading each": (
        "div",
        "<article><h1>{name}</h1><p>${price}</p><button>Add to cart</button></article>",
    ),
    "siblings with buttons": (
        "div",
        "<h3>{name}</h3><p>${price}</p><p>In stock</p><button>Add to cart</button>",
    ),
    "a form each": (
        "div",
        "<form><b>{name}</b><br>Item # 10{n}<br>Price: <b>${price}</b><br>Qty: <input>"
        '<input type=submit value="Add to Cart"></form>',
    ),
    "a table of labels each": (
        "div",
        "<table><tr><th>Name<td>{name}<tr><th>Wood<td>oak<tr><th>Price<td>${price}</table>",
    ),
    "a table of sizes each": (
        "div",
        '<div><h3><a href="/p/{n}">{name}</a></h3><table><tr><th>Size<th>Price'
        "<tr><td>Small<td>${price}<tr><td>Large<td>$80.00</table></div>",
    ),
    "a sentence, then the price": (
        "div",
        "<p><b>{name}</b> - made with care by our own people in the valley, and oiled twice "
        "before it leaves. ${price}</p>",
    ),
    "plain paragraphs": ("div", "<div><p>{name}</p><p>${price}</p></div>"),
    "a menu of dishes": (
        "ul",
        '<li class="menu-item"><span class="n">{name}</span> <span class="p">${price}</span></li>',
    ),
    "the price first": ("ul", "<li><div>${price}</div><div>{name}</div></li>"),
    "pictures for names": (
        "div",
        '<div><a href="/p/{n}"><img src="{n}.jpg" alt="{name}"></a><p>${price}</p></div>',
    ),
}
SHAPES = LINKED | UNWRAPPED


def listing(shape, goods):
    tag, template = SHAPES[shape]
    return f"<{tag}>{cards(template, goods)}</{tag}>"


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_listing_gives_its_entries_in_order(shape, count):
    html = page(listing(shape, GOODS[:count]))
    assert offers(html) == GOODS[:count]
    assert kind(html) == "list"


@pytest.mark.parametrize("shape", SHAPES)
def test_a_listing_needs_no_title_and_no_class_names(shape):
    html = re.sub(r' class="(?!visually-hidden)[^"]*"', "", listing(shape, GOODS))
    assert offers(page(html, title="")) == GOODS


@pytest.mark.parametrize("shape", LINKED)
def test_one_entry_is_still_a_listing(shape):
    html = page(listing(shape, GOODS[:1]))
    assert offers(html) == GOODS[:1]
    assert kind(html) == "list"


@pytest.mark.parametrize("width", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("grid", "row", "cell"),
    [
        ("<div>{}</div>", '<div class="row">{}</div>', f'<div class="col">{CARD}</div>'),
        (
            "<table>{}</table>",
            "<tr>{}</tr>",
            '<td><a href="p{n}.htm"><img src="{n}.jpg"><br>{name}</a><br><b>${price}</b></td>',
        ),
        ("<table>{}</table>", "<tr>{}</tr>", '<td><img src="{n}.jpg"><br>{name}<br>${price}</td>'),
        ("<div>{}</div>", "<div>{}</div>", "<div><h3>{name}</h3><p>${price}</p></div>"),
    ],
)
def test_the_cells_of_a_grid_are_the_entries(grid, row, cell, width):
    filled = cards(cell, between="\n").split("\n")
    rows = (row.format("".join(filled[start : start + width])) for start in range(0, 5, width))
    assert offers(page(grid.format("".join(rows)))) == GOODS


@pytest.mark.parametrize("split", [1, 2, 4])
@pytest.mark.parametrize(
    "section",
    ["<section><h2>{}</h2><div>{}</div></section>", "<h2>{}</h2><div>{}</div>", "<h2>{}</h2>{}"],
)
def test_sections_of_one_look_are_all_read(section, split):
    body = section.format("Serving", cards(goods=GOODS[:split]))
    body += section.format("Cooking", cards(goods=GOODS[split:]))
    assert offers(page(body)) == GOODS


@pytest.mark.parametrize(
    ("holder", "entry"),
    [
        ("div", '<div class="item"><h3><a href="/p/{n}">{name}</a></h3><p>${price}</p>'),
        ("div", '<font size=2><b><a href="/p/{n}">{name}</a></b><br>${price}<hr>'),
        ("pre", "{name}      ${price}\n"),
    ],
)
def test_entries_need_not_be_siblings(holder, entry):
    assert offers(page(f"<{holder}>{cards(entry)}</{holder}>")) == GOODS


@pytest.mark.parametrize("missing", range(5))
@pytest.mark.parametrize(
    "entry",
    [
        '<h3><a href="/p/{n}">{name}</a></h3><p>${price}</p>',
        "<b>{name}</b><br>Fine wood.<p>${price}</p><hr>",
        '<li><a href="/p/{n}">{name}</a><p>${price}</p></li>',
    ],
)
def test_a_missing_price_shifts_nothing(entry, missing):
    goods = [
        (name, None if place == missing else price) for place, (name, price) in enumerate(GOODS)
    ]
    html = page(f"<div>{cards(entry, goods)}</div>").replace("<p>$None</p>", "")
    assert offers(html) == goods


@pytest.mark.parametrize(
    "name", ["Mug", "Product {}", "X{}00-24", "Dune: part {}", "Shirt {} size: L"]
)
def test_any_name_will_do(name):
    goods = [(name.format(place), price) for place, (_, price) in enumerate(GOODS)]
    assert offers(page(cards(CARD.replace("{slug}", "{n}"), goods))) == goods


def test_entries_on_one_line_keep_their_own_remarks():
    entry = '<span><a href="/p/{n}">{name}</a> <b>${price}</b> <i>In stock {n}</i></span> '
    html = page(re.sub(r"In stock [^2]", "", cards(entry)).replace("In stock 2", "Sold out"))
    stock = [one.get("availability") for one in fields(html)]
    assert stock == [None, "OutOfStock", None, None, None]


def test_the_sizes_in_a_card_are_not_entries():
    card = (
        '<div><h3><a href="/p/{slug}">{name}</a></h3>'
        "<ul><li>Small ${price}</li><li>Medium $60.00</li><li>Large $70.00</li></ul></div>"
    )
    assert offers(page(f"<div>{cards(card)}</div>")) == GOODS


def test_a_grid_may_set_names_and_prices_in_rows_of_their_own():
    rows = [
        '<td><a href="/p/{slug}"><img src="{n}.jpg"></a></td>',
        '<td><a href="/p/{slug}">{name}</a><br>${price}</td>',
    ]
    table = "".join(
        f"<tr>{cards(row, goods)}</tr>" for goods in (GOODS[:3], GOODS[3:]) for row in rows
    )
    assert offers(page(f"<table>{table}</table>")) == GOODS


@pytest.mark.parametrize("width", [2, 3, 5])
@pytest.mark.parametrize("name", ["{name}", '<a href="/p/{slug}">{name}</a>'])
def test_a_layout_table_may_cut_its_cards_into_rows(name, width):
    parts = ('<a href="/p/{slug}"><img src="/i/{slug}.jpg"></a>', name, "Our price: ${price}")
    bands = (GOODS[start : start + width] for start in range(0, len(GOODS), width))
    rows = (f"<tr>{cards(f'<td>{part}', band)}" for band in bands for part in parts)
    html = page(f"<table>{''.join(rows)}</table>")
    assert offers(html) == GOODS
    assert fields(html)[1]["url"] == "https://shop.example/p/maple-salad-bowl"
    assert fields(html)[1]["image"] == "https://shop.example/i/maple-salad-bowl.jpg"


def test_cards_that_are_cut_into_rows_may_end_in_their_pictures_and_lack_a_price():
    parts = (
        '<a href="/p/{slug}">{name}</a>',
        "${price}",
        '<a href="/p/{slug}"><img src="/{slug}.jpg">',
    )
    rows = (
        f"<tr>{cards(f'<td>{part}', band)}" for band in (GOODS[:3], GOODS[3:]) for part in parts
    )
    html = page(f"<table>{''.join(rows)}</table>").replace("$18.50", "Sold out")
    assert offers(html) == [GOODS[0], (GOODS[1][0], None), *GOODS[2:]]
    assert fields(html)[3]["image"] == "https://shop.example/elm-bread-board.jpg"


def test_an_entry_may_take_several_rows_that_look_alike():
    entry = (
        '<tr><td><a href="/p/{n}"><img src="{n}.jpg"></a><td><b><a href="/p/{n}">{name}</a></b>'
        '<tr><td><b>${price}</b><td><a href="/cart?add={n}"><img src="add.gif"></a>'
        '<tr><td>Turned by hand, batch {n}. <a href="/p/{n}">More</a><tr><td><hr>'
    )
    assert offers(page(f"<table>{cards(entry)}</table>")) == GOODS
