"""What was not read is not news: old values stand as stale, and what looks wrong is held."""

import gzip
import re
from dataclasses import replace
from datetime import date, timedelta

import pytest

from tests.support.nights import Nights, clock_off_by, on_sqlite
from tests.support.server import Reply, Request, redirect, serve
from tests.support.shop import CATEGORIES, Shop, expected, found, make_product

FORBIDDING = "User-agent: *\n" + "".join(
    f"Disallow: /{one}/\n" for one in ("p", "kitchen", "garden")
)


def rewritten(shop, change, paths=None):
    """The shop, with `change` made to the text of all its pages or of these."""

    def answer(request):
        reply = shop(request)
        is_chosen = request.path in paths if paths else "<html" in reply.body
        return replace(reply, body=change(reply.body)) if is_chosen else reply

    return answer


@on_sqlite
@pytest.mark.parametrize("kind", ["application/json", "text/plain", "robots"])
def test_listings_that_cannot_be_read_leave_the_feed_whole(nights, kind):
    if kind == "robots":
        nights.server.answer("/robots.txt", FORBIDDING)
    for category in CATEGORIES.values() if kind != "robots" else ():
        reply = Reply("no healthy upstream", headers={"Content-Type": kind})
        nights.server.answer(category.path, reply)
    second = nights.harvest()
    assert (second.status, found(second.records)) == (3, expected(nights.shop))
    assert nights.changes() == {}


@on_sqlite
def test_a_gzip_stream_that_ends_within_a_price_gives_no_price(nights):
    product = nights.shop.products[-1]
    page = nights.shop(Request(product.path)).body
    part = page[: page.index(f"£{product.price}") + 2].encode()
    headers = {"Content-Encoding": "gzip", "ETag": '"whole"'}
    nights.server.answer(product.path, Reply(gzip.compress(part, 0)[:-8], headers=headers))
    assert found(nights.harvest().records) == expected(nights.shop)
    nights.server.answer(product.path, Reply(page, headers={"ETag": '"whole"'}))
    assert found(nights.harvest().records) == expected(nights.shop)
    assert "stale" not in nights.records()[product.sku]


@on_sqlite
def test_a_stylesheet_whose_new_address_fails_holds_the_harvest(nights):
    def moved(page):
        # On so few pages that their prices alone are no drift.
        hidden = '<p class="amount large veiled">£1.00</p>' * ("KT-1002" in page)
        shown = '<p class="amount large">'
        return page.replace("shop.css", "shop-2.css").replace(shown, hidden + shown)

    before, server = nights.read("export"), nights.server
    server.pages = rewritten(nights.shop, moved)
    server.answer("/static/shop-2.css", Reply(status=500))
    for _ in range(3):
        assert (nights.harvest().status, nights.read("export")) == (3, before)
    assert [doubt["kind"] for doubt in nights.last()["doubts"]] == ["stylesheet"]
    sheet = nights.shop(Request("/static/shop.css")).body
    server.answer("/static/shop-2.css", sheet + ".veiled { display: none }")
    last = nights.harvest()
    assert (last.status, found(last.records)) == (0, expected(nights.shop))


@on_sqlite
def test_a_complaint_or_a_part_is_no_stylesheet(nights):
    sheet = nights.shop(Request("/static/shop.css")).body
    for body in ("no healthy upstream", "", '{"error": "busy"}', sheet[:700] + "Fatal error"):
        nights.server.answer("/static/shop.css", body)
        assert found(nights.harvest().records) == expected(nights.shop)
        assert nights.changes() == {}


@on_sqlite
def test_a_notice_on_a_page_or_a_sub_page_thins_no_record_even_when_read_anew(nights):
    notice = "<html><title>Whoops</title><h1>Whoops {}</h1><p>We are having a nap.</html>"
    first, second, *_ = (one for one in nights.shop.products if one.has_specification_page)
    nights.server.answer(first.path, notice.format(1))
    nights.server.answer(second.specification_path, notice.format(2))
    for step in (nights.harvest, nights.harvest, lambda: nights.run("reextract")):
        step()
        assert nights.changes() == {}
    assert all("color" in nights.records()[one.sku]["stale"] for one in (first, second))


