"""The inspector, opened and clicked in a real browser."""

import pytest
from click.testing import CliRunner

from crawler.cli import main
from tests.support.commands import crawl
from tests.support.server import serve
from tests.support.shop import Shop

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

KETTLE = """
    <style>.was{text-decoration:line-through}</style><nav><a href="/">Home</a></nav>
    <main><h1>Kettle Pro</h1><p><span class=was>£70.00</span> <b>£55.00</b></p>
    <a href="/basket/add?item=1">Add to basket</a><div hidden><p>SKU: KP-1</p></div></main>
"""
MARKUP = "</script><img src=x onerror=top.ran=1><!-- end"


def inspect(*words):
    return CliRunner().invoke(main, ["inspect", *map(str, words)])


@pytest.fixture
def show(browser, tmp_path):
    """Opens the inspector on a target. It must make no request and raise no error."""
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    output = tmp_path / "inspector.html"

    def opened(*words, html=None):
        if html:
            (tmp_path / "page.html").write_text(html, "utf-8")
            words = (tmp_path / "page.html", *words)
        result = inspect(*words, "-o", output)
        assert result.exit_code == 0, result.output
        page.goto(output.as_uri())
        return page

    yield opened
    page.close()
    assert (set(requests), errors) == ({output.as_uri()}, [])


def marked(page, mark):
    return page.frame_locator("#replica").locator(f"[data-mark~={mark}]")


def click_field(page, name):
    page.locator(f".field:has(.name:text-is('{name}'))").first.click()


def test_a_click_on_a_value_lights_its_place_and_shows_what_lost(show):
    page = show(html=KETTLE)
    expect(marked(page, "block")).to_contain_text("Kettle Pro")
    click_field(page, "price")
    expect(marked(page, "lit")).to_have_text("£55.00")
    expect(marked(page, "rival")).to_have_text("£70.00")
    expect(page.locator(".why .rival")).to_contain_text("struck out")
    click_field(page, "sku")
    expect(marked(page, "lit")).to_have_text("SKU: KP-1")
    expect(marked(page, "lit")).to_be_visible()


def test_the_tree_and_the_links_light_their_places_too(show):
    page = show(html=KETTLE)
    expect(page.locator("#tree .node").first.locator("span")).to_have_text(
        ["Kettle Pro", "61", "61"]
    )
    page.locator("#tree .node").first.click()
    expect(marked(page, "lit")).to_have_text("Kettle Pro")
    page.get_by_role("tab", name="Links").click()
    page.locator("#links .link", has_text="leftAdd to basketits address does something").click()
    expect(marked(page, "lit")).to_have_text("Add to basket")
    expect(marked(page, "lit")).to_have_css("text-decoration-color", "rgb(220, 38, 38)")


def test_a_listing_at_a_url_has_its_entries_outlined_and_its_own_look(show):
    shop = Shop(40)
    with serve(shop) as server:
        page = show(server.url_of(next(shop.targets("Kettles"))))
    expect(marked(page, "entry")).to_have_count(shop.per_page)
    expect(page.locator(".record")).to_have_count(shop.per_page)
    expect(marked(page, "block")).to_have_css("display", "grid")
    expect(marked(page, "entry").first).to_have_css("outline-width", "2px")
    page.get_by_label("Entries").uncheck()
    expect(marked(page, "entry").first).not_to_have_css("outline-width", "2px")


def test_the_page_runs_nothing_and_fetches_nothing(show):
    with serve({}) as server:
        url = server.url
        page = show(
            html=f"""<meta http-equiv=refresh content="0;url={url}a">
            <link rel=stylesheet href={url}b>
            <style>@import "{url}c"; h1{{background:URL( '{url}d' )}}</style>
            <body onload="top.ran=1" background={url}e><script>top.ran=1</script>
            <h1>{MARKUP.replace("<", "&lt;")}</h1><p style="background:url({url}f)">$9.00</p>
            <img src={url}g srcset="{url}h 2x" onerror="top.ran=1"><iframe src={url}i></iframe>
            <svg onload="top.ran=1"><image href={url}j /></svg><a href="javascript:top.ran=1">Go</a>
            <form action={url}k><button>Add to basket</button></form>"""
        )
        page.frame_locator("#replica").get_by_text("Go").dispatch_event("click")
        page.frame_locator("#replica").get_by_text("Add to basket").dispatch_event("click")
        expect(page.locator(".field .text").first).to_have_text(MARKUP)
        assert page.evaluate("window.ran") is None
        assert server.targets == []


def test_a_stored_record_opens_on_the_pages_that_it_was_read_from(show, tmp_path):
    shop = Shop(12, trade=False)
    goods = next(one for one in shop.products if one.has_specification_page)
    with serve(shop) as server:
        result = crawl(server.url, tmp_path)
    record = next(one for one in result.records if one["fields"]["sku"] == goods.sku)
    page = show(record["_id"], "--store", result.store)
    click_field(page, "price")
    expect(marked(page, "lit")).to_contain_text(str(goods.price))
    expect(page.locator(".why .rival").first).to_be_visible()
    click_field(page, "material")
    expect(page.locator("#pages")).to_have_value(server.url_of(goods.specification_path))
    expect(marked(page, "lit")).to_contain_text(goods.specifications["Material"])


def test_an_unknown_record_is_wrong_usage(store, location, tmp_path):
    result = inspect("0123456789abcdef0123", "--store", location, "-o", tmp_path / "out.html")
    assert result.exit_code == 2
    assert "neither a file nor a stored record" in result.output
    assert not (tmp_path / "out.html").exists()


def test_a_value_from_markup_lights_where_it_is_shown_and_the_keyboard_skips_the_page(show):
    markup = '{"@type": "Product", "name": "Kettle Pro", "brand": "Boil", "mpn": "X-900"}'
    links = "".join(f"<a href=/{n}>Link {n}</a>" for n in range(30))
    extra = f"<footer>{links}<p>Made for <i>Boil</i></p></footer>"
    page = show(html=f"<script type=application/ld+json>{markup}</script>{KETTLE}{extra}")
    click_field(page, "brand")
    expect(marked(page, "lit")).to_have_text("Boil")
    click_field(page, "mpn")
    expect(marked(page, "lit")).to_contain_text("Kettle Pro")
    page.locator("#layers input").last.focus()
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('#records') !== null")


def test_a_click_on_a_products_link_lights_its_name_and_says_that_it_is_followed(show):
    card = (
        '<li><a href="/p/{0}"><img src="/{0}.png"></a><a href="/p/{0}">Kettle {0}</a> £{0}.00</li>'
    )
    with serve({"/": f"<h1>Kettles</h1><ul>{''.join(map(card.format, range(1, 6)))}</ul>"}) as shop:
        page = show(shop.url)
    page.get_by_role("tab", name="Links").click()
    link = page.locator("#links .link", has_text="Kettle 2")
    expect(link).to_have_text("followedKettle 2it is an entry of the listing")
    link.click()
    expect(marked(page, "lit")).to_have_text("Kettle 2")
