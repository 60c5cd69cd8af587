"""Which of a site's pages and entries are products, and which of them are one."""

import pytest

from tests.support.crawling import Walk
from tests.support.templated import (
    BUTTON,
    NAMES,
    page,
    path_of,
    plain_card,
    plain_offer,
    price_of,
    shop,
)

STORY = "<p>It is mixed at our own works, and delivered on the day of your order.</p>"


def prices(walk):
    return {record.fields["name"]: record.fields.get("price") for record in walk.joined}


def works(listing, grades):
    """A maker's site: a menu leads to each grade's page, and no card does."""
    menu = "".join(f'<li><a href="/mortar/m{grade}">M{grade}</a>' for grade in grades)
    crumbs = '<p class=breadcrumb><a href="/">Home</a> › <a href="/mortar">Mortars</a></p>'
    site = {"/": page("Welcome", '<a href="/mortar">Mortars</a>', "home")}
    site["/mortar"] = page("Mortars", f"{listing}</main><nav><ul>{menu}</ul></nav>", "listing")
    for grade, body in grades.items():
        site[f"/mortar/m{grade}"] = page(f"Ready mortar M{grade}", crumbs + body + STORY)
    return site


def priced(*grades):
    return {grade: f"<p class=price>£{grade}.00</p>{BUTTON}" for grade in grades}


def test_a_page_in_the_products_breadcrumbs_is_no_product():
    walk = Walk(works(f"{STORY}<p class=price>£100.00</p>", priced(100, 150)))
    assert prices(walk) == {"Ready mortar M100": "100.00", "Ready mortar M150": "150.00"}


def test_a_row_with_no_link_meets_the_page_that_has_its_price():
    rows = "".join(f"<tr><td>Cement mix M{grade}<td>£{grade}.00" for grade in (100, 150, 900))
    walk = Walk(works(f"<table><tr><th>Product<th>Price{rows}</table>", priced(100, 150)))
    assert prices(walk) == {
        "Ready mortar M100": "100.00",
        "Ready mortar M150": "150.00",
        "Cement mix M900": "900.00",
    }


def test_a_page_numbered_like_the_products_is_one_without_its_price():
    bare = "<p class=price></p><form class=buy></form>"
    walk = Walk(works("", priced(100, 150, 200, 250) | {300: bare}))
    assert prices(walk)["Ready mortar M300"] is None
    assert len(walk.joined) == 5


def test_a_few_priced_articles_make_no_products_of_the_others():
    bare = dict.fromkeys((300, 350, 400, 450), "<p class=price></p><form class=buy></form>")
    assert "Ready mortar M300" not in prices(Walk(works("", priced(100, 150, 200) | bare)))


def with_cards(*cards):
    site = shop()
    more = "".join(
        f'<li class=card><a href="{link}"><img src="/i/{n}.jpg" alt=""><h3>{name}</h3></a>{rest}'
        for n, (link, name, rest) in enumerate(cards)
    )
    site["/shop/"] = site["/shop/"].replace("</ul>", more + "</ul>")
    return site


def test_cards_of_one_name_and_page_are_its_variants():
    walk = Walk(with_cards((path_of(NAMES[0]), NAMES[0], "<p>£31.00</p>")))
    variants = walk.record(NAMES[0]).fields["variants"]
    assert [one["price"] for one in variants] == ["20.00", "31.00"]
    assert (len(walk.joined), walk.doubts) == (len(NAMES), [])


def test_unpriced_cards_that_lead_to_a_page_of_prose_are_no_products():
    site = with_cards(("/delivery", "Harbour Hotel", ""), ("/delivery", "Town Library", ""))
    assert prices(Walk(site)).keys() == set(NAMES)


