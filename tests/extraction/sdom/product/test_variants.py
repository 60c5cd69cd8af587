import html
import json

import pytest

from tests.support.products import fields, json_ld

PRICE = "<p>£20.00</p>"


def variant(value, name="Size", **more):
    return {"options": [{"name": name, "value": value}], **more}


SIZES = [
    variant("S", sku="K-S", price="20.00", availability="OutOfStock"),
    variant("L", sku="K-L", price="24.00", availability="InStock"),
]
STATE = {
    "title": "Kettle Pro",
    "options": ["Size"],
    "variants": [
        {"option1": "S", "sku": "K-S", "price": 2000, "available": False},
        {"option1": "L", "sku": "K-L", "price": 2400, "available": True},
    ],
}
FORM = [
    {"attributes": {"attribute_size": size}, "sku": f"K-{size}", "display_price": price}
    | {"is_in_stock": size == "L"}
    for size, price in (("S", "20.00"), ("L", "24.00"))
]
GROUP = [
    {"@type": "Product", "size": size, "sku": f"K-{size}"}
    | {"offers": {"price": price, "availability": state}}
    for size, price, state in (("S", "20.00", "OutOfStock"), ("L", "24.00", "InStock"))
]
WAYS = {
    "a table": "<table><tr><th>Size</th><th>SKU</th><th>Price</th><th>Stock</th></tr>"
    "<tr><td>S</td><td>K-S</td><td>£20.00</td><td>Sold out</td></tr>"
    "<tr><td>L</td><td>K-L</td><td>£24.00</td><td>In stock</td></tr></table>",
    "a list box": PRICE + '<label for="s">Size</label><select id="s"><option>Choose…</option>'
    '<option data-sku="K-S">S - £20.00 (sold out)</option>'
    '<option data-sku="K-L">L - £24.00 - in stock</option></select>',
    "a product group": PRICE + json_ld(**{"@type": "ProductGroup"}, hasVariant=GROUP),
    "state in cents": f'{PRICE}<script type="application/json">{json.dumps(STATE)}</script>',
    "the form": f'{PRICE}<form data-product_variations="{html.escape(json.dumps(FORM))}"></form>',
}


@pytest.mark.parametrize("body", WAYS.values(), ids=WAYS)
def test_variants_and_a_sold_out_one_does_not_sell_the_product_out(body):
    found = fields(body)
    assert found["variants"] == SIZES
    assert (found["price"], found["availability"]) == ("20.00", "InStock")
    assert "regular_price" not in found


@pytest.mark.parametrize(
    "controls",
    [
        "<p>Size: <select><option disabled>S</option><option selected>L</option></select></p>",
        '<fieldset><legend>Size</legend><label><input type="radio" name="a" disabled>S</label>'
        '<input type="radio" name="a" id="l" checked><label for="l">L</label></fieldset>',
        '<p>Size</p><div><button disabled>S</button><button aria-pressed="true">L</button></div>',
    ],
)
def test_a_disabled_option_is_a_sold_out_variant(controls):
    found = fields(PRICE + controls)
    assert found["variants"] == [variant("S", availability="OutOfStock"), variant("L")]
    assert found["size"] == "L"
    assert found.get("availability") != "OutOfStock"


@pytest.mark.parametrize(
    "sizes",
    [
        "<ul><li>S – Sold out</li><li>M</li><li>L</li></ul>",
        "<p>Size XL is sold out</p>",
        "<div><div><b>S</b><p>Sold out</p></div><div><b>L</b><p>In stock</p></div></div>",
    ],
)
def test_a_remark_on_one_size_is_not_about_the_product(sizes):
    assert fields(PRICE + sizes).get("availability") != "OutOfStock"


def test_the_product_is_sold_out_when_every_variant_is():
    box = "<p>Size: <select><option>S (sold out)</option><option>L (sold out)</option></select></p>"
    assert fields(PRICE + box)["availability"] == "OutOfStock"


def test_a_difference_in_price_is_added():
    box = "<p>Colour: <select><option>Red</option><option>Gold (+£4.00)</option></select></p>"
    assert fields(PRICE + box)["variants"][1] == variant("Gold", "Colour", price="24.00")


def test_a_choice_of_quantity_makes_no_variants():
    box = '<select name="n"><option>1</option><option>2</option><option>3</option></select>'
    assert "variants" not in fields(PRICE + box)


def test_a_choice_of_quantity_by_weight_is_a_choice_of_size():
    select = "<p>Quantity: <select><option>{}<option>{}</select></p>"
    assert len(fields(PRICE + select.format("5 kg", "25 kg"))["variants"]) == 2
    assert "variants" not in fields(PRICE + select.format("5 pieces", "25 pieces"))


def test_the_last_variant_that_is_left_is_one_still():
    def variants(option):
        state = STATE | {"variants": [STATE["variants"][1] | {"option1": option}]}
        return fields(f"<p>£24.00</p><script>show({json.dumps(state)})</script>").get("variants")

    assert variants("L") == SIZES[1:]
    assert variants("Default Title") is None


def test_an_option_that_no_variant_has_is_sold_out():
    options = [
        {"id": "1", "label": "S", "products": []},
        {"id": "2", "label": "L", "products": ["7"]},
    ]
    matrix = {"attributes": {"9": {"label": "Size", "options": options}}}
    found = fields(f"{PRICE}<script>configure({json.dumps(matrix)})</script>")["variants"]
    assert found == [variant("S", availability="OutOfStock"), variant("L")]


def test_buttons_in_boxes_of_their_own_are_one_choice():
    buttons = "".join(f"<li><button type=button>{size}</button></li>" for size in "SML")
    found = fields(f"{PRICE}<div><span>Size</span></div><ul>{buttons}</ul>")
    assert found["variants"] == [variant(size) for size in "SML"]


def test_the_code_is_that_of_the_variant_whose_price_is_shown():
    state = f'<script type="application/json">{json.dumps(STATE)}</script>'
    form = '<input type="hidden" name="product_id" value="9479704641">'
    assert fields(f"<p>£24.00</p>{form}{state}")["sku"] == "K-L"


SWATCH = '<label><input type=radio name="g[2]"><span hidden>{}</span></label>'


@pytest.mark.parametrize(
    "controls",
    [
        "<b>Colour</b>" + "".join(map(SWATCH.format, ("Sand", "Moss"))),
        "<p>Choose colour</p><div><button>Sand</button><button>Moss</button></div>",
        "<b>Colour</b><select><option value=*>- [Required] Please choose -<option>Sand<option>Moss"
        "</select>",
    ],
    ids=["spoken swatches", "asked for", "framed prompt"],
)
def test_the_options_are_what_a_buyer_may_choose(controls):
    variants = fields(PRICE + controls)["variants"]
    assert [one["options"][0]["value"] for one in variants] == ["Sand", "Moss"]
