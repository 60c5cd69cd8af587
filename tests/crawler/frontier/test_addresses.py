"""What makes two addresses one page, and what must never be taken for that."""

import uuid

import pytest

from crawler.frontier.addresses import Addresses
from tests.support.crawling import ORIGIN, Walk
from tests.support.server import Reply

SAME = [
    ("http://shop.test/a", "https://WWW.Shop.test:443/a#top"),
    ("http://shop.test", "http://shop.test/index.html"),
    ("http://shop.test/caf%C3%A9?b=2&a=x+y", "http://shop.test/café?a=x%20y&b=2&b=2"),
    ("http://shop.test/a?id=1", "http://shop.test/a?utm_source=x&id=1&gclid=9&PHPSESSID=7"),
    ("http://shop.test/a", "http://shop.test/a?sid=8f3a9c0177"),
    ("http://shop.test/a?id=1", "http://shop.test/a;jsessionid=F00.node1?id=1"),
    ("http://shop.test/a.aspx", "http://shop.test/(S(lit3py55t21z5v55vlm25s55))/a.aspx"),
    ("http://shop.test/a", "http://shop.test/a?ref=home"),
]
DIFFERENT = [
    ("/a?id=1", "/a?id=2"),
    ("/a?id=8f3a9c0177", "/a?id=9f3a9c0177"),
    ("/a", "/a?page=1"),
    ("/story?sid=12", "/story?sid=13"),
    ("/item?ref=A17", "/item?ref=A18"),
    ("/list?from=20", "/list?from=40"),
    ("/Kettle", "/kettle"),
    ("/Index.html", "/index.html"),
    ("/a?q=%C4%E3", "/a?q=%BA%C3"),
]


def page(title, body, head=""):
    menu = '<nav><a href="/">Home</a></nav>'
    return f"<title>{title}</title>{head}{menu}<main><h1>{title}</h1>{body}</main>"


def listing(title, links, more=""):
    items = "".join(
        f'<li><h3><a href="{href}">{name}</a></h3><p>£{price(name)}</p></li>'
        for name, href in links.items()
    )
    return page(title, f"<ul>{items}</ul>{more}")


def product(name, head="", more=""):
    offer = f"<p><b>£{price(name)}</b></p><p>In stock</p><button>Add to basket</button>"
    return page(name, f"{offer}<p>Product code: K-{name.split()[-1]}</p>{more}", head)


def price(name):
    return f"{10 + int(name.split()[-1])}.00"


def names(walk):
    return sorted(record["fields"]["name"] for record in walk.records)


def kettles(count, first=0):
    return [f"Kettle {number:03}" for number in range(first, first + count)]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_spellings_of_one_address_share_a_key(one, other):
    assert Addresses().key(one) == Addresses().key(other)


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_addresses_that_may_name_content_keep_their_keys(one, other):
    assert Addresses().key(ORIGIN + one) != Addresses().key(ORIGIN + other)


def test_a_request_keeps_the_order_and_spelling_of_what_it_needs():
    tidy = Addresses().tidy("http://shop.test/a?z=%C4%E3&utm_medium=x&a&ref=home#b")
    assert tidy == "http://shop.test/a?z=%C4%E3&a&ref=home"


@pytest.mark.parametrize(
    "form",
    ["/item?sid={id}", "/item?key={id}", "/item?ref={word}", "/{id}/item", "/s/{id}/kettle"],
)
def test_ids_that_look_like_sessions_still_name_their_products(form):
    links = {
        name: form.format(id=uuid.uuid5(uuid.NAMESPACE_URL, name).hex, word="abcdefgh"[n:])
        for n, name in enumerate(kettles(6))
    }
    site = {"/": listing("Kettles", links), **{href: product(n) for n, href in links.items()}}
    walk = Walk(site)
    assert {one["url"]: one["fields"]["sku"] for one in walk.records} == {
        ORIGIN + href: f"K-{name[-3:]}" for name, href in links.items()
    }


def test_one_parameter_may_number_the_pages_of_several_scripts():
    targets = [
        f"/{script}.php?nr={n}" for n, script in enumerate(["news", "help", "shop", "jobs"] * 2)
    ]
    links = "".join(f'<li><a href="{to}">Topic {to[-1]}</a></li>' for to in targets)
    site = {to: f"<h1>Topic {to[-1]}</h1><ul>{links}</ul>" for to in targets}
    assert len(Walk({"/": f"<h1>Topics</h1><ul>{links}</ul>", **site}).placements) == 9


