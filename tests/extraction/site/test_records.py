"""Entries, detail pages and sub-pages become one record for each thing."""

import pytest

from tests.support.crawling import ORIGIN, Walk
from tests.support.server import Reply, redirect
from tests.support.shop import CATEGORIES, Shop, expected, found


def page(title, body):
    return f"<title>{title}</title><main><h1>{title}</h1>{body}</main>"


def listing(title, *entries):
    items = (
        f'<li><h3><a href="{to}">{name}</a></h3><p>{text}</p></li>' for to, name, text in entries
    )
    return page(title, f"<ul>{''.join(items)}</ul>")


def menu(*targets):
    items = (f'<li><a href="{to}">{to.strip("/").title()}</a></li>' for to in targets)
    return page("Shop", f"<ul>{''.join(items)}</ul>")


def product(name, price, more=""):
    return page(name, f"<p><b>{price}</b></p><button>Add to basket</button>{more}")


def facts(title, **pairs):
    rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in pairs.items())
    return page(title, f"<table>{rows}</table>")


OTHERS = [("/p/mug", "Stone Mug", "£8.00"), ("/p/pan", "Iron Pan", "£30.00")]


def kitchen(kettle_page, entry="£55.00", **pages):
    return {
        "/kitchen/": listing("Kitchen", ("/p/kettle", "Kettle", entry), *OTHERS),
        "/p/kettle": kettle_page,
        **{to: product(name, price) for to, name, price in OTHERS},
        **{f"/p/kettle/{name}": html for name, html in pages.items()},
    }


def pairs(record):
    return {pair.name: pair.value for pair in record.attributes}


def test_the_demo_shop_gives_each_product_once_with_all_that_its_pages_say():
    shop = Shop(16, per_page=3)
    walk = Walk(shop)
    assert found(walk.records) == expected(shop)
    for one in shop.products:
        record, home = walk.record(one.name), CATEGORIES[one.categories[0]]
        assert record.url == record.fields["url"] == ORIGIN + one.path
        assert record.path == [home.department, home.name]
        assert record.fields["category"] == home.name
        assert record.fields["categories"] == sorted(one.categories)
        assert record.fields.get("regular_price") == (one.regular_price and str(one.regular_price))
        assert one.specifications.items() <= pairs(record).items()
        told_at = one.specification_path if one.has_specification_page else one.path
        assert record.evidence["material"].page == ORIGIN + told_at
        assert record.fields.keys() == record.evidence.keys()


def test_customers_also_bought_gives_no_records():
    shop = Shop(16)
    walk = Walk(shop, CATEGORIES["Kettles"].path)
    assert found(walk.records) == expected(shop, "Kettles")


def test_the_detail_page_wins_and_the_listing_fills_its_gaps():
    entry = "<s>€70.00</s> €60.00</p><p>SKU: KP-1"
    record = Walk(kitchen(product("Kettle Pro", "£55.00"), entry), "/kitchen/").record("Kettle Pro")
    assert (record.fields["price"], record.fields["currency"]) == ("55.00", "GBP")
    assert "regular_price" not in record.fields
    assert record.evidence["price"].page == f"{ORIGIN}/p/kettle"
    assert record.fields["sku"] == "KP-1"
    assert record.evidence["sku"].page == f"{ORIGIN}/kitchen/"


def test_a_former_price_comes_from_a_listing_that_agrees_on_the_price():
    site = kitchen(product("Kettle Pro", "£55.00"), "<s>£70.00</s> £55.00")
    assert Walk(site, "/kitchen/").record("Kettle Pro").fields["regular_price"] == "70.00"


@pytest.mark.parametrize("status", [404, 500])
def test_a_product_whose_page_cannot_be_read_keeps_its_entry(status):
    record = Walk(kitchen(Reply(status=status)), "/kitchen/").record("Kettle")
    assert (record.fields["price"], record.path) == ("55.00", ["Kitchen"])
    assert record.unread == [f"{ORIGIN}/p/kettle"]
    assert record.pages == [f"{ORIGIN}/p/kettle", f"{ORIGIN}/kitchen/"]


@pytest.mark.parametrize("target", ["/kitchen/", "/sorry"])
def test_products_whose_links_redirect_to_one_general_page_keep_their_entries(target):
    site = kitchen(redirect(target)) | {"/p/mug": redirect(target)}
    site["/sorry"] = page("Sorry", "<p>We no longer make this.</p>")
    records = Walk(site, "/kitchen/").joined
    assert [one.url for one in records] == [f"{ORIGIN}/p/{to}" for to in ("kettle", "mug", "pan")]


