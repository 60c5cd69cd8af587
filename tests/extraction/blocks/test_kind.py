"""The page classifier."""

import pytest

import extraction
from tests.support.listings import CARD, OTHER_GOODS, cards, kind, offers, page

KETTLE = "<h1>Kettle Pro</h1>"
BUY = "<p>$55.00</p><button>Add to cart</button>"
OTHERS = cards(goods=OTHER_GOODS)
PROSE = (
    "<p>The council met on Tuesday to weigh the cost of the new bridge, which has risen to $4.5 "
    "million. Tolls will go up from $2.50 to $3.00 in the spring, and a season ticket will cost "
    "$120 for those who cross it every day on their way to work.</p>"
)
DETAILS = {
    "alone": BUY,
    "related products": f"{BUY}<h2>Customers also bought</h2><div>{OTHERS}</div>",
    "neighbours under any heading": f"{BUY}<h2>From the same workshop</h2><div>{cards()}</div>",
    "neighbours and no button": f"<p>$55.00</p><h2>Nice with it</h2><div>{OTHERS}</div>",
    "many neighbours and no button": f"<p>$55.00</p><p>Leeds</p><div>{cards()}{OTHERS}</div>",
    "facts before many neighbours": "<p>Steel</p><p>$55.00</p>"
    + "<p>Boils fast</p><p>Pours well</p>" * 8
    + f"<div>{cards()}{OTHERS}</div>",
    "other ways to buy": f'<ul><li><a href="/kit">With a pot +$30.00</a></ul>{BUY}'
    '<p>Used from <a href="/used">$41.00</a></p>',
    "one neighbour": f"{BUY}<div>{cards(goods=OTHER_GOODS[:1])}</div>",
    "quantity prices": f"{BUY}<table><tr><th>Quantity<th>Price<tr><td>10+<td>$50.00"
    "<tr><td>50+<td>$45.00</table>",
    "sizes in a table": "<button>Add to cart</button><table><tr><th>Size<th>SKU<th>Price"
    "<tr><td>1 l<td>K-1<td>$55.00"
    "<tr><td>2 l<td>K-2<td>$65.00</table>",
    "only quantity prices": "<table><tr><th>Quantity<th>Price<tr><td>1+<td>$55.00"
    "<tr><td>50+<td>$45.00</table>",
    "sizes in a list": "<ul><li><label><input type=radio> Small $55.00</label><li><label>"
    "<input type=radio> Large $65.00</label></ul><button>Add to cart</button>",
    "price among the facts": "<table><tr><th>Brand<td>Acme<tr><th>Price<td>$55.00"
    "<tr><th>Weight<td>1 kg</table>",
    "former price and saving": "<ul><li>List price: $70.00<li>Our price: $55.00"
    "<li>You save: $15.00</ul>",
    "accessories in a table": f"{BUY}<h2>Spares</h2><table><tr><th>Product<th>Price"
    "<tr><td>Lid<td>$5.00<tr><td>Filter<td>$3.00</table>",
    "delivery rates": "<p>$55.00</p><table><tr><th>Zone<th>Price<tr><td>Home<td>$4.00"
    "<tr><td>Abroad<td>$9.00</table>",
    "related products in its own column": '<div><img src="/k.jpg">'
    f"{BUY}<h2>Related products</h2><div>{OTHERS}</div></div>",
    "a long menu at its side": "<ul class=nav>"
    + "".join(f'<li><a href="/c/{number}">Range {number}</a>' for number in range(70))
    + "</ul><div><p>It boils a litre in two minutes, and is quiet.</p><p>$55.00</p></div>",
    "a link to the brand": f'<div><p>By <a href="/b/acme">Acme</a></p>{BUY}</div>',
}
NO_PRODUCTS = {
    "article": PROSE * 4,
    "article in chapters": f"<h2>Cost</h2>{PROSE}<h2>Tolls</h2>{PROSE}<h2>Next</h2>{PROSE}",
    "article with a shop's box": f"<article>{PROSE * 8}</article><div>{OTHERS}</div>",
    "article beside best sellers": f"{PROSE * 2}<aside>{OTHERS}</aside>",
    "article with a list of costs": PROSE * 4
    + "<ul><li>Flights: $820<li>Apartment: $640<li>Food: $410</ul>",
    "headlines": "".join(
        f'<div><img src="{n}.jpg"><h3><a href="/news/{n}">Firm {n} fined ${n}00,000 over leak</a>'
        f"</h3><p>{n} May 2024</p></div>"
        for n in range(1, 6)
    ),
    "forum": "".join(
        f'<div class="post"><a href="/u/{n}"><img src="{n}.png">user{n}</a>'
        f"<p>I paid ${n}0 for mine last year and it still works.</p></div>"
        for n in range(1, 6)
    ),
    "posts that name a sum": "".join(
        f'<div><a href="/u/{n}"><img src="{n}.png">user{n}</a><p>Posts: {n}3</p><p>${n}50</p></div>'
        for n in range(1, 6)
    ),
    "short headlines in Chinese": cards(
        '<li><a href="/n/{n}">我市投入{n}00万元改造小区</a> 03-0{n}'
    ),
    "vacancies": cards(CARD.replace("</p>", "</p><a href=/apply>Apply now</a>")),
    "shares": "<table><tr><th>Name<th>Price<th>Market cap"
    + cards("<tr><td><a href=/q/{n}>{name}</a><td>${price}<td>{n}B")
    + "</table>",
    "takings": "<table><tr><th>Title<th>Gross"
    + cards("<tr><td><img src={n}.jpg><a href=/film/{n}>{name}</a><td>${price}")
    + "</table>",
    "forum topics": "<table><tr><th>Topic<th>Replies"
    + "".join(
        f"<tr><td><a href=/t/{n}>Is bike {n} worth it - ${n}00</a><td>{n}" for n in range(1, 6)
    )
    + "</table>",
    "a program": "<pre>if {$1 > $2} return $1\nif {$2 > $3} return $2\nreturn $3</pre>"
    "<pre>UPDATE goods SET price = 1.10</pre>",
    "review with a box of offers": "<p>The soup was hot and the waiter was kind to us.</p>" * 9
    + f"<div>{OTHERS}</div>",
    "jobs": "".join(
        f'<div><h3><a href="/job/{n}">Welder, grade {n}</a></h3><p>Leeds</p>'
        f"<p>£3{n},000 per year</p></div>"
        for n in range(1, 6)
    ),
    "login": "<form><label>E-mail</label><input><label>Password</label><input type=password>"
    "<button>Log in</button></form><p>Members save $5 on each order.</p>",
    "delivery rates": "<table><tr><th>Destination<th>Price<tr><td>Home<td>$4.00"
    "<tr><td>Europe<td>$9.00<tr><td>World<td>$15.00</table>",
    "revenue": "<table><tr><th>Name<th>Revenue<tr><td>Acme<td>$4,000"
    "<tr><td>Bolt<td>$9,000<tr><td>Cog<td>$1,500</table>",
}


