"""What a site says of its pages, and what a harvest suspects of its result."""

import json

import pytest

from crawler.store import open_store
from tests.support.crawling import Walk, run_spider
from tests.support.server import serve
from tests.support.templated import (
    BUTTON,
    NAMES,
    listing,
    page,
    path_of,
    plain_offer,
    price_of,
    shop,
)

PRICES = {name: f"{price_of(name)}.00" for name in NAMES}


def values(walk, term):
    return {record.fields["name"]: record.fields.get(term) for record in walk.joined}


def kinds(walk):
    return [doubt.kind for doubt in walk.doubts]


def test_a_shop_that_is_read_right_has_no_doubts():
    walk = Walk(shop())
    assert values(walk, "price") == PRICES
    assert walk.doubts == []
    assert min(record.confidence for record in walk.joined) > 0.9
    assert len({record.template for record in walk.joined}) == 1


@pytest.mark.parametrize(
    "notes",
    [
        "<p><b>£4.95</b></p><p>That is what a parcel costs.</p>",
        "<table><tr><th>Service<th>Price<tr><td>Courier<td>£9.00<tr><td>Letter<td>£2.00</table>",
    ],
)
def test_a_lone_page_with_sums_is_no_product_where_cards_lead_to_all_others(notes):
    assert values(Walk(shop(notes=notes)), "price") == PRICES


def test_a_catalogue_with_no_prices_gives_its_products():
    def offer(name):
        return f"<p>Material: oak</p><p>The {name} is made by hand, and lasts for many years.</p>"

    walk = Walk(shop(offer, card=lambda name: ""))
    assert values(walk, "material") == dict.fromkeys(NAMES, "oak")


def test_the_slot_that_agrees_with_the_cards_wins_on_every_page():
    def offer(name):
        part = f"<p class=a>Part £{price_of(name) - 7}.00</p>"
        return f"{part}<p class=b>Whole £{price_of(name)}.00</p>{BUTTON}"

    # The first product's card shows no price, so only the other pages' votes can tell.
    site = shop(offer, card=lambda name: f"<p>£{price_of(name)}.00</p>" * (name != NAMES[0]))
    assert values(Walk(site), "price") == PRICES


def test_a_description_that_every_product_has_is_nobody_s():
    said = "<div class=description><p>Nobody has written anything about this item so far.</p></div>"
    assert set(
        values(Walk(shop(lambda name: plain_offer(name) + said)), "description").values()
    ) == {None}


def test_a_currency_that_one_page_names_holds_for_all():
    def dollars(name):
        return f"<p class=price>${price_of(name)}.00</p>"

    def offer(name):
        return dollars(name) + BUTTON

    told = Walk(shop(offer, dollars, notes="<p>All prices are in Canadian dollars.</p>"))
    assert (set(values(told, "currency").values()), told.doubts) == ({"CAD"}, [])
    guessed = Walk(shop(offer, dollars))
    [doubt] = guessed.doubts
    assert (doubt.kind, doubt.count) == ("currency_guessed", len(NAMES))
    assert "-a currency" in doubt.advice
    assert guessed.joined[0].evidence["currency"].confidence < 0.5


def test_the_site_s_decimal_mark_settles_three_digits():
    def sum_of(name):
        return (
            "<p class=price>€1.659</p>"
            if name == NAMES[0]
            else f"<p class=price>€{price_of(name)}.50</p>"
        )

    walk = Walk(shop(lambda name: sum_of(name) + BUTTON, sum_of))
    assert values(walk, "price")[NAMES[0]] == "1.659"


def test_a_sale_of_one_tax_rate_on_everything_is_a_net_and_a_gross_price():
    def offer(name):
        gross = f"<span>£{price_of(name) * 1.2:.2f}</span>"
        return f"<p class=price>{gross} <span>£{price_of(name)}.00</span></p>{BUTTON}"

    walk = Walk(shop(offer))
    assert values(walk, "price") == {name: f"{price_of(name) * 1.2:.2f}" for name in NAMES}
    assert values(walk, "net_price") == PRICES
    assert set(values(walk, "regular_price").values()) == {None}


def test_the_gross_price_is_taken_on_a_card_whose_page_is_dead():
    def pair(name):
        return f"<p><span>£{price_of(name) * 1.2:.2f}</span> <span>£{price_of(name)}.00</span></p>"

    site = shop(lambda name: pair(name) + BUTTON, pair)
    del site[path_of(NAMES[0])]
    fields = Walk(site).record(NAMES[0]).fields
    assert (fields["price"], fields["net_price"]) == ("24.00", "20.00")
    assert "regular_price" not in fields


