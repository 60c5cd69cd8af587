"""Pages that lack the stylesheets, headings or words that would make them plain."""

import pytest

import extraction
from extraction.blocks.regions.finding import is_logo
from tests.support.products import BUTTON, URL, fields, json_ld

SCRIPT = '<script src="/shop.js"></script>'


@pytest.mark.parametrize(
    ("body", "price", "former"),
    [
        ("<p>Hapo £70.00</p><p>Sasa £56.00</p><p>-20%</p>", "56.00", "70.00"),
        ("<p>Hapo £70.00</p><p>Sasa £55.00</p><p>Okoa £15.00</p>", "55.00", "70.00"),
        (
            "<p>70,00 €</p><p><span>56,00 €</span><span>20% de descuento</span></p>",
            "56.00",
            "70.00",
        ),
        ("<p>£70.00</p><p>Buy 3 for £56.00 each and save 20%</p>", "70.00", None),
        ("<p>£70.00</p><p>£66.50 kwa pesa (5%)</p>", "70.00", None),
        ("<p>Large £30.00</p><p>Medium £20.00</p><p>£10.00</p>", "30.00", None),
        ("<p><b>-5%</b> 9,03 € Prezzo di listino 9,50 €</p>", "9.03", "9.50"),
        ("<p>$22.00<i>Regular Price</i></p><p>$17.60<i>Sale Price</i></p>", "17.60", "22.00"),
        ("<p>de R$ 259,90</p><p>R$ 199,90</p><p>R$ 189,91 no pix</p>", "199.90", "259.90"),
        ("<p>£80.00 £70.00</p><p>-20%</p><p>£56.00</p>", "56.00", "80.00"),
        ("<p>Listaár: 12.990 Ft</p><p>Akciós ár: 9.990 Ft</p>", "9990", "12990"),
        ("<p>1 295:-</p><p>Delbetala från 79 kr/mån</p>", "1295", None),
    ],
)
def test_a_sale_is_told_by_its_arithmetic_or_its_words(body, price, former):
    found = fields(body)
    assert (found["price"], found.get("regular_price")) == (price, former)


def test_a_bare_pair_needs_no_box_of_its_own():
    assert fields("<p>£70</p><p>£55</p><p>Steel</p><p>Spare filter £4</p>")["price"] == "55"


def test_a_range_may_begin_with_a_spaced_number():
    found = fields("<p>3 990 – 5 290 Kč</p>", lang="cs")
    assert (found["price"], found["price_max"]) == ("3990", "5290")


@pytest.mark.parametrize(
    "html",
    [
        '<title>Kettle Pro</title><h1><b>Hearth</b><a href="/"><img src="l.png"></a></h1>'
        "<div>Kettle Pro</div>",
        "<title>Kettle Pro | Hearth</title><div>Kettle Pro<span>ID</span><span>4471</span></div>",
        '<title>Hearth</title><div class="product-name">Kettle Pro<br>[KP-17]</div>',
        "<title>Kettle Pro | Hearth</title><h2>Reviews of the new Kettle Pro</h2><p>Kettle Pro</p>",
    ],
)
def test_the_name_needs_no_heading(html):
    [record] = extraction.extract(f"{html}<p>£55.00</p>{BUTTON}", URL)
    assert record.fields["name"] == "Kettle Pro"


def test_a_page_that_shows_no_heading_yet_is_read_from_its_state():
    state = '{"item": {"id": "KP17", "name": "Kettle Pro", "price": {"current": {"value": 55}}}}'
    html = f'<title>Kettle Pro | Hearth</title><a href="/">Home</a><script>{state}</script>'
    [record] = extraction.extract(html, URL)
    assert [record.fields[term] for term in ("name", "price", "sku")] == [
        "Kettle Pro",
        "55",
        "KP17",
    ]
    assert record.evidence["name"].method == "markup"


@pytest.mark.parametrize(
    "script",
    [
        "track({products: [{name: 'Kettle Pro', sku: 'KP-17', price: '55.00', list: f(1, 2),}]})",
        r'state = JSON.parse("{\"name\":\"Kettle Pro\",\"sku\":\"KP-17\",\"price\":55.00}")',
    ],
)
def test_state_need_not_be_json(script):
    found = fields(f"<script>{script}</script>")
    assert (found["sku"], found["price"]) == ("KP-17", "55.00")


def test_markup_alone_does_not_sell_out_what_has_a_working_button():
    head = json_ld(offers={"price": "55.00", "availability": "OutOfStock"})
    assert fields("<p>£55.00</p>", head=head)["availability"] == "InStock"
    assert fields("<p>£55.00</p>", head=head, button="")["availability"] == "OutOfStock"


def test_one_size_in_stock_is_enough_when_each_is_a_product_in_the_markup():
    states = ("OutOfStock", "InStock")
    head = "".join(json_ld(offers={"price": "55.00", "availability": one}) for one in states)
    assert fields("<p>£55.00</p>", head=head, button="")["availability"] == "InStock"