@pytest.mark.parametrize("body", DETAILS)
def test_a_detail_page_gives_its_one_product(body):
    html = page(DETAILS[body], title=KETTLE)
    assert kind(html) == "detail"
    assert offers(html) == [("Kettle Pro", "55.00")]


def test_a_product_with_no_price_is_not_replaced_by_its_neighbours():
    html = page(f"<p>Call for price</p><h2>Nice with it</h2><div>{OTHERS}</div>", title=KETTLE)
    assert offers(html) == [("Kettle Pro", None)]


@pytest.mark.parametrize("body", NO_PRODUCTS)
def test_sums_alone_make_no_products(body):
    assert offers(page(NO_PRODUCTS[body], title="<h1>This week</h1>")) == []


@pytest.mark.parametrize(
    "title",
    [
        "<h1>Your basket</h1>",
        "<h1>Page not found</h1>",
        "<h1>Log in</h1>",
        "<h1>Delivery</h1>",
        "<h1>Search</h1><p>No products found.</p><h2>Best sellers</h2>",
    ],
)
def test_a_service_page_offers_nothing(title):
    assert offers(page(f"<div>{cards()}</div>", title=title)) == []


def test_a_price_in_a_box_before_the_title_does_not_make_a_category_a_product():
    box = '<div><a href="/new">Glass teapot</a><p>$99.99</p></div>' + "<p>Gifts</p>" * 4
    assert kind(page(f"<div>{cards()}</div>", title=f"{box}<h1>Bowls</h1>")) == "list"


def test_a_category_that_poses_as_a_product_is_a_list():
    markup = (
        '<script type="application/ld+json">{"@type": "Product", "name": "Bowls", "offers":'
        '{"@type": "AggregateOffer", "lowPrice": "7.00", "priceCurrency": "USD"}}</script>'
    )
    assert kind(page(f"{markup}<div>{cards()}</div>")) == "list"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (NO_PRODUCTS["article in chapters"], "other"),
        (NO_PRODUCTS["login"], "other"),
        (NO_PRODUCTS["jobs"], "list"),
        (NO_PRODUCTS["revenue"], "table"),
        (cards(CARD.replace("${price}", "Room {n}")), "list"),
        (cards("<p><b>{name}</b><br>Phone: 555 010{n}<br>Room: {n}</p>"), "list"),
    ],
)
def test_the_kind_does_not_depend_on_selling(body, expected):
    assert kind(page(body)) == expected


def test_a_page_to_sign_in_on_offers_nothing_whatever_its_title():
    form = "<form><p>Name</p><input><p>Password</p><input type=password><p>Go</p></form>"
    assert offers(page(f"{form}<div>{cards()}</div>", title="<h1>Good to see you</h1>")) == []


def test_a_search_with_one_result_is_not_named_for_the_search():
    title = "<h1>Search results for kettle</h1>"
    assert kind(page(f"<h3>Kettle Pro</h3>{BUY}", title=title)) != "detail"


def test_an_article_s_list_of_costs_is_no_listing():
    costs = f"<ul>{cards('<li>{name}: ${price}')}</ul>"
    assert kind(page(costs)) == "list"
    assert kind(page(PROSE * 6 + costs)) != "list"


def test_a_filter_s_range_and_the_first_card_s_button_make_no_product():
    card = "<div><img src={n}.jpg><p>Bowl no. {n}</p><p>${n}.50</p><button>Buy</button></div>"
    shelf = "".join(card.format(n=n) for n in range(5, 17))
    assert kind(page(f"<p>$5 - $70</p><div>{shelf}</div>")) == "list"


def test_cards_that_name_their_category_are_not_the_parts_of_one_product():
    cards = "".join(
        f'<li><a href="/p/{n}"><img src="/{n}.jpg"></a><p>Oak bowls</p>'
        f'<h2><a href="/p/{n}">Bowl no. {n}</a></h2><p>£1{n}.00</p><button>Add to basket</button>'
        for n in range(4)
    )
    page = f"<title>Oak bowls archive</title><ul>{cards}</ul>"
    assert len(extraction.extract(page, "https://shop.example/c/oak")) == 4
