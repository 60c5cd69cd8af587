"""What stands beside a listing, or in it, and is not one of its entries."""

import pytest

from tests.support.listings import CARD, GOODS, OTHER_GOODS, cards, fields, kind, offers, page

GRID = f'<div class="grid">{cards()}</div>'
OTHERS = cards(goods=OTHER_GOODS)
SMALL_OTHERS = cards('<li><a href="/p/{slug}">{name}</a> <span>${price}</span></li>', OTHER_GOODS)
BANDS = "".join(
    f'<li><a href="?price={low}">${low}.00 - ${low + 10}.00</a> (4)</li>'
    for low in range(10, 90, 10)
)
BESIDE = {
    "carousel": f'<div class="carousel">{OTHERS}</div>',
    "best sellers": f"<section><h2>Best sellers</h2><div>{OTHERS}</div></section>",
    "recently viewed": f"<h2>Recently viewed</h2><div>{OTHERS}</div>",
    "sidebar": f"<aside>{OTHERS}</aside>",
    "side box with no name": f"<div><ul>{SMALL_OTHERS}</ul></div>",
    "price filter": f"<div><h3>Price</h3><ul>{BANDS}</ul></div>",
    "slider": "<div><span>$5</span><span></span><span>$70</span></div>",
    "filter heading": '<h2>Filter</h2><div><a href="?a">Oak</a> (2) <a href="?b">Ash</a> (3)</div>',
    "hundreds of links": " ".join(f'<a href="?size={n}">size {n}</a>' for n in range(400)),
    "long introduction": f"<p>{'Our bowls are turned by hand in the workshop. ' * 40}</p>",
    "basket": f"<div><h3>Your basket</h3><ul>{SMALL_OTHERS}</ul><p>Total $39.50</p></div>",
    "menu with products": f"<nav>{OTHERS}</nav>",
    "hidden copy": f'<div style="display:none">{cards()}</div>',
    "offer banner": "<div><b>Gifts under $20</b></div><p>Spend $75 and get a free spoon.</p>",
}
AMONG = {
    "advert": '<div class="card"><a href="https://ads.example/c?1"><img src="/ad.jpg"></a>'
    '<h3><a href="https://ads.example/c?1">Cheap car insurance</a></h3><p>Sponsored</p></div>',
    "priced advert": '<div class="card"><a href="https://ads.example/c?1"><img src="/ad.jpg"></a>'
    '<h3><a href="https://ads.example/c?1">Broadband</a></h3><p>$19.00</p><p>Advertisement</p></div>',
    "banner": '<div class="promo"><a href="/sale"><img src="/sale.jpg"></a>Save $10 today!</div>',
    "newsletter": '<div class="card"><h3>Join our newsletter</h3><p>Get 10% off</p></div>',
    "category": '<div class="card"><a href="/c/trays"><img src="/c.jpg"></a>'
    '<h3><a href="/c/trays">Trays (12)</a></h3></div>',
    "hidden entry": CARD.replace('class="card"', 'class="card" hidden').format(
        name="Template", price="1.00", slug="x"
    ),
}


@pytest.mark.parametrize("beside", BESIDE)
def test_what_stands_beside_the_listing_is_left_out(beside):
    assert offers(page(BESIDE[beside] + GRID)) == GOODS
    assert offers(page(GRID + BESIDE[beside])) == GOODS


@pytest.mark.parametrize("among", AMONG)
def test_what_stands_among_the_entries_is_left_out(among):
    body = cards(goods=GOODS[:2]) + AMONG[among] + cards(goods=GOODS[2:])
    assert offers(page(f"<div>{body}</div>")) == GOODS


@pytest.mark.parametrize("count", [1, 2])
def test_a_small_listing_outweighs_a_longer_side_box(count):
    main = f"<div><h1>Bowls</h1><div>{cards(goods=GOODS[:count])}</div></div>"
    side = f"<div><h4>Popular</h4><ul>{SMALL_OTHERS}</ul></div>"
    assert offers(page(f"<div>{side}{main}</div>", title="")) == GOODS[:count]


@pytest.mark.parametrize(
    "control",
    [
        "<p>Sort by <select><option>Price</select></p>",
        '<p><b>1</b>, <a href="?page=2">2</a>, <a href="?page=3">3</a></p>',
    ],
)
def test_a_shelf_of_the_same_look_ends_at_the_listing_s_controls(control):
    shelf = f'<p>Our customers love</p><div class="grid">{OTHERS}</div>'
    assert offers(page(shelf + control + GRID + control)) == GOODS
    assert offers(page(control + GRID + control + shelf)) == GOODS