@pytest.mark.parametrize("former", ["<s>£{:.2f}</s>", "<span class=old-price>£{:.2f}</span>"])
def test_a_sale_that_marks_its_former_prices_stays_a_sale(former):
    def offer(name):
        return f"<p>{former.format(price_of(name) * 1.2)} <b>£{price_of(name)}.00</b></p>{BUTTON}"

    assert values(Walk(shop(offer)), "price") == PRICES


def test_sizes_that_have_a_page_each_are_variants():
    def offer(name, price=None):
        sizes = f'<li><a href="{path_of(name)}">1 l</a><li><a href="{path_of(name)}-xl">2 l</a>'
        return (
            f"<p>Size:</p><ul>{sizes}</ul><p class=price>£{price or price_of(name)}.00</p>{BUTTON}"
        )

    large = {
        f"{path_of(name)}-xl": page(name, f"<div class=offer>{offer(name, 99)}</div>", "product")
        for name in NAMES
    }
    walk = Walk(shop(offer) | large, "/shop/")
    assert values(walk, "price") == PRICES
    variants = walk.record(NAMES[0]).fields["variants"]
    assert [(one["options"][0]["value"], one["price"]) for one in variants] == [
        ("1 l", "20.00"),
        ("2 l", "99.00"),
    ]


@pytest.mark.parametrize("wording", ["{name} - {size}", "{name} ({size})", "{name}, {size}"])
@pytest.mark.parametrize("prices", [{"Small": 97, "Large": 99}, {"Large": 99}])
def test_links_that_add_a_size_to_the_name_lead_to_variants(wording, prices):
    def offer(name):
        links = (
            f'<a href="{path_of(name)}-{size}">{wording.format(name=name, size=size)}</a><br>'
            for size in prices
        )
        return f"<p class=price>£{price_of(name)}.00</p><h2>Variants:</h2>{''.join(links)}"

    sized = {
        f"{path_of(name)}-{size}": page(
            wording.format(name=name, size=size),
            f"<div class=offer><p class=price>£{price}.00</p>{BUTTON}</div>",
            "product",
        )
        for name in NAMES
        for size, price in prices.items()
    }
    walk = Walk(shop(offer) | sized, "/shop/")
    assert values(walk, "price") == PRICES
    assert walk.doubts == []
    record = walk.record(NAMES[0])
    assert [
        (one["options"][0]["value"], one["price"], one["availability"])
        for one in record.fields["variants"]
    ] == [(size, f"{price}.00", "InStock") for size, price in prices.items()]
    assert "Variants" not in [pair.name for pair in record.attributes]


def test_links_to_accessories_that_bear_the_name_are_no_variants():
    def offer(name):
        links = (f'<a href="/{part}">{name} {part}</a><br>' for part in ("lid", "filter"))
        return f"<p class=price>£{price_of(name)}.00</p><p>Spares:</p>{''.join(links)}{BUTTON}"

    assert values(Walk(shop(offer)), "variants") == dict.fromkeys(NAMES)


def test_listing_and_page_that_disagree_are_doubted_and_trusted_less():
    walk = Walk(shop(card=lambda name: f"<p>£{price_of(name) + 3}.00</p>"))
    assert "listing_disagrees" in kinds(walk)
    assert values(walk, "price") == PRICES
    assert max(record.confidence for record in walk.joined) < 0.6


def test_markup_and_page_that_disagree_are_doubted():
    def offer(name):
        stated = {"@type": "Product", "name": name, "offers": {"price": price_of(name) + 3}}
        return (
            f'<script type="application/ld+json">{json.dumps(stated)}</script>{plain_offer(name)}'
        )

    assert "markup_disagrees" in kinds(Walk(shop(offer, card=lambda name: "")))


def test_a_listing_that_counts_more_than_it_shows_is_doubted():
    [doubt] = Walk(shop(above="<p>Showing 1-8 of 37 items</p>")).doubts
    assert (doubt.kind, doubt.count) == ("missed_products", 29)
    assert doubt.examples[0].endswith("/shop/")
    assert Walk(shop(above="<p>8 items</p>")).doubts == []


