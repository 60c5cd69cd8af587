import pytest

import extraction
from tests.support.products import BUTTON, URL, fields, json_ld, page, product

PRICE = "<p>£55.00</p>"
STOCKED = json_ld(offers={"price": "55.00", "availability": "https://schema.org/InStock"})


@pytest.mark.parametrize(
    ("body", "button", "state"),
    [
        ("<p>Not in stock</p>", "", "OutOfStock"),
        ("<p>Availability: <b>Out of stock</b></p>", "<button>Buy now</button>", "OutOfStock"),
        ("<dl><dt>Stock</dt><dd>7</dd></dl>", "", "InStock"),
        ("", "<button disabled>Add to basket</button>", "OutOfStock"),
        ("", '<input type="submit" value="Sold out" disabled>', "OutOfStock"),
        ("", "<button>Pre-order</button>", "PreOrder"),
        ("<p hidden>Sold out</p><p>In stock</p>", "", "InStock"),
        ("", "<button>Add to basket</button>", "InStock"),
        (STOCKED, "", "InStock"),
        (STOCKED + "<p>Sold out</p>", "", "OutOfStock"),
        (STOCKED, "<button disabled>Add to basket</button>", "OutOfStock"),
    ],
)
def test_availability(body, button, state):
    assert fields(PRICE + body, button=button).get("availability") == state


def test_a_related_product_lends_no_values():
    related = "".join(
        f'<li><a href="/p/{n}">Mug {n}</a><p>£{n}.00</p><p>SKU: M{n}</p><p>Sold out</p></li>'
        for n in (5, 6)
    )
    record = product(PRICE, after=f"<h2>Customers also bought</h2><ul>{related}</ul>")
    assert record.fields.keys() == {"name", "url", "price", "currency", "availability"}
    assert record.fields["availability"] == "InStock"
    assert record.attributes == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>SKU: 00417</p>", {"sku": "00417"}),
        ("<p>Item #4471</p>", {"sku": "4471"}),
        ("<p>Art.-Nr. 12-A</p>", {"sku": "12-A"}),
        ("<p>商品编号：Ｋ100</p>", {"sku": "Ｋ100"}),
        ("<p>SKU: K1 | EAN: 4006381333931</p>", {"sku": "K1", "gtin": "4006381333931"}),
        ("<p>EAN: 4006381333932</p>", {"gtin": None}),
        ("<p>Style: Casual</p>", {"sku": None}),
        ("<p>(SKU: AB-CD)</p>", {"sku": "AB-CD"}),
        ("<p>SKU: N/A</p>", {"sku": None}),
        ("<p>Use code SAVE10 at checkout</p>", {"sku": None}),
        ("<p>Manufacturer part number: KP-9</p>", {"mpn": "KP-9", "brand": None}),
        ('<p>Brand: <a href="/b">Hearth</a></p>', {"brand": "Hearth"}),
        ('<p>by <a href="/brands/hearth">Hearth</a></p>', {"brand": "Hearth"}),
        (
            '<p><span>SKU: <i>K1</i></span> <span>Categories: <a href="/k">Kettles</a>, '
            '<a href="/s">Sale</a></span></p>',
            {"sku": "K1", "category": "Kettles"},
        ),
        ("<p>Colour: Red</p><p>Size: 1.5 l</p>", {"color": "Red", "size": "1.5 l"}),
        ("<p>材质：304</p><p>产地：宁波</p>", {"material": "304", "origin": "宁波"}),
        ("<p>Sold by: Eastgate</p>", {"vendor": "Eastgate"}),
        ("<p>Only 3 left in stock</p>", {"availability": "InStock", "stock_quantity": 3}),
        ("<p>4.5 out of 5 (128 reviews)</p>", {"rating": 4.5, "review_count": 128}),
        ("<p>Rating: 8.4/10</p>", {"rating": 4.2}),
        ('<p><i aria-label="4 out of 5 stars"></i> (7)</p>', {"rating": 4.0, "review_count": 7}),
        ("<p>Power rating: 3 kW</p>", {"rating": None}),
        (
            "<p>Boils a full jug in two minutes.</p>",
            {"description": "Boils a full jug in two minutes."},
        ),
        (
            "<h2>Description</h2><p>Quick to boil</p><p>and quiet</p>",
            {"description": "Quick to boil and quiet"},
        ),
        (
            '<img src="/logo.png"><img src="data:," data-src="/k.jpg" alt="Kettle Pro">',
            {"image": "https://shop.example/k.jpg"},
        ),
    ],
)
def test_terms(body, expected):
    found = fields(PRICE + body)
    assert {term: found.get(term) for term in expected} == expected


