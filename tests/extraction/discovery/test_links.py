import pytest

from tests.support.browsing import (
    ORIGIN,
    PROSE,
    goods,
    link,
    listed,
    navigate,
    page,
    product,
    short,
    trail,
)

GOODS = goods("/p/a", "/p/b", "/p/c")


def classes(html, path):
    return {short(one.url): f"{one.kind} {one.reason}" for one in navigate(html, path).links}


def test_the_links_of_a_category():
    menu = f"<nav>{listed(('/', 'Home'), ('/garden/', 'Garden'))}</nav>"
    html = page(
        "Kettles",
        listed(("/electric/", "Electric"), ("/stove/", "Stove-top"))
        + f"<p>Sort by {link('?sort=price', 'price')}</p>{GOODS}"
        + f"<p>1 {link('?page=2', 2)} {link('?page=3', 3)}</p>",
        before=menu + trail(("/", "Home"), ("/kitchen/", "Kitchen"), "Kettles"),
        after=f"<footer>{link('https://social.example/us', 'Follow us')}</footer>",
    )
    assert classes(html, "/kettles") == {
        "/": "up breadcrumb",
        "/garden/": "menu menu",
        "/kitchen/": "up breadcrumb",
        "/electric/": "down contents",
        "/stove/": "down contents",
        "/kettles?sort=price": "menu filter",
        **dict.fromkeys(["/p/a", "/p/b", "/p/c"], "down entry"),
        "/kettles?page=2": "next next_page",
        "/kettles?page=3": "next page_number",
        "https://social.example/us": "away other_site",
    }


def test_the_links_of_a_product():
    body = (
        f"<p>{link('/data/17', 'Technical data')} {link('/p/k/care', 'Care')}</p>"
        f"<p>Read about {link('/delivery', 'delivery')}.</p>"
        f"<h2>Customers also bought</h2>{goods('/p/a', '/p/b')}"
    )
    assert classes(product("/p/k", body), "/p/k") == {
        "/data/17": "down sub_page",
        "/p/k/care": "down sub_page",
        "/delivery": "related mention",
        **dict.fromkeys(["/p/a", "/p/b"], "related recommended"),
    }


def test_the_links_of_a_chapter():
    turns = f"<p>Next: {link('c.html', 'Roots')}, Up: {link('a.html', 'Plants')}</p>"
    body = (
        f"<p>As {link('m.html', 'the notes on soil')} explain, it depends.</p>"
        + listed(("s.html", "Stems"), ("t.html", "Thorns"))
        + f"<h2>See also</h2>{listed(('z.html', 'Weeds'))}"
    )
    assert classes(page("Roses", body, after=turns), "/b.html") == {
        "/m.html": "related mention",
        "/s.html": "down contents",
        "/t.html": "down contents",
        "/z.html": "related recommended",
        "/c.html": "sibling neighbour",
        "/a.html": "up up_link",
    }


@pytest.mark.parametrize(
    ("href", "text"),
    [
        ("/?add-to-cart=7", "Buy"),
        ("/cart/add?id=7", "+"),
        ("/index.php?route=account/wishlist/add&id=7", "♡"),
        ("/catalog/product_compare/add/product/7/", "⇄"),
        ("/list.php?action=buy_now&id=7", "Go"),
        ("/catalogue/kettle_7/reviews/add/#addreview", "Go"),
        ("/f/7", "Write a review"),
        ("/f/7", "Bewertung schreiben"),
        ("/sendfriend/product/send/id/7/", "Go"),
        ("/directory/currency/switch/currency/EUR/", "Go"),
        ("/set_language?to=2", "Go"),
        ("/ship-to/us", "Go"),
        ("/index.php?mylogout=", "Go"),
        ("/compare?id=7", "vs"),
        ("/customer/logout", "Bye"),
        ("/do?x=7", "In den Warenkorb"),
        ("/do?x=7", "加入购物车"),
        ("/do?x=7", "Wish list"),
        ("/basket", "Basket: £0.00"),
        ("/bye.html", "Log out"),
    ],
)
def test_links_that_act(href, text):
    (found,) = navigate(product("/p/k", link(href, text)), "/p/k").links
    assert found.kind == "action"


@pytest.mark.parametrize(
    ("href", "text"),
    [
        ("/baskets/", "Baskets"),
        ("/p/garden-cart", "Garden cart"),
        ("/logout.html", "logout"),
        ("/compare.html", "Compare"),
        ("/address-books/", "Address books"),
        ("/start.html", "Start"),
    ],
)
def test_pages_that_only_sound_like_actions(href, text):
    assert classes(page("Contents", listed((href, text))), "/x") == {href: "down contents"}


@pytest.mark.parametrize("href", ["/a.JPG", "/a.pdf?v=2", "/a.tar.gz", "/get?file=a.zip"])
def test_files(href):
    assert classes(page("Files", link(href, "Specifications")), "/x") == {href: "away file"}


