"""A page is not read again for a new comment or token, and always is for a new value."""

import pytest

from crawler.analysis.sameness import read_the_same
from crawler.store import open_store
from tests.support.server import serve
from tests.support.templated import NAMES, path_of, shop
from tests.support.walking import run_spider


@pytest.mark.parametrize(
    ("page", "is_same"),
    [
        ("<p>£5</p><!-- made in {} ms -->", True),
        ('<script nonce="abcdefg{}">go()</script>', True),
        ('<meta name="csrf-token" content="abcdefg{}">', True),
        ('<input name="form_key" type="hidden" value="abcdefg{}">', True),
        ('<script>var shop = {{"token":"abcdefg{}"}}</script>', True),
        ("<p>£{}</p><!-- a -->", False),
        ('<script><!--\nvar price = "{}" //--></script>', False),
        ('<p data-price="<!-- {} -->">', False),
        ("<!--> £{} <!-- a -->", False),
        ("<!-- a --!> £{} <!-- b -->", False),
        ('<input name="sku" value="abcdefg{}">', False),
        ('<img src="/a.jpg?token=abcdefg{}">', False),
    ],
)
def test_only_comments_and_tokens_may_differ(page, is_same):
    assert read_the_same(page.format(1).encode(), page.format(2).encode()) is is_same


def test_a_restless_shop_is_read_only_where_a_value_changed(tmp_path):
    def night(number, pages):
        server.pages = {path: f"{html}<!-- {number} -->" for path, html in pages.items()}
        return run_spider(tmp_path / "store.db", start=server.url).crawler.stats

    pages, changed = shop(), path_of(NAMES[0])
    with serve({}) as server:
        night(1, pages)
        stats = night(2, pages | {changed: pages[changed].replace("£20.00", "£19.00")})
    assert (stats.get_value("pages/analysed"), stats.get_value("pages/reused")) == (
        1,
        len(pages) - 1,
    )
    with open_store(tmp_path / "store.db") as store:
        harvest = next(store.harvests.find())
        prices = {
            one["fields"]["name"]: one["fields"]["price"]
            for one in store.records.of_harvest(harvest)
        }
        assert all(
            store.sources.get(page.content_hash) for page in store.pages.scan(harvest, state="read")
        )
    assert prices[NAMES[0]] == "19.00"