@pytest.mark.parametrize(
    ("path", "sku"),
    [
        ("/kettle?sku=K-17", "K-17"),
        ("/product_info.php?products_id=6686", "6686"),
        ("/kettle-pro-p4781720.html", "4781720"),
        ("/2024/kettle-3000", None),
        ("/p/7", None),
    ],
)
def test_a_code_in_the_address(path, sku):
    assert fields(PRICE, url=f"https://shop.example{path}").get("sku") == sku


def test_a_number_in_the_address_and_under_an_unknown_label_outranks_markup():
    body = PRICE + "<p>Vörunúmer: 144432</p>" + json_ld(sku="Kettle 9")
    assert fields(body, url="https://shop.example/p/144432/")["sku"] == "144432"


def test_the_category_is_the_last_step_of_the_breadcrumb():
    steps = '<a href="/">Home</a> › <a href="/k/">Kitchen</a> › <a href="/k/k/">Kettles</a>'
    assert fields(PRICE, before=f"<p>{steps} › Kettle Pro</p>")["category"] == "Kettles"


def test_a_category_may_have_the_name_of_its_only_product():
    steps = '<li><a href="/">Home</a><li><a href="/k/">Kettle Pro</a><li>Kettle Pro'
    assert fields(PRICE, before=f"<ol class=breadcrumb>{steps}</ol>")["category"] == "Kettle Pro"


@pytest.mark.parametrize(
    "heading",
    [
        "<h1>Kettle Pro <small>K-17</small></h1>",
        "<h1><span>New</span> Kettle Pro</h1>",
        "<h1>Kettle Pro – £55.00</h1>",
        "<h1>Kettle Pro <b>£55.00</b> <i>New</i></h1>",
        '<h1><a href="/">Hearth</a></h1><h2>Kettle Pro</h2>',
        '<table><tr><td><font size="5">Kettle Pro</font></td></tr></table>',
        json_ld() + "<h1>Kettles</h1><div>Kettle Pro</div>",
    ],
)
def test_the_name(heading):
    html = page(PRICE).replace("<h1>Kettle Pro</h1>", heading)
    assert [record.fields["name"] for record in extraction.extract(html, URL)] == ["Kettle Pro"]


SPECIFICATIONS = {
    "a table": "<table><tr><th>{}</th><td>{}</td></tr><tr><th>{}</th><td>{}</td></tr></table>",
    "plain cells": "<table><tr><td>{}</td><td>{}</td></tr><tr><td>{}</td><td>{}</td></tr></table>",
    "two pairs a row": "<table><tr><th>{}</th><td>{}</td><th>{}</th><td>{}</td></tr></table>",
    "columns": "<table><tr><th>{0}</th><th>{2}</th></tr><tr><td>{1}</td><td>{3}</td></tr></table>",
    "a dl": "<dl><dt>{}</dt><dd>{}</dd><dt>{}</dt><dd>{}</dd></dl>",
    "a dl of divs": "<dl><div><dt>{}:</dt><dd>{}</dd></div><div><dt>{}:</dt><dd>{}</dd></div></dl>",
    "a list": "<ul><li>{}: {}</li><li>{}：{}</li></ul>",
    "spans": "<ul><li><span>{}</span><span>{}</span></li><li><span>{}</span><span>{}</span></ul>",
    "bold labels": "<ul><li><b>{}</b> {}</li><li><b>{}</b> {}</li></ul>",
    "paired divs": "<div><div><p>{}</p><p>{}</p></div><div><p>{}</p><p>{}</p></div></div>",
    "a grid": '<div><p class="k">{}</p><p class="v">{}</p><p class="k">{}</p><p class="v">{}</div>',
    "lines": "<p><b>{}:</b> {}<br><b>{}</b>: {}</p>",
    "one line": "<p>{}: {}; {}: {}</p>",
    "a closed tab": '<div style="display:none"><p>{}: {}</p><p>{}: {}</p></div>',
    "details": "<details><summary>Specs</summary><dl><dt>{}<dd>{}<dt>{}<dd>{}</dl></details>",
}


@pytest.mark.parametrize("shape", SPECIFICATIONS.values(), ids=SPECIFICATIONS)
def test_specifications_as_attributes(shape):
    record = product(PRICE + shape.format("Capacity", "1.5 l", "Mix ratio", "16:9"))
    pairs = [(one.name, one.value) for one in record.attributes]
    assert pairs == [("Capacity", "1.5 l"), ("Mix ratio", "16:9")]