@on_sqlite
def test_a_listing_at_a_products_address_is_not_its_page(nights):
    shop, server = nights.shop, nights.server
    kettles, lighting = CATEGORIES["Kettles"].path, CATEGORIES["Lighting"].path
    known, new = shop.listed_in("Cookware")[1], [make_product(one) for one in (17, 19, 21)]
    shop.add(*new)
    copied, sent, astray = new
    # Nothing but the last harvest shows whose page this is.
    server.answer(known.path, shop(Request(kettles)))
    server.answer(kettles, Reply(status=500))
    server.answer(copied.path, shop(Request(lighting)))
    server.answer(sent.path, redirect(lighting, 302))
    server.answer(astray.path, redirect(shop.products[0].specification_path, 302))
    nights.harvest()
    urls = {one["url"] for one in nights.changes().values()}
    assert urls == {server.url_of(one.path) for one in new}
    for step in (lambda: nights.run("reextract"), nights.harvest):
        step()
        assert nights.changes() == {}
        assert "sku" in nights.records()[known.sku]["stale"]
    server.recover()
    assert found(nights.harvest().records) == expected(shop)
    assert [one["cause"] for one in nights.changes().values()] == ["reading"] * 3


@on_sqlite
def test_a_products_own_listing_at_its_address_does_not_make_it_a_row(nights):
    product, planters = nights.shop.listed_in("Planters")[1], CATEGORIES["Planters"].path
    nights.server.answer(product.path, nights.shop(Request(planters)))
    nights.server.answer(planters, Reply(status=404))
    assert (nights.harvest().status, nights.changes()) == (3, {})


@on_sqlite
def test_a_products_page_at_a_listings_address_has_not_moved_there(nights):
    product = nights.shop.listed_in("Planters")[1]
    nights.server.answer(CATEGORIES["Kettles"].path, nights.shop(Request(product.path)))
    nights.server.answer(product.path, redirect("/", 302))
    assert (nights.harvest().status, nights.changes()) == (3, {})


@on_sqlite
def test_a_moved_page_is_itself_after_a_notice_though_an_old_harvest_had_it_elsewhere(nights):
    nights.harvest(CATEGORIES["Planters"].path)
    moved = nights.shop.change(nights.shop.listed_in("Planters")[1], slug="moved")
    nights.harvest()
    nights.server.answer(moved.path, "<html><title>Whoops</title><h1>Whoops</h1></html>")
    nights.harvest()
    nights.server.recover()
    assert nights.harvest().status == 0
    assert "stale" not in nights.records()[moved.sku]


@on_sqlite
def test_a_sub_page_that_has_moved_and_says_nothing_thins_no_record(nights):
    product = next(one for one in nights.shop.products if one.has_specification_page)
    moved = nights.shop.change(product, slug="moved")
    nights.server.answer(moved.specification_path, nights.shop(Request(CATEGORIES["Gifts"].path)))
    for _ in range(2):
        nights.harvest()
        assert "color" in nights.records()[moved.sku]["stale"]


@on_sqlite
def test_a_listings_later_page_is_itself_after_a_notice(nights):
    later = CATEGORIES["Planters"].path + "?page=2"
    nights.server.answer(later, "<html><title>Whoops</title><h1>Whoops</h1></html>", times=1)
    nights.harvest()
    assert (nights.harvest().status, nights.last()["lost"]) == (0, [])


@on_sqlite
def test_a_listed_product_that_is_sent_to_one_of_another_category_changes_neither(nights):
    sent, other = nights.shop.listed_in("Planters")[1], nights.shop.listed_in("Kettles")[1]
    nights.server.answer(sent.path, redirect(other.path, 302))
    assert (nights.harvest(CATEGORIES["Planters"].path).status, nights.changes()) == (3, {})


