"""Markup as schema.org defines it, and the state that storefronts embed."""

import json
from decimal import Decimal
from html import escape

import pytest

from extraction.html.markup import read_markup, read_product
from extraction.html.markup.state import read_state
from extraction.html.parsing import parse

URL = "https://shop.example/p/kettle"


def block(data):
    source = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{source}</script>'


def kettle(**stated):
    return block({"@type": "Product", "name": "Kettle", **stated})


def product(html, url=URL):
    document = parse(html, url)
    [item] = read_markup(document).products
    return read_product(item, document)


def embedded(html, url=URL, shown=()):
    document = parse(html, url)
    [item] = read_state(document, "Kettle", set(map(Decimal, shown)))
    return read_product(item, document)


def values(found):
    return {term: stated.value for term, stated in found.terms.items()}


def variants(found):
    return [(*one.options, *values(one).values()) for one in found.variants]


@pytest.mark.parametrize(
    ("written", "currency", "price"),
    [
        ("19.989999999999998", "EUR", "19.99"),
        ("419.004001", "GBP", "419.00"),
        ("7.1250000001", "KWD", "7.125"),
        ("0.00123", "USD", "0.00123"),
        ("1.659", "EUR", "1.659"),
        ("1.25E7", "IDR", "12500000"),
        ("1.999e+1", "EUR", "19.99"),
        ('"55.0000"', "EUR", "55.00"),
        ('".99"', "USD", "0.99"),
        ('"45.000"', "CLP", "45000"),
        ('"1.234,50 €"', "EUR", "1234.50"),
        ('{"@value": "55"}', "EUR", "55"),
    ],
)
def test_a_number_in_any_spelling(written, currency, price):
    offer = f'{{"price": {written}, "priceCurrency": "{currency}"}}'
    assert values(product(block(f'{{"@type": "Product", "offers": {offer}}}')))["price"] == price


@pytest.mark.parametrize(
    ("other", "more"),
    [
        ({"price": 40, "validForMemberTier": {"@id": "#gold"}}, {}),
        ({"price": 5, "@type": "DeliveryChargeSpecification"}, {}),
        ({"price": 5, "priceComponentType": "https://schema.org/Installment"}, {}),
        ({"price": 40, "validThrough": "2001-01-31T00:00:00Z"}, {}),
        ({"price": 40, "validFrom": "2999-01-01", "priceType": "SalePrice"}, {}),
        ({"price": 11, "referenceQuantity": {"value": 1, "unitCode": "KGM"}}, {}),
        ({"price": 46, "valueAddedTaxIncluded": False}, {}),
        ({"price": 70, "priceType": "schema:StrikethroughPrice"}, {"regular_price": "70"}),
        ({"price": 70, "priceType": {"@id": "schema:ListPrice"}}, {"regular_price": "70"}),
        (
            {"price": 50, "eligibleQuantity": {"minValue": 10}},
            {"price_tiers": [{"min_quantity": 10, "price": "50"}]},
        ),
    ],
)
def test_the_price_is_the_one_in_force_for_anyone(other, more):
    found = product(kettle(offers={"priceSpecification": [other, {"price": 55}]}))
    assert values(found) == {"price": "55", **more}


def test_a_sale_sets_the_offer_s_own_price_aside():
    sale = {"price": 40, "priceType": "https://schema.org/SalePrice"}
    found = product(kettle(offers={"price": 55, "priceSpecification": sale}))
    assert values(found) == {"price": "40", "regular_price": "55"}


def test_an_ended_or_used_offer_counts_only_when_there_is_no_other():
    ended = {"price": 40, "priceValidUntil": "2001-01-31"}
    used = {"price": 30, "itemCondition": "https://schema.org/UsedCondition"}
    assert values(product(kettle(offers=[ended, used, {"price": 55}])))["price"] == "55"
    assert values(product(kettle(offers=ended)))["price"] == "40"


@pytest.mark.parametrize(
    "written", ["schema:SoldOut", {"@id": "http://schema.org/OutOfStock"}, "out of stock"]
)
def test_availability_in_any_spelling(written):
    found = product(kettle(offers={"availability": written}))
    assert values(found) == {"availability": "OutOfStock"}


def test_a_reference_reaches_into_another_block():
    html = kettle(offers={"@id": "#o", "@type": "Offer"}) + block({"@id": "#o", "price": 55})
    assert values(product(html)) == {"price": "55"}


def test_an_offer_may_hold_its_product():
    offer = {"@type": "Offer", "price": 55, "itemOffered": {"@type": "Product", "sku": "K1"}}
    assert values(product(block(offer))) == {"price": "55", "sku": "K1"}


@pytest.mark.parametrize(
    ("stated", "gtin"),
    [
        ({"isbn": "0-8044-2957-X"}, "9780804429573"),
        ({"productID": "isbn:0306406152"}, "9780306406157"),
        ({"isbn": "978-0-306-40615-7"}, "9780306406157"),
        ({"isbn": "0306406153"}, None),
        ({"gtin12": 36000291452}, "036000291452"),
    ],
)
def test_a_gtin_from_an_isbn_or_a_number(stated, gtin):
    assert values(product(kettle(**stated))).get("gtin") == gtin