def test_a_record_names_the_sub_page_that_was_lost():
    link = '<a href="/p/kettle/data">Technical data</a>'
    site = kitchen(product("Kettle Pro", "£55.00", link), data=Reply(status=500))
    assert Walk(site, "/kitchen/").record("Kettle Pro").unread == [f"{ORIGIN}/p/kettle/data"]


def test_a_sub_page_that_repeats_the_offer_is_no_second_product():
    tab = product("Kettle Pro", "£55.00", "<dl><dt>Power<dd>2200 W<dt>Capacity<dd>1.5 l</dl>")
    link = '<a href="/p/kettle/data">Specifications</a>'
    walk = Walk(kitchen(product("Kettle Pro", "£55.00", link), data=tab), "/kitchen/")
    assert len(walk.records) == 3
    assert pairs(walk.record("Kettle Pro"))["Power"] == "2200 W"


def test_a_page_that_all_products_link_to_adds_to_none():
    link = '<a href="/sizes">Dimensions</a>'
    site = kitchen(product("Kettle Pro", "£55.00", link))
    site["/p/mug"] = product("Stone Mug", "£8.00", link)
    site["/sizes"] = facts("Our boxes", Width="30 cm", Height="20 cm", Depth="10 cm")
    walk = Walk(site, "/kitchen/")
    assert "Width" not in pairs(walk.record("Kettle Pro"))


def test_identical_sub_pages_each_join_their_own_product():
    site = kitchen(None)
    for to, name, price in [("/p/kettle", "Kettle", "£55.00"), *OTHERS]:
        site[to] = product(name, price, f'<a href="{to}/data">Specifications</a>')
        site[f"{to}/data"] = facts("Specifications", Guarantee="2 years", Origin="Wales")
    assert [pairs(one)["Guarantee"] for one in Walk(site, "/kitchen/").joined] == ["2 years"] * 3


def test_frames_join_as_links_do():
    frames = '<frameset cols="*,*"><frame src="/p/kettle/top"><frame src="/p/kettle/data">'
    top, data = product("Kettle Pro", "£54.00"), facts("Data", Power="2200 W", Capacity="1.5 l")
    walk = Walk(kitchen(frames, top=top, data=data), "/kitchen/")
    record = walk.record("Kettle Pro")
    assert len(walk.records) == 3
    assert (record.url, record.fields["price"]) == (f"{ORIGIN}/p/kettle", "54.00")
    assert pairs(record)["Power"] == "2200 W"


@pytest.mark.parametrize(
    ("second", "count"),
    [
        (product("Kettle", "£55.00", "<p>SKU: K-1</p><p>Also in our sale.</p>"), 1),
        (product("Kettle", "£55.00", "<p>SKU: K-2</p>"), 2),
        (product("Kettle", "£65.00", "<p>SKU: K-1</p>"), 2),
        (product("Teapot", "£55.00", "<p>SKU: K-1</p>"), 2),
        (product("Kettle", "£55.00", "<p>SKU: K-1</p><p>Colour: Blue</p>"), 2),
    ],
    ids=["a copy", "another code", "another price", "another name", "another colour"],
)
def test_two_addresses_are_one_product_only_when_nothing_tells_them_apart(second, count):
    site = kitchen(product("Kettle", "£55.00", "<p>SKU: K-1</p><p>Colour: Red</p>"))
    site |= {"/": menu("/kitchen/", "/sale/"), "/sale/kettle": second}
    site["/sale/"] = listing("Sale", ("/sale/kettle", "Kettle", "£55.00"), *OTHERS)
    kettles = [one for one in Walk(site).joined if "kettle" in one.url]
    assert len(kettles) == count
    assert sorted(name for one in kettles for name in one.fields["categories"]) == [
        *("Kitchen", "Sale")
    ]


@pytest.mark.parametrize(("image", "count"), [("red-100x100.jpg", 1), ("blue-600x600.jpg", 2)])
def test_with_no_code_the_picture_tells_a_copy_from_a_namesake(image, count):
    picture = '<img src="/{}" alt="Kettle" width="600" height="600">'
    site = kitchen(product("Kettle", "£55.00", picture.format("red-600x600.jpg")))
    site["/sale/kettle"] = product("Kettle", "£55.00", picture.format(image))
    site["/sale/"] = listing("Sale", ("/sale/kettle", "Kettle", "£55.00"), *OTHERS)
    assert len(Walk({"/": menu("/kitchen/", "/sale/"), **site}).records) == len(OTHERS) + count


