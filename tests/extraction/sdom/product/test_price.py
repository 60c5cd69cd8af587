import pytest

import extraction
from tests.support.products import URL, fields, page, product

CARDS = "".join(
    f'<div><a href="/p/{n}"><img src="/{n}.jpg"></a><h3><a href="/p/{n}">Mug {n}</a></h3>'
    f"<p><b>£{n}.00</b></p><button>Add to basket</button></div>"
    for n in (5, 6, 7)
)


@pytest.mark.parametrize(
    "decoy",
    [
        "<p><s>£70.00</s></p>",
        "<p>RRP £70.00</p>",
        "<p>Was: <b>£70.00</b></p>",
        '<p style="display:none"><b>£40.00</b></p>',
        '<style>.p{display:none}@media print{.p{display:block}}</style><p class="p">£40.00</p>',
        "<p>£27.50/kg</p>",
        "<p>(£2.75 per 100 g)</p>",
        "<p>1 kg = £27.50</p>",
        "<p>or 4 interest-free payments of <b>£13.75</b></p>",
        "<p>From <b>£4.58</b>/month</p>",
        "<p>£4.58 a month for 12 months</p>",
        "<p>3 x £18.33</p>",
        "<p>Pay £18.33 today and the rest later</p>",
        "<p><b>Save £15.00</b></p>",
        "<p>You save: <b>£15.00</b> (21%)</p>",
        "<p><b>£15 off</b></p>",
        "<p><b>-£15.00</b></p>",
        "<p>Free delivery on orders over <b>£50</b></p>",
        "<p>Free UK shipping from £50</p>",
        "<p>Spend £50 for free delivery</p>",
        "<p>Delivery: £3.95</p>",
        "<p>+ £3.95 postage</p>",
        "<dl><dt>Standard delivery</dt><dd>£3.95</dd></dl>",
        "<p>Member price: £49.00</p>",
        "<p>Add gift wrap for £2.50</p>",
        "<p>Basket: 2 items, £31.00</p>",
        "<p>£45.83 ex. VAT</p>",
    ],
)
@pytest.mark.parametrize("order", ["{decoy}<p>£55.00</p>", "<p>£55.00</p>{decoy}"])
def test_the_price_is_the_one_that_a_reader_would_pay(decoy, order):
    assert fields(order.format(decoy=decoy))["price"] == "55.00"


def test_the_basket_and_other_products_give_no_price():
    header = '<header><a href="/basket">2 items <b>£31.00</b></a></header>'
    assert fields("<p>£55.00</p>", before=header, after=CARDS)["price"] == "55.00"


@pytest.mark.parametrize("wording", ["Call for price", "Preis auf Anfrage", "价格：面议"])
def test_a_price_on_request_gives_a_record_with_no_price(wording):
    found = fields(f"<p>{wording}</p><p>Delivery £4.00</p>", button="", after=CARDS)
    assert found["name"] == "Kettle Pro"
    assert not {"price", "currency"} & found.keys()


@pytest.mark.parametrize(
    ("shown", "price", "currency"),
    [
        ("<span>$</span><span>1,299</span><span>.</span><span>99</span>", "1299.99", "USD"),
        ("<sup>$</sup>19<sup>99</sup>", "19.99", "USD"),
        ("1.299<sup>95</sup> €", "1299.95", "EUR"),
        ("19<sup>€99</sup>", "19.99", "EUR"),
        ("19 €<small>99</small>", "19.99", "EUR"),
        ("<b>19,</b> <sup>99</sup> zł", "19.99", "PLN"),
        ("<span>£</span><span>19</span><span>99</span>", "19.99", "GBP"),
        ("<span>1</span> <span>299</span> <span>₽</span>", "1299", "RUB"),
        ('<div style="display:flex"><i>€</i><i>19</i><i>99</i></div>', "19.99", "EUR"),
        ("<div><div>19,99</div><div>€</div></div>", "19.99", "EUR"),
        ("£20<sup>1</sup>", "20", "GBP"),
        ("<span>Size 42</span> <b>129,00 €</b>", "129.00", "EUR"),
        ('<style>b::before{content:"£"}</style><b>19.99</b>', "19.99", "GBP"),
        ("From £19.99", "19.99", "GBP"),
        ("价格：<b>1.5万</b>元", "15000", "CNY"),
    ],
)
def test_a_price_split_over_elements(shown, price, currency):
    found = fields(f"<div>{shown}</div>")
    assert (found["price"], found["currency"]) == (price, currency)


