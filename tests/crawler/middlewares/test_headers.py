import pytest

from crawler.middlewares.component import is_same_server, is_same_site
from tests.support.probe import probe
from tests.support.server import Reply, redirect, serve

NAMES = {"shop.example": ["127.0.0.1"], "cdn.example": ["127.0.0.1"]}


def test_secrets_and_cookies_stay_with_their_host():
    with serve({}) as server:
        shop, cdn = (f"http://{name}:{server.server_port}" for name in NAMES)
        server.answer("/", Reply("<p>shop", headers={"Set-Cookie": "session=1"}))
        server.answer("/away", redirect(f"{cdn}/landing"))
        probe(
            *(f"{shop}/", f"{shop}/away", f"{cdn}/direct"),
            names=NAMES,
            spider={"given_url": shop.replace("//", "//ann:p%40ss@")},
            DEFAULT_REQUEST_HEADERS={
                "X-Password": "key",
                "Cookie": "money=USD",
                "Accept-Language": "de",
            },
        )
    names = ("Authorization", "Cookie", "X-Password", "Accept-Language")
    sent = {one.target: [one.headers[name] for name in names] for one in server.requests}
    assert sent["/landing"] == sent["/direct"] == [None, None, None, "de"]
    assert sent["/away"] == ["Basic YW5uOnBAc3M=", "session=1; money=USD", "key", "de"]
    assert all(request.headers["Accept"] for request in server.requests)


@pytest.mark.parametrize(
    ("home", "url", "same"),
    [
        ("http://a.example/", "http://A.example:80/x", True),
        ("http://a.example/", "https://a.example/", True),
        ("https://a.example/", "https://www.a.example/", True),
        ("https://a.example/", "http://a.example/", False),
        ("http://a.example/", "http://a.example:8080/", False),
        ("http://a.example/", "http://files.a.example/", False),
    ],
)
def test_same_server(home, url, same):
    assert is_same_server(home, url) is same


@pytest.mark.parametrize(
    ("home", "url", "same"),
    [
        ("https://www.shop.co.uk/", "https://account.shop.co.uk/", True),
        ("https://shop.co.uk/", "https://other.co.uk/", False),
        ("https://shop.github.io/", "https://other.github.io/", False),
        ("http://shop.test/", "http://account.shop.test/", True),
        ("http://127.0.0.1:1/", "http://127.0.0.1:2/", False),
    ],
)
def test_same_site(home, url, same):
    assert is_same_site(home, url) is same