def test_namesakes_stay_two_while_their_pages_cannot_be_read():
    site = kitchen(Reply(status=500)) | {"/": menu("/kitchen/", "/sale/")}
    site["/sale/"] = listing("Sale", ("/sale/kettle", "Kettle", "£55.00"), *OTHERS)
    assert [one.fields["name"] for one in Walk(site).joined].count("Kettle") == 2


def test_entries_that_all_link_to_one_page_stay_apart():
    entries = [("/enquire", name, price) for _, name, price in [("", "Kettle", "£55.00"), *OTHERS]]
    site = {"/": listing("Stock", *entries), "/enquire": page("Enquire", "<p>Write to us.</p>")}
    records = Walk(site).joined
    assert [one.fields["name"] for one in records] == ["Kettle", "Stone Mug", "Iron Pan"]
    assert not any("url" in one.fields for one in records)


def test_a_row_shown_on_two_pages_is_one_record_but_like_rows_of_one_page_are_two():
    rows = "<tr><td>Bolt M6<td>£0.20<tr><td>Bolt M6<td>£0.20<tr><td>Nut M6<td>£0.10"
    table = f"<table><tr><th>Product<th>Price{rows}</table>"
    site = {"/": menu("/bolts", "/all"), "/bolts": page("Bolts", table), "/all": page("All", table)}
    records = Walk(site).joined
    assert sorted(one.fields["name"] for one in records) == ["Bolt M6", "Bolt M6", "Nut M6"]
    assert {tuple(one.fields["categories"]) for one in records} == {("All", "Bolts")}


def test_with_no_terms_like_rows_of_different_pages_stay_apart():
    table = "<table><tr><th>Day<th>Opens<tr><td>Monday<td>9:00<tr><td>Friday<td>8:00</table>"
    site = {"/": menu("/york", "/bath"), "/york": page("York", table), "/bath": page("Bath", table)}
    rows = [one.url for one in Walk(site, schema="any").joined if "Day" in pairs(one)]
    assert sorted(rows) == [f"{ORIGIN}/bath"] * 2 + [f"{ORIGIN}/york"] * 2


def test_a_category_tile_with_a_lowest_price_is_no_product():
    site = kitchen(product("Kettle Pro", "£55.00"))
    tiles = [(f"/{name.lower()}/", name, "£8.00") for name in ("Kitchen", "Dining", "Camping")]
    site |= {to: site["/kitchen/"].replace("Kitchen", name) for to, name, _ in tiles}
    assert len(Walk({**site, "/": listing("Shop", *tiles)}).records) == 3


def test_a_person_is_joined_from_a_list_and_two_pages():
    staff = {"ada": "Ada Byron", "alan": "Alan Moore", "grace": "Grace Okafor"}
    entries = [(f"/staff/{id}/", name, "Department: Physics") for id, name in staff.items()]
    site = {"/staff/": listing("Staff", *entries)}
    for number, (id, name) in enumerate(staff.items()):
        contact = f'<p><a href="/staff/{id}/contact">Contact</a></p>'
        site[f"/staff/{id}/"] = page(name, f"<p>E-mail: {id}@uni.test</p>{contact}")
        site[f"/staff/{id}/contact"] = page(name, f"<p>Phone: +44 20 7946 000{number}</p>")
    walk = Walk(site, "/staff/", schema="person")
    record = walk.record("Alan Moore")
    assert len(walk.records) == 3
    assert {term: proof.page.removeprefix(ORIGIN) for term, proof in record.evidence.items()} == {
        "name": "/staff/alan/",
        "email": "/staff/alan/",
        "department": "/staff/",
        "phone": "/staff/alan/contact",
    }


@pytest.mark.parametrize("across", ["/tag/steel/", "/brands/acme", "/?product_tag=steel"])
def test_a_tag_or_a_brand_is_no_category(across):
    site = kitchen(product("Kettle", "£55.00"))
    site["/"] = menu(across, "/kitchen/")
    site[across] = listing("Steel", ("/p/kettle", "Kettle", "£55.00"), *OTHERS)
    record = Walk(site).record("Kettle")
    assert (record.path, record.fields["categories"]) == (["Kitchen"], ["Kitchen"])
