"""Where a product's own code is found, and in which order."""

import pytest

from extraction.sdom.finders.addressed import code_in_address
from tests.support.products import fields, json_ld

PRICE = "<p>£55.00</p>"
SITE = "https://shop.example"


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("/kettle-p4471920.html", "4471920"),
        ("/hearth/K4471920.htm", "K4471920"),
        ("/kettle-20411-4471920.html", "4471920"),
        ("/c72a4471920/kettle.html", "4471920"),
        ("/kettle/dp/B07KT41N1B/ref=sr_1", "B07KT41N1B"),
        ("/show.php?id=7700&product_id=4471", "4471"),
        ("/show.php?id=44719", "44719"),
        ("/kettle?pid=KETFHZ8GY", "KETFHZ8GY"),
        ("/kettle-2020?page=2&id=7", None),
        ("/kettle-pro-30000", None),
    ],
)
def test_the_code_in_an_address(path, code):
    assert code_in_address(SITE + path, "Kettle Pro 30000") == code


def test_a_shown_code_that_the_address_confirms_needs_no_label():
    shown = f"{PRICE}<p><span>Steel</span> - <span>4471/920</span></p>"
    head = json_ld(sku="88110-1")
    assert fields(shown, url=f"{SITE}/kettle-p04471920", head=head)["sku"] == "4471/920"
    assert fields(shown, head=head)["sku"] == "88110-1"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('<div class="product-sku">KP-17</div>', "KP-17"),
        ('<div class="product-sku">Steel</div>', None),
        ("<p><span>Article Number</span><span>002.638.50</span></p>", "002.638.50"),
        ("<p>Item No.88213</p>", "88213"),
        ("<p>Size 1 l•Item 20313</p>", "20313"),
        ("<p>Réf : 350 123 456 - bleu</p>", "350 123 456"),
        ("<p>#059-1234-6</p>", "059-1234-6"),
        ("<p>Part number: BV-050</p>", "BV-050"),
        ("<p>Manufacturer part number: BV-050</p>", None),
        ("<p>Артикул ЧК-17</p>", "ЧК-17"),
        ("<p>SKU: KP-1700 Kettle</p>", "KP-1700"),
        ("<p>Boils fast.</p>" * 30 + "<p>Item #44719</p>", "44719"),
        ('<input type="hidden" name="product_id" value="4471">', "4471"),
        (
            '<label>Size</label><select><option data-sku="KP-1">1 l</option>'
            '<option data-sku="KP-2" selected>2 l</option></select>',
            "KP-2",
        ),
    ],
)
def test_codes_with_no_plain_label(body, code):
    assert fields(PRICE + body).get("sku") == code


def test_the_canonical_address_may_carry_the_code():
    assert fields(PRICE, head='<link rel="canonical" href="/p/kettle/44719">')["sku"] == "44719"


@pytest.mark.parametrize(("price", "code"), [("55.00", "77812"), ("9.00", None)])
def test_markup_under_an_internal_name_is_known_by_its_price(price, code):
    head = json_ld(name="HRT-KTL STL", sku="77812", offers={"price": price})
    assert fields(PRICE, head=head).get("sku") == code


def test_markup_under_an_internal_name_is_known_by_its_address():
    head = json_ld(name="HRT-KTL STL", sku="77812", url="/p/kettle")
    assert fields(PRICE, head=head)["sku"] == "77812"
