import sys

import pytest
from scrapy.settings import Settings

from crawler.browser import require_browser
from crawler.browser.choice import FRUITLESS_TRIES, RenderChoice
from crawler.errors import UsageError
from extraction.html.parsing import parse
from extraction.schemas import load_schema
from extraction.summarising import summarise
from extraction.values.context import Options
from tests.crawler.browser.shops import product

UNPRICED = product("Kettle", "55.00")
PRICED = product("Kettle", "55.00", scripted=False)
# Nothing shows that a script will add the price.
UNMARKED = UNPRICED.replace("<p id=price></p>", "")


def page(path, html):
    document = parse(html, f"https://shop.example{path}")
    return summarise(document, {}, [load_schema("product")], Options())


def test_what_paid_is_remembered_for_like_pages():
    choice = RenderChoice()
    assert not choice.wants(page("/p/pan", UNMARKED))
    choice.learn(page("/p/kettle", UNPRICED), page("/p/kettle", PRICED))
    assert choice.wants(page("/p/pan", UNMARKED))
    assert not choice.wants(page("/p/pan", PRICED))
    assert not choice.wants(page("/guides/pan", UNMARKED))


def test_what_never_pays_is_given_up_but_for_shells():
    choice, unpriced = RenderChoice(), page("/p/kettle", UNPRICED)
    for _ in range(FRUITLESS_TRIES):
        assert choice.wants(unpriced)
        choice.learn(unpriced, unpriced)
    assert not choice.wants(unpriced)
    assert choice.wants(page("/p/pan", "<div id=root></div><script src=app.js></script>"))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "scrapy_playwright", None)
    with pytest.raises(UsageError, match=r"pip install '\.\[browser\]'"):
        require_browser(Settings())
