import pytest

from extraction.html.images import background_address, image_address
from extraction.html.parsing import parse

URL = "https://shop.example/p/rug"


@pytest.mark.parametrize("slot", ["{width}", "%7Bwidth%7D"])
def test_a_template_of_an_address_gets_the_widest_size_on_offer(slot):
    document = parse(f'<img data-src="/rug_{slot}x.jpg" data-widths="[360, 1080, 720]">', URL)
    assert image_address(document, document.first("img")) == "https://shop.example/rug_1080x.jpg"


@pytest.mark.parametrize(
    ("attributes", "address"),
    [
        ("style=\"color:red; background: #fff url( '/rug.jpg' )\"", "https://shop.example/rug.jpg"),
        ('data-bg="/rug.jpg" style="background:url(/blank.gif)"', "https://shop.example/rug.jpg"),
        ('style="background-image:url(data:image/png;base64,AA.A)"', None),
        ('data-bg="dark"', None),
    ],
)
def test_a_background_picture(attributes, address):
    document = parse(f"<div {attributes}>", URL)
    assert background_address(document, document.first("div")) == address
