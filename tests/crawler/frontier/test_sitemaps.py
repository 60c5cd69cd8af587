import gzip

import pytest

from crawler.frontier import Sitemap, SitemapError, read_sitemap, sitemaps_of
from tests.support.traps import sitemap

AT = "http://shop.test/sitemap.xml"
PAGES = ["http://shop.test/a?x=1&y=2", "http://shop.test/b"]
XML = sitemap(PAGES).encode()


@pytest.mark.parametrize(
    "body",
    [XML, gzip.compress(XML), b"\xef\xbb\xbf\n " + XML, "\r\n".join(PAGES).encode()],
    ids=["xml", "gzip", "leading bytes", "text"],
)
def test_each_form_gives_its_pages(body):
    assert read_sitemap(body, AT) == Sitemap(pages=PAGES)


def test_an_index_gives_sitemaps_and_only_web_addresses_count():
    index = sitemap(["/one.xml.gz", "file:///etc/hosts", ""], "sitemapindex", "sitemap")
    assert read_sitemap(index.encode(), AT) == Sitemap(sitemaps=["http://shop.test/one.xml.gz"])


def test_a_page_in_its_place_holds_nothing():
    assert read_sitemap(b"<html><body><a href=/a>Not found</a>", AT) == Sitemap()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "neither XML"),
        (b"nonsense", "neither XML"),
        (b"\x1f\x8bnonsense", "gzip"),
        (gzip.compress(b" " * 5000), "limit of 1,000 bytes"),
    ],
    ids=["empty", "words", "broken gzip", "too large"],
)
def test_what_cannot_be_read_names_its_cause(body, cause):
    with pytest.raises(SitemapError, match=cause):
        read_sitemap(body, AT, max_bytes=1000)


def test_robots_txt_names_the_sitemaps_or_else_the_usual_one_is_tried():
    robots = "User-agent: *\nSITEMAP: /maps/a.xml\nSitemap: http://shop.test/b.xml\n"
    start = "http://shop.test/kettles/"
    assert sitemaps_of(robots, start) == ["http://shop.test/maps/a.xml", "http://shop.test/b.xml"]
    assert sitemaps_of("", start) == [AT]