def test_reviews_and_forms_give_no_attributes():
    body = (
        "<p>Quantity: <select><option>1</option></select></p><p>Capacity: 1.5 l</p>"
        "<section><h2>Reviews</h2><p>Ann: boils fast</p><p>Colour: awful</p></section>"
    )
    assert [one.name for one in product(PRICE + body).attributes] == ["Capacity"]


def test_an_entry_has_its_sale_stock_rating_and_code():
    cards = "".join(
        f'<li><h3><a href="/p/{n}">Mug {n}</a></h3><p><s>£9.00</s> £{n}.00</p><p>Save £1</p>'
        f"<p>Item no. M-{n}</p><p>★★★★☆ ({n})</p><p>Sold out</p></li>"
        for n in (5, 6, 7)
    )
    records = extraction.extract(f"<h1>Mugs</h1><ul>{cards}</ul>", URL)
    assert records[1].fields == {
        "name": "Mug 6",
        "url": "https://shop.example/p/6",
        "price": "6.00",
        "currency": "GBP",
        "regular_price": "9.00",
        "sku": "M-6",
        "rating": 4.0,
        "review_count": 6,
        "availability": "OutOfStock",
    }


def test_entries_that_share_a_line_keep_their_own_values():
    remarks = ["SKU: A1", "Sold out", "SKU: C3"]
    cards = "".join(
        f'<span><a href="/p/{n}">Mug {n}</a> <b>£5.00</b> <i>{remark}</i></span> '
        for n, remark in enumerate(remarks)
    )
    records = extraction.extract(f"<h1>Mugs</h1><div>{cards}</div>", URL)
    found = [(one.fields.get("sku"), one.fields.get("availability")) for one in records]
    assert found == [("A1", None), (None, "OutOfStock"), ("C3", None)]


def test_a_box_that_is_named_details_and_holds_the_whole_offer_is_no_description():
    told = "It boils a litre of water in two minutes, and then keeps it warm for an hour."
    html = f"<div class=product__details><h3>Kettle Pro</h3>{PRICE}<p>{told}</p>{BUTTON}</div>"
    [record] = extraction.extract(f"<title>Kettle Pro</title>{html}")
    assert record.fields["description"] == told


def test_a_description_ends_before_the_offer_that_shares_its_column():
    told = "It boils a litre of water in two minutes, and then keeps it warm for an hour."
    column = f"<div><p>{told}</p>{PRICE}<form><p>Quantity</p>{BUTTON}</form></div>"
    [record] = extraction.extract(f"<div><h1>Kettle Pro</h1></div>{column}")
    assert record.fields["description"] == told


def test_two_thumbnails_of_one_picture_are_no_gallery():
    pictures = "".join(f'<img src="/t/kettle.jpg__{size}_q85.jpg">' for size in ("70x70", "85x85"))
    html = f"<main><h1>Kettle Pro</h1><div class=gallery>{pictures}</div>{PRICE}{BUTTON}</main>"
    [record] = extraction.extract(html, URL)
    assert record.fields["image"].endswith("70x70_q85.jpg")
    assert "images" not in record.fields


def test_a_sold_out_button_counts_far_below_the_price():
    facts = "".join(f"<dt>Part {letter}</dt><dd>Steel</dd>" for letter in "ABCDEFGH")
    found = fields(f"{PRICE}<dl>{facts}</dl>", button="<button disabled>Sold out</button>")
    assert found["availability"] == "OutOfStock"


def test_spare_parts_in_stock_do_not_overrule_a_disabled_button():
    told = "<p>It boils in a minute. We keep its spare parts in stock for ten years.</p>"
    found = fields(PRICE + told, button="<button disabled>Add to basket</button>")
    assert found["availability"] == "OutOfStock"


@pytest.mark.parametrize(
    "told",
    [
        ["Made for every day: a kettle that boils in a minute.", "It is pressed from one sheet."],
        ["It boils a litre of water in a minute.", "Each one is checked before shipping."],
        ["Kettle Pro boils a litre of water in a minute.", "It is pressed from one sheet."],
    ],
)
def test_prose_in_no_named_box_is_the_description(told):
    facts = "<div class=product-details><dl><dt>Brand</dt><dd>Hearth & Sons</dd></dl></div>"
    prose = "".join(f"<p>{one}</p>" for one in told)
    assert fields(PRICE + BUTTON + prose + facts, button="")["description"] == " ".join(told)


