"""Redirects, and the pages that stand in the way of others."""

from tests.support.server import Reply, redirect, serve
from tests.support.shop import Shop, expected, found
from tests.support.trials import Place

MAINTENANCE = "<title>Maintenance</title><h1>Down for maintenance</h1><p>We will be back soon.</p>"


def test_redirects_are_followed_once_and_never_off_the_site(tmp_path):
    shop = Shop(6, trade=False)
    moved, bounced, looping, sold = shop.products[:4]

    def with_cookie_only(request):
        if request.headers["Cookie"]:
            return shop(request)
        return Reply(status=302, headers={"Location": bounced.path, "Set-Cookie": "seen=1"})

    with serve(shop) as server, serve({}) as elsewhere:
        server.answer("/old", redirect("/"))
        server.answer(moved.path, redirect("/"))
        server.answer(bounced.path, with_cookie_only)
        server.answer(looping.path, redirect(looping.path))
        server.answer(sold.path, redirect(elsewhere.url))
        result = Place(tmp_path).crawl(server.url_of("/old"), settings={"REDIRECT_MAX_TIMES": 3})
    assert result.status == 0
    assert sorted(name for name, *_ in found(result.records)) == [n for n, *_ in expected(shop)]
    assert (bounced.name, bounced.sku, str(bounced.price)) in found(result.records)
    assert (server.targets.count("/"), server.targets.count(looping.path)) == (1, 4)
    assert elsewhere.requests == []


def test_pages_that_redirect_to_one_obstacle_are_each_lost_and_keep_their_records(tmp_path):
    shop, place = Shop(6, trade=False), Place(tmp_path)
    with serve(shop) as server:
        place.crawl(server.url)
        server.answer("/closed", MAINTENANCE)
        for product in shop.products:
            server.answer(product.path, redirect("/closed", 302))
        result = place.crawl(server.url)
    assert result.status == 3
    lost = {loss.url for loss in place.harvests()[0].lost}
    assert lost >= {server.url_of(product.path) for product in shop.products}
    assert found(place.records()) == expected(shop)


def test_scrapys_depth_limit_holds(tmp_path):
    pages = {f"/{'a/' * n}": f'<h1>Level {n}</h1><a href="a/">Level {n + 1}</a>' for n in range(3)}
    with serve(pages) as server:
        result = Place(tmp_path).crawl(server.url, settings={"DEPTH_LIMIT": 1})
    assert result.status == 0
    assert [request.target for request in server.page_requests] == ["/", "/a/"]