def test_microdata_with_stray_types_and_properties_kept_elsewhere():
    found = product(
        '<p id="far"><b itemprop="sku">K1</b></p>'
        '<div itemscope itemtype="https://schema.org/Product" itemref="far">'
        '<span itemprop="brand" itemscope itemtype="https://schema.org/Brand">Hearth</span>'
        '<div itemprop="offers" itemtype="https://schema.org/Offer"><b itemprop="price">55</b>'
        '<link itemprop="availability" itemtype="https://schema.org/ItemAvailability"'
        ' href="https://schema.org/InStock"></div></div>'
    )
    assert values(found) == {"price": "55", "sku": "K1", "availability": "InStock"}
    assert found.item.value("brand").text == "Hearth"


def sized(size, price, state, **more):
    offer = {"price": price, "availability": state, "url": f"{URL}?size={size}"}
    return {"@type": "Product", "sku": f"K-{size}", "size": size, "offers": offer, **more}


GROUP = {"@type": "ProductGroup", "@id": "#g", "name": "Kettle", "productGroupID": "K"}
GROUPS = {
    "nested": {**GROUP, "hasVariant": [sized("S", 40, "InStock"), sized("L", 55, "SoldOut")]},
    "side by side": [
        GROUP,
        sized("S", 40, "InStock", isVariantOf={"@id": "#g"}),
        sized("L", 55, "SoldOut", inProductGroupWithID="K"),
    ],
}


@pytest.mark.parametrize("group", GROUPS.values(), ids=GROUPS)
def test_a_group_s_variants_and_the_one_that_the_address_chooses(group):
    assert variants(product(block(group))) == [
        (("Size", "S"), "40", "K-S", "InStock", f"{URL}?size=S"),
        (("Size", "L"), "55", "K-L", "OutOfStock", f"{URL}?size=L"),
    ]
    assert values(product(block(group)))["price"] == "40"
    chosen = product(block(group), f"{URL}?ref=mail&size=L")
    assert values(chosen) == {"price": "55", "sku": "K-L", "availability": "OutOfStock"}


def test_offers_are_variants_only_when_they_differ_in_name_or_code():
    named = [{"name": "Kettle - Red", "price": 40}, {"name": "Kettle - Blue", "price": 55}]
    assert variants(product(kettle(offers=named))) == [
        (("Option", "Red"), "40"),
        (("Option", "Blue"), "55"),
    ]
    assert not product(
        kettle(offers=[{"price": 40, "sku": "K"}, {"price": 55, "sku": "K"}])
    ).variants


def state(**data):
    return f"<script>var item = {json.dumps({'title': 'Kettle', **data})}</script>"


@pytest.mark.parametrize(
    ("data", "shown", "price"),
    [
        ({"price": 4200}, ["42"], "42.00"),
        ({"price": 4200}, ["4200"], "4200"),
        ({"price": 43000000.0}, ["430000"], "430000.00"),
        ({"price": 4200, "price_min": 4200}, [], "42.00"),
        ({"price": "42.00", "price_min": "42.00"}, [], "42.00"),
        ({"price_cents": 4200}, [], "42.00"),
        ({"price": {"centAmount": 4200}}, [], "42.00"),
        ({"prices": {"price": "4200", "currency_minor_unit": 2}}, [], "42.00"),
    ],
)
def test_state_may_count_in_cents(data, shown, price):
    assert values(embedded(state(**data), shown=shown))["price"] == price


SIZES = [
    {"id": 71, "name": "Kettle - S", "option1": "S", "price": 4000, "available": True},
    {"id": 72, "name": "Kettle - L", "option1": "L", "price": 5500, "compare_at_price": 7000},
]


@pytest.mark.parametrize(
    ("html", "name"),
    [
        (state(options=["Size"], variants=SIZES), "Size"),
        (f'<script type="application/json">{json.dumps(SIZES)}</script>', "Option"),
    ],
)
def test_the_variants_of_state(html, name):
    found = embedded(html, f"{URL}?variant=72")
    assert variants(found) == [((name, "S"), "40.00", "InStock"), ((name, "L"), "55.00", "70.00")]
    assert values(found)["price"] == "55.00"


def test_the_variants_of_an_order_form_go_by_the_words_that_it_shows():
    listed = [
        {"attributes": {"attribute_vol": key}, "display_price": price}
        for key, price in (("1-l", 40), ("2-l", 55))
    ]
    found = embedded(
        f'<form data-variations="{escape(json.dumps(listed))}"><label for="v">Volume</label>'
        '<select id="v" name="attribute_vol"><option value="1-l">1 litre</option>'
        '<option value="2-l">2 litres</option></select></form>',
        f"{URL}?attribute_vol=2-l",
    )
    assert [one.options for one in found.variants] == [
        [("Volume", "1 litre")],
        [("Volume", "2 litres")],
    ]
    assert values(found) == {"price": "55"}


@pytest.mark.parametrize(
    "prices",
    [
        {
            "optionPrices": {
                "1": {"finalPrice": {"amount": 40}},
                "2": {"finalPrice": {"amount": 55}},
            }
        },
        {"basePrice": "40"},
    ],
)
def test_the_variants_of_a_matrix_of_options_cost_their_whole_price(prices):
    options = [
        {"label": "S", "price": "0", "products": ["1"]},
        {"label": "L", "price": "15", "products": ["2"]},
    ]
    matrix = {"attributes": {"9": {"label": "Size", "options": options}}, **prices}
    found = embedded(f"<script>configure({json.dumps(matrix)})</script>")
    assert variants(found) == [(("Size", "S"), "40"), (("Size", "L"), "55")]
