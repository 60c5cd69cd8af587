"""One page at a time, as `logicaldoc extract --render` loads it."""

import pytest

import extraction
from crawler.errors import HarvestError
from crawler.fetching import load_page
from tests.crawler.browser.shops import BATCH, PRICES, listing, prices, with_button
from tests.support.server import Reply, redirect, serve

pytestmark = pytest.mark.usefixtures("chromium")


def rendered(server, target="/"):
    page = load_page(server.url_of(target), render=True)
    records = extraction.extract(
        page.body, page.url, encoding=page.encoding, stylesheets=page.stylesheets
    )
    return [record.to_dict() for record in records]


def test_a_button_is_pressed_until_nothing_more_comes():
    with serve(with_button()) as server:
        assert prices(rendered(server)) == PRICES
        assert server.targets.count("/") == 1
        assert not [target for target in server.targets if target.endswith(".jpg")]
        assert {one.headers["User-Agent"].split("/")[0] for one in server.requests} == {
            "logicaldoc"
        }


SCROLLING = {
    "observer": """load().then(() =>
                   new IntersectionObserver(([seen]) => seen.isIntersecting && load())
                   .observe(document.getElementById("end")))""",
    "event": """let busy = false; load();
                addEventListener("scroll", async () => {
                  if (busy || innerHeight + scrollY < document.body.offsetHeight - 50) return;
                  busy = true; setTimeout(async () => { busy = !(await load()) }, 400) })""",
}


@pytest.mark.parametrize("script", SCROLLING.values(), ids=SCROLLING)
def test_endless_scrolling_is_followed_to_its_end(script):
    tall_footer = "<p id=end></p><footer style='height: 3000px'>Copper & Co</footer>"
    with serve(listing(script, tall_footer)) as server:
        assert prices(rendered(server)) == PRICES


def test_late_content_is_waited_for_though_the_page_never_rests():
    script = """setTimeout(load, 1200);
                setInterval(() => { clock.textContent = Date.now(); fetch("/ping") }, 50)"""
    with serve(listing(script, "<footer id=clock></footer>")) as server:
        assert len(rendered(server)) == BATCH


def test_styles_that_scripts_insert_count():
    page = """<!doctype html><meta charset=windows-1252><style></style><h1>Café Kettle</h1>
        <p class=a>£10.00</p><p class=b>£80.00</p><price-tag>£55.00</price-tag>
        <button>Add to basket</button>
        <script>
          document.styleSheets[0].insertRule(".a { display: none }");
          const sheet = new CSSStyleSheet();
          sheet.replaceSync(".b { text-decoration: line-through }");
          document.adoptedStyleSheets = [sheet];
          document.querySelector("price-tag").attachShadow({mode: "open"}).innerHTML =
            "<style>i { display: none }</style><i>£1.00</i> <b><slot></slot></b>";
        </script>"""
    reply = Reply(page.encode("cp1252"), headers={"Content-Type": "text/html"})
    with serve({"/": reply}) as server:
        [record] = rendered(server)
    found = [record["fields"][name] for name in ("name", "price", "regular_price")]
    assert found == ["Café Kettle", "55.00", "80.00"]


def test_the_browser_reaches_nothing_by_itself(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("demo.server.HOST", "127.0.0.2")
        intranet = serve(lambda request: "secret")
    inner = f"127.0.0.2:{intranet.server_port}"
    script = f"""load();
        for (const attempt of [
          () => fetch("http://{inner}/fetch"), () => fetch("/away"),
          () => new WebSocket("ws://{inner}/socket"), () => new EventSource("http://{inner}/events"),
          () => navigator.sendBeacon("http://{inner}/beacon"), () => open("http://{inner}/popup"),
          () => new Worker(URL.createObjectURL(new Blob(["fetch('http://{inner}/worker')"]))),
          () => setTimeout(() => location = "http://{inner}/navigation", 500),
        ]) try {{ attempt() }} catch {{}}"""
    tags = (
        f"<iframe src=http://{inner}/frame></iframe><script src=http://{inner}/a.js></script>"
        f"<link rel=stylesheet href=http://{inner}/a.css><link rel=prefetch href=http://{inner}/p>"
    )
    # This makes the shop's own address count as a public one.
    monkeypatch.setenv("ALLOWED_NETWORKS", "127.0.0.1")
    with intranet, serve(listing(script, tags) | {"/away": redirect(f"http://{inner}/")}) as shop:
        assert len(rendered(shop)) == BATCH
    assert intranet.requests == []


def test_a_challenge_is_not_run():
    page = "<title>Just a moment...</title><script>fetch('/solved')</script>"
    with serve({"/": page}) as server:
        assert rendered(server) == []
        assert "/solved" not in server.targets


def test_a_shell_whose_data_cannot_be_had_is_no_empty_shop():
    pages = listing("load()") | {"/api": Reply(status=500)}
    cause = r"could not load .*/api\?batch=0: it answered 500"
    with serve(pages) as server, pytest.raises(HarvestError, match=cause):
        rendered(server)
