import pytest

from crawler.middlewares.credentials import is_same_server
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
            DEFAULT_REQUEST_HEADERS={"X-Api-Key": "key", "X-Purpose": "prices"},
        )
    names = ("Authorization", "Cookie", "X-Api-Key", "X-Purpose")
    sent = {one.target: [one.headers[name] for name in names] for one in server.requests}
    assert sent["/away"] == ["Basic YW5uOnBAc3M=", "session=1", "key", "prices"]
    assert sent["/landing"] == sent["/direct"] == [None, None, None, "prices"]


@pytest.mark.parametrize(
    ("home", "url", "same"),
    [
        ("http://a.example/", "http://A.example:80/x", True),
        ("http://a.example/", "https://a.example/", True),
        ("https://a.example/", "http://a.example/", False),
        ("http://a.example/", "http://a.example:8080/", False),
        ("http://a.example/", "http://files.a.example/", False),
    ],
)
def test_same_server(home, url, same):
    assert is_same_server(home, url) is same