def test_cards_of_the_same_look_before_the_title_are_not_the_listing_s():
    body = f"<div><p>Favourites</p>{OTHERS}</div><div><h1>Bowls</h1>{GRID}</div>"
    assert offers(page(body, title="")) == GOODS


def test_a_long_menu_of_products_above_the_title_weighs_less_than_a_short_listing():
    menu = cards('<li><a href="/m/{n}"><img src="{n}.jpg">{name}</a> ${price}', OTHER_GOODS * 4)
    body = f"<ul>{menu}</ul><h1>Bowls</h1><div>{cards(goods=GOODS[:2])}</div>"
    assert offers(page(body, title="")) == GOODS[:2]


def test_one_result_needs_no_link_when_the_page_counts_it():
    card = '<div><img src="1.jpg"><h3>Walnut serving tray</h3><p>$32.00</p></div>'
    assert offers(page(f"<p>1 product found</p>{card}")) == GOODS[:1]


def test_a_card_among_cards_may_be_dressed_quite_otherwise():
    odd = (
        '<div class="star"><figure><a href="/p/{slug}"><img src="{slug}.jpg"></a></figure><dl>'
        '<dt><b><a href="/p/{slug}">{name}</a></b><dd><em><span>${price}</span></em></dl></div>'
    )
    body = cards(goods=GOODS[:2]) + cards(odd, GOODS[2:3]) + cards(goods=GOODS[3:])
    assert offers(page(f"<div>{body}</div>")) == GOODS


@pytest.mark.parametrize("address", ["/click/", "https://go.shop.example/"])
def test_a_sponsored_product_of_the_shop_s_own_is_an_entry(address):
    sponsored = CARD.replace("/p/", address).replace("<p>", "<p>Sponsored</p><p>")
    assert (
        offers(page(f"<div>{cards(sponsored, GOODS[:2])}{cards(goods=GOODS[2:])}</div>")) == GOODS
    )


@pytest.mark.parametrize(
    "card",
    [
        '<div class="e{n}"><h3 class="t{n}"><a class="a{n}" href="/p/{n}">{name}</a></h3>'
        '<p class="p{n}"><b class="b{n}">${price}</b></p></div>',
        '<div><img src="{n}.jpg"><label><a href="/p/{n}">{name}</a></label><p>${price}</p></div>',
        '<div><a href="/p/{n}"><img src="{n}.jpg" alt="{name}"><h3>{name:.3}co</h3><p>{name}</p>'
        "</a><p>${price}</p></div>",
        '<div><h3><a href="/c/{n}.html">{name}</a></h3><p>${price}<p>Ships from Leeds</div>',
    ],
    ids=[
        "a class for each element",
        "name in a label",
        "brand as heading",
        "in a category's folder",
    ],
)
def test_cards_that_mislead(card):
    assert offers(page(f"<div>{cards(card)}</div>")) == GOODS


def test_a_name_may_have_an_element_for_each_word():
    goods = [
        (" ".join(f"<span>{word}</span>" for word in name.split()), price) for name, price in GOODS
    ]
    card = '<div><a href="/p/{n}"><img src="{n}.jpg">{name}</a><p>${price}</p></div>'
    assert offers(page(cards(card, goods))) == GOODS


def test_links_to_sizes_between_the_cards_are_no_pagers():
    sizes = '<p><a href="?size=8">8</a> <a href="?size=9">9</a></p>'
    assert offers(page(f"<div>{cards(between=sizes)}</div>")) == GOODS


def test_an_endless_listing_runs_on_across_its_pagers():
    pager = '<p><b>1</b> <a href="?page=2">2</a></p>'
    body = cards(goods=GOODS[:3]) + pager + cards(goods=GOODS[3:]) + pager
    assert offers(page(f"<div>{body}</div>")) == GOODS


def test_the_columns_of_a_layout_table_are_not_entries():
    card = (
        '<a href="/p/{slug}"><img src="{slug}.gif"></a><br><a href="/p/{slug}">{name}</a> ${price}'
    )
    left, right = (cards(card, [one]) for one in OTHER_GOODS[:2])
    body = f"<table><tr><td>{left}<td><h1>Bowls</h1><p>{cards(card, GOODS[:1])}<td>{right}</table>"
    assert offers(page(body, title="")) == GOODS[:1]


def test_a_section_may_hold_one_card():
    parts = (GOODS[:1], GOODS[1:3], GOODS[3:])
    body = "".join(
        f"<section><h2>Wood</h2><div>{cards(goods=one)}</div></section>" for one in parts
    )
    assert offers(page(body)) == GOODS


