import pytest

from crawler.errors import HarvestError, UsageError
from crawler.fetching import load_page
from tests.support.server import Reply, redirect, serve

PAGE = "<link rel=stylesheet href=css/a.css><link rel=stylesheet href=gone.css><p>Café"
SHEETS = {"css/a.css": "@import 'b.css';", "css/b.css": "p { color: red }"}


def test_a_url_comes_with_its_encoding_and_its_sheets():
    latin = Reply(PAGE.encode("latin-1"), headers={"Content-Type": "text/html; charset=latin1"})
    pages = {"/": redirect("/shop/"), "/shop/": latin}
    with serve(pages | {f"/shop/{name}": css for name, css in SHEETS.items()}) as server:
        page = load_page(server.url.replace("//", "//ann:secret@"))
    base = server.url_of("/shop/")
    assert (page.url, page.body.decode(page.encoding)) == (base, PAGE)
    expected = {base + name: css.encode() for name, css in SHEETS.items()}
    assert page.stylesheets == expected | {f"{base}gone.css": b""}
    assert all("Authorization" in request.headers for request in server.requests)


def test_a_file_comes_with_the_sheets_saved_beside_it_and_causes_no_request(tmp_path):
    (tmp_path / "css").mkdir()
    for name, css in SHEETS.items():
        (tmp_path / name).write_text(css)
    with serve({"/a.css": "p {}"}) as server:
        linked = f"<link rel=stylesheet href={server.url}a.css>"
        (tmp_path / "page.html").write_text(linked + PAGE, "utf-8")
        page = load_page(str(tmp_path / "page.html"))
    assert {name: css.decode() for name, css in page.stylesheets.items() if css} == SHEETS
    assert (page.url, server.requests) == (None, [])


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ({}, "answered 404"),
        ({"/": Reply("%PDF", headers={"Content-Type": "application/pdf"})}, "application/pdf"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt forbids it"),
    ],
)
def test_a_page_that_cannot_be_had(pages, cause):
    with serve(pages) as server, pytest.raises(HarvestError, match=cause) as caught:
        load_page(server.url.replace("//", "//ann:secret@"))
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("target", "render", "cause"),
    [
        ("missing.html", False, "There is no file missing.html"),
        (".", False, "Is a directory"),
        ("file:///page.html", False, "Only http and https"),
        ("http://", False, "not a valid address"),
        ("http://[::1/", False, "not a valid address"),
        (__file__, True, "Only a URL can be rendered"),
    ],
)
def test_wrong_targets(target, render, cause):
    with pytest.raises(UsageError, match=cause):
        load_page(target, render)
