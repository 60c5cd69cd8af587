import gc

import pytest

import extraction
from extraction.html.element import Element
from extraction.html.parsing import parse
from extraction.summarising import summarise
from extraction.values.context import Options

DETAIL = "<h1>Mug</h1><p>$9.00</p><hr><table><tr><th>Size<td>S</table><button>Add to cart</button>"
LISTING = "".join(f"<div><a href=/p/{n}>Oak bowl {n}</a><p>€{n}.50</div>" for n in range(1, 6))


def by_extract(html):
    return extraction.extract(html)


def by_summary(html):
    summary = summarise(parse(html), {}, [extraction.load_schema("product")], Options())
    return summary.readings["product"].records


def live_elements():
    return sum(isinstance(one, Element) for one in gc.get_objects())


@pytest.mark.parametrize("html", [DETAIL, LISTING], ids=["detail", "listing"])
@pytest.mark.parametrize("read", [by_extract, by_summary])
def test_a_page_is_freed_without_the_collector(read, html):
    gc.collect()
    gc.disable()
    try:
        before = live_elements()
        assert read(html)[0].evidence["price"].xpath.startswith("/html/body/")
        assert live_elements() == before
    finally:
        gc.enable()