def test_a_remark_that_differs_only_in_its_figures_is_no_name():
    goods = [("Tray", "32.00"), ("Bowl", "18.50"), ("Spoon", "7.00"), ("Board", "45.00")]
    card = "<div><img src={n}.jpg><div>{name}</div><div>Comes in {n} colours</div>${price}</div>"
    assert offers(page(cards(card, goods))) == goods


def test_a_class_name_does_not_hide_all_that_a_page_has():
    assert (
        offers(page(f'<div class="sidebar-left">{GRID}</div>' + "<nav><a href=/a>A</a></nav>" * 9))
        == GOODS
    )


def test_a_home_page_has_several_listings():
    shelf = '<li><a href="/p/{slug}"><img src="{n}.jpg"><b>{name}</b></a><span>${price}</span></li>'
    body = f"<h2>Wood</h2>{GRID}<h2>Cloth</h2><ul>{cards(shelf, OTHER_GOODS)}</ul>"
    assert offers(page(body), url="https://shop.example/") == GOODS + OTHER_GOODS


def test_featured_products_are_a_home_page_s_content():
    body = f"<h2>Featured products</h2>{GRID}<h2>New arrivals</h2><div>{OTHERS}</div>"
    assert offers(page(body), url="https://shop.example/") == GOODS + OTHER_GOODS


@pytest.mark.parametrize("remark", ["Call for price", "Log in to see price", "Add to quote"])
def test_a_catalogue_needs_no_prices(remark):
    html = page(f"<div>{cards(CARD.replace('${price}', remark))}</div>")
    assert offers(html) == [(name, None) for name, _ in GOODS]


@pytest.mark.parametrize("remark", ["Call for price", "Sold out"])
def test_one_entry_with_no_price_is_a_listing(remark):
    assert offers(page(cards(CARD.replace("${price}", remark), GOODS[:1]))) == [(GOODS[0][0], None)]


def test_a_catalogue_needs_no_prices_and_no_links():
    html = page(cards("<h3>{name}</h3><p>Fine wood.</p><p>Call for price</p>"))
    assert offers(html) == [(name, None) for name, _ in GOODS]


def test_a_tile_s_lowest_price_is_no_product_s():
    tile = CARD.replace("/p/", "/collections/").replace("${price}", "From ${price}")
    assert offers(page(cards(tile))) == []


@pytest.mark.parametrize("remark", ["", "12 products", "From $5.00</p><p>12 products"])
def test_category_tiles_are_not_products(remark):
    html = page(f"<div>{cards(CARD.replace('${price}', remark))}</div>")
    assert offers(html) == []
    assert kind(html) == "list"


def test_a_name_that_is_cut_short_is_taken_from_its_link():
    card = '<div><h3><a href="/p/{n}" title="{name}">{name:.9}...</a></h3><p>${price}</p></div>'
    assert offers(page(cards(card))) == GOODS


def test_a_sum_in_a_name_is_part_of_the_name():
    goods = [("$25 gift card", "23.00"), ("Gift card $50", "45.00"), ("Maple salad bowl", "18.50")]
    assert offers(page(f"<div>{cards(goods=goods)}</div>")) == goods


def test_an_entry_links_to_its_own_page():
    card = (
        '<div><a href="/brand/north">Northwood</a><a href="/cart/add?id={n}">Buy</a>'
        '<img src="/icons/new.png"><a href="/p/{n}"><img src="/i/{n}.jpg"></a>'
        "<h3>{name}</h3><p>${price}</p></div>"
    )
    second = fields(page(cards(card)))[1]
    assert second["url"] == "https://shop.example/p/2"
    assert second["image"] == "https://shop.example/i/2.jpg"


@pytest.mark.parametrize(
    "image",
    [
        '<img src="/blank.gif" data-original="/i/{n}.jpg">',
        '<img src="data:image/svg+xml,%3Csvg%3E" data-lazy-src="/i/{n}.jpg">',
        '<img data-srcset="/i/{n}.jpg 1x, /i/big.jpg 2x">',
        '<img src="/loading.gif"><noscript><img src="/i/{n}.jpg"></noscript>',
        '<picture><source srcset="/i/{n}.jpg"><img src="/placeholder.png"></picture>',
        '<img src="/i/{n}.jpg" data-hover-src="/i/back.jpg">',
    ],
)
def test_the_image_is_the_real_one(image):
    html = page(cards(f"<div>{image}<h3>{{name}}</h3><p>${{price}}</p></div>"))
    assert fields(html)[1]["image"] == "https://shop.example/i/2.jpg"
