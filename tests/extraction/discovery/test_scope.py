from itertools import pairwise

import pytest

from extraction.discovery.scope import CrawlScope, PatternError
from tests.support.browsing import (
    ORIGIN,
    PROSE,
    Browsed,
    goods,
    link,
    listed,
    navigate,
    page,
    product,
    trail,
)

HOME = ("/", "Home")
MENU = listed(HOME, ("/kitchen", "Kitchen"), ("/garden", "Garden"), ("/about", "About"))
KITCHEN = {"/kitchen", "/kitchen?page=2", "/kettles"}
KITCHEN |= {f"/p/{name}{part}" for name in "abcdef" for part in ("", "/specs")}


def shop(menu=f"<nav>{MENU}</nav>", crumbs=trail):
    """Products live outside their categories, and all of their breadcrumbs name the garden."""
    filters = " ".join(link(f"/kitchen?k{number}=1", f"Kind {number}") for number in range(200))
    kitchen = menu + crumbs(HOME, "Kitchen")
    site = {
        "/": page("Welcome", PROSE, menu),
        "/about": page("About", PROSE, menu),
        "/kitchen": page(
            "Kitchen",
            f"{listed(('/kettles', 'Kettles'))}<p>{filters}</p>{goods('/p/a', '/p/b')}"
            + link("/kitchen?page=2", "Next"),
            kitchen,
        ),
        "/kitchen?page=2": page("Kitchen", goods("/p/c", "/p/d"), kitchen),
        "/kettles": page(
            "Kettles",
            goods("/p/e", "/p/f"),
            menu + crumbs(HOME, ("/kitchen", "Kitchen"), "Kettles"),
        ),
        "/garden": page("Garden", goods("/p/g", "/p/h"), menu + crumbs(HOME, "Garden")),
    }
    for name in "abcdefgh":
        href = f"/p/{name}"
        body = (
            f"<p>{link(f'{href}/specs', 'Specifications')} {link(f'{href}.pdf', 'Manual')}</p>"
            f"<p>{link(f'/do?{name}', 'Add to wish list')}</p>"
            f"<h2>Customers also bought</h2>{goods('/p/g', '/p/h')}"
        )
        before = menu + crumbs(HOME, ("/garden", "Garden"), f"Fine {name}")
        site[href] = product(href, body, before)
        site[f"{href}/specs"] = page(f"Fine {name}: data", f"<p>Weight: {name} kg</p>", before)
    return site


@pytest.mark.parametrize("menu", [f"<nav>{MENU}</nav>", f"<div>{MENU}</div>"])
@pytest.mark.parametrize("crumbs", [trail, lambda *crumbs: ""])
def test_a_category_takes_its_own_pages_and_no_other(menu, crumbs):
    browsed = Browsed(shop(menu, crumbs), "/kitchen")
    assert set(browsed.requests) == set(browsed.placed) == KITCHEN
    assert browsed.parents["/p/c"] == "/kitchen?page=2"
    assert browsed.parents["/p/c/specs"] == "/p/c"


def test_each_link_that_is_left_has_a_reason():
    reasons = Browsed(shop(), "/kitchen").reasons
    assert reasons["/kitchen", "/garden"] == "menu"
    assert reasons["/kitchen", "/kitchen?k7=1"] == "filter"
    assert reasons["/kettles", "/"] == "breadcrumb"


@pytest.mark.parametrize("start", ["/", "/home.html"])
def test_a_home_page_whose_only_way_down_is_its_menu(start):
    site = shop()
    site["/home.html"] = site["/"]
    assert set(Browsed(site, start).requests) == set(site) - {"/home.html"} | {start}


def test_a_home_page_is_known_by_its_logo():
    start = "/shop.php?view=front"
    top = f"<header>{link(start, 'Harlow Stores')}<nav>{listed(('/c/pans', 'Pans'))}</nav></header>"
    site = {start: page("Welcome", goods("/p/a", "/p/b"), top), "/c/pans": page("Pans", PROSE, top)}
    assert "/c/pans" in Browsed(site, start).parents


