"""Evidence leads to its text, and confidence follows the evidence."""

from hypothesis import given, settings
from hypothesis import strategies as st

import extraction
from extraction.html.parsing import parse
from extraction.html.xml import to_lxml
from tests.support.products import URL, json_ld, page, product

PARTS = [
    *("<p>£55.00</p>", "<p>Now <b>1.299</b><sup>95</sup> € <s>1.400 €</s></p>", "<p>Price: 12</p>"),
    *("<div><p>€</p><p>19</p><p>99</p></div>", "<p>¥１２８～¥２００/件</p>", "<p>£4 ex VAT</p>"),
    *("<p>SKU: <i>K1</i> Brand: Hearth</p>", "<p>Item #4471</p>", "<p>Only <b>3</b> left</p>"),
    *("<dl><dt>EAN</dt><dd>4006381333931</dd><dt>Colour</dt><dd>Red</dd><dd>Blue</dd></dl>",),
    *("<p>4.5/5 (12 reviews)</p>", '<i title="Rated 4 out of 5"></i>', '<img src="/k.jpg">'),
    *("<p>10+ £4.50</p><p>50+ £4.00</p>", "<p>Boils a full jug in two minutes.</p>"),
    *("<p>Size: <select><option>S</option><option selected>L - £9</option></select></p>",),
    *(json_ld(mpn="KP-1", offers={"price": 7.5, "availability": "InStock"}), "<div>", "</div>"),
    *('<meta property="og:image" content="/a.jpg">', "<table><tr><td>", "<td>", "<br>", "<b>"),
]


def squeezed(text):
    return "".join(text.split())


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PARTS), max_size=7).map("".join))
def test_every_field_has_evidence_whose_xpath_leads_to_its_text(body):
    html = page("<p>$1.00</p>" * (len(body) % 2) + body)
    root, _ = to_lxml(parse(html, URL))
    for record in extraction.extract(html, URL):
        assert record.evidence.keys() == record.fields.keys()
        for proof in record.evidence.values():
            [element] = root.xpath(proof.xpath)
            held = ["".join(element.itertext()), *element.attrib.values()]
            assert any(squeezed(proof.text) in squeezed(text) for text in held), proof


def test_the_evidence_of_a_price():
    proof = product("<p>Boils fast.</p><p>Now <b>£55.00</b></p>").to_dict()["evidence"]["price"]
    assert proof.pop("confidence") > 0.9
    assert proof == {
        "text": "£55.00",
        "label": "Now",
        "page": URL,
        "xpath": "/html/body/main/p[2]/b",
        "method": "visual",
    }


def test_confidence_rises_with_agreement_and_falls_with_rivals():
    agreed = product("<p>£55.00</p>", head=json_ld(offers={"price": 55})).confidence
    plain = product("<p>£55.00</p>").confidence
    contested = product("<p>Steel £55.00</p><p>Glass £60.00</p>").confidence
    contradicted = product("<p>£55.00</p>", head=json_ld(offers={"price": 9})).confidence
    assert agreed > plain > 0.9 > max(contested, contradicted)


def test_an_entry_with_several_prices_is_trusted_less():
    prices = ["<p>£5</p>", "<p>£6</p>", "<p>Cup £7</p><p>Pot £9</p>", "<p>£8</p>"]
    cards = (f'<li><a href="/p/{n}">Mug {n}</a>{shown}</li>' for n, shown in enumerate(prices))
    records = extraction.extract(f"<h1>Mugs</h1><ul>{''.join(cards)}</ul>", URL)
    assert records[0].confidence > 0.9 > records[2].confidence