@pytest.mark.parametrize(
    ("remark", "availability"),
    [
        ("<p>Sold out</p>", "InStock"),
        ('<p style="color: red">Sold out</p>', "OutOfStock"),
        ("<p>Availability: Sold out</p>", "OutOfStock"),
        ('<p style="color: red">Pickup not available</p>', "InStock"),
    ],
)
def test_an_unstyled_notice_beside_a_working_button_is_the_template_s(remark, availability):
    assert fields(f"<p>£55.00</p>{remark}", head=SCRIPT).get("availability") == availability


@pytest.mark.parametrize(
    ("body", "price", "currency"),
    [
        ('<p><b>1 150</b> <i class="fa fa-rub"></i></p><p>Delivery 300 ₽</p>', "1150", "RUB"),
        ('<p><span><i class="icon-inr"></i>699</span></p>', "699", "INR"),
        ("<p>85p</p>", "0.85", "GBP"),
        ("<p>129<sup>-</sup></p>", "129", None),
        ("<p>Any 2 for £3.00</p><p>£1.75</p>", "1.75", "GBP"),
        ("<p>10 Stück (0,45 € / 1 Stück)</p><p>4,49 €</p>", "4.49", "EUR"),
        ("<p>£19.95 per m²</p><p>Grout to match £4.50</p>", "19.95", "GBP"),
        ("<select><option>1 l - £29<option selected>2 l - £39</select>", "39", "GBP"),
        (
            "<table><tr><td>Původně<td>1 499 Kč<tr><td>Cena s DPH<td>1 199 Kč"
            "<tr><td>bez DPH<td>991 Kč</table>",
            "1199",
            "CZK",
        ),
    ],
)
def test_prices_that_are_easily_missed(body, price, currency):
    found = fields(body, lang="en-GB")
    assert (found["price"], found.get("currency")) == (price, currency)


def test_markup_that_keeps_the_former_price_does_not_undo_a_sale():
    head = json_ld(offers={"price": "120.00"})
    assert fields("<p><span>$120.00</span> <span>$84.00</span></p>", head=head)["price"] == "84.00"


def test_a_small_extra_does_not_stand_in_for_a_price_that_only_the_markup_has():
    head = json_ld(offers={"price": "55.00"})
    assert fields("<p>Descaler £3.50</p>", head=head)["price"] == "55.00"


def test_swatches_and_lists_of_sizes_are_variants():
    found = fields(
        '<p>£55</p><p>Colour:</p><input type=radio name=c id=r checked><label for=r title="Red">'
        '</label><input type=radio name=c id=b><label for=b title="Blue"></label>'
        '<p>Size:</p><ul><li><a href="#">S</a><li class="disabled"><a href="#">M</a></ul>'
    )
    assert found["color"] == "Red"
    assert [(one["options"][0]["value"], one.get("availability")) for one in found["variants"]] == [
        ("Red", None),
        ("Blue", None),
        ("S", None),
        ("M", "OutOfStock"),
    ]


@pytest.mark.parametrize("label", ["Regular price", "Regular price Sale price"])
def test_a_regular_price_that_is_not_reduced_is_the_price(label):
    found = fields(f"<p>{label} £55.00</p><p>Steel</p><p>Spare filter £4.00</p>")
    assert (found["price"], found.get("regular_price")) == ("55.00", None)


@pytest.mark.parametrize(
    "button",
    ['<button class="btn add-to-cart">Weka</button>', '<input type="image" src="/AddToCart.gif">'],
)
def test_a_buy_button_is_known_by_its_name_when_its_label_is_not(button):
    assert fields("<p>£55.00</p>", button=button)["availability"] == "InStock"


@pytest.mark.parametrize(
    "extra",
    [
        "<select><option>12 months £9.00<option>24 months £14.00</select>",
        "<table><tr><th>Shop<th>Shipping<th>Price<tr><td>Ada<td>Free<td>£56.00"
        "<tr><td>Ben<td>2 days<td>£57.00</table>",
        "<p>From 2 parcels: £4.00</p><p>From 5 parcels: £3.00</p>",
    ],
)
def test_warranties_other_sellers_and_postage_are_neither_variants_nor_tiers(extra):
    found = fields(f"<p>£55.00</p>{extra}", head=json_ld(sku="KP-17"))
    assert found["price"] == "55.00"
    assert not {"variants", "price_tiers"} & found.keys()


@pytest.mark.parametrize(
    ("href", "expected"), [("/", True), ("/?product=7", False), ("p/7", False)]
)
def test_only_a_heading_that_leads_home_is_a_logo(href, expected):
    layout = extraction.analyze(f'<h1><a href="{href}">Hearth</a></h1>', URL).view.layout
    assert is_logo(layout, layout.document.first("h1")) is expected


def test_tiers_are_read_in_other_languages():
    tiers = fields("<p>1 do 9 szt. 55,00 zł</p><p>10 do 49 szt. 49,00 zł</p>", lang="pl")
    assert [tier["min_quantity"] for tier in tiers["price_tiers"]] == [1, 10]