def test_a_book_may_have_chapters_called_login_search_and_next():
    chapters = listed(("/login/", "Login"), ("/search/", "Search"), ("/next/", "Next"))
    html = page("Commands", chapters, head='<link rel="next" href="/login/">')
    assert set(classes(html, "/commands/").values()) == {"down contents"}
    assert navigate(html, "/commands/").following == ORIGIN + "/login/"


def test_a_link_to_the_source_at_the_end_of_a_breadcrumb_is_no_crumb():
    items = f"<li>{HOME}<li>{KITCHEN}<li>/Kettle<li>{link('/kettle.txt', 'View source')}"
    found = navigate(page("Kettle", PROSE, f"<ul class=breadcrumbs>{items}</ul>"), "/p/7")
    assert [crumb.text for crumb in found.breadcrumb] == ["Home", "Kitchen"]


def test_an_icon_without_words_leads_up():
    bar = link("/tools.html", '<img src="icons/up.gif">')
    assert navigate(page("Spades", PROSE, bar), "/spades.html").up == ORIGIN + "/tools.html"


def test_an_unmarked_list_that_also_leads_home_is_a_menu():
    menu = f"<td>{link('/', 'Home')}<br>{link('/b.html', 'Bees')}<br>{link('/c.html', 'Cows')}"
    html = f"<table><tr><td><h1>Ants</h1>{PROSE}{menu}</table>"
    assert classes(html, "/a.html")["/b.html"] == "menu menu"


def test_a_menu_unfolds_beneath_this_page_but_not_beneath_a_drop_down():
    menu = listed(("#", "More", listed(("/x", "Extras"))), ("/a", "Ants", listed(("/q", "Queens"))))
    found = classes(page("Ants", PROSE, f"<nav>{menu}</nav>"), "/a")
    assert found == {"/x": "menu menu", "/q": "down submenu"}


def test_addresses_that_cannot_be_read_cost_nothing():
    hrefs = ["http://[broken", "mailto:a@b.example", "javascript:go()", "", "#top", "/ok"]
    found = classes(page("Odd", listed(*((href, "Item") for href in hrefs))), "/odd")
    assert list(found) == ["/ok"]


HOME, KITCHEN = link("/", "Home"), link("/k/", "Kitchen")


@pytest.mark.parametrize(
    "shown",
    [
        f"<p>{HOME} &gt; {KITCHEN} &gt; Kettle</p>",
        f"<p>You are here: {HOME} / {KITCHEN} / {link('/p/7', 'Kettle')}</p>",
        f"<ul><li>{HOME} »<li>{KITCHEN} »</ul>",
        f"<ol><li>{HOME}<li>{KITCHEN}<li>Kettle</ol>",
        f'<ul class="breadcrumbs"><li>{HOME}<li>{KITCHEN}<li>The kettle</ul>',
        f'<nav aria-label="Breadcrumb"><a href="/" title="Home"></a> {KITCHEN} | Kettle</nav>',
        f'<div><span class="crumb">{HOME}</span> » <span class="crumb">{KITCHEN}</span></div>',
    ],
)
def test_breadcrumbs(shown):
    crumbs = navigate(page("Kettle", PROSE, shown), "/p/7").breadcrumb
    assert [(crumb.text, short(crumb.url)) for crumb in crumbs] == [
        ("Home", "/"),
        ("Kitchen", "/k/"),
    ]


@pytest.mark.parametrize(
    "shown",
    [
        f"<p>{link('/in', 'Log in')} / {link('/up', 'Register')}</p>",
        f"<p>{HOME} | {KITCHEN} | Kettle</p>",
        f"<ul><li>{HOME}<li>{KITCHEN}<li>Kettle</ul>",
    ],
)
def test_menus_are_no_breadcrumbs(shown):
    assert navigate(page("Kettle", PROSE, shown), "/p/7").breadcrumb == []


def test_the_fingerprint_is_of_the_own_text_alone():
    def of(body, crumb):
        return navigate(page("Kettle", body, trail(("/", "Home"), crumb, "Kettle"))).fingerprint

    assert of(PROSE, ("/a", "Kitchen")) == of(PROSE, ("/b", "Gifts"))
    assert of(PROSE, ("/a", "Kitchen")) != of(PROSE + "<p>More.</p>", ("/a", "Kitchen"))


def test_products_laid_out_in_the_columns_of_a_table_are_entries():
    names = {"/p/a": "Alder Kettle", "/p/b": "Birch Kettle", "/p/c": "Cedar Kettle"}
    rows = [
        [link(href, f'<img src="{href}.jpg">') for href in names],
        [link(href, name) for href, name in names.items()],
        ["£12.50", "£14.00", "£19.99"],
    ]
    table = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    found = classes(page("Kettles", f"<table>{table}</table>"), "/kettles")
    assert found == dict.fromkeys(names, "down entry")


def test_a_saved_home_page_knows_itself_by_a_link_that_kept_its_query():
    menu = listed(("/index9328.html?route=home", "Home"), ("/index41c2.html?route=pans", "Pans"))
    assert navigate(page("Welcome", PROSE, menu), "/index9328.html").logo_leads_here
    assert not navigate(page("Pans", PROSE, menu), "/index41c2.html").logo_leads_here
