"""`logicaldoc serve`, used in a real browser."""

import socket
import threading
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest
import uvicorn

from crawler.schedule.harvesting import harvest
from crawler.store import open_store
from crawler.web.server.app import make_app
from extraction.doubts import Doubt
from tests.support.asking import lines, run, sizes, workbook
from tests.support.commands import FAST_AND_LOCAL
from tests.support.harvesting import HOST, goods, night, product
from tests.support.server import serve
from tests.support.shop import Shop

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

MARKUP = '</script><img src="x" onerror="window.ran=1">'
CARD = '<div class=card><a href="/p/{name}">Steel {name}</a> <b>£{n}0.00</b></div>'
DETAIL = """<h1>Steel {name}</h1><p><b>£{n}0.00</b></p><button>Add to basket</button>
    <p class=trade>For members: <i>£1{n}.50</i></p>"""


@contextmanager
def serving(location):
    server = uvicorn.Server(uvicorn.Config(make_app(location, FAST_AND_LOCAL), log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def visiting(browser, location):
    """The first page, 1,024 px wide. No other host may be asked, and no script may fail."""
    with (
        serving(location) as host,
        browser.new_page(viewport={"width": 1024, "height": 768}) as page,
    ):
        faults = []
        page.route(lambda url: host not in url, lambda r: (faults.append(r.request.url), r.abort()))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("response", lambda answer: answer.status < 500 or faults.append(answer.url))
        page.goto(f"http://{host}/")
        yield page
        assert faults == []


def fits(page):
    widths = (
        "[...document.querySelectorAll('html, .frame')].map(e => e.scrollWidth - e.clientWidth)"
    )
    return not any(page.evaluate(widths))


def names(page):
    return page.locator("tbody td:first-child a")


def two_nights(store):
    for price in ("20.00", "24.00"):
        shoe = product("shoe", name="Giày đỏ", price=price, variants=sizes(S=price, L="30.00"))
        odd = product("odd", {MARKUP: MARKUP}, name=MARKUP, image=f"{HOST}/odd.png")
        last = night(store, {"all": [shoe, odd, *goods(60)]})
    examples = [f"{HOST}/p/shoe"]
    last.doubts = [Doubt(kind="x", message="Odd.", count=1, examples=examples, advice="Look.")]
    store.harvests.save(last)


def test_a_doubt_leads_to_its_record_with_evidence_variants_and_history(browser, store, location):
    two_nights(store)
    with visiting(browser, location) as page:
        expect(page.locator(".notice")).to_contain_text("Look.")
        page.get_by_text("Show examples").click()
        names(page).click()
        expect(page.locator("tr:has(th:text-is('price')) td").nth(1)).to_have_text("“24.00” visual")
        expect(page.locator("section:has(h2:text('Variants')) tbody tr")).to_have_count(2)
        expect(page.locator(".plot text:text('.00')")).to_have_text(["24.00", "20.00"])
        assert fits(page)
        page.get_by_role("link", name="Moves").click()
        expect(page.locator("tbody .chip")).to_have_text(["+20.0%", "+20.0%"])
        page.get_by_label("Since").fill("tuesday")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not 'tuesday'")
        expect(page.get_by_label("Since")).to_have_value("tuesday")


def test_records_are_searched_sorted_paged_and_downloaded(browser, store, location, tmp_path):
    two_nights(store)
    with visiting(browser, location) as page:
        page.get_by_role("link", name="Records").first.press("Enter")
        expect(names(page).first).to_have_text(MARKUP)
        assert fits(page)
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
        page.locator("#next").press("Enter")
        expect(page.locator("footer span")).to_have_text("51–62 of 62")
        expect(page.locator("#previous")).to_be_focused()
        for _ in range(2):
            page.locator("th a:text('price')").click()
        expect(names(page).first).to_have_text("Giày đỏ")
        night(store, {"all": [product("boot", name="Giày cao")]}, site="other")
        page.get_by_role("searchbox").fill("GIAY")
        page.keyboard.press("Enter")
        expect(names(page)).to_have_text(["Giày đỏ", "Giày cao"])
        with page.expect_download() as download:
            page.get_by_text("xlsx").click()
        download.value.save_as(tmp_path / "r.xlsx")
    assert [row["price"] for row in workbook(tmp_path / "r.xlsx")["records"]] == [24, 10]


def test_a_catalogue_is_uploaded_compared_and_judged(browser, tmp_path):
    location = str(tmp_path / "store.db")
    with open_store(location) as store:
        night(store, {"all": [product("k", name="Acme Kettle", price="1100.00")]})
    (tmp_path / "ours.csv").write_text("Name;Preis\nAcme Kettle;1.250\n")
    with visiting(browser, location) as page:
        page.get_by_role("link", name="Compare").click()
        page.get_by_label("Catalogue").set_input_files(tmp_path / "ours.csv")
        page.get_by_label("as the site").fill("mine")
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("alert")).to_contain_text("row 2: the price '1.250'")
        page.get_by_label("--locale").fill("de")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("as mine")
        expect(page.locator(".ours .chip")).to_have_text("2 of 2")
        assert fits(page)
        page.get_by_role("button", name="Reject").click()
        expect(page.locator(".ours")).to_contain_text("no offers")
        page.get_by_role("button", name="Undo").click()
        page.get_by_role("button", name="Confirm").click()
        expect(page.locator(".offer")).to_contain_text("confirmed by you")
    assert lines(location, "compare", "--site", "mine")[0]["offers"][0]["confidence"] == 1


def test_an_empty_store_leads_to_a_first_harvest_and_its_documents(browser, tmp_path):
    with serve(Shop(4, trade=False)) as shop, visiting(browser, str(tmp_path / "s.db")) as page:
        page.get_by_role("link", name="Records").click()
        expect(page.locator("h2")).to_have_text("Begin by adding a shop")
        page.get_by_label("Address").fill("ftp://127.0.0.1/")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("must be an http or https address")
        expect(page.get_by_label("Address")).to_have_value("ftp://127.0.0.1/")
        page.get_by_label("Address").fill(shop.url)
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("Harvesting 127.0.0.1")
        expect(page.get_by_role("button", name="Harvest again")).to_be_visible()
        expect(page.locator(".site h2")).to_contain_text("4 records, 4 with a price")
        page.get_by_role("link", name="Hierarchy").click()
        names(page).first.click()
        page.get_by_role("link", name="Joined tree").click()
        expect(page.locator("pre")).to_contain_text("└─")
        page.get_by_role("link", name="Records").click()
        names(page).first.click()
        page.locator("a[href$='/page']").click()
        expect(page.frame_locator("#replica").locator("h1")).to_be_visible()


def test_a_click_on_the_right_value_teaches_the_template_and_can_be_undone(browser, tmp_path):
    location, goods = str(tmp_path / "store.db"), ("kettle", "teapot", "toaster")
    pages = {"/": "".join(CARD.format(name=name, n=n) for n, name in enumerate(goods, 2))}
    pages |= {f"/p/{name}": DETAIL.format(name=name, n=n) for n, name in enumerate(goods, 2)}
    with serve(pages) as shop:
        harvest(shop.url, store=location, settings=FAST_AND_LOCAL)

    def prices():
        return [one["fields"]["price"] for one in lines(location, "export")]

    with visiting(browser, location) as page:
        page.get_by_role("link", name="Records").first.click()
        names(page).first.click()
        page.get_by_role("link", name="Correct it").click()
        page.get_by_label("The right value").fill("777")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("777")
        expect(page.get_by_label("The right value")).to_have_value("777")
        page.frame_locator("#replica").locator("i").click()
        page.keyboard.press("Enter")
        expect(page.locator("h2")).to_have_text("3 records would change")
        assert prices() == ["20.00", "30.00", "40.00"]
        page.get_by_role("button", name="Keep the lesson").click()
        expect(page.locator("tr:has(th:text-is('price'))")).to_contain_text("taught")
        assert prices() == ["12.50", "13.50", "14.50"]
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("link", name="Lessons").click()
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("main")).to_contain_text("There are none")
    assert prices() == ["20.00", "30.00", "40.00"]


def test_a_held_harvest_is_published_after_asking(browser, store, location):
    for price in ("10.00", "1000.00"):
        night(store, {"all": goods(6, price=price)})
    with visiting(browser, location) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Publish the held harvest").click()
        expect(page.locator(".site h2 .chip")).to_have_text("complete")


def test_only_its_own_host_and_pages_are_answered(tmp_path):
    location = str(tmp_path / "store.db")
    with serving(location) as host:

        def status(method, path="/", **headers):
            connection = HTTPConnection(host)
            connection.request(method, path, headers=headers)
            with connection.getresponse() as answer:
                connection.close()
                return answer.status

        assert [status("GET", Host=one) for one in ("localhost:9", "shop.example")] == [200, 400]
        origins = ({}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:9"})
        assert [status("POST", **origin) for origin in origins] == [403] * 3
        assert status("POST", Origin=f"http://{host}") == 400
        assert status("GET", "/nowhere") == 404
        taken = run(location, "serve", "--port", host.rpartition(":")[2])
    assert "give another --port" in taken.stderr