def test_unpriced_pages_that_differ_only_in_their_picture_s_folder_are_two_things():
    site = shop(lambda name: f"<p>Material: oak</p>{STORY}", card=lambda name: "")
    for number in (1, 2):
        picture = f'<div class=photo data-original="/i/{number}/main.jpg"></div>'
        body = f"<div class=offer>{picture}<p>Material: oak</p>{STORY}</div>"
        site[f"/p/tile-{number}"] = page("Paving Tile", body, "product")
        card = f'<li class=card><a href="/p/tile-{number}"><img src="/i/{number}/main.jpg" alt="">'
        site["/shop/"] = site["/shop/"].replace("</ul>", f"{card}<h3>Paving Tile</h3></a></ul>")
    tiles = [one for one in Walk(site).joined if one.fields["name"] == "Paving Tile"]
    assert sorted(one.url.rpartition("/")[2] for one in tiles) == ["tile-1", "tile-2"]


def test_a_listing_of_all_goods_takes_its_categories_from_those_beside_it():
    def listing(title, names):
        cards = "".join(
            f'<li><a href="{path_of(name)}"><img src="/i{path_of(name)}.jpg" alt="">'
            f"<h3>{name}</h3></a><p>£{price_of(name)}.00</p>"
            for name in names
        )
        menu = '<nav><a href="/c/pots">Pots</a> <a href="/c/wood">Wood</a></nav><main'
        return page(title, f"<ul>{cards}</ul>", "listing").replace("<main", menu)

    site = shop(plain_offer)
    site |= {"/c/pots": listing("Pots", NAMES[:4]), "/c/wood": listing("Wood", NAMES[4:])}
    site |= {"/c/goods": listing("All products", NAMES), "/c/gifts": listing("Gifts", NAMES)}
    walk = Walk(site, "/c/goods")
    assert [walk.record(name).fields["category"] for name in NAMES] == ["Pots"] * 4 + ["Wood"] * 4
    assert "/c/pots" not in Walk(site, "/c/gifts").targets


def test_references_that_the_products_template_makes_are_no_products():
    def shown(title, body=""):
        return page(title, f'<div class=text><img src="/i/{len(title)}.jpg">{body}{STORY}</div>')

    def listing(title, names, first):
        cards = "".join(
            f'<li><a href="/show-{number}"><img src="/i/{number}.jpg" alt=""><p>{name}</p></a>'
            for number, name in enumerate(names, first)
        )
        return page(title, f"<ul>{cards}</ul>", "listing")

    works = ["Harbour Hotel", "Town Library", "Old Mill"]
    site = {"/": page("Welcome", "", "home"), "/shop/": listing("Kitchen", NAMES, 10)}
    site["/delivery"] = listing("Our work", works, 50)
    site |= {f"/show-{number}": shown(name) for number, name in enumerate(works, 50)}
    for number, name in enumerate(NAMES, 10):
        site[f"/show-{number}"] = shown(name, f"<p>Price: £{price_of(name)}.00</p>")
    assert prices(Walk(site)).keys() == set(NAMES)


def test_the_listing_names_the_category_where_the_breadcrumb_names_the_brand():
    crumbs = '<p class=breadcrumb><a href="/">Home</a> › <a href="/by/acme">Acme</a></p>'
    walk = Walk(shop(lambda name: f"{crumbs}<p>Brand: Acme</p>{plain_offer(name)}"))
    assert {record.fields["category"] for record in walk.joined} == {"Kitchen"}


def test_priced_tiles_that_lead_to_listings_are_no_products_even_if_one_is_dead():
    site, makers = shop(), ["Acme", "Borealis", "Cairn", "Drift"]
    tiles = "".join(
        f'<li class=card><a href="/by/{name}"><img src="/i/{name}.png" alt=""><h3>{name}</h3></a>'
        f"<p>From £{len(name)}.00</p>"
        for name in makers
    )
    site["/delivery"] = page("Makers", f"<ul class=grid>{tiles}</ul>", "listing")
    for name in makers[:-1]:
        site[f"/by/{name}"] = site["/shop/"].replace("Kitchen</", f"{name}</")
    assert prices(Walk(site)).keys() == set(NAMES)


def test_a_lone_post_in_the_products_template_is_no_product():
    site = shop()
    site["/"] = page("Welcome", '<p><a href="/news/">News</a></p>', "home")
    site["/news/"] = page("News", '<p><a href="/news/spring">Spring sale starts Monday</a></p>')
    post = "<div class=offer><p>Trowels from £9.00 all week.</p><form class=buy></form></div>"
    site["/news/spring"] = page("Spring sale starts Monday", post, "product")
    assert sorted(prices(Walk(site))) == NAMES


