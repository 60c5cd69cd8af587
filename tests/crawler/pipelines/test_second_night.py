"""A page is not read again for a new comment, token or clock, and always is for a new value."""

import random
import subprocess
import sys

import pytest
from selectolax.lexbor import LexborHTMLParser

from crawler.analysis.sameness import read_the_same
from crawler.store import open_store
from tests.support.crawling import run_spider
from tests.support.server import serve
from tests.support.templated import NAMES, path_of, shop
from tests.support.trials import timeless


@pytest.mark.parametrize(
    ("page", "is_same"),
    [
        ("<p>£5</p><!-- made in {} ms -->", True),
        ('<script nonce="abcdefg{}">go()</script>', True),
        ('<meta name="csrf-token" content="abcdefg{}">', True),
        ('<input name="form_key" type="hidden" value="abcdefg{}">', True),
        ('<script>var shop = {{"token":"abcdefg{}"}}</script>', True),
        ("<footer>Made on Tue, {0} Dec 2026 at 02:0{0}:17 in 0.03{0} s</footer>", True),
        (
            '<script>log({{"at":"2026-01-0{0}T02:00:0{0}Z", serverTime: 179858880{0}}})</script>',
            True,
        ),
        ("<script>var visit = '9f8e7d6c5b4a392{}'</script><p>£5</p>", True),
        ("<p>Taken: 2027-03-0{}</p>", False),
        ('<script>var item = {{"sku":"0123456789abcde{}"}}</script>', False),
        ('<script>var item = {{"price":179858880{}}}</script>', False),
        ('<p class="c-9f8e7d6c5b4a392{}">£5</p>', False),
        ("<style>/* 02:0{} */</style>", False),
        ("<p>1.12.202{}5</p>", False),
        ("<svg><![CDATA[<!-- {} -->]]></svg>", False),
        ("<!--${}-->", False),
        ("<p>£{}</p><!-- a -->", False),
        ('<script><!--\nvar price = "{}" //--></script>', False),
        ('<p data-price="<!-- {} -->">', False),
        ("<!--> £{} <!-- a -->", False),
        ("<!-- a --!> £{} <!-- b -->", False),
        ('<input name="sku" value="abcdefg{}">', False),
        ('<img src="/a.jpg?token=abcdefg{}">', False),
    ],
)
def test_only_comments_tokens_and_clocks_may_differ(page, is_same):
    earlier, later = (page.format(night).encode() for night in (1, 2))
    assert read_the_same(earlier, later, b"2027-03-01 0123456789abcde1") is is_same


def test_no_edit_is_missed_that_a_browser_would_see():
    """Of these parts none is a token or a clock, so only comments may differ."""
    parts = [
        *("<!--", "-->", "--!>", "<!-->", "<p>", "</p>", '<a b="', "<a b='", '"', "'", ">", "<"),
        *("<script>", "</script>", "<SCRIPT ", "<title>", "</title>", "<style>", "</style>"),
        *("x", "y", "=", " ", "-"),
    ]

    def seen(source):
        parser = LexborHTMLParser("<body>" + "".join(source))
        for node in list(parser.root.traverse(include_text=True)):
            if node.is_comment_node:
                node.decompose()
        return parser.html

    chance, excused = random.Random(0), 0
    for _ in range(20_000):
        earlier = chance.choices(parts, k=chance.randint(1, 9))
        later, place = earlier[:], chance.randint(0, len(earlier))
        later[place : place + chance.randint(0, 2)] = chance.choices(parts, k=chance.randint(0, 2))
        if earlier != later and read_the_same(
            *("".join(s).encode() for s in (earlier, later)), b""
        ):
            excused += 1
            assert seen(earlier) == seen(later), (earlier, later)
    assert excused > 1000


def test_a_restless_shop_is_read_only_where_a_value_changed(tmp_path):
    def night(number, pages):
        restless = f"<footer>Made at 02:0{number}:17</footer><!-- {number} -->"
        server.pages = {path: html + restless for path, html in pages.items()}
        return run_spider(tmp_path / "store.db", start=server.url).crawler.stats

    pages, changed = shop(), path_of(NAMES[0])
    dated = path_of(NAMES[1])
    pages[dated] = pages[dated].replace("</h1>", "</h1><p>Baked on: 2026-01-05</p>")
    edits = {
        changed: pages[changed].replace("£20.00", "£19.00"),
        dated: pages[dated].replace("2026-01-05", "2026-01-06"),
    }
    with serve({}) as server:
        night(1, pages)
        stats = night(2, pages | edits)
    assert (stats.get_value("pages/analysed"), stats.get_value("pages/reused")) == (
        2,
        len(pages) - 2,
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


def test_a_menu_is_walked_once_and_its_pages_are_all_read(tmp_path):
    topics = [f"/help/{number}" for number in range(12)]
    menu = "".join(f'<li><a href="{path}">Topic {path[6:]}</a></li>' for path in topics)
    pages = shop() | {path: f"<h1>Topic {path[6:]}</h1><p>Ask us.</p>" for path in topics}
    pages = {path: f"<nav><ul>{menu}</ul></nav>{html}" for path, html in pages.items()}
    found = []
    with serve(pages) as server:
        for reuses in (True, False):
            run_spider(tmp_path / f"{reuses}.db", {"REUSE_WORK": reuses}, start=server.url)
            with open_store(tmp_path / f"{reuses}.db") as store:
                [harvest] = store.harvests.find()
                stored = list(store.pages.scan(harvest))
                wanted = [want.url for page in stored for want in page.wants]
                places = {page.url: page.place for page in stored}
                records = timeless(store.records.of_harvest(harvest))
            found.append((places, records))
            assert (wanted.count(server.url_of(topics[0])) == 1) is reuses
    assert found[0] == found[1]
    assert len(places) == len(pages)


def test_the_spider_starts_without_loading_the_analysis():
    program = "import sys, crawler.commands.crawl; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "extraction.site.reader" in loaded
    assert not [name for name in loaded if name.startswith("extraction.sdom.finders")]


def test_a_product_that_was_read_by_a_longer_way_is_not_asked_for_again(tmp_path):
    def site(names):
        cards = "".join(
            f'<li><a href="/collections/all/products/{n}"><img src="/{n}.jpg">{name}</a> £2{n}.00'
            for n, name in names.items()
        )
        pages = {"/": f"<h1>Goods</h1><ul>{cards}</ul>"}
        for n, name in names.items():
            pages[f"/collections/all/products/{n}"] = pages[f"/products/{n}"] = (
                f'<link rel="canonical" href="/products/{n}"><h1>{name}</h1>'
                f"<p>£2{n}.00</p><button>Add to basket</button>"
            )
        return pages

    names = dict(enumerate(NAMES))
    with serve(site(names)) as server:
        run_spider(tmp_path / "store.db", start=server.url)
        del names[0]
        server.pages = site(names)
        run_spider(tmp_path / "store.db", start=server.url)
    assert [target for target in server.targets if target.startswith("/prod")] == ["/products/0"]
    with open_store(tmp_path / "store.db") as store:
        assert next(store.harvests.find()).counts["gone"] == 1
