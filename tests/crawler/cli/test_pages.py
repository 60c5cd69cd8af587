import pytest

from tests.support.browsing import goods, link, listed, page, product
from tests.support.commands import crawl, logicaldoc
from tests.support.server import serve

MENU = f"<nav>{listed(('/', 'Home'), ('/garden', 'Garden'))}</nav>"
SITE = {
    "/kitchen": page("Kitchen [b]&#27;[2J", goods("/p/a", "/p/b"), MENU),
    "/p/a": product("/p/a", link("/cart/add?id=a", "Buy"), MENU),
    "/p/b": product("/p/b", before=MENU),
}


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    with serve(SITE) as server:
        result = crawl(server.url_of("/kitchen"), tmp_path_factory.mktemp("pages"))
        assert result.status == 0, result.output
        yield server.url_of, result.store


def test_pages_are_listed_once_each_with_their_places(harvested):
    url, store = harvested
    rows = logicaldoc("pages", "--store", store, "--format", "jsonl").lines
    assert [(row["url"], row["parent"], row["kind"]) for row in rows] == [
        (url("/kitchen"), None, "list"),
        (url("/p/a"), url("/kitchen"), "detail"),
        (url("/p/b"), url("/kitchen"), "detail"),
    ]
    assert rows[1] == {**rows[1], "document": url("/kitchen"), "title": "Fine a"}
    assert list(rows[1]) == ["url", "parent", "document", "kind", "title"]


def test_why_gives_a_reason_for_each_link(harvested):
    url, store = harvested
    kitchen, first, _ = logicaldoc("pages", "--store", store, "--why").lines
    assert (kitchen["reason"], first["reason"]) == ("start", "offer")
    assert {"url": url("/p/a"), "kind": "down", "follow": True, "reason": "entry"} in kitchen[
        "links"
    ]
    assert {link["url"]: link["reason"] for link in first["links"] if not link["follow"]} == {
        url("/"): "home",
        url("/garden"): "menu",
        url("/cart/add?id=a"): "acting_address",
    }


def test_tables_show_harvested_text_as_text(harvested):
    url, store = harvested
    table = logicaldoc("pages", "--store", store, "--format", "table").stdout
    assert "Kitchen [b]" in table
    assert "\x1b" not in table
    why = logicaldoc("pages", "--store", store, "--format", "table", "--why").stdout
    assert [url("/garden"), "menu", "left", "menu"] in [line.split() for line in why.splitlines()]
