import pytest

from tests.crawler.browser.shops import NAMES, PRICES, api, listing, prices, product, with_button
from tests.support.commands import crawl, logicaldoc
from tests.support.server import Reply, serve

pytestmark = pytest.mark.usefixtures("chromium")


def shop(pages):
    links = "".join(f"<li><a href={path}>{path.split('/')[-1].title()}</a>" for path in pages)
    return {"/": f"<title>Kitchen</title><h1>Kitchen</h1><ul>{links}</ul>", **pages}


def test_without_rendering_a_shell_is_reported_with_the_flag(tmp_path):
    with serve(with_button()) as server:
        result = crawl(server.url, tmp_path)
        single = logicaldoc("extract", server.url)
    assert result.status == 3
    assert "render=auto" in result.output
    assert "--render" in single.stderr


def test_auto_renders_only_what_lacks_its_prices(tmp_path):
    pages = {
        "/p/kettle": product("Kettle", "55.00"),
        "/p/pan": product("Pan", "20.00", scripted=False),
        "/p/jug": product("Jug", "9.00"),
    }
    with serve(shop(pages)) as server:
        result = crawl(server.url, tmp_path, render="auto")
    assert result.status == 0, result.output
    assert prices(result.records) == {"Kettle": "55.00", "Pan": "20.00", "Jug": "9.00"}
    ran = {target for target in server.targets if target.startswith("/rendered")}
    assert ran == {"/rendered?/p/kettle", "/rendered?/p/jug"}


def test_new_data_behind_an_unchanged_shell_is_seen(tmp_path):
    def dearer(request):
        return Reply(api(request).body.replace("20.50", "21.00"))

    with serve(with_button(), etags=True) as server:
        assert prices(crawl(server.url, tmp_path, render="auto").records) == PRICES
        server.answer("/api?batch=0", dearer)
        result = crawl(server.url, tmp_path, render="auto")
    assert prices(result.records) == PRICES | {"Copper Kettle": "21.00"}


def test_a_batch_that_fails_removes_nothing(tmp_path):
    with serve(with_button()) as server:
        crawl(server.url, tmp_path, render="always")
        server.answer("/api?batch=2", Reply(status=500))
        result = crawl(server.url, tmp_path, render="always")
    assert result.status == 3
    assert "it answered 500" in result.output
    assert prices(logicaldoc("export", "--store", result.store).lines) == PRICES


def test_a_price_that_cannot_be_had_is_not_taken_for_none(tmp_path):
    asking = """fetch("/price").then((answer) => answer.json()).then(
        (sum) => { price.textContent = "£" + sum }, () => { price.replaceWith("Try again") })"""
    page = product("Kettle", "0").replace("price.textContent = '£0'", asking)
    with serve(shop({"/p/kettle": page}) | {"/price": '"55.00"'}) as server:
        crawl(server.url, tmp_path, render="auto")
        server.answer("/price", Reply(status=500))
        result = crawl(server.url, tmp_path, render="auto")
    assert result.status == 3
    assert prices(logicaldoc("export", "--store", result.store).lines) == {"Kettle": "55.00"}


def test_a_listing_without_end_is_cut_and_that_is_said(tmp_path):
    def endless(request):
        batch = request.query["batch"]
        return f'{{"products": [["Mug {batch}a", "5.00"], ["Mug {batch}b", "6.00"]], "more": true}}'

    with serve(with_button() | {"/api": endless}) as server:
        result = crawl(server.url, tmp_path, render="always", settings={"LIMIT_LOAD_MORE": 2})
    assert result.status == 3
    assert "LIMIT_LOAD_MORE" in result.output
    assert len(result.records) >= 6


def test_a_page_that_hangs_or_crashes_costs_that_page_alone(tmp_path):
    hoard = "const all = []; for (;;) all.push(new Array(1e6).fill(0.5))"
    pages = {
        "/p/hung": listing("for (;;);")["/"],
        "/p/crashed": listing(hoard)["/"],
        "/p/kettle": product("Kettle", "55.00"),
    }
    settings = {
        "BROWSER_TIMEOUT": 15,
        "BROWSER_PAGES": 1,
        "PLAYWRIGHT_LAUNCH_OPTIONS": '{"args": ["--js-flags=--max-old-space-size=64"]}',
    }
    with serve(shop(pages)) as server:
        result = crawl(server.url, tmp_path, render="always", settings=settings)
    assert result.status == 3
    assert prices(result.records) == {"Kettle": "55.00"}
    assert "BROWSER_TIMEOUT" in result.output
    assert "crashed" in result.output.replace("/p/crashed", "")
    assert "Traceback" not in result.output


def test_a_missing_browser_is_named_before_any_request(tmp_path):
    with serve(with_button()) as server:
        result = crawl(server.url, tmp_path, render="auto", env={"PATH": str(tmp_path)})
    assert (result.status, server.requests) == (2, [])
    assert "apt install chromium" in result.output


def test_a_listing_that_goes_on_by_scrolling_is_warned_of_and_then_rendered(tmp_path):
    script = "load(); onscroll = () => batch < 3 && load()"
    first = "".join(
        f"<li><h3>{name} Lid</h3><p>£4.00</p><button>Add to basket</button>" for name in NAMES[:4]
    )
    pages = listing(script, "<div class=spinner></div>")
    pages["/"] = pages["/"].replace("</ul>", f"{first}</ul>", 1)
    with serve(pages) as server:
        plain = crawl(server.url, tmp_path, feed="plain.jsonl")
        rendered = crawl(server.url, tmp_path, render="auto")
    assert (len(plain.records), "-a render=auto" in plain.stderr) == (4, True)
    assert prices(rendered.records).items() >= PRICES.items()


def test_the_cookies_of_scripts_the_shop_and_the_user_are_all_sent_and_seen(tmp_path):
    script = "document.cookie = 'seen=' + document.cookie.length; load()"
    pages = listing(script)
    pages["/"] = Reply(pages["/"], headers={"Set-Cookie": "visit=1"})
    given = {"DEFAULT_REQUEST_HEADERS": '{"Cookie": "money=GBP"}'}
    with serve(pages) as server:
        crawl(server.url, tmp_path, render="auto", settings=given)
    [sent] = [request.headers["Cookie"] for request in server.requests if request.path == "/api"]
    assert sorted(sent.split("; ")) == ["money=GBP", "seen=18", "visit=1"]


def test_a_home_page_with_nothing_but_its_menu_is_walked(tmp_path):
    menu = '<nav><a href="/p/pan">Pans</a></nav>'
    home = f"<title>Kitchen</title>{menu}<h1>Kitchen</h1><div id=app></div><script>1</script>"
    with serve({"/": home, "/p/pan": product("Pan", "20.00", scripted=False)}) as server:
        result = crawl(server.url, tmp_path, render="auto")
    assert (result.status, prices(result.records)) == (0, {"Pan": "20.00"})
