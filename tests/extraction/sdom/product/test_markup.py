import json

import pytest

from tests.support.products import fields, json_ld, product

OFFER = {"@type": "Offer", "price": "55.00", "priceCurrency": "GBP"}
STATED = {
    "json-ld": json_ld(sku="007", offers=OFFER),
    "a graph with references": '<script type="application/ld+json">'
    + json.dumps(
        {
            "@graph": [
                {"@type": "Product", "name": "Kettle Pro", "sku": "007", "offers": {"@id": "#o"}},
                {"@id": "#o", **OFFER},
            ]
        }
    )
    + "</script>",
    "microdata": '<div itemscope itemtype="https://schema.org/Product">'
    '<meta itemprop="name" content="Kettle Pro"><meta itemprop="sku" content="007">'
    '<div itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
    '<meta itemprop="price" content="55.00"><meta itemprop="priceCurrency" content="GBP">'
    "</div></div>",
    "rdfa": '<div vocab="https://schema.org/" typeof="Product">'
    '<meta property="name" content="Kettle Pro"><meta property="sku" content="007">'
    '<div property="offers" typeof="Offer"><meta property="price" content="55.00">'
    '<meta property="priceCurrency" content="GBP"></div></div>',
    "open graph": '<meta property="og:type" content="product">'
    '<meta property="product:price:amount" content="55.00">'
    '<meta property="product:price:currency" content="GBP">'
    '<meta property="product:retailer_item_id" content="007">',
    "state": '<script>window.state = {"menu": {"name": "Mugs"}, "page": {"item": {"sku": "007",'
    '"images": [{"w": 1}], "name": "Kettle Pro", "price": {"amount": 55.00, "currency": "GBP"}}}}'
    "</script>",
}


@pytest.mark.parametrize("markup", STATED.values(), ids=STATED)
def test_markup_supplies_what_is_not_shown(markup):
    record = product(markup)
    found = record.fields
    assert (found["price"], found["currency"], found["sku"]) == ("55.00", "GBP", "007")
    assert record.evidence["price"].method == "markup"


@pytest.mark.parametrize("markup", STATED.values(), ids=STATED)
def test_the_shown_price_and_its_currency_outrank_stale_markup(markup):
    record = product(f"{markup}<p>€49.00</p>")
    assert (record.fields["price"], record.fields["currency"]) == ("49.00", "EUR")
    assert record.evidence["price"].method == "visual"


def test_markup_that_states_the_struck_price_does_not_revive_it():
    found = fields("<p><s>£55.00</s> £49.00</p>", head=json_ld(offers=OFFER))
    assert (found["price"], found["regular_price"]) == ("49.00", "55.00")


def test_markup_settles_which_of_two_shown_sums_is_the_price():
    body = "<p>Filter £8.00</p><p>Boils fast.</p><p>Kettle £55.00</p>"
    assert fields(body, head=json_ld(offers=OFFER))["price"] == "55.00"


def test_markup_says_which_dollar_is_meant():
    head = json_ld(offers={**OFFER, "priceCurrency": "CAD"})
    assert fields("<p>$55.00</p>", head=head)["currency"] == "CAD"


def test_of_two_markups_that_disagree_the_one_that_the_text_bears_out_wins():
    head = json_ld(offers=OFFER) + '<meta property="og:price:amount" content="49.00">'
    assert fields("<p hidden>£49.00</p>", head=head)["price"] == "49.00"


def test_a_price_on_request_is_not_filled_from_markup():
    assert "price" not in fields("<p>Call for price</p>", head=json_ld(offers=OFFER))


def test_the_offer_in_a_neighbour_s_card_is_not_the_product_s():
    card = (
        '<div><h3><a href="/p/mug">Tall mug</a></h3>'
        '<p itemscope itemtype="https://schema.org/Offer">'
        '£<b itemprop="price">5.00</b></p></div>'
    )
    assert "price" not in fields("<p>SKU: K1</p><p>Sold out</p>", button="", after=card)


def test_markup_of_another_product_is_ignored():
    found = fields("<p>£9.00</p>", head=json_ld(name="Toaster", sku="T1", brand="Crumb"))
    assert not {"sku", "brand"} & found.keys()


@pytest.mark.parametrize(
    "broken",
    [
        '{"@type": "Product", "name": "Kettle "Pro""}',
        "[" * 100_000,
        "null",
        '{"@type": {"a": 1}, "offers": [[], 3, null], "name": ["Kettle Pro", {}]}',
        '{"@type": "Product", "@id": "a", "offers": {"@id": "a"}, "sku": {"@value": []}}',
        '{"@type": "Product", "offers": {"price": 1e999, "priceCurrency": 7}, "image": "http://["}',
        '{"@type": "Product", "aggregateRating": {"ratingValue": 4, "bestRating": 0}}',
        '{"@type": "Product", "sku": "\\ud83d"}',
    ],
    ids=lambda source: source[:40],
)
def test_broken_markup_costs_nothing(broken):
    head = f'<script type="application/ld+json">{broken}</script>' + json_ld(brand="Hearth")
    found = fields("<p>£49.00</p>", head=head)
    assert (found["price"], found["brand"]) == ("49.00", "Hearth")
    assert json.dumps(found, ensure_ascii=False).encode()


def test_the_other_terms_of_markup():
    head = json_ld(
        brand={"@type": "Brand", "name": "Hearth &amp; Co"},
        gtin13=4006381333931,
        mpn="KP-1",
        color="Red",
        category="Kitchen > Kettles",
        description="<p>Boils in two minutes.</p>",
        image=[{"@type": "ImageObject", "url": "/k.jpg"}],
        aggregateRating={"ratingValue": 9, "bestRating": 10, "reviewCount": "12"},
        offers={
            "@type": "AggregateOffer",
            "lowPrice": 55,
            "highPrice": 60.5,
            "priceCurrency": "GBP",
            "availability": "https://schema.org/PreOrder",
        },
    )
    assert fields("", head=head) == {
        "name": "Kettle Pro",
        "url": "https://shop.example/p/kettle",
        "price": "55",
        "price_max": "60.5",
        "currency": "GBP",
        "availability": "PreOrder",
        "brand": "Hearth & Co",
        "gtin": "4006381333931",
        "mpn": "KP-1",
        "color": "Red",
        "category": "Kettles",
        "description": "Boils in two minutes.",
        "image": "https://shop.example/k.jpg",
        "rating": 4.5,
        "review_count": 12,
    }