@on_sqlite
def test_a_page_that_no_harvest_has_seen_replaces_no_product_that_is_still_listed(nights):
    listed = nights.shop.listed_in("Planters")[1]
    other = nights.shop.change(nights.shop.listed_in("Kettles")[1], name="Heron Jug")
    nights.server.answer(listed.path, nights.shop(Request(other.path)))
    assert (nights.harvest(CATEGORIES["Planters"].path).status, nights.changes()) == (3, {})


@on_sqlite
def test_a_renamed_product_keeps_its_id_while_its_link_is_sent_astray(nights):
    ids, product = nights.ids(), nights.shop.listed_in("Planters")[1]
    nights.shop.change(product, name=f"{product.name} Mk 2")
    nights.server.answer(product.path, redirect("/private"))
    nights.server.answer("/", nights.shop(Request("/")).body.replace('"/about"', '"/private"'))
    nights.server.answer("/robots.txt", "User-agent: *\nDisallow: /private")
    nights.harvest()
    assert {one["_id"] for one in nights.read("export")} == set(ids.values())


@on_sqlite
def test_a_sub_page_that_was_lost_for_nights_is_still_told_from_another(nights):
    first, second, *_ = (one for one in nights.shop.products if one.has_specification_page)
    lost = Reply(status=500)
    for reply in (lost, lost, redirect(second.specification_path, 302)):
        nights.server.answer(first.specification_path, reply)
        nights.harvest()
        assert nights.changes() == {}


@on_sqlite
def test_a_redesign_of_the_listings_takes_no_value_and_keeps_no_old_category(nights):
    shop = nights.shop
    unread, moving = shop.listed_in("Planters")[1], shop.listed_in("Lighting")[-1]
    nights.server.answer(unread.path, re.sub("<img[^>]*>", "", shop(Request(unread.path)).body))
    nights.harvest()
    assert nights.records()[unread.sku]["evidence"]["image"]["page"] != nights.server.url_of(
        unread.path
    )
    nights.server.answer(unread.path, Reply(status=500))
    shop.design = "table"
    assert (nights.harvest().status, nights.changes()) == (3, {})
    shop.design = "cards"
    shop.change(moving, categories=("Kettles",))
    nights.harvest()
    assert nights.records()[moving.sku]["fields"]["categories"] == ["Kettles"]


@on_sqlite
def test_a_page_that_is_read_for_the_first_time_is_no_news_of_the_site(location, tmp_path):
    shop = Shop(16, trade=False)
    unread, bare, noticed, *_ = (one for one in shop.products if one.has_specification_page)
    bare = shop.change(bare, specifications={"Handle": "Beech", "Lid": "Hinged"})
    with serve(shop) as server:
        nights = Nights(server, location, tmp_path)
        server.answer(unread.path, Reply(status=500))
        server.answer(bare.specification_path, Reply(status=500))
        server.answer(noticed.specification_path, "<html><h1>Whoops</h1><p>We nap.</p></html>")
        nights.harvest()
        server.recover()
        dearer = shop.change(unread, price=unread.price + 1)
        nights.harvest()
        changes = nights.read("changes", "--harvest", nights.last()["_id"])
        reread = {one["title"] for one in changes if one["cause"] == "reading"}
        assert reread == {one.name for one in (unread, bare, noticed)}
        by_site = [one["after"] for one in changes if one["cause"] == "site"]
        assert by_site == [{"price": str(dearer.price)}]
        shop.change(bare, specifications={"Handle": "Oak", "Lid": "Hinged"})
        nights.harvest()
        assert [one["cause"] for one in nights.changes().values()] == ["site"]


