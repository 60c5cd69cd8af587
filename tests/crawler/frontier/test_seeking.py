"""Products that no followed link leads to are fetched in a further round."""

from crawler.store import open_store
from tests.support.crawling import ORIGIN, Walk, run_spider
from tests.support.server import Reply, serve
from tests.support.templated import BUTTON, NAMES, page, shop

MORE = ["Ivy Spoon", "Juniper Pan", "Kelp Sieve", "Larch Whisk"]


def with_unlisted(names, origin=ORIGIN, above=""):
    site = shop(above=above)
    paths = [f"/p/{name.split()[0].lower()}" for name in names]
    for name, path in zip(names, paths, strict=True):
        offer = f"<div class=offer><p class=price>£{len(name)}.50</p>{BUTTON}</div>"
        site[path] = page(name, offer, "product")
    site["/blog/a/story"] = page("A story", "<p>Once upon a time.</p>")
    urls = "".join(f"<url><loc>{origin}{path}</loc></url>" for path in site)
    site["/sitemap.xml"] = f"<urlset>{urls}</urlset>"
    return site, paths


def names_in(walk):
    return {record.fields["name"] for record in walk.joined}


def test_a_home_page_gives_the_products_that_only_the_sitemap_names():
    walk = Walk(with_unlisted(MORE)[0])
    assert (names_in(walk), walk.doubts) == ({*NAMES, *MORE}, [])
    assert "/blog/a/story" not in walk.targets


def test_so_does_one_that_redirects_to_a_listing():
    site, _ = with_unlisted(MORE)
    site["/"] = Reply(status=302, headers={"Location": "/shop/"})
    assert names_in(Walk(site)) == {*NAMES, *MORE}


def test_a_few_unlinked_pages_and_a_category_s_sitemap_are_left():
    assert names_in(Walk(with_unlisted(MORE[:2])[0])) == set(NAMES)
    assert names_in(Walk(with_unlisted(MORE)[0], "/shop/")) == set(NAMES)


def test_they_stay_when_the_sitemap_is_lost(tmp_path):
    with serve({}) as server:
        server.pages, _ = with_unlisted(MORE, server.url.removesuffix("/"))
        run_spider(tmp_path / "store.db", start=server.url)
        del server.pages["/sitemap.xml"]
        run_spider(tmp_path / "store.db", start=server.url)
    with open_store(tmp_path / "store.db") as store:
        last = next(store.harvests.find())
    assert (last.outcome, last.counts["records"], last.counts.get("gone", 0)) == ("complete", 12, 0)


def with_a_shelf(count):
    site, paths = with_unlisted(MORE, above=f"<p>{count} items</p>")
    cards = "".join(
        f'<li><a href="{path}">{name}</a>' for name, path in zip(MORE, paths, strict=True)
    )
    shelf = f"<aside><h2>You may also like</h2><ul>{cards}</ul></aside></main>"
    site["/shop/"] = site["/shop/"].replace("</main>", shelf)
    return site


def test_links_that_make_up_a_listing_s_count_are_followed():
    walk = Walk(with_a_shelf(12), "/shop/")
    assert (names_in(walk), walk.doubts) == ({*NAMES, *MORE}, [])


def test_recommendations_that_do_not_make_it_up_are_left_and_the_count_is_doubted():
    walk = Walk(with_a_shelf(37), "/shop/")
    assert names_in(walk) == set(NAMES)
    assert [doubt.kind for doubt in walk.doubts] == ["missed_products"]