@pytest.mark.parametrize(
    ("pager", "doubts"),
    [
        ('<b>1</b> <a href="#" onclick="turn(2)">2</a>', ["pager"]),
        ("<b>1</b> <button name=page>2</button>", ["pager"]),
        ('<b>1</b> <a href="/shop/?page=2">2</a>', []),
        ('<a href="/shop/?page=1">1</a> <a class=active>2</a>', []),
    ],
)
def test_page_numbers_with_no_address_raise_a_doubt(pager, doubts):
    site = shop()
    site["/shop/"] = site["/shop/"].replace("</ul>", f"</ul><p>{pager}</p>")
    assert [doubt.kind for doubt in Walk(site).doubts] == doubts


def test_the_counts_on_tiles_are_not_the_listing_s():
    tiles = "".join(
        f"<div class=tile><b>{name}</b><p>{count} products</p></div>"
        for name, count in (("Pens", 20), ("Inks", 30))
    )
    assert Walk(shop(above=tiles)).doubts == []


def test_a_home_page_with_nothing_but_its_menu_is_no_loss():
    site = shop() | {"/": page("Welcome", "<div id=app></div><script>start()</script>")}
    walk = Walk(site)
    assert (sorted(prices(walk)), walk.doubts) == (NAMES, [])
    assert {one.state for one in walk.pages.values()} == {"read"}


def posts(section, body):
    """A section of three posts in the products' template, with pictured cards that lead to them."""
    titles = ["Spring fair in Leeds", "How to oil a board", "A kitchen for a school"]
    cards = "".join(
        f'<li class=card><a href="/n/{n}"><img src="/n/{n}.jpg" alt=""><h3>{title}</h3></a></li>'
        for n, title in enumerate(titles)
    )
    pages = {
        f"/n/{n}": page(title, f"<div class=offer>{body}</div>", "product")
        for n, title in enumerate(titles)
    }
    return pages | {"/delivery": page(section, f"<ul class=grid>{cards}</ul>", "listing")}


def test_the_posts_under_news_are_no_products():
    assert sorted(prices(Walk(shop() | posts("News", "<p>From £9.00</p>")))) == NAMES


def test_magazines_that_can_be_bought_are_products():
    walk = Walk(shop() | posts("Magazine", f"<p>£9.00</p>{BUTTON}"))
    assert len(walk.joined) == len(NAMES) + 3


def blocks(title, *parts):
    """As a site builder makes every page, whatever it is for."""
    menu = '<a href="/">Home</a> <a href="/shop/">Kitchen</a> <a href="/notes">Notes</a>'
    body = "".join(f"<div class=atom>{part}</div>" for part in parts)
    return f"<title>{title}</title><nav>{menu}</nav><div class=board><h1>{title}</h1>{body}</div>"


def built_shop():
    def card(href, name, price):
        picture = f'<a href="{href}"><img src="/i{href}.jpg" alt=""></a>'
        return f'{picture}<a href="{href}">{name}</a>{price}'

    cards = [card(path_of(name), name, plain_card(name)) for name in NAMES]
    return {
        "/": blocks("Welcome", "Goods for the kitchen."),
        "/shop/": blocks("Kitchen", *cards),
        "/notes": blocks("Notes", "We pack with care."),
        "/offers": blocks("Offers", card("/shop/", "Kitchen", "<p>from £20.00</p>"), *cards[3:]),
        **{
            path_of(name): blocks(
                name, card("#", "", ""), plain_card(name), "<button>Buy now</button>"
            )
            for name in NAMES
        },
    }