@on_sqlite
def test_a_product_under_a_notice_still_owns_its_page(nights):
    product, lighting = nights.shop.listed_in("Planters")[1], CATEGORIES["Lighting"].path
    nights.server.answer(product.path, "<html><title>Whoops</title><h1>Whoops</h1></html>")
    for _ in range(2):
        nights.harvest()
    before = nights.read("export")
    nights.server.answer(lighting, nights.shop(Request(product.path)))
    assert (nights.harvest(lighting).status, nights.read("export")) == (1, before)


@on_sqlite
def test_a_start_page_that_is_a_products_page_fails_the_harvest(nights):
    before = nights.read("export")
    nights.server.answer("/", nights.shop(Request(nights.shop.products[0].path)))
    failed = nights.harvest()
    assert (failed.status, nights.read("export")) == (1, before)
    assert "the server answered with the page of" in failed.output


def test_the_values_of_a_dead_page_are_stale_until_it_is_read_again(nights):
    product = nights.shop.products[-1]
    read = nights.records()[product.sku]["last_seen"]
    nights.server.answer(product.path, Reply(status=404))
    for days in (1, 2):
        with clock_off_by(timedelta(days)):
            [fed] = (one for one in nights.harvest().records if "stale" in one)
        assert fed == nights.records()[product.sku]
        assert {fed["stale"][term] for term in ("sku", "description", "brand")} == {read}
        assert "price" not in fed["stale"]
        assert (nights.last()["status"], nights.last()["counts"]["stale"]) == (0, 1)
    nights.server.recover()
    assert not any("stale" in one for one in nights.harvest().records)


@on_sqlite
def test_a_category_that_loses_its_decimal_point_is_held(nights):
    for product in nights.shop.listed_in("Planters"):
        regular = product.regular_price and product.regular_price * 100
        nights.shop.change(product, price=product.price * 100, regular_price=regular)
    before, feed = nights.read("export"), nights.feed.read_bytes()
    held = nights.harvest()
    assert (held.status, nights.read("export"), nights.feed.read_bytes()) == (3, before, feed)
    assert "in the category Planters, 4 of 4 prices jumped" in held.output


@on_sqlite
def test_a_held_harvest_leaves_the_last_feed(nights):
    feed = nights.feed.read_bytes()
    for product in nights.shop.products:
        nights.shop.change(product, price=product.price * 100, regular_price=None)
    nights.harvest()
    assert nights.last()["state"] == "held"
    assert nights.feed.read_bytes() == feed


@on_sqlite
def test_a_sale_that_shows_its_former_prices_is_no_drift_nor_is_its_end(nights):
    shop, usual = nights.shop, list(nights.shop.products)
    for one in usual:
        shop.change(one, price=round(one.price / 2, 2), regular_price=one.price)
    sale = nights.harvest()
    assert (sale.status, found(sale.records)) == (0, expected(shop))
    for one in usual:
        shop.change(one)
    assert nights.harvest().status == 0


@on_sqlite
def test_an_age_is_a_date_that_does_not_change(location, tmp_path):
    schema = tmp_path / "adverts.toml"
    schema.write_text('extends = "product"\n[terms.posted]\ntype = "date"\nsynonyms = ["posted"]\n')
    shop, days = Shop(2, trade=False), 0

    def with_ages(page):
        age = f"{3 + days} days ago" if shop.products[0].sku in page else "2 months ago"
        lines = (f'<p class="line"><b>{label}:</b> {age}</p>' for label in ("Posted", "Checked"))
        return re.sub('(?=<p class="line"><b>Brand)', "".join(lines), page)

    with serve(rewritten(shop, with_ages)) as server:
        nights = Nights(server, location, tmp_path)
        nights.harvest(schema=schema)
        first = nights.records()[shop.products[0].sku]
        for days in (1, 2):
            with clock_off_by(timedelta(days)):
                nights.harvest(schema=schema)
            assert nights.changes() == {}
    today = date.fromisoformat(first["last_seen"][:10])
    assert first["fields"]["posted"] == str(today - timedelta(3))