def test_a_first_page_under_a_second_address_lacks_nothing():
    onward = '<a rel=next href="/shop/?page=2">Next</a>'
    mugs = "".join(f'<li><a href="/p/{n}">Mug {n}</a> £{n}.00</li>' for n in range(1, 9))
    last = f'<p>16 items</p><ul>{mugs}</ul><a href="/shop/?page=1">Previous</a>'
    pages = {
        "/shop/": listing(NAMES[:7], above="<p>16 items</p>", below=onward),
        # The shop's order is not steady, so this is no copy.
        "/shop/?page=1": listing(NAMES[1:], above="<p>16 items</p>", below=onward),
        "/shop/?page=2": page("Kitchen", last, "listing"),
    }
    walk = Walk(shop() | pages, scope="site")
    assert "/shop/?page=1" in walk.targets
    assert len(walk.joined) == 16
    assert "missed_products" not in kinds(walk)


def test_the_result_does_not_depend_on_the_order_of_pages():
    site = shop(notes="<p>All prices are in pounds.</p>")
    first, second = (Walk(site, seed=seed).joined for seed in (1, 2))
    assert [one.to_dict() for one in first] == [one.to_dict() for one in second]


@pytest.mark.parametrize(
    ("moved", "former", "count"),
    [
        (lambda name: 1.2, "", 8),
        (lambda name: 100 if name == NAMES[0] else 1, "", 1),
        (lambda name: 0.8, "<s>£{}.00</s> ", 0),
    ],
    ids=["all by one ratio", "one a hundredfold", "a sale"],
)
def test_moves_that_look_like_a_misreading_are_doubted(tmp_path, moved, former, count):
    def card(name):
        return f"<p>{former.format(price_of(name))}£{price_of(name) * moved(name):.2f}</p>"

    with serve(shop()) as server:
        run_spider(tmp_path / "store.db", start=server.url)
        server.pages = shop(lambda name: card(name) + BUTTON, card)
        run_spider(tmp_path / "store.db", start=server.url)
    with open_store(tmp_path / "store.db") as store:
        doubts = next(store.harvests.find()).doubts
    assert [(one.kind, one.count) for one in doubts] == [("price_moves", count)] * bool(count)


def test_editions_with_the_same_codes_and_other_prices_stay_apart(tmp_path):
    def edition(folder, more):
        def offer(name):
            return f"<p>€{price_of(name) + more}.00</p>{BUTTON}<p>SKU: K{price_of(name)}</p>"

        pages = shop(offer, lambda name: f"<p>€{price_of(name) + more}.00</p>")
        return {
            f"/{folder}{path}": html.replace('href="/', f'href="/{folder}/')
            for path, html in pages.items()
        }

    with serve(edition("de", 0) | edition("at", 1)) as server:
        for folder in ("de", "at", "de", "at"):
            run_spider(tmp_path / "store.db", start=f"{server.url}{folder}/")
    with open_store(tmp_path / "store.db") as store:
        [site] = store.harvests.sites()
        assert store.records.count(site) == 2 * len(NAMES)
        assert not any(one.counts.get("changed") for one in store.harvests.find())


@pytest.mark.parametrize(("marked", "sold_out"), [(NAMES[:2], NAMES[:2]), (NAMES, [])])
def test_markup_overrules_a_working_button_unless_it_is_sold_out_everywhere(marked, sold_out):
    def offer(name):
        state = "OutOfStock" if name in marked else "InStock"
        offers = {"price": PRICES[name], "availability": f"https://schema.org/{state}"}
        data = json.dumps({"@type": "Product", "name": name, "offers": offers})
        return f"{plain_offer(name)}<script type=application/ld+json>{data}</script>"

    states = values(Walk(shop(offer)), "availability")
    assert states == {name: "OutOfStock" if name in sold_out else "InStock" for name in NAMES}


def test_a_title_that_the_card_shortens_is_not_outvoted():
    site = shop()
    for name in NAMES:
        offer = f'{plain_offer(name)}<div><img src="/i.jpg" alt="{name}"><p>{name}</p></div>'
        html = page(name, f"<div class=offer>{offer}</div>", "product")
        site[path_of(name)] = html.replace("<h1>", "<h1>Handmade ")
    assert sorted(values(Walk(site), "price")) == [f"Handmade {name}" for name in NAMES]


def test_a_listing_s_label_is_no_part_of_the_category():
    site = shop()
    site["/shop/"] = site["/shop/"].replace("<h1>Kitchen", "<h1>Category: <b>Kitchen</b>")
    walk = Walk(site)
    assert set(values(walk, "category").values()) == {"Kitchen"}
    assert all(names == ["Kitchen"] for names in values(walk, "categories").values())