@pytest.mark.parametrize(
    "shown",
    [
        "<del>£70.00</del><ins>£55.00</ins>",
        "<span>£55.00</span> <span>£70.00</span>",
        "<span>£70.00</span> <span>£55.00</span>",
        "<p>£70.00</p><p>£55.00</p>",
        "Was £70.00, now £55.00",
        "£55.00 (RRP £70.00)",
        "<p>£55.00</p><p>£70.00</p><p>incl. VAT</p>",
        "<p>Price: £70.00</p><p>Sale price: £55.00</p>",
        "<p>De: £70.00</p><p>Por: £55.00</p>",
        "<i>Special Price</i><b>£55.00</b><i>Regular Price</i><b>£70.00</b>",
        "<i>As low as</i><b>£55.00</b><i>Regular Price</i><b>£70.00</b>",
        "<p>£55.00*</p><p>£70.00* (21% gespart)</p>",
        "<del>70.00</del> <b>£55.00</b>",
        '<b class="old-price">£70.00</b> <i>Sale</i> <span class="price">£55.00</span>',
        "<table><tr><td>List price</td><td>£70.00</td></tr>"
        "<tr><td>Our price</td><td>£55.00</td></tr><tr><td>You save</td><td>£15.00</td></table>",
    ],
)
def test_a_sale(shown):
    found = fields(f"<div>{shown}</div>")
    assert (found["price"], found["regular_price"]) == ("55.00", "70.00")


def test_a_sold_out_product_with_no_price_does_not_take_its_neighbour_s():
    found = fields("<p>SKU: K1</p><p>Sold out</p>", button="", after=CARDS)
    assert (found["name"], found.get("price")) == ("Kettle Pro", None)


def test_an_invitation_to_ask_for_a_quote_is_no_product():
    html = page("<p>We fit kitchens.</p>", name="About us", button="<button>Get a quote</button>")
    assert extraction.extract(html, URL) == []


def test_a_regular_price_with_no_other_is_the_price():
    found = fields("<p>Regular price £55.00</p>")
    assert (found["price"], found.get("regular_price")) == ("55.00", None)


@pytest.mark.parametrize("shown", ["£10.00 – £25.00", "£10.00 to £25.00", "10,00-25,00 €"])
def test_a_range(shown):
    found = fields(f"<p>{shown}</p>")
    assert (found["price"], found["price_max"]) == ("10.00", "25.00")


@pytest.mark.parametrize(
    "shown",
    [
        "<p>£100.00 ex VAT £120.00 inc VAT</p>",
        "<p>Ex VAT: £100.00 Inc VAT: £120.00</p>",
        "<p><b>£100.00</b> + VAT (£120.00 inc. VAT)</p>",
        '<p style="font-size:28px">£100.00 ex VAT</p><p><small>£120.00 inc VAT</small></p>',
        "<p>100.00円 (税込 120.00円)</p>",
        "<p>£120.00</p><p>Ex Tax: £100.00</p>",
        "<p>120,00 € inkl. 20% MwSt.</p><p>100,00 € zzgl. MwSt.</p>",
        "<p>100,00 € HT</p><p>120,00 € TTC</p>",
        "<p>£100.00</p><p>excl. VAT</p><p>£120.00</p><p>incl. VAT</p>",
    ],
)
def test_a_net_price_beside_the_gross(shown):
    found = fields(shown)
    assert (found["price"], found["net_price"], found["tax_included"]) == ("120.00", "100.00", True)
    assert "regular_price" not in found


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("<p>£100.00 excl. VAT</p>", {"price": "100.00", "tax_included": False}),
        ("<p>19,99 €</p><p>inkl. MwSt., zzgl. Versand</p>", {"tax_included": True}),
        ("<p>£19.99</p><p>In stock</p><p>Prices include VAT</p>", {"tax_included": True}),
        ("<p>19,99 € zzgl. Versand</p>", {"price": "19.99", "tax_included": None}),
        (
            "<p><b>£19.99</b></p><p>In stock</p><h2>Details</h2><table><tr><th>Type<td>Kettle"
            "<tr><th>Price (excl. tax)<td>£19.99<tr><th>Price (incl. tax)<td>£19.99</table>",
            {"price": "19.99", "tax_included": None},
        ),
        ("<table><tr><th>Price (excl. tax)<td>£19.99</table>", {"tax_included": False}),
        ("<p>$640 per ton</p>", {"price": "640", "unit": "ton"}),
        ("<p>3860元/吨</p>", {"price": "3860", "unit": "吨"}),
        ("<p>£24.00 / m²</p>", {"price": "24.00", "unit": "m²"}),
        ("<p>£9.99 per month</p>", {"price": "9.99", "unit": "month"}),
        ("<p>4,99 €</p><p>19,96 €/kg</p>", {"price": "4.99", "unit": None}),
        ("<p>Price: 55.00</p>", {"price": "55.00", "currency": None}),
        ("<p>$20.00 with free shipping</p>", {"price": "20.00"}),
        ("<p>Price: 270,00 Zmk</p>", {"price": "270.00", "currency": None}),
        ("<p>£0.00</p>", {"price": None}),
    ],
)
def test_tax_and_unit(shown, expected):
    found = fields(shown)
    assert {term: found.get(term) for term in expected} == expected


