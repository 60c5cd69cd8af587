"""The report, opened and clicked in a real browser."""

import pytest
from click.testing import CliRunner

from crawler.cli import main
from crawler.store import open_store
from crawler.web.report import contents
from extraction.doubts import Doubt
from tests.support.asking import run, sizes
from tests.support.harvesting import LOST, goods, night, product

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

MARKUP = '</script><img src="x" onerror="window.ran=1"><!--'


@pytest.fixture
def show(browser, tmp_path):
    """Opens a store's report. It must make no request and raise no error."""
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    file = tmp_path / "report.html"

    def opened(location, *words):
        result = CliRunner().invoke(main, ["report", "--store", location, "-o", str(file), *words])
        assert result.exit_code == 0, result.output
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert (set(requests), errors) == ({file.as_uri()}, [])


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    location = str(tmp_path_factory.mktemp("report") / "store.db")
    pans = [
        product(f"pan-{n}", price=f"{n + 1}.50", brand="Fry" if n % 2 else None) for n in range(18)
    ]
    odd = product("odd", {MARKUP: MARKUP}, name=MARKUP, price=None)
    with open_store(location) as store:
        for price, gifts in [("55.00", ["toy"]), ("59.00", ["toy"]), ("49.00", ["candle"])]:
            kettle = product("kettle", {"Capacity": "1.5 l"}, price=price)
            categories = {"kitchen": [kettle, *pans], "gifts": [odd, *map(product, gifts)]}
            night(store, categories, per_page=8, broken={"/p/pan-4": LOST})
    return location


def column(page, section, number=1):
    return page.locator(f"{section} td:nth-child({number})")


def test_the_outcome_fields_doubts_and_losses_are_shown(show, shop):
    page = show(shop)
    expect(page.locator("h1")).to_have_text("shop partial")
    expect(page.locator("#reasons")).to_contain_text("1 of 26 pages could not be read")
    expect(page.locator("#counts .records dd")).to_have_text("21")
    expect(page.locator("#fields dt:text-is('brand') + dd")).to_have_text("43%")
    expect(column(page, "#doubts").first).to_have_text("Pan-4")
    expect(page.locator("#losses tbody tr")).to_contain_text(["/p/pan-4HTTP 500"])


def test_records_are_searched_sorted_and_paged(show, shop):
    page = show(shop)
    by_price = page.locator("#records th button", has_text="price")
    by_price.click()
    assert column(page, "#records", 2).all_inner_texts()[:3] == ["1.50", "2.50", "3.50"]
    page.locator("#records th", has_text="price").click(position={"x": 2, "y": 2})
    expect(column(page, "#records").first).to_have_text("Kettle")
    page.click("#records button:text('Next')")
    expect(page.locator("#records footer span")).to_have_text("16–21 of 21")
    expect(column(page, "#records").last).to_have_text(MARKUP)
    page.fill("#records input", "capacity KETT")
    expect(column(page, "#records")).to_have_text(["Kettle"])
    page.fill("#records input", "no such thing")
    expect(page.locator("#records footer")).to_have_text("No record matches.")


def test_a_change_opens_its_record_with_the_price_history(show, shop):
    page = show(shop)
    expect(column(page, "#changes", 2)).to_have_text(["Kettle", "Candle", "Toy"])
    expect(page.locator("#changes del, #changes ins")).to_have_text(["59.00", "49.00"])
    column(page, "#changes", 2).first.click()
    expect(page.locator("dialog .plot")).to_have_attribute(
        "aria-label", "Prices: 55.00, 59.00, 49.00"
    )
    expect(page.locator("dialog")).to_contain_text("1.5 l")
    expect(page.locator("dialog .plot text:text-is('59.00')")).to_be_visible()
    page.click("dialog button")
    page.click("#kinds button:text('gone')")
    column(page, "#changes", 2).click()
    expect(page.locator("dialog h2 span")).to_have_text("Toy")


def test_the_hierarchy_unfolds(show, shop):
    page = show(shop)
    expect(page.locator("#hierarchy a")).to_have_text(["/", "/gifts/", "/kitchen/"])
    page.click("#hierarchy summary:has-text('/kitchen/') .faint")
    expect(page.locator("#hierarchy a:text('?page=')")).to_have_count(2)
    expect(page.locator("#documents td")).to_have_text(["/", "25"])


def test_harvested_markup_stays_text(show, shop):
    page = show(shop)
    page.fill("#records input", "onerror")
    column(page, "#records").click()
    expect(page.locator("dialog dd").last).to_have_text(MARKUP)
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_held_pruned_and_empty_harvests_have_reports(show, store, location):
    first = night(store, {"all": goods(5)})
    night(store, {"all": goods(5)})
    night(store, {"all": []})
    expect(show(location).locator("#reasons")).to_contain_text("records fell from 5 to 0")
    expect(show(location, "--harvest", first.id).locator("#reasons")).to_contain_text("pruned")


def test_of_50000_records_only_a_page_is_laid_out(show, shop, monkeypatch):
    whole = contents.contents

    def multiplied(store, harvest):
        lists = whole(store, harvest)
        [record, *_] = lists["records"]
        copies = ({**record, "id": str(n), "fields": {"name": f"Pot {n}"}} for n in range(50_000))
        return lists | {"records": copies}

    monkeypatch.setattr("crawler.web.report.writing.contents", multiplied)
    page = show(shop)
    expect(page.locator("#records footer span")).to_have_text("1–15 of 50,000")
    page.fill("#records input", "pot 49999")
    expect(column(page, "#records")).to_have_text(["Pot 49999"])
    assert page.locator("main *").count() < 1000


def test_the_keyboard_opens_closes_and_turns_pages(show, shop):
    page = show(shop)
    page.locator("#records tbody tr").first.press("Enter")
    expect(page.locator("dialog")).to_contain_text("“49.00” visual")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_be_hidden()
    page.locator("#records button:text('Next')").press("Enter")
    expect(page.locator("#records button:text('Next')")).to_be_focused()


def test_every_site_is_there_with_its_doubts_left_links_and_variants(browser, tmp_path):
    location, file = str(tmp_path / "store.db"), tmp_path / "report.html"
    with open_store(location) as store:
        shoe = product("shoe", name="Giày đỏ", variants=sizes(S="18.00", L="20.00"))
        first = night(store, {"all": [shoe, *goods(2)]}, site="shoes")
        first.doubts = [Doubt(kind="x", message="Few.", count=1, examples=[], advice="Look.")]
        store.harvests.save(first)
        start = store.pages.get(first, first.job.start)
        start.reasons = {"links": [(f"{start.url}{n}", "menu", False, "menu") for n in range(3)]}
        store.pages.put(first, [start])
        night(store, {"all": goods(1)}, site="tools")
    assert run(location, "report", "-o", file).exit_code == 0
    with browser.new_page() as page:
        page.goto(file.as_uri())
        expect(page.locator("h1")).to_have_text("tools complete")
        page.click("#harvests a:has-text('shoes')")
        expect(page.locator("#reasons")).to_have_text("Few.Look.")
        expect(page.locator("#counts .left dd")).to_have_text("3")
        expect(column(page, "#left")).to_have_text("it is in a menu")
        page.fill("#records input", "giay do")
        column(page, "#records").click()
        expect(page.locator("h3:text('Variants') + table td:last-child")).to_have_text(
            ["18.00", "20.00"]
        )