def test_a_box_of_departments_on_every_page_holds_no_subcategories():
    departments = [(f"/{name}", name.title()) for name in ("garden", "lamps", "toys")]
    site = {
        href: page(name, listed(*departments) + goods(f"/p{href}1", f"/p{href}2"))
        for href, name in [*departments, ("/kettles", "Kettles")]
    }
    assert set(Browsed(site, "/kettles").parents) == {"/kettles"}


@pytest.mark.parametrize(
    ("kitchen", "pans", "garden"),
    [("/kitchen", "/pans", "/garden"), ("/?path=20", "/?path=20_21", "/?path=23")],
)
def test_a_department_whose_categories_stand_only_in_a_menu(kitchen, pans, garden):
    menu = f"<nav>{listed((kitchen, 'Kitchen'), (pans, 'Pans'), (garden, 'Garden'))}</nav>"
    site = {
        kitchen: page("Kitchen", PROSE, menu + trail(HOME, "Kitchen")),
        pans: page("Pans", goods("/p/a", "/p/b"), menu + trail(HOME, (kitchen, "Kitchen"), "Pans")),
        garden: page("Garden", goods("/p/c", "/p/d"), menu + trail(HOME, "Garden")),
    }
    browsed = Browsed(site, kitchen)
    assert browsed.parents == {kitchen: None, pans: kitchen}
    assert {one for one in browsed.requests if one.startswith("/p/")} == {"/p/a", "/p/b"}


@pytest.mark.parametrize(("pager", "is_needed"), [("", True), (link("?page=2", "Next"), False)])
def test_view_all_is_followed_only_where_there_is_no_pager(pager, is_needed):
    body = goods("/p/a", "/p/b") + link("?view=all", "View all") + pager
    assert (
        "/pans?view=all" in Browsed({"/pans": page("Pans", body)}, "/pans").requests
    ) is is_needed


def test_tiles_after_the_goods_are_subcategories_if_their_breadcrumbs_agree():
    tiles = listed(*((f"/{name}", f'<img src="/{name}.jpg">{name}') for name in ("pans", "toys")))
    kitchen = ("/kitchen", "Kitchen")
    site = {
        "/kitchen": page("Kitchen", goods("/p/a", "/p/b") + tiles, trail(HOME, "Kitchen")),
        "/pans": page("Pans", goods("/p/c", "/p/d"), trail(HOME, kitchen, "Pans")),
        "/toys": page("Toys", goods("/p/e", "/p/f"), trail(HOME, "Toys")),
    }
    assert Browsed(site, "/kitchen").parents == {"/kitchen": None, "/pans": "/kitchen"}


def test_a_product_takes_only_its_sub_pages():
    assert Browsed(shop(), "/p/a").requests == ["/p/a", "/p/a/specs"]


def test_a_category_that_another_one_advertises_wants_nothing():
    site = shop()
    site["/kitchen"] = site["/kitchen"].replace(
        "Kettles</a>", f"Kettles</a><li>{link('/garden', 'Garden')}"
    )
    browsed = Browsed(site, "/kitchen")
    assert set(browsed.requests) == KITCHEN | {"/garden"}
    assert set(browsed.placed) == KITCHEN


def test_site_scope_leaves_only_actions_and_files():
    browsed = Browsed(shop(), "/kettles", mode="site")
    assert set(browsed.placed) == set(shop())
    assert not [path for path in browsed.requests if path.startswith("/do") or ".pdf" in path]


def test_follow_and_deny_overrule_the_choice():
    browsed = Browsed(shop(), "/kitchen", follow=["/garden", "/do"], deny=["specs$", "page=2"])
    products = {f"/p/{name}" for name in "abefgh"}
    assert (
        set(browsed.requests)
        == set(browsed.placed)
        == {"/kitchen", "/kettles", "/garden", *products}
    )


