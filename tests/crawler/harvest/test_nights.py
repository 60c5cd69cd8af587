"""Whole harvests, night after night, of a shop that changes and misbehaves."""

import json
from decimal import Decimal

from tests.support import traps
from tests.support.nights import Nights, on_sqlite
from tests.support.server import Reply, redirect, serve
from tests.support.shop import CATEGORIES, Shop, expected, found, make_product


def test_ids_last_and_each_change_is_recorded(nights, hook):
    shop, ids = nights.shop, nights.ids()
    dearer, renamed, moved, removed, recategorised = shop.products[-5:]
    elsewhere = next(name for name in CATEGORIES if name not in recategorised.categories)
    shop.change(dearer, price=dearer.price + Decimal(1))
    shop.change(renamed, name="Heron Jug")
    shop.change(moved, slug="moved")
    shop.change(recategorised, categories=(elsewhere,))
    shop.remove(removed)
    shop.add(added := make_product(16, 0))

    second = nights.harvest(settings={"WEBHOOK_URL": hook.url})
    assert (second.status, found(second.records)) == (0, expected(shop))
    now, changes = nights.ids(), nights.changes()
    assert {**now, removed.sku: ids[removed.sku]} == {**ids, added.sku: now[added.sku]}
    assert {key: change["change"] for key, change in changes.items()} == {
        **{ids[one.sku]: "changed" for one in (dearer, renamed, moved, recategorised)},
        ids[removed.sku]: "gone",
        now[added.sku]: "new",
    }
    assert changes[ids[dearer.sku]]["before"] == {"price": str(dearer.price)}
    assert changes[ids[recategorised.sku]]["after"]["categories"] == [elsewhere]
    assert json.loads(hook.posts[0][1])["counts"]["gone"] == 1

    shop.add(removed)
    nights.harvest()
    assert [(key, one["change"]) for key, one in nights.changes().items()] == [
        (ids[removed.sku], "back")
    ]


@on_sqlite
def test_a_redesign_changes_nothing_and_a_new_domain_keeps_the_ids(nights):
    ids = nights.ids()
    nights.shop.design = "table"
    assert (nights.harvest().status, nights.changes()) == (0, {})
    with serve(nights.shop) as elsewhere:
        assert nights.harvest(elsewhere.url).status == 0
        assert nights.ids() == ids
        assert all(one["url"].startswith(elsewhere.url) for one in nights.read("export"))


@on_sqlite
def test_errors_blocks_budgets_and_other_categories_take_nothing_away(nights):
    shop, server = nights.shop, nights.server
    first, second, third, *_ = CATEGORIES.values()
    with_sub_page = [one for one in shop.products if one.has_specification_page]
    server.answer(with_sub_page[0].path, Reply(status=500))
    server.answer(with_sub_page[1].specification_path, Reply(status=500))
    server.answer(with_sub_page[2].path, Reply(status=404))
    server.answer(f"{first.path}?page=2", Reply(status=500))
    server.answer(
        second.path, "<title>Just a moment...</title>Checking your browser before accessing."
    )
    assert (nights.harvest().status, nights.changes()) == (3, {})
    server.recover()
    assert (nights.harvest(max_pages=12).status, nights.changes()) == (3, {})
    assert (nights.harvest(server.url_of(third.path)).status, nights.changes()) == (0, {})
    assert (nights.harvest().status, nights.changes()) == (0, {})


@on_sqlite
def test_session_ids_do_not_hide_which_listings_were_lost(location, tmp_path):
    shop = Shop(16, per_page=2, trade=False)
    site, broken = traps.session_in_query(shop, "zx"), []
    with serve(
        lambda asked: Reply(status=500) if asked.query.get("page") in broken else site(asked)
    ) as server:
        nights = Nights(server, location, tmp_path)
        assert found(nights.harvest().records) == expected(shop)
        broken.append("2")
        assert (nights.harvest().status, nights.changes()) == (3, {})


@on_sqlite
def test_an_emptied_shop_is_held_until_it_is_accepted(nights):
    before = nights.read("export")
    nights.shop.remove(*nights.shop.products[2:])
    held = nights.harvest()
    assert (held.status, nights.read("export")) == (3, before)
    assert "records fell from" in held.output
    nights.accept()
    assert found(nights.read("export")) == expected(nights.shop)
    assert len(nights.read("export", "--gone")) == 14


@on_sqlite
def test_a_notice_in_unknown_words_is_no_news(nights):
    shop, server, ids = nights.shop, nights.server, nights.ids()
    notice = "<title>Whoops</title><h1>Whoops</h1><p>Our catalogue is having a nap."
    name, category = next(iter(CATEGORIES.items()))
    withdrawn = next(one for one in shop.products if one.categories == (name,))
    silenced = next(one for one in shop.products if name not in one.categories)
    shop.remove(withdrawn)
    server.answer(category.path, notice)
    server.answer(silenced.path, notice)
    server.answer(shop.products[-1].path, redirect("/", 302))
    server.answer(shop.products[-2].path, redirect("/p/whoops", 302))
    server.answer("/p/whoops", notice)
    assert "marked as stale" in nights.harvest().stderr
    assert list(nights.changes()) == [ids[withdrawn.sku]]
    nights.harvest()
    stale = {one["_id"]: one.get("stale", {}) for one in nights.read("export")}
    assert "sku" in stale[ids[silenced.sku]]
    assert nights.read("harvests")[-1]["counts"]["changed"] == 0
