import gzip

import pytest

from crawler.frontier import Sitemap, SitemapError, read_sitemap, sitemaps_in
from tests.support.traps import sitemap

AT = "http://shop.test/sitemap.xml"
PAGES = ["http://shop.test/a?x=1&y=2", "http://shop.test/b"]
XML = sitemap(PAGES).encode()


@pytest.mark.parametrize(
    "body",
    [
        XML,
        gzip.compress(XML),
        gzip.compress(XML[:80]) + gzip.compress(XML[80:]),
        b"\xef\xbb\xbf\n " + XML,
        XML.decode().encode("utf-16"),
        b"<br /><b>Notice</b>: Undefined index<br />" + XML + b"<!-- 0.2 s -->",
        XML.replace(b"&amp;", b"&"),
        f"<urlset><url><image:loc>/1.jpg</image:loc><loc><![CDATA[{PAGES[0]}]]></loc></url>"
        f"<!-- <url><loc>/old</loc></url> --><url>\n<loc>\n /b </loc></url></urlset>".encode(),
        "<rss><channel><link>/</link><item><link>{}</link></item><item><link>{}</link></item>"
        "</channel></rss>".format(*PAGES).encode(),
        '<feed><link href="/"/><entry><link rel="edit" href="/e"/><link href="{}"/></entry>'
        '<entry><link rel="alternate" href="{}"/></entry></feed>'.format(*PAGES).encode(),
        "\r\n".join(PAGES).encode(),
    ],
    ids=[
        "xml",
        "gzip",
        "members",
        "leading",
        "utf-16",
        "notice",
        "ampersand",
        "cdata",
        "rss",
        "atom",
        "text",
    ],
)
def test_each_form_gives_its_pages(body):
    assert read_sitemap(body, AT) == Sitemap(pages=PAGES)


def test_an_index_gives_sitemaps_and_only_web_addresses_count():
    index = sitemap(["/one.xml.gz", "file:///etc/hosts", ""], "sitemapindex", "sitemap")
    assert read_sitemap(index.encode(), AT) == Sitemap(sitemaps=["http://shop.test/one.xml.gz"])


def test_one_that_breaks_off_gives_what_came_before_and_says_so():
    cut = XML[: XML.index(b"/b<") + 1]
    assert read_sitemap(cut, AT) == Sitemap(pages=PAGES[:1], is_whole=False)
    assert read_sitemap(b"<?xml version='1.0'?><urlset/>", AT) == Sitemap()


def test_the_dates_are_kept_as_written():
    body = b"<urlset><url><lastmod>2026-01-05</lastmod><loc>/b</loc></url></urlset>"
    assert read_sitemap(body, AT).lastmod == {PAGES[1]: "2026-01-05"}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<html><body><a href=/a>Not found</a>", "neither a sitemap"),
        (b"nonsense", "neither a sitemap"),
        (b"\x1f\x8bnonsense", "gzip"),
        (gzip.compress(b" " * 5000), "limit of 1,000 bytes"),
    ],
    ids=["page", "words", "broken gzip", "too large"],
)
def test_what_cannot_be_read_names_its_cause(body, cause):
    with pytest.raises(SitemapError, match=cause):
        read_sitemap(body, AT, max_bytes=1000)


def test_robots_txt_names_the_sitemaps():
    robots = (
        b"\xef\xbb\xbfSITEMAP: /maps/a.xml\rUser-agent: *\rSitemap:http://shop.test/b.xml # new"
    )
    start = "http://shop.test/kettles/"
    assert sitemaps_in(robots, start) == ["http://shop.test/maps/a.xml", "http://shop.test/b.xml"]