def test_a_pattern_leaves_the_site_only_by_naming_the_other():
    def allows(url, *follow):
        return CrawlScope(ORIGIN, navigate(PROSE), follow=follow).allows(url)

    assert not allows("https://shop.site.example/p/1", "/p/")
    assert allows("https://shop.site.example/p/1", r"shop\.site\.example/p/")


def test_a_bad_pattern_is_named():
    with pytest.raises(PatternError, match=r"'\(unclosed' is not a regular expression"):
        CrawlScope(ORIGIN, navigate(PROSE), deny=["(unclosed"])


def test_www_and_https_are_the_same_site():
    start = navigate(page("Home", link("http://site.example/a", "A")), "https://www.site.example/")
    (choice,) = CrawlScope("https://www.site.example/", start).choose(
        "https://www.site.example/", start
    )
    assert choice.follow


def test_pagers_and_products_come_before_side_pages_and_filters():
    start = navigate(shop()["/kitchen"], "/kitchen")
    choices = CrawlScope(ORIGIN + "/kitchen", start, "site").choose(ORIGIN + "/kitchen", start)
    priority = {choice.link.url.removeprefix(ORIGIN): choice.priority for choice in choices}
    in_order = ["/kitchen?page=2", "/p/a", "/kettles", "/about", "/kitchen?k1=1"]
    assert all(priority[first] > priority[then] for first, then in pairwise(in_order))


def test_frames_and_a_refresh_lead_on():
    site = {
        "/old": '<meta http-equiv="refresh" content="0; URL=/shop/frames.html">',
        "/shop/frames.html": '<frameset><frame src="nav.html"><frame src="list.html"></frameset>',
        "/shop/nav.html": listed(("more.html", "More goods")),
        "/shop/list.html": page("Goods", goods("/p/a", "/p/b")),
        "/shop/more.html": page("More goods", goods("/p/c", "/p/d")),
    }
    browsed = Browsed(site, "/old")
    assert set(browsed.requests) == {*site, "/p/a", "/p/b", "/p/c", "/p/d"}
    assert browsed.placed["/shop/list.html"].relation == "frame"
    assert browsed.parents["/shop/list.html"] == "/shop/frames.html"


def test_a_directory_without_prices():
    menu = f"<nav>{listed(HOME, ('/physics', 'Physics'), ('/law', 'Law'))}</nav>"
    names = ["ann", "bob", "cyd", "dan"]

    def staff(some):
        rows = (
            f"<tr><td>{link(f'/who/{n}', n.title())}<td>Lecturer<td>Room {len(n)}" for n in some
        )
        return f"<table><tr><th>Name<th>Post<th>Room{''.join(rows)}</table>"

    site = {
        "/physics": page(
            "Physics", staff(names[:2]) + link("?page=2", "Next"), menu + trail(HOME, "Physics")
        ),
        "/physics?page=2": page("Physics", staff(names[2:]), menu + trail(HOME, "Physics")),
    }
    for name in names:
        before = menu + trail(HOME, ("/who", "People"), name.title())
        body = f"<p>You can {link(f'/who/{name}/office', 'call at my office')} on Mondays.</p>"
        site[f"/who/{name}"] = page(name.title(), body, before)
        site[f"/who/{name}/office"] = page(f"Office of {name}", PROSE, menu)
    browsed = Browsed(site, "/physics")
    assert set(browsed.requests) == set(browsed.placed) == set(site)
    assert browsed.parents["/who/dan"] == "/physics?page=2"
    assert browsed.parents["/who/dan/office"] == "/who/dan"


@pytest.mark.parametrize("parameter", ["p", "page", "q", "view"])
def test_a_site_that_one_script_serves(parameter):
    names = {f"/?{parameter}={n}": name for n, name in enumerate(["Tea", "Cups", "About"], 2)}
    menu = f"<nav>{listed(*names.items())}</nav>"
    site = {href: page(name, PROSE, menu) for href, name in names.items()}
    site["/"] = page("Shop", goods("/p/a", "/p/b"), menu)
    assert Browsed(site).parents == {"/": None, **dict.fromkeys(names, "/")}