def shelves(link, canonical=None, count=12):
    """Four shelves that list the same kettles, each by addresses of its own."""
    site = {}
    for shelf in "abcd":
        links = {name: link.format(shelf=shelf, number=name[-3:]) for name in kettles(count)}
        site[f"/{shelf}/"] = listing(f"Shelf {shelf}", links)
        for name, href in links.items():
            target = canonical and canonical.format(number=name[-3:])
            site[href] = product(name, f'<link rel="canonical" href="{target}">' if target else "")
    menu = "".join(f'<li><a href="/{shelf}/">Shelf {shelf}</a></li>' for shelf in "abcd")
    return {"/": page("Shop", f"<ul>{menu}</ul>"), **site}


def test_a_parameter_is_learnt_to_be_idle_from_canonical_links():
    walk = Walk(shelves("/item/{number}?shelf={shelf}", "/item/{number}"), seed=1)
    assert names(walk) == kettles(12)
    assert len(walk.targets) <= 1.5 * (5 + 12)
    assert walk.record("Kettle 003").url == f"{ORIGIN}/item/003"
    assert len(walk.record("Kettle 003").fields["categories"]) == 4


def test_a_parameter_is_learnt_to_be_idle_from_identical_content():
    walk = Walk(shelves("/item?no={number}&shelf={shelf}", count=30), seed=1)
    assert names(walk) == kettles(30)
    assert len(walk.targets) <= 1.5 * (5 + 30)
    assert walk.record("Kettle 003").url == f"{ORIGIN}/item?no=003"


def test_a_longer_way_to_a_canonical_path_is_learnt():
    walk = Walk(shelves("/{shelf}/item/{number}", "/item/{number}"))
    assert names(walk) == kettles(12)
    assert len(walk.targets) <= 1.5 * (5 + 12)
    assert walk.record("Kettle 011").url == f"{ORIGIN}/item/011"


@pytest.mark.parametrize("canonical", ["/", "/a/", "/item/000", "/item"])
def test_a_canonical_link_that_many_things_share_is_not_believed(canonical):
    walk = Walk(shelves("/item/{number}", canonical, count=4))
    assert {one["url"] for one in walk.records} == {f"{ORIGIN}/item/00{n}" for n in range(4)}


def test_a_page_that_refreshes_to_another_stands_for_it():
    links = {name: f"/old/{name[-1]}" for name in kettles(3)}
    site = {"/": listing("Kettles", links)}
    for name, href in links.items():
        site[href] = f'<meta http-equiv="refresh" content="0; url=/new/{name[-1]}">'
        site[f"/new/{name[-1]}"] = product(name)
    assert [one["fields"]["sku"] for one in Walk(site).records] == ["K-000", "K-001", "K-002"]


def test_a_long_listing_is_no_trap():
    last = 250

    def site(request):
        number = int(request.query.get("page", 1))
        rows = "".join(f"<tr><td>{n}</td><td>£{price(n)}</td></tr>" for n in kettles(3, 3 * number))
        more = f'<a href="/?page={number + 1}">Next</a>' if number < last else ""
        return Reply(page("Prices", f"<table><tr><th>Product<th>Price</tr>{rows}</table>{more}"))

    walk = Walk(site)
    assert len(walk.records) == 3 * last
    assert not walk.traps


def test_a_long_diary_is_no_calendar():
    def site(request):
        day = int(request.query.get("day", 0))
        words = " ".join(uuid.uuid5(uuid.NAMESPACE_URL, f"{day} {n}").hex for n in range(12))
        prose = words.translate(str.maketrans("0123456789", "ghijklmnop"))
        more = f'<a href="/2020/01/?day={day + 1}">Next</a>' if day < 99 else ""
        return Reply(page(f"Day {day} of 2020", f"<p>{prose}</p>{more}"))

    walk = Walk(site, "/2020/01/", scope="site")
    assert "/2020/01/?day=99" in walk.targets
    assert not walk.traps


def test_a_pager_that_runs_on_through_empty_pages_is_left():
    def site(request):
        number = int(request.query.get("page", 1))
        more = f'<p>Page {number} <a href="/?page={number + 1}">Next</a></p>'
        links = {name: f"/gone/{name[-1]}" for name in kettles(3, 3 * number) if number < 3}
        return Reply(listing("Kettles", links, more), 404 if "gone" in request.path else 200)

    walk = Walk(site)
    assert len(walk.records) == 6
    assert "/?page=4" not in walk.targets
    assert walk.traps == {"endless_pager": 1}


def test_a_long_book_of_terse_sections_is_no_endless_chain():
    names = [one + other for one in "abcdefghijklm" for other in "nopqrstuvw"]
    site = {
        f"/node{number}.html": f'<h1>Set {name}</h1><p><a href="node{number + 1}.html">Next</a>'
        for number, name in enumerate(names)
    }
    walk = Walk(site, "/node0.html")
    assert (len(walk.placements), walk.traps) == (len(names), {})
