"""Which cards a listing is made of, whatever is then read from them."""

import pytest

import extraction
from tests.support.listings import CARD, GOODS, URL, cards, page

LINKS = [f"/p/{name.lower().replace(' ', '-')}" for name, _ in GOODS]
SORTING = "<p>Sort by <select><option>price</option></select></p>"


def entries(html):
    listings = extraction.analyze(html, URL).view.listings
    return [entry for listing in listings if listing.sells for entry in listing.entries]


def links(html):
    return [entry.link.removeprefix("https://shop.example") for entry in entries(html)]


def test_cards_of_two_shapes_are_one_listing():
    other = '<a href="/p/{slug}"><img src="/{n}.jpg"><b>{name}</b><span>from ${price}</span></a>'
    mixed = [cards(other if place % 2 else CARD, [good]) for place, good in enumerate(GOODS)]
    assert links(page(f"<div>{''.join(mixed)}</div>")) == LINKS


def test_a_card_for_each_colour_is_an_entry_although_they_say_the_same():
    colours = ("red", "blue", "grey")
    card = CARD.replace('{slug}"><img', '{slug}#%s"><img').replace('{slug}">{', '{slug}#%s">{')
    rows = ("".join(cards(card % (one, one), [good]) for one in colours) for good in GOODS)
    found = links(page(f"<div>{'<div class=clear><hr></div>'.join(rows)}</div>"))
    assert found == [f"{link}#{colour}" for link in LINKS for colour in colours]


def test_a_picture_may_be_a_background_and_a_link_may_have_no_text():
    card = (
        '<div><a href="/p/{slug}"></a><div style="background:url(/{n}.jpg)"></div>'
        "<p>{name}</p><p>${price}</p></div>"
    )
    found = entries(page(f"<div>{cards(card)}</div>"))
    assert [entry.image for entry in found] == [
        f"https://shop.example/{n}.jpg" for n in range(1, 6)
    ]


@pytest.mark.parametrize(
    ("href", "count"),
    [
        ("/product/{slug}", 5),
        ("/products/{n}.html", 5),
        ("/product.php?id={n}", 5),
        ("/products/{slug}", 0),
        ("/product.php?cat={n}", 0),
        ("/news/{n}.html", 0),
    ],
)
def test_cards_with_no_prices_are_goods_when_they_lead_to_products(href, count):
    card = f'<div><a href="{href}"><img src="/{{n}}.jpg"><h3>{{name}}</h3></a></div>'
    assert len(entries(page(f"<div>{cards(card)}</div>"))) == count


def test_a_listing_built_of_recommendations_is_known_by_its_toolbar():
    shelf = f'<div class="recommendations">{cards()}</div>'
    assert links(page(SORTING + shelf)) == LINKS
    assert not links(page(shelf))


def test_the_frame_round_filters_and_cards_is_no_filter():
    menu = "".join(f'<a href="/c/{n}">Shelf {n}</a>' for n in range(40))
    frame = f'<div class="collection--filters"><div>{cards(goods=GOODS[:2])}</div></div>'
    promise = "<p>We send every order within a day, and take back all that you do not like.</p>"
    assert links(page(f"<nav>{menu}</nav><main>{frame}{promise}</main>", title="")) == LINKS[:2]


def test_the_lines_of_a_lone_card_s_price_box_are_not_the_listing():
    box = "<span class=sum><b>{0}</b> <i>Incl. Tax:</i> <b>${1}</b></span>"
    card = CARD.replace("${price}", box.format("Special", "32.00") + box.format("Usual", "40.00"))
    assert links(page(f"<ul><li>{cards(card, GOODS[:1])}</li></ul>")) == LINKS[:1]


SIDE_MENU = '<div><h5><a href="/c/pens">Pens</a></h5><h5><a href="/c/inks">Inks</a></h5></div>'
MUTE_CARD = '<div><a href="/p/box"><img src="/box.jpg"></a><h6>Letter Box</h6><p>£26.50</p></div>'


def test_a_lone_card_may_link_by_its_picture_alone():
    assert links(page(f"<div>{SIDE_MENU}<div>{MUTE_CARD}</div></div>")) == ["/p/box"]


def test_a_side_menu_does_not_name_a_lone_card():
    records = extraction.extract(f"<div>{SIDE_MENU}<div>{MUTE_CARD}</div></div>", URL)
    assert [one.fields["name"] for one in records] == ["Letter Box"]
