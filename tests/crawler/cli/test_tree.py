import shutil

import pytest

from crawler.store import open_store
from crawler.store.layout import PAGES
from crawler.store.packing import compress
from tests.support.commands import crawl, logicaldoc
from tests.support.server import serve
from tests.support.shop import CATEGORIES, Shop

PAGE = "<h1>Kettle\x1b[2J Pro</h1><p><b>Price:</b> £55</p>"
SHOP = Shop(12, per_page=2)


@pytest.fixture(scope="module")
def harvest(tmp_path_factory):
    with serve(SHOP) as server:
        result = crawl(server.url_of(CATEGORIES["Kettles"].path), tmp_path_factory.mktemp("tree"))
    assert result.status == 0, result.output
    return result.store, server


def test_a_file_gives_its_tree_with_no_control_characters(tmp_path):
    (tmp_path / "page.html").write_text(PAGE, "utf-8")
    result = logicaldoc("tree", tmp_path / "page.html")
    assert result.stdout == "Kettle\ufffd[2J Pro\n└─ Price:\n   └─ £55\n"


def test_a_url_is_read_with_its_stylesheet():
    page = '<link rel="stylesheet" href="/a.css"><div class="a">Kettle</div><p>Very quiet.</p>'
    with serve({"/": page, "/a.css": ".a { font-size: 30px }"}) as server:
        assert logicaldoc("tree", server.url).stdout == "Kettle\n└─ Very quiet.\n"


def test_a_store_gives_the_joined_tree_of_its_document(harvest):
    lines = logicaldoc("tree", "--store", harvest[0]).stdout.splitlines()
    texts = [line.lstrip("│├└─ ") for line in lines]
    kettles = SHOP.listed_in("Kettles")
    assert texts[0] == "Kettles"
    assert [text for text in texts if text.startswith("KT-")] == [one.sku for one in kettles]
    assert texts.count("Capacity") == len(kettles)
    assert not {"Customers also bought", "About us", "Trade prices"} & set(texts)


def test_a_stored_page_gives_the_part_beneath_it(harvest):
    store, server = harvest
    first, second, _ = SHOP.listed_in("Kettles")
    printed = logicaldoc("tree", "--store", store, server.url_of(first.path)).stdout
    assert printed.startswith(first.name)
    assert first.specifications["Capacity"] in printed
    assert second.sku not in printed


def test_summaries_of_another_release_are_made_again(harvest, tmp_path):
    copy = shutil.copy(harvest[0], tmp_path)
    with open_store(copy) as store:
        store._backend.update(PAGES, {"state": "read"}, {"summary": compress(b"\x80")})
    printed = logicaldoc("tree", "--store", copy).stdout
    assert printed.startswith("Kettles")
    assert printed == logicaldoc("tree", "--store", harvest[0]).stdout


def test_a_page_that_the_store_lacks_is_named(harvest):
    result = logicaldoc("tree", "--store", harvest[0], "http://shop.test/nothing")
    assert result.status == 2
    assert "no page http://shop.test/nothing" in result.stderr
