"""Specifications in the less tidy of their shapes."""

import pytest

import extraction
from tests.support.products import product

SHAPES = {
    "nested labels": (
        "<table><tr><td rowspan=2>Angle<td>Across<td>178°<tr><td>Down<td>170°"
        "<tr><td>Pitch<td>Across<td>0.31 mm<tr><td><td>Down<td>0.32 mm"
        "<tr><td>Panel<td colspan=2>IPS<tr><td>Ports<td colspan=2>USB</table>",
        {
            "Angle / Across": "178°",
            "Angle / Down": "170°",
            "Pitch / Across": "0.31 mm",
            "Pitch / Down": "0.32 mm",
            "Panel": "IPS",
            "Ports": "USB",
        },
    ),
    "a column of units": (
        "<table><tr><td>Power<td>750<td>W<tr><td>Weight<td>2.1<td>kg</table>",
        {"Power": "750 W", "Weight": "2.1 kg"},
    ),
    "two pairs a row": (
        "<table><tr><td class=k>Power<td class=v>45 W<td class=k>Speeds<td class=v>3</table>",
        {"Power": "45 W", "Speeds": "3"},
    ),
    "dashes": (
        "<ul><li>Width - 28 cm<li>Depth - 5 cm<li>Handle - Beech</ul>",
        {"Width": "28 cm", "Depth": "5 cm", "Handle": "Beech"},
    ),
    "one dash": ("<ul><li>Quiet - you will love it<li>Boils fast<li>Pours well</ul>", {}),
    "leaders and buttons": (
        '<dl><dt>Lid <a href="#">Help</a><dd>Glass <button><b>More</b></button>'
        "<dt>Weight.......<dd>1.3 kg</dl>",
        {"Lid": "Glass", "Weight": "1.3 kg"},
    ),
    "a picture for a value": (
        '<table><tr><th>Filter:<td><img src="yes.png"><tr><th colspan=2>Power'
        "<tr><th>Volts:<td>230</table>",
        {"Volts": "230"},
    ),
    "terms of sale": (
        "<p>Engraving: £7</p><p>Delivery time: 2 days</p><p>Shipping weight: 2 kg</p>",
        {"Shipping weight": "2 kg"},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_pairs_are_read_as_a_reader_would(shape):
    body, expected = SHAPES[shape]
    attributes = product(f"<p>£55.00</p>{body}").attributes
    assert {one.name: one.value for one in attributes} == expected


def test_a_table_in_the_column_before_the_title_is_the_product_s():
    rows = "<tr><td>Power<td>850 W<tr><td>Weight<td>1.9 kg"
    left = f"<div><p>A</p><p>B</p><div hidden><table>{rows}</table></div>{'<p>More</p>' * 5}</div>"
    right = "<div><h1>Drill Pro</h1><p>£55.00</p><button>Add to basket</button></div>"
    [record] = extraction.extract(f"<main><div>{left}{right}</div></main>")
    assert [(one.name, one.value) for one in record.attributes] == [
        ("Power", "850 W"),
        ("Weight", "1.9 kg"),
    ]