@pytest.mark.parametrize(
    ("script", "state"), [('<script src="/shop.js"></script>', "InStock"), ("", "OutOfStock")]
)
def test_a_disabled_button_under_in_stock_may_wait_for_a_script(script, state):
    button = "<button disabled>Add to basket</button>"
    above = f"<p>In stock</p><h1>Kettle Pro</h1>{PRICE}{button}{script}"
    [record] = extraction.extract(f"<main>{above}</main>", URL)
    assert record.fields["availability"] == state


def test_a_description_full_of_pictures_leaves_room_for_the_gallery():
    told = "".join(f'<img src="/told/{number}.jpg">' for number in range(70))
    offer = f"<div><h1>Kettle Pro</h1>{PRICE}{BUTTON}<div>{told}</div></div>"
    gallery = '<div><img src="/kettle.jpg" alt="Kettle Pro"></div>'
    [record] = extraction.extract(f"<main>{gallery}{offer}</main>", URL)
    assert record.fields["image"].endswith("/kettle.jpg")


def test_a_gallery_may_be_a_carousel():
    slides = "".join(f'<div><img src="/kettle-{side}.jpg"></div>' for side in ("front", "back"))
    gallery = f"<div class=gallery><div class=swiper>{slides}</div></div>"
    offer = f"<div><h1>Kettle Pro</h1>{PRICE}{BUTTON}</div>"
    [record] = extraction.extract(f"<main>{gallery}{offer}</main>", URL)
    files = [one.rpartition("/")[2] for one in record.fields["images"]]
    assert files == ["kettle-front.jpg", "kettle-back.jpg"]


@pytest.mark.parametrize(("hidden", "state"), [("", "OutOfStock"), ("hidden", None)])
def test_a_drawn_badge_says_that_it_is_sold_out(hidden, state):
    found = fields(f'<img src="/i/1.gif" alt="Sold out" {hidden}>{PRICE}', button="")
    assert found.get("availability") == state


def test_a_short_code_in_brackets_after_the_title():
    assert fields(f"<p>[KE-559]</p>{PRICE}")["sku"] == "KE-559"


def test_a_short_korean_sentence_is_prose():
    told = "물이 일 분 만에 끓는 주전자예요."
    assert fields(f"{PRICE}<p>{told}</p>", lang="ko")["description"] == told


def test_a_shelf_with_no_prices_makes_no_card_of_the_offer_above_it():
    shelf = "".join(
        f'<td><a href="/p/{one}"><img src="/{one}.jpg"></a><br><a href="/p/{one}">{one}</a>'
        for one in ("Teapot", "Tray", "Ladle")
    )
    offer = f"<div><b><big>Kettle Pro</big></b></div>{PRICE}{BUTTON}"
    rows = f"<tr><td>{offer}<tr><td><table class=related>{shelf}</table>"
    page = extraction.analyze(f"<table>{rows}</table><p>Gift box</p><p>£22.00</p>", URL)
    assert (page.kind, page.records()[0].url) == ("detail", URL)


def test_facts_may_stand_two_abreast():
    pairs = [("货号", "KP-2708", "库存", "7 台"), ("品牌", "炉边", "上架时间", "2013-05-08")]
    pairs.append(("重量", "2 千克", "点击数", "71"))
    row = "<li><dd><b>{}：</b>{}</dd><dd class=right><b>{}：</b>{}</dd></li>"
    found = fields(f"{PRICE}<ul>{''.join(row.format(*one) for one in pairs)}</ul>")
    assert (found["sku"], found["brand"], found["stock_quantity"]) == ("KP-2708", "炉边", 7)


@pytest.mark.parametrize(
    ("title", "banner"),
    [
        ("Kettle Pro - Hearth", "<h1 class=page-title>Λεπτομέρειες προϊόντος</h1>"),
        ("Kettle Pro > Goods | Hearth", "<h1 hidden>Kettle Pro > Goods</h1>"),
    ],
    ids=["the template's heading", "a trail"],
)
def test_the_name_may_be_a_lesser_heading(title, banner):
    offer = f"<div><h3>Kettle Pro</h3>{PRICE}{BUTTON}</div>"
    [record] = extraction.extract(f"<title>{title}</title>{banner}{offer}", "https://a.example/1")
    assert record.fields["name"] == "Kettle Pro"


def test_a_down_payment_is_no_second_product():
    sums = "<div>Valor: R$ 68.000,00</div><div><small>Com entrada de R$ 20.400,00</small></div>"
    assert fields(sums, lang="pt-BR", button="")["price"] == "68000.00"
