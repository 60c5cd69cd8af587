import pytest

from extraction import identity
from extraction.html.parsing import parse
from extraction.html.urls import is_home, resolve, same_page

BASE = "https://shop.example/a/list?page=2"


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("?", "https://shop.example/a/list?"),
        ("./?a=/b", "https://shop.example/a/?a=/b"),
        ("https:?a", "https://shop.example/a/list?a"),
        ("x//y", "https://shop.example/a/x//y"),
        ("..\\b", "https://shop.example/b"),
        (" /tea\n pot ", "https://shop.example/tea%20pot"),
        ("//BÜCHER.example:443/ä", "https://xn--bcher-kva.example/%C3%A4"),
        ("http://[::1]:8000", "http://[::1]:8000/"),
        ("http://[", None),
        ("mailto:ann@shop.example", None),
    ],
)
def test_a_link_leads_where_a_browser_would_go(href, url):
    assert resolve(BASE, href) == url


@pytest.mark.parametrize(
    ("charset", "query"),
    [("utf-8", "K%C3%BCche"), ("windows-1252", "K%FCche"), ("koi8-r", "K%26%23252%3Bche")],
)
def test_a_query_is_in_its_pages_encoding_and_a_path_in_utf8(charset, query):
    document = parse(f"<meta charset={charset}>".encode(), BASE)
    assert document.resolve("/ü?in=Küche#ü") == f"https://shop.example/%C3%BC?in={query}#%C3%BC"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("https://shop.example/a/", "http://www.shop.example:80/a#top", True),
        ("https://shop.example/a/", "https://shop.example/a/default.aspx", True),
        ("https://bücher.example/ä", "https://xn--bcher-kva.example/%c3%a4", True),
        ("https://shop.example/?a=1&b=2", "https://shop.example/index.php?b=2&a=1", True),
        ("https://shop.example/p;jsessionid=A1", "https://shop.example/p", True),
        ("https://shop.example/p;id=1", "https://shop.example/p;id=2", False),
        ("https://shop.example/?q=%FC", "https://shop.example/?q=%E4", False),
        ("https://shop.example/Index.html", "https://shop.example/", False),
        ("https://shop.example:8000/", "https://shop.example/", False),
        (None, None, False),
    ],
)
def test_which_addresses_are_one_page(one, other, same):
    assert same_page(one, other) is same


def test_the_home_page():
    homes = ["https://shop.example", "/", "index.html", "/default.aspx", "/index.php?lang=de"]
    others = [None, "", "/a/", "/a/index.html", "/index.php?id=7"]
    assert [url for url in homes + others if is_home(url)] == homes


def test_a_record_stored_under_an_unescaped_address_is_still_known():
    written = "https://shop.example/küche/tea pot?für=2"
    assert identity.address(written) == identity.address(resolve(BASE, written))