def test_locale_and_currency_overrule_the_page():
    assert fields("<p>$1.250</p>", locale="es-AR")["price"] == "1250"
    assert fields("<p>$55</p>", currency="NZD")["currency"] == "NZD"
    assert fields("<p>Price: 55</p>", currency="NZD")["currency"] == "NZD"
    assert fields("<p>€55</p>", currency="NZD")["currency"] == "EUR"


@pytest.mark.parametrize(
    "scale",
    [
        "<table><tr><th>Quantity</th><th>Price</th></tr><tr><td>1-9</td><td>£5.00</td></tr>"
        "<tr><td>10-49</td><td>£4.50</td></tr><tr><td>50+</td><td>£4.00</td></tr></table>",
        "<table><tr><th>Qty</th><th>1</th><th>10</th><th>50</th></tr>"
        "<tr><th>Each</th><td>£5.00</td><td>£4.50</td><td>£4.00</td></tr></table>",
        "<ul><li>1+ £5.00</li><li>10 or more: £4.50 each</li><li>50 or more: £4.00 each</li></ul>",
        "<p>bis 9 Stück 5,00 €</p><p>ab 10 Stück 4,50 €</p><p>ab 50 Stück 4,00 €</p>",
        "<div><p>¥5.00</p><p>1-9件</p></div><div><p>¥4.50</p><p>10-49件</p></div>"
        "<div><p>¥4.00</p><p>≥50件</p></div>",
    ],
)
def test_quantity_tiers(scale):
    found = fields(scale)
    assert found["price"] == "5.00"
    assert not {"regular_price", "variants"} & found.keys()
    assert found["price_tiers"] == [
        {"min_quantity": 1, "price": "5.00"},
        {"min_quantity": 10, "price": "4.50"},
        {"min_quantity": 50, "price": "4.00"},
    ]


def test_one_tier_beside_the_price():
    found = fields("<p>£5.00</p><p>Buy 10 for £4.50 each and save 10%</p>")
    assert found["price"] == "5.00"
    assert found["price_tiers"] == [{"min_quantity": 10, "price": "4.50"}]


@pytest.mark.parametrize(
    "shown",
    ["<p>Minimum order: 25 pcs</p>", "<p>MOQ 25</p>", '<input name="qty" min="25" value="25">'],
)
def test_the_least_that_one_may_order(shown):
    assert fields(f"<p>£5.00</p>{shown}")["min_quantity"] == 25


def test_an_explanation_names_the_sums_that_lost_and_why():
    html = page("<p><s>£70.00</s> <b>£55.00</b></p><p>Delivery: £3.95</p>", after=CARDS)
    [record] = extraction.analyze(html, URL, explain=True).records()
    reasons = {rival.text: rival.reason for rival in record.rivals if rival.term == "price"}
    assert reasons["£70.00"] == "it is struck out or hidden"
    assert reasons["£3.95"] == "it is a saving, a delivery cost, a surcharge or a total"
    assert reasons["£5.00"] == "it stands in another product's card"
    assert "£55.00" not in reasons
    assert product("<p><s>£70.00</s> <b>£55.00</b></p>").rivals == []


def test_a_sale_whose_signs_stand_in_elements_of_their_own_is_two_sums():
    found = fields("<p><del><span>£</span>80</del> <ins><span>£</span>12</ins></p>")
    assert (found["price"], found["regular_price"]) == ("12", "80")


def test_a_letter_is_a_sign_in_a_box_that_is_named_a_price():
    found = fields("<p class=price>R379</p>")
    assert (found["price"], found["currency"]) == ("379", "ZAR")