def test_pages_apart_from_the_goods_that_have_a_sum_and_no_button_are_no_products():
    site = built_shop()
    links = [f'Read <a href="/notes/{n}">note {n}</a> soon.' for n in "ab"]
    site["/notes"] = blocks("Notes", " ".join(links))
    for n in "ab":
        site[f"/notes/{n}"] = blocks(
            f"How to oil {n}",
            "April",
            "<p>Soak it for a night.</p>",
            '<p>The <a href="/p/elm-board">board</a>, £9.00</p>',
            "<button>Share</button>",
            '<a href="#"><img src="/n.jpg"></a>',
        )
    assert sorted(prices(Walk(site))) == NAMES


def test_a_category_in_the_products_template_is_not_made_one_by_its_tile():
    site = built_shop()
    site["/"] = site["/offers"]
    assert sorted(prices(Walk(site))) == NAMES


def test_a_page_of_reviews_that_repeats_the_name_and_price_is_its_product():
    site = shop()
    for number, name in enumerate(NAMES[:2]):
        said = f"<p class=price>£{price_of(name)}.00</p><p>It came on the next day, {number}.</p>"
        site[f"/r/{number}"] = page(name, f"<div class=offer>{said}</div>", "product")
        site["/shop/"] += f'<nav><a href="/r/{number}">Reviews</a></nav>'
    assert sorted(one.fields["name"] for one in Walk(site).joined) == NAMES


def machines():
    """A maker's site, whose goods have no pages of their own."""
    blocks = "".join(
        f'<div class=item><img src="/blank.gif" dataimg="/i/{n}.jpg"><h2>{name}</h2>'
        + (f"<p>Price: £{price_of(name)}.00</p>" if n else "<p>Ask Price</p>")
        + f"<p>It is built to last for {n + 2} years of daily use.</p>"
        "<p>Packing: in a wooden crate, £15.00 extra</p></div>"
        for n, name in enumerate(NAMES)
    )
    cards = "".join(
        f'<li><a href="/shop/#m{n}"><img src="/t/{n}.jpg" alt=""><h3>{name}</h3></a>'
        + (f"<p>£{price_of(name)}.00</p></li>" if n else "<p>Ask Price</p></li>")
        for n, name in enumerate(NAMES[:4])
    )
    costs = "".join(f"<tr><td>{one}<td>£70.00" for one in ("Machinery", "Raw stuff", "Licences"))
    return {
        "/": page("Welcome", f"<ul>{cards}</ul>"),
        "/shop/": page("Kitchen", blocks),
        "/delivery": page("What a start costs", f"<table>{costs}</table>"),
    }


def test_goods_with_no_pages_are_read_from_their_listing_once():
    walk = Walk(machines())
    assert sorted(one.fields["name"] for one in walk.joined) == NAMES
    first, second = (walk.record(name).fields for name in NAMES[:2])
    assert ("price" in first, second["price"]) == (False, "25.00")
    assert second["description"] == "It is built to last for 3 years of daily use."
    assert walk.record(NAMES[7]).fields["image"].endswith("/i/7.jpg")


@pytest.mark.parametrize(("longest", "doubts"), [(3, []), (2, ["missed_products"])])
def test_one_count_on_listings_of_different_lengths_is_the_template_s(longest, doubts):
    site = shop()
    for number in range(4):
        names = NAMES[2 * number : 2 * number + longest]
        cards = "".join(
            f'<li><a href="{path_of(one)}"><img src="/i.jpg"><h3>{one}</h3></a>{plain_offer(one)}'
            for one in names
        )
        site[f"/c/{number}"] = page(f"Shelf {number}", f"<p>16 products</p><ul>{cards}</ul>")
        site["/"] += f'<nav><a href="/c/{number}">Shelf {number}</a></nav>'
    assert [doubt.kind for doubt in Walk(site).doubts] == doubts


def test_one_page_under_a_query_for_each_product_is_a_part_of_none():
    def offer(name):
        ask = f'<a href="/support?product={NAMES.index(name)}">Specifications</a>'
        return f"<p>Material: oak</p><p>Model: M-{NAMES.index(name)}00</p>{ask}"

    site = shop(offer, card=lambda _: "")
    site["/support"] = page("Support", "<p>Price: £65.00</p>")
    assert prices(Walk(site)) == dict.fromkeys(NAMES)
